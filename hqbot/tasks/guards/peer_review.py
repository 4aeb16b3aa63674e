"""Where the project asks for it, an accepted hand-off review of this stretch of work."""

from collections.abc import Iterator

from hqbot.handoff import reviews
from hqbot.locales import t
from hqbot.tasks.stages import Stage
from hqbot.tasks.work import Guard, Work


def accepted(work: Work) -> reviews.Accepted | None:
    began = max(at for stage, at, _ in work.task.history if stage == Stage.EXECUTING)
    return reviews.accepted_since(work.folder, began)


def lacks(work: Work) -> Iterator[str]:
    if accepted(work) is None:
        yield t("task_guards.no_peer_review")


GUARD = Guard("peer_review", lacks, lambda policy: policy.require_review, comes_last=True)
