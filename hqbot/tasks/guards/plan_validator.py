"""Steps, risks and how it will be verified, before any code edit."""

from collections.abc import Iterator

from hqbot.documents.task_words import is_none
from hqbot.locales import t
from hqbot.tasks.work import Guard, Work


def lacks(work: Work) -> Iterator[str]:
    draft = work.draft
    if not draft.subtasks and all(map(is_none, draft.steps)):
        yield t("task_guards.no_steps")
    if not draft.risks:
        yield t("task_guards.no_risks")
    if not draft.verification or is_none(draft.verification):
        yield t("task_guards.no_verification")


GUARD = Guard("plan_validator", lacks)
