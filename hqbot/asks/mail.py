"""What agents are to be told. A letter waits until a hook has carried it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from hqbot.asks import ledger
from hqbot.locales import t
from hqbot.projects import sessions
from hqbot.projects.home import Folder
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


def send(
    folder: Folder, text: str, *, session: str = "", ask_id: int | None = None, answer_id: int | None = None
) -> None:
    """To that session while it lives, otherwise to the next agent in the folder."""
    folder.db.insert(
        "mail", folder_id=folder.id, session=session, ask_id=ask_id, answer_id=answer_id, text=text, at=time.time()
    )
    folder.db.announce()


def unread(folder: Folder, session_id: str, *, at_turn_start: bool = False) -> list[Letter]:
    """A letter for another live session is kept for it, unless that one is idle and the owner has turned to this."""
    rows = folder.db.rows(
        "SELECT m.* FROM mail m JOIN folders f ON f.id = m.folder_id WHERE m.told_at IS NULL AND f.project_id = ?",
        folder.project.id,
    )
    letters = []
    for letter in sorted((Letter(**row) for row in rows), key=lambda letter: letter.id):
        if letter.session != session_id:
            addressee = next(iter(sessions.by_id(folder.db, letter.session)), None)
            if addressee and (addressee.is_working if at_turn_start else addressee.is_alive):
                continue
            if not _belongs(folder, letter):
                continue
        letters.append(letter)
    return letters


def _belongs(folder: Folder, letter: Letter) -> bool:
    origin = folder.home.folder_by_id(letter.folder_id)
    if origin is None or origin.id == folder.id or not origin.path.is_dir():
        return True
    return bool(folder.db.value("SELECT 1 FROM items WHERE folder_id = ? AND ask_id = ?", folder.id, letter.ask_id))


def compose(letters: Sequence[Letter], room: int, *, may_cut: bool = True) -> tuple[str, list[Letter]]:
    """As many letters as fit, in order. The rest wait for the next hook."""
    text, carried = t("asks.mail_heading"), list[Letter]()
    for letter in letters:
        line = f"\n- {letter.text}"
        if len(text) + len(line) > room:
            if may_cut and not carried:
                notice = t("asks.mail_cut")
                return (text + line)[: room - len(notice)] + notice, [letter]
            break
        text += line
        carried.append(letter)
    return text if carried else "", carried


def outlook(folder: Folder, session_id: str) -> str:
    """When a letter that is still unread will arrive, for the owner."""
    here = [one for one in sessions.recent(folder.db, folder.project.id) if one.is_alive and one.folder_id == folder.id]
    readers = [one for one in here if one.id == session_id] or here
    if any(one.is_working for one in readers):
        return t("asks.outlook_working")
    return t("asks.outlook_idle" if readers else "asks.outlook_nobody")


def mark_told(db: Database, letters: Sequence[Letter]) -> None:
    with db.transaction():
        for letter in letters:
            db.run("UPDATE mail SET told_at = ? WHERE id = ?", time.time(), letter.id)
        for ask_id in {letter.ask_id for letter in letters if letter.ask_id}:
            ledger.settle(db, ask_id)
