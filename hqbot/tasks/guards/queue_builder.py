"""Subtasks form an ordered queue: the order in which they are listed."""

from collections.abc import Iterator

from hqbot.locales import t
from hqbot.tasks.work import Guard, Work


def lacks(work: Work) -> Iterator[str]:
    first_seen: dict[str, int] = {}
    for number, subtask in enumerate(work.draft.subtasks, 1):
        if (first := first_seen.setdefault(subtask.title.casefold(), number)) != number:
            yield t("task_guards.queue_twice", number=number, first=first)
        for other in subtask.after:
            if not 0 < other < number:
                yield t("task_guards.queue_order", number=number, other=other)


GUARD = Guard("queue_builder", lacks)
