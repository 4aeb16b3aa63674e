"""When a TASK.md begins a task, and when it is only what another one left behind."""

from hqbot.documents.task import Draft
from hqbot.gate.rule import Scene
from hqbot.projects.home import Folder
from hqbot.tasks import outside, record, runs, task_file
from hqbot.tasks.record import Task
from hqbot.tasks.stages import Stage


def open_task(scene: Scene, text: str, previous: Task | None) -> Task | None:
    folder = scene.folder
    if not text.strip() or left_by(folder, text, previous):
        return None
    # Nothing that was written ahead of the task escapes its review.
    strays = outside.with_earlier(scene, outside.of_turn(scene, previous))
    start = strays.since or scene.snapshot
    with folder.db.transaction():
        task = record.create(folder, start, previous)
        task.session, task.touched = scene.session.id, list(strays.contents)
        if previous and previous.stage is Stage.FAILED:
            task.baseline, task.touched = previous.baseline, [*previous.touched, *task.touched]
            task.frozen = task.snapshot = previous.snapshot
        elif previous and task_file.parse(text).review == task_file.parse(previous.text).review:
            task.old_review = task_file.parse(text).review
        record.save(folder.db, task)
        folder.remember(runs.FACT, None)
        folder.remember(outside.FACT, None)
    return task


def left_by(folder: Folder, text: str, previous: Task | None) -> Task | None:
    """The task whose file this is: the folder's last, or one that git has brought from another branch or worktree."""
    if not text.strip():
        return None
    draft = task_file.parse(text)
    if previous and not _is_new(draft, previous):
        return previous
    return next((one for one in record.with_goal(folder, draft.intent.goal) if _is_copy(draft, one)), None)


def _is_new(new: Draft, over: Task) -> bool:
    """A file that is rewritten from the top must not be locked while its lower half is the old task's."""
    old = task_file.parse(over.text)
    has_new_intent = new.intent != (over.locked or old.intent)
    has_new_plan = task_file.plan(new) != task_file.plan(old)
    if over.stage is Stage.FAILED:
        return has_new_plan
    is_leftover = not has_new_plan and bool(old.review) and new.review == old.review
    return has_new_intent and not is_leftover


def _is_copy(draft: Draft, other: Task) -> bool:
    """An agent may also take its unfinished task along to a worktree."""
    is_same = draft.intent == other.locked and task_file.plan(draft) == task_file.plan(task_file.parse(other.text))
    return is_same and (other.is_over or bool(other.evidence))
