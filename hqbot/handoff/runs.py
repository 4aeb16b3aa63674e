"""Gives open deliveries to the reviewer command: one at a time in each folder, on a thread of its own."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from hqbot.documents import review as review_document
from hqbot.handoff import brief, checks, command, records, steps, sync
from hqbot.handoff.records import Delivery
from hqbot.locales import t
from hqbot.projects import process
from hqbot.projects.home import Folder

# Each run costs money, so it is counted before it starts: a crash cannot make it free to repeat.
MOST_RUNS = 2
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Run:
    delivery_id: int
    cancel: threading.Event = field(default_factory=threading.Event)


_running: dict[Path, _Run] = {}


def advance(folder: Folder, then: Callable[[Folder], object]) -> None:
    """Start or cancel a run, as the records ask. The caller holds the lock; `then` is called when a run has ended."""
    is_on = folder.project.policy.reviewer.strip()
    waiting = [one for one in records.latest(folder).values() if is_on and one.state == "open" and not one.failure]
    if run := _running.get(folder.path):
        if all(one.id != run.delivery_id for one in waiting):
            run.cancel.set()
        return
    for delivery in waiting:
        if delivery.runs >= MOST_RUNS:
            with folder.db.transaction():
                steps.leave_unreviewed(folder, delivery, t("handoff.cut_off"))
            continue
        delivery.runs += 1
        with folder.db.transaction(durable=True):
            records.save(folder, delivery)
        run = _running[folder.path] = _Run(delivery.id)
        threading.Thread(target=_review, args=(folder, delivery, run, then), daemon=True).start()
        return


def _review(folder: Folder, delivery: Delivery, run: _Run, then: Callable[[Folder], object]) -> None:
    try:
        try:
            attempt = command.run(folder, brief.compose(delivery, for_command=True), run.cancel)
            with sync.lock(folder):
                sync.catch_up(folder)  # a change or another review that came meanwhile counts first
                if (delivery := records.get(folder, delivery.id)).state == "open" and not run.cancel.is_set():
                    _record(folder, delivery, attempt)
        finally:
            del _running[folder.path]
        if latest := folder.home.folder_by_id(folder.id):
            then(latest)
    except process.Interrupted:
        log.info("The review of %s will be taken up at the next start", delivery.name)
    except Exception:
        log.exception("The review of %s failed", delivery.name)


def _record(folder: Folder, delivery: Delivery, attempt: command.Attempt) -> None:
    review = review_document.parse(attempt.review)
    faults = checks.review_faults(review, delivery.digest)
    with folder.db.transaction(durable=True):
        if attempt.failure:
            steps.leave_unreviewed(folder, delivery, attempt.failure, attempt.errors)
        elif faults and delivery.runs >= MOST_RUNS:
            steps.leave_unreviewed(folder, delivery, t("handoff.incomplete"), "\n".join(faults))
        elif faults:
            steps.return_review(folder, delivery, faults)
        else:
            delivery.reviewer, delivery.by_command = command.reviewer_name(folder.project.policy.reviewer), True
            steps.conclude(folder, delivery, attempt.review, review)
