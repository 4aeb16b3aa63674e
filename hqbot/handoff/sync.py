"""Brings the records into step with the folder, and then the folder with the records.

A signal is recorded together with all that follows from it, and only then renamed. After a crash in between,
it is known again by its identity, and only the rename is repeated.
"""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from hqbot.documents import review as review_document
from hqbot.errors import HqError
from hqbot.handoff import authorship, brief, checks, queue, records, steps
from hqbot.handoff.queue import Queue, Signal
from hqbot.handoff.records import Delivery
from hqbot.locales import t
from hqbot.projects.home import Folder

_PROBLEMS = "handoff_problems"


def lock(folder: Folder) -> AbstractContextManager[None]:
    return folder.home.lock(f"handoff-{folder.id}")


def catch_up(folder: Folder) -> None:
    """The caller holds the lock."""
    trays, problems = Queue(folder.path), list[str]()
    for signal in queue.signals(trays.out):
        with _noting(problems):
            _take_delivery(folder, trays, signal)
    for delivery in records.latest(folder).values():
        if delivery.is_live and (stamps := trays.stamps(delivery.name)) != delivery.stamps:
            _notice_change(folder, trays, delivery, stamps)
    for signal in queue.signals(trays.reviews):
        with _noting(problems):
            _take_review(folder, trays, signal)
    for delivery in records.latest(folder).values():
        if not delivery.is_published:
            with _noting(problems):
                _publish(trays, delivery)
                records.save(folder, delivery, is_published=True)
    if problems[:1] != known_problems(folder):
        folder.remember(_PROBLEMS, problems[:1])


def known_problems(folder: Folder) -> list[str]:
    """The first fault, if any, that the last catching up met."""
    return list(folder.recall(_PROBLEMS, []))


@contextmanager
def _noting(problems: list[str]) -> Iterator[None]:
    """A file that cannot be written holds up no other hand-off. The board shows it, and the next scan tries again."""
    try:
        yield
    except HqError as error:
        problems.append(str(error))
    except OSError as error:
        problems.append(t("files.unwritable", name=Path(error.filename or "").name, cause=error.strerror))


def _is_new(folder: Folder, signal: Signal) -> bool:
    return folder.db.first_time(f"handoff:{signal.path}:{signal.identity}")


def _take_delivery(folder: Folder, trays: Queue, signal: Signal) -> None:
    stamps, author = trays.stamps(signal.name), authorship.writer(folder, trays.result(signal.name), signal.at)
    found = checks.inspect(trays, signal.name, signal)
    at = min(signal.at, time.time())
    delivery = Delivery(signal.name, found.digest, at, stamps=stamps, title=found.title, leads=found.leads)
    if author:
        delivery.session, delivery.author = author.id, author.client_name
    with folder.db.transaction(durable=True):
        if _is_new(folder, signal):
            steps.receive(folder, delivery, found.faults)
    queue.acknowledge(signal)


def _notice_change(folder: Folder, trays: Queue, delivery: Delivery, stamps: str) -> None:
    is_same = trays.digest(delivery.name) == delivery.digest
    with folder.db.transaction():
        if is_same:
            delivery.stamps = stamps
            records.save(folder, delivery, is_published=delivery.is_published)
        elif stamps:
            steps.void(folder, delivery)
        else:
            steps.drop(folder, delivery)


def _take_review(folder: Folder, trays: Queue, signal: Signal) -> None:
    *earlier, delivery = records.history(folder, signal.name) or [Delivery(signal.name, "", 0, state="dropped")]
    text, review, faults = _read_review(trays, signal, delivery, earlier)
    # A review that goes against an acceptance must not be lost, unless the owner has already ruled.
    contests = delivery.state == "accepted" and not delivery.ask_id and not faults and review.verdict != "accept"
    if delivery.state == "open" or contests:
        reviewer = authorship.reviewer(folder, delivery, trays.review(signal.name), signal.at)
        session, client = (reviewer.id, reviewer.client_name) if reviewer else ("", "")
        with folder.db.transaction(durable=True):
            is_new = _is_new(folder, signal)
            if is_new and faults:
                steps.return_review(folder, delivery, faults, session)
            elif is_new:
                delivery.reviewer, delivery.by_command = client, False
                steps.conclude(folder, delivery, text, review, session)
        # Once the signal is gone, `wait` offers the brief again; by then it must be current.
        _publish(trays, delivery)
    queue.acknowledge(signal)


def _read_review(
    trays: Queue, signal: Signal, delivery: Delivery, earlier: list[Delivery]
) -> tuple[str, review_document.Review, list[str]]:
    """Its text, what it says, and why it cannot count."""
    path = trays.review(signal.name)
    try:
        text = queue.read_note(path)
    except HqError as error:
        return "", review_document.parse(""), [str(error)]
    review, written_at = review_document.parse(text), queue.modified(path)
    if written_at > signal.at:
        return text, review, [t("handoff.review_changed")]
    # A reviewer may still be at work on a version that it did not get to close.
    is_ambiguous = any(one.state != "returned" and (one.by_command or not one.review) for one in earlier)
    must_name = is_ambiguous or written_at < delivery.signalled_at
    return text, review, checks.review_faults(review, delivery.digest, must_name_delivery=must_name)


def _publish(trays: Queue, delivery: Delivery) -> None:
    name = delivery.name
    if delivery.state == "open":
        queue.write(trays.brief(name), brief.compose(delivery))
    else:
        trays.brief(name).unlink(missing_ok=True)
    if delivery.by_command and delivery.state in ("accepted", "rejected", "disputed"):
        queue.write(trays.review(name), delivery.review)
        queue.write(queue.acked(trays.reviews, name), "")
    if delivery.reply:
        queue.write(trays.reply(name), delivery.reply)
    else:
        trays.reply(name).unlink(missing_ok=True)
