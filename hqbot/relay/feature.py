from hqbot.gate.event import Moment
from hqbot.gate.feature import Feature
from hqbot.gate.rule import Rule
from hqbot.projects.home import Home
from hqbot.relay import away, briefing, dialog, finished, holding, instruction, waking

_BETWEEN_TURNS = (Moment.PROMPT, Moment.STOP, Moment.INTERRUPTED, Moment.SESSION_END)
_SHOW_A_FIRST_TURN = (Moment.SESSION_START, Moment.PROMPT, Moment.STOP, Moment.SESSION_END)


def _start(home: Home) -> None:
    holding.expire_all(home)
    waking.forget_hooks(home)


def _tick(home: Home) -> None:
    waking.tend(home)
    finished.send_cards(home)
    away.keep_awake(home)


# A pause rests the gate. The owner's line to the agent stays open.
FEATURE = Feature(
    rules=[
        Rule("briefing", (Moment.SESSION_START,), briefing.brief, ignores_pause=True),
        Rule("briefing", _SHOW_A_FIRST_TURN, briefing.guard_letters, ignores_pause=True),
        Rule("wake", (Moment.WAKE, *_BETWEEN_TURNS), waking.follow, ignores_pause=True),
        Rule("permission", (Moment.PERMISSION,), holding.hold, ignores_pause=True),
        Rule("permission", (Moment.AFTER_TOOL, *_BETWEEN_TURNS), holding.release, ignores_pause=True),
        Rule("permission", (*dialog.AHEAD_OF_A_DIALOG, *_BETWEEN_TURNS), dialog.follow, ignores_pause=True),
        Rule("finished", (Moment.PROMPT, Moment.STOP), finished.follow, ignores_pause=True),
    ],
    kinds=[*holding.KINDS, instruction.Instruction(), finished.Finished()],
    on_start=_start,
    on_tick=_tick,
)
