"""Work has begun."""

from collections.abc import Iterator

from hqbot.locales import t
from hqbot.tasks.work import Guard, Work


def lacks(work: Work) -> Iterator[str]:
    is_ticked = any(subtask.is_ticked for subtask in work.draft.subtasks)
    if not (work.is_acting or is_ticked or (work.is_stopping and work.own_paths)):
        yield t("task_guards.not_begun")


GUARD = Guard("work_begun", lacks)
