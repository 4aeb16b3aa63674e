"""All that the owner is to be shown, stored in the same transaction as its cause.

An entry names a topic. Sending it brings every copy of that topic in the chat up to date, and adds the copy that the
entry asks for, if any. An ask's card is drawn when it is sent, so it always shows the ask's present state.
"""

import json
import secrets
import time
from dataclasses import dataclass

from hqbot.documents.message import Message
from hqbot.store.database import Database


@dataclass(frozen=True)
class Entry:
    id: int
    topic: str
    ask_id: int | None
    message: Message | None
    copy: str
    requested: bool
    version: int
    attempts: int

    @property
    def is_new_card(self) -> bool:
        return bool(self.ask_id and self.copy and not self.requested)


def card_topic(ask_id: int) -> str:
    return f"ask:{ask_id}"


def post(db: Database, message: Message, *, topic: str = "") -> None:
    """Send a message, or edit the one that was sent on this topic."""
    _put(db, topic or secrets.token_hex(8), None, json.dumps(message.to_json()), "only", False)


def send_card(db: Database, ask_id: int, *, requested: bool = False) -> None:
    """A card that the owner requested is silent, and never folded into a digest."""
    _put(db, card_topic(ask_id), ask_id, None, secrets.token_hex(4), requested)


def redraw_card(db: Database, ask_id: int) -> None:
    _put(db, card_topic(ask_id), ask_id, None, "", False)


def withhold_card(db: Database, ask_id: int) -> None:
    """Send no new copy after all. Those in the chat are still brought up to date."""
    topic = card_topic(ask_id)
    db.run("UPDATE outbox SET copy = '' WHERE topic = ?", topic)
    db.run("DELETE FROM outbox WHERE topic = ? AND NOT EXISTS (SELECT 1 FROM posts WHERE topic = ?)", topic, topic)


def _put(db: Database, topic: str, ask_id: int | None, message: str | None, copy: str, requested: bool) -> None:
    db.run(
        """INSERT INTO outbox (topic, ask_id, message, copy, requested) VALUES (?, ?, ?, ?, ?)
           ON CONFLICT (topic) DO UPDATE SET message = excluded.message, version = version + 1, not_before = 0,
               requested = max(requested, excluded.requested),
               copy = CASE WHEN copy = '' THEN excluded.copy ELSE copy END""",
        *(topic, ask_id, message, copy, requested),
    )
    db.announce()


def cancel(db: Database, topic: str) -> bool:
    """Whether there was anything left to send on this topic."""
    return bool(db.run("DELETE FROM outbox WHERE topic = ?", topic))


def next_due(db: Database) -> Entry | None:
    row = db.row("SELECT * FROM outbox WHERE not_before <= ? ORDER BY id LIMIT 1", time.time())
    if row is None:
        return None
    message = Message.from_json(json.loads(row["message"])) if row["message"] else None
    columns = {name: row[name] for name in ("id", "topic", "ask_id", "copy", "version", "attempts")}
    return Entry(**columns, message=message, requested=bool(row["requested"]))


def seconds_until_due(db: Database, at_most: float) -> float:
    earliest: float | None = db.value("SELECT min(not_before) FROM outbox")
    return at_most if earliest is None else min(max(earliest - time.time(), 0), at_most)


def finish(db: Database, entry: Entry) -> None:
    """An entry that changed while it was being sent stays, to be sent again."""
    db.run("DELETE FROM outbox WHERE id = ? AND version = ?", entry.id, entry.version)


def postpone(db: Database, entry: Entry, seconds: float) -> None:
    db.run("UPDATE outbox SET attempts = attempts + 1, not_before = ? WHERE id = ?", time.time() + seconds, entry.id)


def restore(db: Database, entry: Entry) -> None:
    """Give a postponed entry its place in the queue back."""
    db.run("UPDATE outbox SET attempts = 0, not_before = 0 WHERE id = ?", entry.id)
