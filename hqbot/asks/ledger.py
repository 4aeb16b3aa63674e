"""Asks and their one life cycle: open → answered → delivered, or withdrawn, or expired.

Every change here also queues the card's redraw, in the same transaction.
"""

import json
import secrets
import time
from dataclasses import dataclass
from typing import Any, Literal

from hqbot.locales import t
from hqbot.projects.home import Folder
from hqbot.store import outbox
from hqbot.store.database import Database

State = Literal["open", "answered", "delivered", "withdrawn", "expired"]
Via = Literal["telegram", "terminal", "file", "brief"]

COMMENT = "comment"
_TOKEN_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


@dataclass(frozen=True)
class Ask:
    id: int
    project_id: int
    project: str
    folder_id: int
    number: int
    kind: str
    key: str  # what its kind knows it by
    title: str
    data: dict[str, Any]
    session: str
    revision: int
    token: str  # names this revision, in buttons and typed commands
    state: State
    created_at: float
    revised_at: float
    closed_at: float | None
    snoozed_until: float | None

    @property
    def label(self) -> str:
        return f"{self.project}#{self.number}"

    @property
    def is_answered(self) -> bool:
        return self.state in ("answered", "delivered")


@dataclass(frozen=True)
class Answer:
    id: int
    ask_id: int
    revision: int
    choice: str
    text: str
    via: Via
    at: float
    undone_at: float | None


def select(db: Database, where: str, *values: object) -> list[Ask]:
    """Oldest first. In `where`, the asks table is `a`."""
    rows = db.rows(
        f"SELECT a.*, p.name AS project FROM asks a JOIN projects p ON p.id = a.project_id WHERE {where} ORDER BY a.id",
        *values,
    )
    return [Ask(**dict(row) | {"data": json.loads(row["data"])}) for row in rows]


def get(db: Database, ask_id: int) -> Ask:
    return select(db, "a.id = ?", ask_id)[0]


def by_token(db: Database, token: str) -> tuple[Ask, int] | None:
    """The ask, and the revision that the token names."""
    row = db.row("SELECT ask_id, revision FROM tokens WHERE token = ?", token.lower())
    return (get(db, row[0]), row[1]) if row else None


def open_in(folder: Folder, kind: str) -> list[Ask]:
    return select(folder.db, "a.folder_id = ? AND a.kind = ? AND a.state = 'open'", folder.id, kind)


def create(
    folder: Folder, kind: str, title: str, data: dict[str, Any], *, key: str = "", session: str = "", send: bool = True
) -> Ask:
    db, now = folder.db, time.time()
    with db.transaction():
        last = db.value("SELECT max(number) FROM asks WHERE project_id = ?", folder.project.id) or 0
        ask_id = db.insert(
            "asks",
            project_id=folder.project.id,
            folder_id=folder.id,
            number=last + 1,
            kind=kind,
            key=key,
            title=title,
            data=json.dumps(data),
            session=session,
            revision=1,
            token="",
            state="open",
            created_at=now,
            revised_at=now,
        )
        _issue_token(db, ask_id, 1)
        if send:
            outbox.send_card(db, ask_id)
        return get(db, ask_id)


def revise(db: Database, ask: Ask, title: str, data: dict[str, Any], *, key: str = "") -> Ask:
    """What is asked has changed, so no earlier answer or button counts for it."""
    with db.transaction():
        db.run(
            """UPDATE asks SET title = ?, data = ?, key = ?, revision = revision + 1, revised_at = ?,
               state = 'open', closed_at = NULL WHERE id = ?""",
            *(title, json.dumps(data), key, time.time(), ask.id),
        )
        db.run(
            """UPDATE mail SET text = text || ' ' || ? WHERE told_at IS NULL
               AND answer_id IN (SELECT id FROM answers WHERE ask_id = ? AND revision = ?)""",
            *(t("asks.mail_outdated"), ask.id, ask.revision),
        )
        _issue_token(db, ask.id, get(db, ask.id).revision)
        (outbox.redraw_card if ask.state == "open" else outbox.send_card)(db, ask.id)
        return get(db, ask.id)


def annotate(db: Database, ask_id: int, **data: object) -> Ask:
    """Change what the card shows, but not what is asked."""
    with db.transaction():
        db.run("UPDATE asks SET data = ? WHERE id = ?", json.dumps(get(db, ask_id).data | data), ask_id)
        outbox.redraw_card(db, ask_id)
        return get(db, ask_id)


def close(db: Database, ask_id: int, state: Literal["withdrawn", "expired"], why: str = "") -> bool:
    """End an ask that is still open. `why` is shown on its card."""
    with db.transaction():
        if not db.run(
            "UPDATE asks SET state = ?, closed_at = ? WHERE id = ? AND state = 'open'", state, time.time(), ask_id
        ):
            return False
        annotate(db, ask_id, why=why)
        return True


def answers(db: Database, ask: Ask) -> list[Answer]:
    """The answers that stand for this revision, oldest first."""
    return [answer for answer in history(db, ask) if answer.revision == ask.revision and not answer.undone_at]


def history(db: Database, ask: Ask) -> list[Answer]:
    return [Answer(**row) for row in db.rows("SELECT * FROM answers WHERE ask_id = ? ORDER BY id", ask.id)]


def settle(db: Database, ask_id: int) -> None:
    """Derive the state from the ask's answers and their mail."""
    with db.transaction():
        ask = get(db, ask_id)
        if ask.state in ("withdrawn", "expired"):
            return
        unread = db.value("SELECT 1 FROM mail WHERE ask_id = ? AND told_at IS NULL", ask_id)
        standing = answers(db, ask)
        state = "open" if not standing else "answered" if unread else "delivered"
        closed_at = standing[-1].at if standing else None
        db.run("UPDATE asks SET state = ?, closed_at = ?, snoozed_until = NULL WHERE id = ?", state, closed_at, ask_id)
        outbox.redraw_card(db, ask_id)


def snooze(db: Database, ask_id: int, until: float) -> None:
    with db.transaction():
        db.run("UPDATE asks SET snoozed_until = ? WHERE id = ?", until, ask_id)
        outbox.redraw_card(db, ask_id)


def end_snoozes(db: Database) -> None:
    with db.transaction():
        for ask in select(db, "a.state = 'open' AND a.snoozed_until <= ?", time.time()):
            db.run("UPDATE asks SET snoozed_until = NULL WHERE id = ?", ask.id)
            outbox.send_card(db, ask.id)


def _issue_token(db: Database, ask_id: int, revision: int) -> None:
    # Random, so that a button from another home or a replaced database answers nothing here.
    while True:
        token = "".join(secrets.choice(_TOKEN_LETTERS) for _ in range(5))
        if db.run("INSERT OR IGNORE INTO tokens VALUES (?, ?, ?)", token, ask_id, revision):
            db.run("UPDATE asks SET token = ? WHERE id = ?", token, ask_id)
            return
