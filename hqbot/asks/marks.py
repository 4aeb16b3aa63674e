"""Ticks and comments in STATUS.md: which are the owner's, and which the file should show."""

import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from hqbot.asks import answering, ledger
from hqbot.asks.items import UNMARKED, Claim, Held
from hqbot.asks.kind import Kind
from hqbot.asks.ledger import COMMENT, Answer
from hqbot.documents.inline import unformatted
from hqbot.documents.status import Item, Marks
from hqbot.projects.home import Folder
from hqbot.projects.sessions import Author
from hqbot.store import outbox

APPROVE, OPTION = "ok", "opt"


def of_answers(answers: Iterable[Answer]) -> Marks:
    answers = list(answers)
    ticked = any(answer.choice == APPROVE or answer.choice.startswith(OPTION) for answer in answers)
    return Marks(ticked, tuple(answer.text for answer in answers if answer.text))


def without(marks: Marks, other: Marks) -> Marks:
    surplus = Counter(marks.comments) - Counter(other.comments)
    return Marks(marks.ticked and not other.ticked, tuple(surplus.elements()))


def joined(marks: Marks, other: Marks) -> Marks:
    return Marks(marks.ticked or other.ticked, marks.comments + other.comments)


def reconcile(folder: Folder, kind: Kind, held: Held, item: Item, author: Author, session: str) -> Marks | None:
    """Take in the marks that the file shows. Returns what it should show instead, if that differs."""
    db, shown = folder.db, item.marks
    if held.ask.state == "withdrawn" or (
        held.ask.state == "open" and shown == held.marks == held.claim.marks == UNMARKED
    ):
        return None
    history = ledger.history(db, held.ask)
    shown = _as_written(shown, [*(answer.text for answer in history), *held.claim.marks.comments])
    wanted = of_answers(ledger.answers(db, held.ask))
    foreign = without(without(shown, wanted), without(held.marks, wanted))
    fresh = without(foreign, held.claim.marks)
    # An old copy of the file can bring back what the owner undid, so that is never taken on trust.
    lapsed = of_answers(answer for answer in history if answer.undone_at or answer.revision != held.ask.revision)
    if author == "owner" and (trusted := without(fresh, lapsed)) != UNMARKED:
        _drop_rewritten_comments(folder, kind, held, shown, trusted)
        adopt(folder, kind, held, trusted)
        foreign, wanted = without(foreign, trusted), of_answers(ledger.answers(db, held.ask))

    if foreign == UNMARKED:
        claim = Claim()
    elif author == "agent" and fresh != UNMARKED:
        claim = Claim(foreign, session, time.time())
    else:
        claim = replace(held.claim, marks=foreign)
    if claim != held.claim:
        held.claim = claim
        outbox.redraw_card(db, held.ask.id)

    owners = without(shown, foreign)
    if without(owners, wanted) == without(wanted, owners) == UNMARKED:
        held.marks = wanted
        return None
    if held.ask.state == "delivered" and held.marks == wanted:
        return None
    return joined(wanted, foreign)


def _as_written(shown: Marks, known: list[str]) -> Marks:
    """A comment that a formatter has been over is still the same comment."""
    if set(shown.comments) <= set(known):
        return shown
    originals = {unformatted(comment): comment for comment in known}
    comments = (one if one in known else originals.get(unformatted(one), one) for one in shown.comments)
    return Marks(shown.ticked, tuple(comments))


def adopt(folder: Folder, kind: Kind, held: Held, marks: Marks) -> None:
    """Record marks found in the file as the owner's answers."""
    if marks.ticked:
        answering.record(folder, kind, held.ask, APPROVE, "", "file")
    for comment in marks.comments:
        answering.record(folder, kind, held.ask, COMMENT, comment, "file")
    held.ask = ledger.get(folder.db, held.ask.id)


def _drop_rewritten_comments(folder: Folder, kind: Kind, held: Held, shown: Marks, fresh: Marks) -> None:
    """An editor that saves while the owner types leaves drafts, which must not be written back."""
    gone = without(held.marks, shown).comments if fresh.comments else ()
    for answer in ledger.answers(folder.db, held.ask):
        if answer.via == "file" and answer.text in gone:
            answering.retract(folder, kind, held.ask, answer)
