"""A large task has subtasks, each with its own check."""

from collections.abc import Iterator

from hqbot.locales import t
from hqbot.tasks import runs
from hqbot.tasks.work import Guard, Work

_MOST_STEPS, _MOST_GLOBS, _MOST_CRITERIA = 5, 6, 5


def lacks(work: Work) -> Iterator[str]:
    draft = work.draft
    sizes = (draft.steps, _MOST_STEPS), (draft.intent.scope, _MOST_GLOBS), (draft.intent.done, _MOST_CRITERIA)
    if any(len(items) > most for items, most in sizes) and len(draft.subtasks) < 2:
        yield t("task_guards.too_large")
    for number, subtask in enumerate(draft.subtasks, 1):
        if not subtask.check:
            yield t("task_guards.no_check", number=number, title=subtask.title)
        elif objection := runs.objection(work.folder, subtask.check):
            yield objection


GUARD = Guard("task_splitter", lacks)
