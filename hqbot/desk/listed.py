"""An id names no revision, so this remembers which one the terminal last showed under it."""

import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from hqbot.asks.ledger import Ask
from hqbot.store.database import Database


def note(db: Database, asks: Iterable[Ask]) -> None:
    with suppress(sqlite3.OperationalError), db.transaction():  # a full disk must not keep the list from the owner
        for ask in asks:
            db.run("INSERT OR REPLACE INTO listed VALUES (?, ?)", ask.id, ask.revision)


def as_seen(db: Database, ask: Ask) -> Ask:
    """An answer to this is refused if the wording has changed since. Only once: it may have been read elsewhere."""
    revision = db.value("SELECT revision FROM listed WHERE ask_id = ?", ask.id)
    db.run("DELETE FROM listed WHERE ask_id = ?", ask.id)
    return replace(ask, revision=revision or ask.revision)
