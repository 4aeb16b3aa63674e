"""The task changed something, and the project's quick checks are green on it."""

from collections.abc import Iterator

from hqbot.gate import verify
from hqbot.locales import t
from hqbot.tasks import runs
from hqbot.tasks.work import Guard, Work, named


def lacks(work: Work) -> Iterator[str]:
    if not work.changes:
        yield t("task_guards.nothing_changed")
        return
    run = verify.run(work.folder, "quick", work.env, reuse=True)
    runs.carry_over(work, run.snapshot if run.is_evidence else work.snapshot)
    if failed := [result.line for result in run.results if result.state == "failed"]:
        yield t("task_guards.checks_red", lines=named(failed))
    elif not run.is_evidence:
        yield t("task_guards.checks_unsettled")


GUARD = Guard("green_checks", lacks)
