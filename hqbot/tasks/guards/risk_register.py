"""Risky operations are declared, for the command guard to use."""

from collections.abc import Iterator

from hqbot.documents.task_words import code_spans
from hqbot.gate import objections
from hqbot.locales import t
from hqbot.tasks import task_file
from hqbot.tasks.work import Guard, Work


def lacks(work: Work) -> Iterator[str]:
    draft, declared = work.draft, task_file.risky_commands(work.draft)
    texts = (*draft.steps, draft.verification, *(subtask.title for subtask in draft.subtasks))
    for command in dict.fromkeys(span for text in texts for span in code_spans(text)):
        denial = objections.to_command(work.folder, command)
        if denial and denial.catastrophic:
            yield t("task_guards.risk_never", command=command, why=denial.why)
        elif denial and command not in declared:
            yield t("task_guards.risk_undeclared", command=command, why=denial.why)


GUARD = Guard("risk_register", lacks)
