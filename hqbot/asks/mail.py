"""What agents are to be told. A letter waits until a hook has carried it."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from hqbot import limits
from hqbot.asks import ledger
from hqbot.locales import t
from hqbot.projects import sessions
from hqbot.projects.home import Folder
from hqbot.projects.sessions import Session
from hqbot.store import outbox
from hqbot.store.database import Database


@dataclass(frozen=True)
class Letter:
    id: int
    folder_id: int
    session: str
    ask_id: int | None
    answer_id: int | None
    text: str
    at: float
    told_at: float | None
    same_client: bool
    rest: str = ""  # what the hook that carries it had no room for


def send(
    folder: Folder,
    text: str,
    *,
    session: str = "",
    same_client: bool = False,
    ask_id: int | None = None,
    answer_id: int | None = None,
) -> None:
    """To that session while it lives, otherwise to the next agent in the folder, or the next of the same client."""
    address = {"folder_id": folder.id, "session": session, "same_client": same_client}
    folder.db.insert("mail", **address, ask_id=ask_id, answer_id=answer_id, text=text, at=time.time())
    folder.db.announce()


def unread(folder: Folder, session_id: str, *, at_turn_start: bool = False) -> list[Letter]:
    """Its own letters, wherever the session has gone, and this folder's that are not kept for another."""
    rows = folder.db.rows(
        """SELECT m.* FROM mail m JOIN folders f ON f.id = m.folder_id
           WHERE m.told_at IS NULL AND (f.project_id = ? OR m.session = ?)""",
        *(folder.project.id, session_id),
    )
    return [
        letter
        for letter in sorted((Letter(**row) for row in rows), key=lambda letter: letter.id)
        if letter.session == session_id
        or (not _is_kept(folder.db, letter, session_id, at_turn_start) and _belongs(folder, letter))
    ]


def _is_kept(db: Database, letter: Letter, taker: str, at_turn_start: bool) -> bool:
    """An idle session may have died unheard, so a new turn takes its letters, unless its hook is waiting for them."""
    addressee = next(iter(sessions.by_id(db, letter.session)), None)
    if addressee and letter.same_client and any(one.client != addressee.client for one in sessions.by_id(db, taker)):
        return True
    if addressee is None or not addressee.is_alive:
        return False
    return not at_turn_start or addressee.is_working or "hook" in sleepers(db).get(addressee.id, {})


def _belongs(folder: Folder, letter: Letter) -> bool:
    origin = folder.home.folder_by_id(letter.folder_id)
    if origin is None or origin.id == folder.id or not origin.path.is_dir():
        return True
    return bool(folder.db.value("SELECT 1 FROM items WHERE folder_id = ? AND ask_id = ?", folder.id, letter.ask_id))


def size(text: str) -> int:
    """As the clients' limit counts it at worst: Codex goes by bytes."""
    return len(text.encode(errors="replace"))


def compose(letters: Sequence[Letter], room: int, *, may_cut: bool = True) -> tuple[str, list[Letter]]:
    """As many letters as fit, in order. The rest wait for the next hook; one that no hook could carry goes in parts."""
    text, carried = t("asks.mail_heading"), list[Letter]()
    for letter in letters:
        longer = f"{text}\n- {letter.text}"
        if size(longer) > room:
            if may_cut and not carried and size(longer) > limits.AGENT_CONTEXT_BYTES:
                notice = t("asks.mail_goes_on")
                part = longer.encode(errors="replace")[: room - size(notice)].decode(errors="ignore")
                return part + notice, [replace(letter, rest=t("asks.mail_rest", text=longer[len(part) :]))]
            break
        text = longer
        carried.append(letter)
    return text if carried else "", carried


def sleepers(db: Database) -> dict[str, dict[str, Any]]:
    """The sessions that can be woken once they are idle, each with what the waking takes."""
    return dict(db.recall("sleepers", {}))


def set_sleeper(db: Database, session_id: str, means: dict[str, Any] | None) -> None:
    with db.transaction():
        known = sleepers(db)
        if known.pop(session_id, None) != means:
            db.remember("sleepers", known | ({session_id: means} if means else {}))
            refresh_outlooks(db)
            db.announce()


def reader(folder: Folder, session_id: str) -> tuple[Session | None, bool]:
    """Who is likeliest to read a letter so addressed, and whether it may be woken for that."""
    live = [one for one in sessions.recent(folder.db, folder.project.id) if one.is_alive]
    wakeable = sleepers(folder.db)
    addressee = [one for one in live if one.id == session_id]
    readers = addressee or [one for one in live if one.folder_id == folder.id]
    best = max(readers, key=lambda one: (one.is_working, one.id in wakeable), default=None)
    # Another session's answer is no reason to start a turn.
    return best, best is not None and best.id in wakeable and session_id in ("", best.id)


def outlook(folder: Folder, session_id: str) -> str:
    """When a letter that is still unread will arrive, for the owner."""
    session, may_wake = reader(folder, session_id)
    if session is None:
        return t("asks.outlook_nobody")
    if session.is_working:
        return t("asks.outlook_working")
    return t("relay.outlook_waking" if may_wake and session.phase == "idle" else "asks.outlook_idle")


def refresh_outlooks(db: Database) -> None:
    for (ask_id,) in db.rows("SELECT DISTINCT ask_id FROM mail WHERE told_at IS NULL AND ask_id IS NOT NULL"):
        outbox.redraw_card(db, ask_id)


def mark_told(db: Database, letters: Sequence[Letter]) -> None:
    with db.transaction():
        for letter in letters:
            if not _mark_told(db, letter) and letter.answer_id:
                # Undo came while the letter was on its way.
                address = {"folder_id": letter.folder_id, "session": letter.session, "ask_id": letter.ask_id}
                db.insert("mail", **address, text=t("asks.mail_undone", letter=letter.text), at=time.time())
        for ask_id in {letter.ask_id for letter in letters if letter.ask_id}:
            ledger.settle(db, ask_id)


def _mark_told(db: Database, letter: Letter) -> int:
    if letter.rest:  # without its answer's id, since Undo can no longer take it back in silence
        return db.run("UPDATE mail SET text = ?, answer_id = NULL WHERE id = ?", letter.rest, letter.id)
    return db.run("UPDATE mail SET told_at = ? WHERE id = ?", time.time(), letter.id)


def put_back(db: Database, texts: Mapping[int, str]) -> None:
    """These letters, by id, were carried to a session that never read them."""
    with db.transaction():
        for letter_id, text in texts.items():
            db.run("UPDATE mail SET text = ?, told_at = NULL WHERE id = ?", text, letter_id)
            if ask_id := db.value("SELECT ask_id FROM mail WHERE id = ?", letter_id):
                ledger.settle(db, ask_id)
        db.announce()


def readdress(db: Database, letters: Sequence[Letter], session_id: str) -> None:
    for letter in letters:
        db.run("UPDATE mail SET session = ? WHERE id = ?", session_id, letter.id)
