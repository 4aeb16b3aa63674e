"""What author and reviewer do from their own side. It needs the project's files and nothing else."""

import time
from contextlib import suppress
from pathlib import Path

from hqbot.documents import review as review_document
from hqbot.enrol import templates
from hqbot.errors import HqError
from hqbot.handoff import brief, checks, queue
from hqbot.handoff.queue import Queue
from hqbot.handoff.records import Delivery
from hqbot.locales import t

_TEMPLATES = ("result", "manifest", "review", "question")
_POLL_SECONDS = 0.2
# A running bot has taken a signal by then, and its brief knows the earlier rounds.
_BOT_HEAD_START_SECONDS = 1.5


def turn_on(trays: Queue) -> None:
    """Keeps every file that is already there."""
    texts = {"README.md": templates.text("HANDOFF"), ".gitignore": "\n".join(f"/{tray.name}/" for tray in trays.trays)}
    texts |= {f"templates/{name}.md": templates.text(f"templates/{name}") for name in _TEMPLATES}
    if any(path.is_symlink() for path in (trays.root, *trays.trays, trays.root / "templates")):
        raise HqError(t("handoff.linked_folder"))
    for tray in trays.trays:
        tray.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        if not (trays.root / name).exists():
            queue.write(trays.root / name, text)


def submit(trays: Queue, name: str) -> checks.Inspection:
    """Writes the signal only if there are no faults."""
    found = checks.inspect(trays, name)
    if not found.faults:
        trays.reply(name).unlink(missing_ok=True)  # the last outcome must not be taken for this one's
        _signal(trays.out / f"{name}.DONE", found.digest)
    return found


def submit_review(trays: Queue, name: str) -> list[str]:
    digest = trays.content(name).digest
    review = review_document.parse(queue.read_note(trays.review(name)))
    faults = checks.review_faults(review, digest)
    if not faults:
        _signal(trays.reviews / f"{name}.DONE", digest)
    return faults


def _signal(path: Path, digest: str) -> None:
    path.unlink(missing_ok=True)  # one that is still waiting would keep its old time
    queue.write(path, f"delivery {digest}")


def wait(trays: Queue, timeout: float | None) -> str:
    """The brief of the oldest delivery that awaits a review; empty if the time ran out."""
    started, inspected = time.monotonic(), set[str]()
    while True:
        is_last_look = timeout is not None and time.monotonic() - started >= timeout
        if (found := _offered(trays) or _untaken(trays, inspected, is_last_look)) or is_last_look:
            return found
        time.sleep(_POLL_SECONDS)


def _offered(trays: Queue) -> str:
    reviewed = {signal.name for signal in queue.signals(trays.reviews)}
    for name in sorted(queue.names(trays.reviews, ".brief.md"), key=lambda name: queue.modified(trays.brief(name))):
        with suppress(HqError):
            if name not in reviewed and trays.content(name).digest in (text := queue.read(trays.brief(name))):
                return text
    return ""


def _untaken(trays: Queue, inspected: set[str], at_once: bool) -> str:
    """With the bot down, a signal is not taken up, and the checks are made here."""
    reviewed_at = {signal.name: signal.at for signal in queue.signals(trays.reviews)}
    for signal in queue.signals(trays.out):
        is_due = at_once or abs(time.time() - signal.at) >= _BOT_HEAD_START_SECONDS
        if is_due and signal.identity not in inspected and reviewed_at.get(signal.name, 0) < signal.at:
            inspected.add(signal.identity)
            found = checks.inspect(trays, signal.name, signal)
            if not found.faults:
                return brief.compose(Delivery(signal.name, found.digest, signal.at, leads=found.leads))
    return ""
