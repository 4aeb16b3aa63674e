"""When a TASK.md begins a task, and when it is only what the last one left behind."""

from hqbot.gate.rule import Scene
from hqbot.tasks import record, runs, task_file
from hqbot.tasks.record import Task
from hqbot.tasks.stages import Stage


def open_task(scene: Scene, text: str, previous: Task | None) -> Task | None:
    folder, session = scene.folder, scene.session
    if not text.strip() or (previous and not _is_new(text, previous)):
        return None
    if previous is None and any(one.is_over and not _is_new(text, one) for one in record.of_project(folder)):
        return None  # git brought it into a new worktree
    # From the turn's start, so that nothing written ahead of the task escapes its review.
    start = session.baseline.snapshot if session.baseline and session.worked else scene.snapshot
    with folder.db.transaction():
        task = record.create(folder, start, start, previous)
        if previous and previous.stage is Stage.FAILED:
            task.baseline, task.touched = previous.baseline, previous.touched
            task.frozen = task.snapshot = previous.snapshot
        task.session = session.id
        record.save(folder.db, task)
        folder.remember(runs.FACT, None)
    return task


def _is_new(text: str, over: Task) -> bool:
    """A file that is rewritten from the top must not be locked while its lower half is the old task's."""
    new, old = task_file.parse(text), task_file.parse(over.text)
    has_new_intent = new.intent != (over.locked or old.intent)
    has_new_plan = task_file.plan(new) != task_file.plan(old)
    if over.stage is Stage.FAILED:
        return has_new_plan
    is_leftover = not has_new_plan and bool(old.review) and new.review == old.review
    return has_new_intent and not is_leftover
