"""The task line's part in each hook. It is worked out once, and each guard's rule hands its share to the engine."""

from collections.abc import Iterable, Iterator
from functools import partial

from hqbot.documents.config import GUARDS as CONFIGURABLE
from hqbot.gate import rule
from hqbot.gate.event import Moment
from hqbot.gate.rule import Finding, Rule, Scene
from hqbot.gate.telling import TURN_STARTS
from hqbot.locales import t
from hqbot.tasks import advance, claims, line, opening, outside, record, stages, stopping, task_file
from hqbot.tasks.guards import GUARDS, context_injector, progress_heartbeat, test_trigger
from hqbot.tasks.record import Task
from hqbot.tasks.stages import Move, Stage
from hqbot.tasks.voice import LINE_RULE, Voice
from hqbot.tasks.work import Work, named

_MOMENTS = (*TURN_STARTS, Moment.BEFORE_TOOL, Moment.PERMISSION, Moment.AFTER_TOOL, Moment.STOP, Moment.INTERRUPTED)


def _share(name: str, scene: Scene) -> Iterable[Finding]:
    if scene.policy.level != "tasks":
        return ()
    if "task_voice" not in vars(scene):
        voice = vars(scene)["task_voice"] = Voice(scene)
        record.retrying(partial(_follow, scene, voice))
    found: list[Finding] = vars(scene)["task_voice"].findings.get(name, [])
    return found


def _follow(scene: Scene, voice: Voice) -> None:
    folder, event, moment = scene.folder, scene.event, scene.event.moment
    speaks = moment in (*TURN_STARTS, Moment.AFTER_TOOL) and not event.is_subagent
    if speaks and (moment is Moment.SESSION_START or not voice.is_briefed):
        voice.brief()
    task, (text, problem) = record.latest(folder), task_file.read(folder)
    if (task is None or task.is_over) and moment is not Moment.SESSION_START:
        task = opening.open_task(scene, text, task) or task
    if task and moment in TURN_STARTS and task.stage not in stages.LINE[:6]:
        voice.report(task, with_lacks=False)
    if task is None or task.is_over:
        _without_task(scene, voice, task, text, problem)
    elif task.stage in stages.HALTED or task.is_releasing:
        if moment is Moment.BEFORE_TOOL and (not task.is_releasing or _edits_code(scene)):
            voice.block(LINE_RULE, t("tasks.releasing") if task.is_releasing else t("tasks.halted", reason=task.reason))
    else:
        is_briefed = voice.is_briefed or moment is not Moment.STOP
        work = Work(folder, task, text, problem, event.env, is_stopping=moment is Moment.STOP, is_briefed=is_briefed)
        _with_task(scene, voice, work)


def _edits_code(scene: Scene) -> bool:
    tool = scene.event.tool
    return any(map(scene.folder.snapshots.may_hold, tool.paths if tool else ()))


def _without_task(scene: Scene, voice: Voice, last: Task | None, text: str, problem: str) -> None:
    modes = {name: GUARDS[name].mode(scene.policy) for name in ("intent_guard", "plan_validator")}
    guard = max(modes, key=lambda name: ("off", "warn", "enforce").index(modes[name]))
    moment, lead = scene.event.moment, ""
    if moment is Moment.BEFORE_TOOL and _edits_code(scene):
        lead = t("tasks.no_task")
    elif moment is Moment.STOP and scene.session.worked:
        strays = outside.of_turn(scene, last)
        lead = t("tasks.unplanned", paths=named(strays.contents)) if strays.contents else ""
        if modes[guard] == "enforce":
            outside.keep(scene, strays)
    if lead and (modes[guard] == "enforce" or (modes[guard] == "warn" and voice.is_news("warned", scene.session.turn))):
        advice = problem or _how_to_open(opening.left_by(scene.folder, text, last))
        voice.block(guard, "\n".join(filter(None, [lead, advice, voice.template()])))


def _how_to_open(leftover: Task | None) -> str:
    if leftover is None:
        return t("tasks.write_one")
    return t("tasks.at_failed") if leftover.stage is Stage.FAILED else t("tasks.leftover", number=leftover.number)


def _with_task(scene: Scene, voice: Voice, work: Work) -> None:
    task, moment, tool = work.task, scene.event.moment, scene.event.tool
    is_edited, edits_code = work.is_edited, _edits_code(scene)
    if moment is Moment.STOP:
        stopping.judge(scene, voice, work)
    elif moment is Moment.BEFORE_TOOL and tool:
        work.is_acting = edits_code or bool(tool.command)
        if (edits_code and task.stage in stages.PLANNING) or (work.is_acting and task.stage is Stage.PLAN_APPROVED):
            task.session = scene.session.id
            advance.advance(work)
        if edits_code and task.stage in stages.PLANNING:
            voice.block_on(task.lacks, t("tasks.not_planned", stage=task.stage))
    elif moment in TURN_STARTS or (
        moment is Moment.AFTER_TOOL and (is_edited or (edits_code and task.stage in stages.VERIFIED))
    ):
        task.session = scene.session.id if tool else task.session
        advance.advance(work)
        _report(voice, work, runs_checks=bool(tool) and is_edited)
    voice.say(*work.warnings)
    _watch_progress(scene, voice, work)


def _report(voice: Voice, work: Work, *, runs_checks: bool) -> None:
    task = work.task
    if task.stage not in (*stages.PLANNING, Stage.SELF_VERIFIED):
        task.lacks = advance.holding(work, advance.lacks(work, ["goal_locker"]))
    is_running = runs_checks and task.stage is Stage.EXECUTING and work.draft.intent == task.locked
    if is_running and test_trigger.GUARD.mode(work.policy) != "off" and (stopped := test_trigger.stoppage(work)):
        voice.block(test_trigger.GUARD.name, stopped)
    else:
        voice.report(task, with_lacks=True)


def _watch_progress(scene: Scene, voice: Voice, work: Work) -> None:
    mode = rule.mode(scene.policy, progress_heartbeat.NAME, "tasks")
    text, is_grave = progress_heartbeat.beat(work, scene.event) if mode != "off" else ("", False)
    if is_grave and mode == "enforce":
        work.take_stock()
        work.task.halted_by = progress_heartbeat.NAME
        line.move(work.folder, work.task, Move.PAUSE, text)
        voice.block(progress_heartbeat.NAME, t("tasks.halted", reason=text))
    elif text:
        voice.add(progress_heartbeat.NAME, Finding("warn", t("tasks.reminder", text=text)))


def _context_alone(scene: Scene) -> Iterator[Finding]:
    """Below the tasks level, where there is no briefing for it to be a part of."""
    if scene.policy.level != "tasks" and (context := context_injector.briefing(scene.folder)):
        yield Finding("say", context)


_NAMES = [name for name in CONFIGURABLE if name in (*GUARDS, progress_heartbeat.NAME)]
RULES = [
    *(Rule(name, _MOMENTS, partial(_share, name), "tasks") for name in (LINE_RULE, *_NAMES)),
    Rule(context_injector.GUARD.name, (Moment.SESSION_START,), _context_alone, "tasks"),
    Rule("evidence_check", (Moment.AFTER_TOOL, Moment.STOP), claims.claims_are_proved, "tasks"),
]
