"""Long activity with no change, the same failure over and over, or a stage past its time: warn, then pause."""

import re
import time
from dataclasses import dataclass, field

from hqbot.documents.message import shortened
from hqbot.gate.event import Event, Moment
from hqbot.locales import t
from hqbot.tasks import asking, claims, line, runs, task_file
from hqbot.tasks.guards import peer_review
from hqbot.tasks.stages import Stage
from hqbot.tasks.work import Work

NAME = "progress_heartbeat"
# Each of these brings a warning, and twice as much a pause.
STAGE_MINUTES = {
    Stage.HOLDING: 60,
    Stage.INTENT_LOCKED: 120,
    Stage.PLAN_APPROVED: 60,
    Stage.EXECUTING: 480,
    Stage.SELF_VERIFIED: 120,
}
QUIET_MINUTES = 30
SAME_FAILURES = 4
RED_STOPS = 6  # two whole turns
# A longer gap between two hooks is a sleeping machine or an absent owner.
_LONGEST_GAP_SECONDS = 300
_LOOK_SECONDS = 300
_COMMANDS_FOLLOWED = 20


@dataclass
class Pulse:
    """Begins afresh at each stage."""

    beat: float = 0  # the latest hook, or 0 while the clock stands
    active: float = 0
    quiet: float = 0
    seen: str = ""  # the code and the task file when last looked at
    looked: float = 0  # how long it had been quiet then
    failures: dict[str, tuple[str, int]] = field(default_factory=dict)
    warned: dict[str, int] = field(default_factory=dict)
    red: str = ""
    red_stops: int = 0

    def note_change(self, seen: str) -> None:
        self.quiet, self.looked, self.seen, self.warned = 0, 0, seen, self.warned | {"quiet": 0}


def beat(work: Work, event: Event) -> tuple[str, bool]:
    """What to tell the agent, if anything, and whether it is grounds for a pause."""
    folder, stage, tool = work.folder, work.task.stage, event.tool
    if stage not in STAGE_MINUTES:
        return "", False
    with folder.db.transaction():
        pulse = Pulse(**folder.recall(line.PULSE, {}))
        _count_time(work, pulse, event)
        repeats = _repeats(pulse, event) if event.moment is Moment.AFTER_TOOL else 0
        folder.remember(line.PULSE, vars(pulse))
    if event.moment is not Moment.AFTER_TOOL or not tool:
        return "", False
    before = dict(vars(pulse))
    _notice_change(work, pulse)
    alarms = [(False, "")]
    for name, amount, limit in (
        ("late", int(pulse.active // 60), STAGE_MINUTES[stage]),
        ("quiet", int(pulse.quiet // 60), QUIET_MINUTES),
        ("repeats", repeats, SAME_FAILURES),
    ):
        level = amount // limit
        if level and (amount % limit == 0 if name == "repeats" else level > pulse.warned.get(name, 0)):
            pulse.warned = pulse.warned | {name: level}
            text = t(f"task_guards.pulse_{name}", n=amount, stage=stage, command=shortened(tool.command, 120))
            alarms.append((level > 1, text))
    if vars(pulse) != before:
        folder.remember(line.PULSE, vars(pulse))
    is_grave, text = max(alarms)
    return text, is_grave


def dead_end(work: Work) -> str:
    """At a stop that follows edits: the cause, once the same checks have been red in the same words for too long."""
    red = runs.red(work)
    gist = task_file.digest([(result.id, _gist(result.tail)) for result in red])
    with work.folder.db.transaction():
        pulse = Pulse(**work.folder.recall(line.PULSE, {}))
        pulse.red, pulse.red_stops = gist, pulse.red_stops + 1 if pulse.red == gist else 1
        work.folder.remember(line.PULSE, vars(pulse))
    return "\n".join(f"{one.line}\n{one.tail}".rstrip() for one in red) if pulse.red_stops >= RED_STOPS else ""


def _count_time(work: Work, pulse: Pulse, event: Event) -> None:
    now, tool = time.time(), event.tool
    is_active = tool and 0 < now - pulse.beat <= _LONGEST_GAP_SECONDS
    if is_active and not peer_review.is_awaited(work) and not asking.waiting(work.folder):
        pulse.active += now - pulse.beat
        pulse.quiet += now - pulse.beat
    asks_owner = event.moment is Moment.BEFORE_TOOL and tool and tool.name in ("AskUserQuestion", "ExitPlanMode")
    pulse.beat = now if event.moment in (Moment.PROMPT, Moment.BEFORE_TOOL, Moment.AFTER_TOOL) and not asks_owner else 0
    # Questions that the owner puts, turn after turn, must not add up to a stall.
    if event.moment is Moment.PROMPT or (event.moment is Moment.AFTER_TOOL and tool and tool.paths and not tool.failed):
        pulse.note_change("")


def _notice_change(work: Work, pulse: Pulse) -> None:
    """A shell may have written files. That takes a snapshot to see, so it is looked for only once in a while."""
    if pulse.quiet >= pulse.looked + _LOOK_SECONDS:
        seen = task_file.digest(work.snapshot, work.text)
        if pulse.seen not in ("", seen):
            pulse.note_change(seen)
        pulse.seen, pulse.looked = seen, pulse.quiet


def _gist(output: str) -> str:
    return task_file.digest(re.sub(r"\d+\.\d+|\d+ ?m?s\b|0x\w+|\d{4,}|Chunk ID: \w+", "", output))


def _repeats(pulse: Pulse, event: Event) -> int:
    """How often running this command has now failed in the same words."""
    tool = event.tool
    if not tool or not tool.command:
        return 0
    key, tail = task_file.digest(tool.command), tool.output[-2000:]
    earlier, count = pulse.failures.pop(key, ("", 0))
    if not claims.has_failed(event):
        return 0
    words = _gist(tail)
    count = count + 1 if words == earlier else 1
    pulse.failures = dict([*pulse.failures.items(), (key, (words, count))][-_COMMANDS_FOLLOWED:])
    return count
