"""Where each hand-off stands, for the list, the board and the briefs."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field

from hqbot import project_files
from hqbot.handoff import acceptances, queue, records, sync
from hqbot.handoff.queue import Queue
from hqbot.handoff.records import Delivery
from hqbot.locales import t
from hqbot.projects.home import Folder

STALL_SECONDS = 180
_PENDING = ("signalled", "open", "not_reviewed", "returned", "rejected", "void", "stalled", "review_stalled")
_MOST_ON_BOARD = 5


@dataclass(frozen=True)
class Standing:
    project: str
    name: str
    state: str
    round: int = 1
    author: str = ""
    reviewer: str = ""
    detail: str = ""
    not_verified: list[str] = field(default_factory=list)

    @property
    def words(self) -> str:
        return t(f"handoff.state_{self.state}", round=self.round)


def of(folder: Folder) -> list[Standing]:
    """Looks at the files too, so that it is right while the bot is down."""
    trays = Queue(folder.path)
    if not trays.is_on:
        return []
    known, signalled = records.latest(folder), {signal.name for signal in queue.signals(trays.out)}
    written = {*queue.names(trays.out, ".md"), *queue.names(trays.out, ".manifest.md")}
    standings = []
    for name in sorted(written | signalled | {name for name, one in known.items() if one.state == "returned"}):
        delivery = known.get(name)
        state = "signalled" if name in signalled else _state(trays, name, delivery)
        if delivery is None:
            standings += [Standing(folder.label, name, state)] if state else []
        elif name in written or queue.modified(queue.acked(trays.out, name)):
            detail = acceptances.summary(delivery) if state == "accepted" else delivery.failure
            known_facts = delivery.round, delivery.author, delivery.reviewer, detail, delivery.not_verified
            standings.append(Standing(folder.label, name, state, *known_facts))
    return standings


def _state(trays: Queue, name: str, delivery: Delivery | None) -> str:
    """Empty for what was handled under another record, such as in a copy of the project."""
    is_untouched = delivery is not None and trays.stamps(name) == delivery.stamps
    if delivery and delivery.is_live and (is_untouched or trays.digest(name) == delivery.digest):
        return _review_state(trays, delivery) if delivery.state == "open" else delivery.state
    state = "" if delivery is None else "void" if delivery.is_live else delivery.state
    written_at = max(queue.modified(trays.result(name)), queue.modified(trays.manifest(name)))
    if is_untouched or written_at <= queue.modified(queue.acked(trays.out, name)):
        return state
    if time.time() - written_at >= STALL_SECONDS:
        return "stalled"
    return state if state == "void" else "writing"


def _review_state(trays: Queue, delivery: Delivery) -> str:
    name = delivery.name
    written_at, acked_at = queue.modified(trays.review(name)), queue.modified(queue.acked(trays.reviews, name))
    signals_at = [signal.at for signal in queue.signals(trays.reviews) if signal.name == name]
    if max(delivery.signalled_at, acked_at, *signals_at) < written_at <= time.time() - STALL_SECONDS:
        return "review_stalled"
    return "not_reviewed" if delivery.failure else "open"


def attention(folder: Folder) -> Iterator[str]:
    if not Queue(folder.path).is_on:
        return
    for problem in sync.known_problems(folder):
        yield f"{project_files.HANDOFF}: {problem}"
    pending = sorted((one for one in of(folder) if one.state in _PENDING), key=lambda one: "stalled" not in one.state)
    for one in pending[:_MOST_ON_BOARD]:
        yield t("handoff.attention", name=one.name, state=one.words)
    if len(pending) > _MOST_ON_BOARD:
        yield t("handoff.attention_more", n=len(pending) - _MOST_ON_BOARD)
