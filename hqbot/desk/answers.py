"""The owner's commands on an ask. Each returns one sentence that says what took effect, or raises why nothing did.

`key` identifies the request, so that one delivered twice is applied once.
"""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager

from hqbot import limits
from hqbot.asks import answering, items, ledger
from hqbot.asks.kind import Choice, Kind
from hqbot.asks.ledger import COMMENT, Ask, Via
from hqbot.desk.features import KINDS
from hqbot.documents.status import clean_comment
from hqbot.errors import HqError
from hqbot.gate.scan import scan
from hqbot.locales import t
from hqbot.projects.home import Folder, Home
from hqbot.store import outbox

REFERENCE = re.compile(r"(?:(.*)[#＃])?(\d{1,9})")
_LATER_SECONDS = 3 * 3600


class Outdated(HqError):
    """The ask is no longer what the owner saw."""


def find(home: Home, reference: str, here: Folder | None = None) -> Ask:
    """`demo-api#3`, or `3` where the project is clear."""
    match = REFERENCE.fullmatch(reference.strip())
    if not match:
        raise HqError(t("answers.bad_id", text=reference))
    projects = home.registry.projects()
    if match[1]:
        project = home.registry.named(match[1])
    elif here or len(projects) == 1:
        project = here.project if here else projects[0]
    else:
        raise HqError(t("answers.which_project", number=match[2]))
    where = "a.project_id = ? AND a.number = ?", project.id, int(match[2])
    if not ledger.select(home.db, *where):
        scan(home.folder(project), "wait")
    for ask in ledger.select(home.db, *where):
        return ask
    raise HqError(t("answers.no_such_ask", ask=f"{project.name}#{match[2]}"))


def choose(home: Home, seen: Ask, name: str, *, via: Via, key: str, text: str = "", draft: str = "") -> str:
    """Make the choice called `name` on the revision that was seen. COMMENT takes `text`, in place of any `draft`."""
    text = clean_comment(text)
    if name == COMMENT and not text:
        raise HqError(t("answers.empty_comment"))
    if len(text) > limits.COMMENT_CHARACTERS:
        raise HqError(t("answers.long_comment", limit=limits.COMMENT_CHARACTERS))
    folder, kind = _context(home, seen)
    with _in_step(folder, kind, seen) as ask:
        choice = _choice(folder, kind, ask, name)
        if home.db.first_time(key):
            _refuse_outdated(ask, seen)
            last = next(reversed(ledger.answers(home.db, ask)), None)
            if last and (last.choice, last.text) == (choice.name, text or choice.text):
                return t("answers.already", ask=ask.label, done=choice.done)
            if last and not kind.is_amendable:
                raise Outdated(t("answers.settled", ask=ask.label))
            if kind.is_phone_only and via != "telegram":
                raise HqError(t("answers.phone_only", ask=ask.label))
            for earlier in ledger.answers(home.db, ask):
                if draft and (earlier.choice, earlier.text, earlier.via) == (COMMENT, draft, via):
                    answering.retract(folder, kind, ask, earlier)
            answering.record(folder, kind, ask, choice.name, text or choice.text, via)
    return _with_caveat(home, ask, f"{choice.done} · {ask.label}")


def undo(home: Home, seen: Ask, *, key: str, answer_id: int | None = None) -> str:
    """Take back the latest answer. A button names it, so that a double tap takes back only one."""
    folder, kind = _context(home, seen)
    with _in_step(folder, kind, seen) as ask:
        if home.db.first_time(key):
            _refuse_outdated(ask, seen)
            standing = [answer for answer in ledger.answers(home.db, ask) if answer_id in (None, answer.id)]
            if not standing:
                raise Outdated(t("answers.nothing_to_undo", ask=ask.label))
            if not kind.is_amendable:
                raise HqError(t("answers.cannot_undo", ask=ask.label))
            answering.retract(folder, kind, ask, standing[-1])
    return _with_caveat(home, ask, t("answers.undone", ask=ask.label))


def later(home: Home, seen: Ask) -> str:
    folder, kind = _context(home, seen)
    earliest = time.time() + _LATER_SECONDS
    moments = (earliest + delay for delay in range(0, 24 * 3600, 15 * 60))
    until = next((moment for moment in moments if not home.settings.is_quiet(moment)), earliest)
    with _in_step(folder, kind, seen) as ask:
        _refuse_outdated(ask, seen)
        if ask.state != "open" or not kind.can_wait:
            raise Outdated(t("answers.settled", ask=ask.label))
        ledger.snooze(home.db, ask.id, until)
    return t("cards.snoozed", time=f"{home.settings.local(until):%H:%M}")


def press(home: Home, seen: Ask, name: str, *, key: str) -> str:
    """Any button of a card that needs no text."""
    folder, kind = _context(home, seen)
    if name == "later":
        return later(home, seen)
    if undone := re.fullmatch(r"undo(\d*)", name):
        return undo(home, seen, key=key, answer_id=int(undone[1]) if undone[1] else None)
    if any(choice.name == name for choice in kind.choices(folder, seen)):
        return choose(home, seen, name, via="telegram", key=key)
    check_current(home, seen)
    done = kind.act(folder, seen, name)
    kind.sync(folder, seen)
    return done


def check_current(home: Home, seen: Ask) -> None:
    folder, kind = _context(home, seen)
    with _in_step(folder, kind, seen) as ask:
        _refuse_outdated(ask, seen)


def _context(home: Home, ask: Ask) -> tuple[Folder, Kind]:
    folder = home.folder_by_id(ask.folder_id)
    if folder is None:
        raise Outdated(t("answers.project_removed", ask=ask.label))
    return folder, KINDS[ask.kind]


@contextmanager
def _in_step(folder: Folder, kind: Kind, seen: Ask) -> Iterator[Ask]:
    """A transaction on the ask as the files have it now; the files then follow what it did."""
    kind.sync(folder, seen)
    # Whether an item that has just left its file was withdrawn takes a moment to tell.
    deadline = time.monotonic() + items.GRACE_SECONDS + 1
    while _is_leaving(folder, seen) and time.monotonic() < deadline:
        time.sleep(0.1)
        kind.sync(folder, seen)
    try:
        with folder.db.transaction(durable=True):
            yield ledger.get(folder.db, seen.id)
    except Outdated:
        outbox.redraw_card(folder.db, seen.id)
        raise
    kind.sync(folder, seen)


def _is_leaving(folder: Folder, ask: Ask) -> bool:
    return bool(ledger.select(folder.db, f"a.id = ? AND a.state = 'open' AND {items.LEAVING}", ask.id))


def _choice(folder: Folder, kind: Kind, ask: Ask, name: str) -> Choice:
    choice = (
        kind.comment(ask) if name == COMMENT else next((c for c in kind.choices(folder, ask) if c.name == name), None)
    )
    if choice is None:
        only_comments = kind.comment(ask) and not kind.choices(folder, ask)
        raise HqError(t("answers.takes_comment" if only_comments else "asks.no_such_choice", ask=ask.label))
    return choice


def _refuse_outdated(ask: Ask, seen: Ask) -> None:
    if ask.state in ("withdrawn", "expired"):
        raise Outdated(t(f"answers.{ask.state}", ask=ask.label))
    if ask.revision != seen.revision:
        raise Outdated(t("answers.revised", ask=ask.label))


def _with_caveat(home: Home, ask: Ask, sentence: str) -> str:
    cause = ledger.get(home.db, ask.id).data.get("unwritten")
    return f"{sentence}\n{t('asks.unwritten', cause=cause)}" if cause else sentence
