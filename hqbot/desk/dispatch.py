"""What goes to the owner next, whichever channel carries it."""

import time
from collections import Counter
from dataclasses import dataclass, replace

from hqbot.asks import ledger
from hqbot.desk import cards
from hqbot.desk.features import KINDS
from hqbot.documents.message import Block, Button, Message
from hqbot.locales import t
from hqbot.projects.home import Home
from hqbot.store import outbox
from hqbot.store.database import Database
from hqbot.store.outbox import Entry

_MOST_CARDS_AT_ONCE = 10


@dataclass(frozen=True)
class Delivery:
    entry: Entry
    message: Message
    new_copy: str  # empty if only the copies already sent are to be brought up to date
    token: str  # of the ask's revision that the message shows


def next_entry(home: Home) -> Entry | None:
    entry = outbox.next_due(home.db)
    if entry and entry.ask_id and entry.copy and not entry.requested and _fold_flood(home.db):
        return outbox.next_due(home.db)
    return entry


def draw(home: Home, entry: Entry, *, in_chat: bool) -> Delivery:
    if entry.message:
        message, new_copy, token = entry.message, entry.copy, ""
    else:
        ask = ledger.get(home.db, entry.ask_id or 0)
        message, token = cards.draw(home, ask, in_chat=in_chat), ask.token
        new_copy = entry.copy if ask.state == "open" or entry.requested else ""
    has_sound = message.sound and not entry.requested and not home.settings.is_quiet(time.time())
    return Delivery(entry, replace(message, sound=has_sound), new_copy, token)


def _fold_flood(db: Database) -> bool:
    """Many new cards at once become one digest, whose button brings them up."""
    with db.transaction():
        unsent = "a.id IN (SELECT ask_id FROM outbox WHERE copy != '' AND NOT requested)"
        asks = [ask for ask in ledger.select(db, f"a.state = 'open' AND {unsent}") if KINDS[ask.kind].is_digestible]
        if len(asks) <= _MOST_CARDS_AT_ONCE:
            return False
        for ask in asks:
            db.run("UPDATE outbox SET copy = '' WHERE ask_id = ?", ask.id)
        blocks = [Block(t("cards.digest", n=len(asks)), "heading")]
        blocks += [Block(f"{name}: {count}") for name, count in Counter(ask.project for ask in asks).most_common(30)]
        outbox.post(db, Message(blocks, [[Button(t("cards.show", n=len(asks)), "todo")]], sound=True))
    return True
