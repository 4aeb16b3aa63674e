"""Where the project asks for it, an accepted hand-off review of the code as it stands."""

from collections.abc import Iterator
from contextlib import suppress

from hqbot.handoff import acceptances, by_files, records
from hqbot.handoff.queue import Queue
from hqbot.locales import t
from hqbot.tasks.stages import Stage
from hqbot.tasks.work import Guard, Work


def accepted(work: Work) -> acceptances.Accepted | None:
    return acceptances.accepted_since(work.folder, _last_worked_at(work))


def lacks(work: Work) -> Iterator[str]:
    if not (queue := Queue(work.folder.path)).is_on:
        by_files.turn_on(queue)  # else the agent would be asked for what it cannot do
    yield from _lacks(work)


def is_awaited(work: Work) -> bool:
    """The agent has done its part."""
    return work.task.lacks.get(GUARD.name) == [t("task_guards.peer_review_awaited")]


def has_news(work: Work) -> bool:
    return GUARD.mode(work.policy) == "off" or _lacks(work) != work.task.lacks[GUARD.name]


def _lacks(work: Work) -> list[str]:
    if accepted(work):
        return []
    since, deliveries = _last_worked_at(work), records.latest(work.folder).values()
    is_delivered = any(one.state in ("open", "disputed") and one.signalled_at > since for one in deliveries)
    return [t("task_guards.peer_review_awaited") if is_delivered else t("task_guards.no_peer_review")]


def _last_worked_at(work: Work) -> float:
    moments = [at for stage, at, _ in work.task.history if stage == Stage.EXECUTING]
    for path in work.task.touched:
        with suppress(OSError):
            moments.append((work.folder.path / path).lstat().st_mtime)
    return max(moments)


GUARD = Guard("peer_review", lacks, lambda policy: policy.require_review, comes_last=True)
