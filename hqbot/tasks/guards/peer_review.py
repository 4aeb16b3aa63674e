"""Where the project asks for it, an accepted hand-off review of the code as it stands."""

from collections.abc import Iterator
from contextlib import suppress

from hqbot.handoff import acceptances, by_files, queue, records
from hqbot.handoff.queue import Queue
from hqbot.locales import t
from hqbot.tasks.stages import Stage
from hqbot.tasks.work import Guard, Work


def accepted(work: Work) -> acceptances.Accepted | None:
    return acceptances.accepted_since(work.folder, _last_worked_at(work))


def lacks(work: Work) -> Iterator[str]:
    if not (trays := Queue(work.folder.path)).is_on:
        by_files.turn_on(trays)  # else the agent would be asked for what it cannot do
    yield from _lacks(work)


def is_awaited(work: Work) -> bool:
    """The agent has done its part."""
    return work.task.lacks.get(GUARD.name) == [t("task_guards.peer_review_awaited")]


def is_withdrawn(work: Work) -> bool:
    """The acceptance on the review card has been voided or contested. Clearing its files away is neither."""
    if work.task.stage is not Stage.HUMAN_REVIEW or GUARD.mode(work.policy) == "off":
        return False
    since, deliveries = _executing_since(work), records.latest(work.folder).values()
    is_kept = any(one.signalled_at > since and one.state != "dropped" for one in deliveries)
    return is_kept and Queue(work.folder.path).is_on and not acceptances.accepted_since(work.folder, since)


def has_news(work: Work) -> bool:
    if GUARD.name not in work.task.lacks:
        return is_withdrawn(work)
    return GUARD.mode(work.policy) == "off" or _lacks(work) != work.task.lacks[GUARD.name]


def _lacks(work: Work) -> list[str]:
    if accepted(work):
        return []
    # The signals come first: one that is taken up in between is then found in the records.
    moments = [signal.at for signal in queue.signals(Queue(work.folder.path).out)]
    moments += [one.signalled_at for one in records.latest(work.folder).values() if one.state in ("open", "disputed")]
    is_delivered = max(moments, default=0) > _last_worked_at(work)
    return [t("task_guards.peer_review_awaited") if is_delivered else t("task_guards.no_peer_review")]


def _executing_since(work: Work) -> float:
    return max(at for stage, at, _ in work.task.history if stage == Stage.EXECUTING)


def _last_worked_at(work: Work) -> float:
    moments = [_executing_since(work)]
    for path in work.task.touched:
        with suppress(OSError):
            moments.append((work.folder.path / path).lstat().st_mtime)
    return max(moments)


GUARD = Guard("peer_review", lacks, lambda policy: policy.require_review, comes_last=True)
