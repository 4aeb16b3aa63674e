"""What the task line does when the agent stops."""

import time

from hqbot import files
from hqbot.asks import items, ledger
from hqbot.gate import gave_up, rule
from hqbot.gate.guards import fake_tests
from hqbot.gate.rule import Scene
from hqbot.locales import t
from hqbot.tasks import advance, asking, line, runs, stages, task_file
from hqbot.tasks.guards import GUARDS, peer_review, progress_heartbeat
from hqbot.tasks.stages import Move, Stage
from hqbot.tasks.voice import Voice
from hqbot.tasks.work import Work, named


def judge(scene: Scene, voice: Voice, work: Work) -> None:
    folder, task = work.folder, work.task
    work.snapshot = scene.snapshot
    own_paths = work.own_paths
    task.session = scene.session.id if scene.changes else task.session
    advance.advance(work)
    scene.snapshot = work.snapshot
    if task.stage in stages.PLANNING:
        if early := set(advance.unplanned(work)) & {change.path for change in scene.changes}:
            voice.block("plan_validator", t("tasks.unplanned", paths=named(sorted(early))))
            voice.block_on({name: texts for name, texts in task.lacks.items() if not GUARDS[name].comes_last})
        return
    # A task that has come back is its agent's to finish, even in a turn that changes nothing.
    has_come_back = task.round > 0 and task.session == scene.session.id and voice.is_news("round", task.id, task.round)
    has_waited = scene.session.notes.pop("task_waits", None) == task.id
    if not (own_paths and (has_come_back or has_waited or _has_worked(scene))):
        return
    if _waits_for_owner(work) or peer_review.is_awaited(work):
        if task.lacks:  # what it lacks is said once the answer has come
            scene.session.notes["task_waits"] = task.id
        return
    is_watched = rule.mode(scene.policy, progress_heartbeat.NAME, "tasks") == "enforce"
    if task.stage is Stage.EXECUTING and is_watched and (cause := progress_heartbeat.dead_end(work)):
        task.snapshot = work.snapshot
        line.move(folder, task, Move.FAIL, cause)
        gave_up.give_way(scene)
    else:
        voice.block_on(_unsaid(scene, work), t("tasks.unfinished", stage=task.stage))


def _unsaid(scene: Scene, work: Work) -> dict[str, list[str]]:
    """This turn's red checks and fake tests have been named by the gate's rule and by evidence_check's own."""
    lacks = work.task.lacks
    if scene.changes and runs.red_in_project(work):
        lacks = {name: texts for name, texts in lacks.items() if name != "green_checks"}
    if "evidence_check" not in lacks or not scene.session.baseline:
        return lacks
    said = fake_tests.faults(scene.folder, scene.session.baseline.snapshot, scene.snapshot, scene.changes)
    return lacks | {"evidence_check": [fault for fault in lacks["evidence_check"] if fault not in said]}


def _has_worked(scene: Scene) -> bool:
    baseline = scene.session.baseline
    is_rewritten = baseline is not None and files.age(scene.folder.path / task_file.NAME) < time.time() - baseline.at
    return bool(scene.changes) or (scene.session.worked and is_rewritten)


def _waits_for_owner(work: Work) -> bool:
    asks = [ask for kind in (items.QUESTION, items.BLOCKER) for ask in ledger.open_in(work.folder, kind)]
    return any(ask.revised_at > work.task.opened_at for ask in asks) or bool(asking.waiting(work.folder))
