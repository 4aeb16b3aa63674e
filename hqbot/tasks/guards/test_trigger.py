"""Ticking a subtask runs its check. Red stops the queue."""

from collections.abc import Iterator

from hqbot.locales import t
from hqbot.tasks import runs
from hqbot.tasks.work import Guard, Work


def stoppage(work: Work, *, afresh: bool = False) -> str:
    """Run the checks of the ticked subtasks, in order, and say what stops the queue."""
    subtasks = work.draft.subtasks
    for number, subtask in enumerate(subtasks, 1):
        if not subtask.is_ticked:
            is_passed_over = any(later.is_ticked for later in subtasks[number:])
            return t("task_guards.out_of_turn", number=number, title=subtask.title) if is_passed_over else ""
        if subtask.check and (failure := runs.failure(work, f"subtask-{number}", subtask.check, afresh=afresh)):
            return t("task_guards.subtask_red", number=number, title=subtask.title, failure=failure)
    return ""


def lacks(work: Work) -> Iterator[str]:
    left = [subtask.title for subtask in work.draft.subtasks if not subtask.is_ticked]
    if stopped := stoppage(work, afresh=not left):
        yield stopped
    elif left:
        yield t("task_guards.queue_left", n=len(left), title=left[0])


GUARD = Guard("test_trigger", lacks)
