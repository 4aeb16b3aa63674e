"""What the owner sent back does not return unchanged."""

from collections.abc import Iterator

from hqbot.locales import t
from hqbot.tasks import task_file
from hqbot.tasks.stages import Stage
from hqbot.tasks.work import Guard, Work


def lacks(work: Work) -> Iterator[str]:
    sent_back = work.task.sent_back
    if work.task.stage is not Stage.EXECUTING:
        if sent_back.get("plan") == task_file.plan(work.draft):
            yield t("task_guards.plan_unchanged", reason=sent_back["reason"])
    elif sent_back and sent_back["work"] == task_file.digest(work.snapshot, work.draft):
        yield t("task_guards.work_unchanged", reason=sent_back["reason"])


GUARD = Guard("rework", lacks)
