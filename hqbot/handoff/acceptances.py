"""Acceptances, for those that build on them."""

from dataclasses import dataclass

from hqbot.handoff import records
from hqbot.handoff.queue import Queue
from hqbot.handoff.records import Delivery
from hqbot.locales import t
from hqbot.projects.home import Folder


@dataclass(frozen=True)
class Accepted:
    name: str
    summary: str  # who accepted it, with any warning that this was the author
    not_verified: list[str]


def accepted_since(folder: Folder, moment: float) -> Accepted | None:
    """The latest delivery signalled after that moment whose acceptance still stands."""
    queue = Queue(folder.path)
    for delivery in reversed(records.latest(folder).values()) if queue.is_on else ():
        is_candidate = delivery.state == "accepted" and delivery.signalled_at > moment
        if is_candidate and queue.digest(delivery.name) == delivery.digest:
            return Accepted(delivery.name, summary(delivery), delivery.not_verified)
    return None


def summary(delivery: Delivery) -> str:
    if delivery.ask_id:
        return t("handoff.accepted_by_owner")
    reviewer = delivery.reviewer or t("handoff.unknown_reviewer")
    sentence = t("handoff.accepted_by", reviewer=reviewer, round=delivery.round)
    return "\n".join(filter(None, [sentence, delivery.warning]))
