"""What goes to the owner next, whichever channel carries it."""

import secrets
import time
from collections import Counter
from dataclasses import dataclass, replace

from hqbot.asks import ledger
from hqbot.asks.ledger import Ask
from hqbot.desk import cards
from hqbot.desk.features import KINDS
from hqbot.documents.message import Block, Message
from hqbot.locales import t
from hqbot.projects.home import Home
from hqbot.store import outbox
from hqbot.store.database import Database
from hqbot.store.outbox import Entry

_MOST_CARDS_AT_ONCE = 10
_MOST_SOUNDS_AT_ONCE = 5
_AT_ONCE_SECONDS = 20
_ONE_RING_SECONDS = 30  # for one agent's cards
_PROJECTS_NAMED = 30
_UNSENT = "a.id IN (SELECT ask_id FROM outbox WHERE ask_id IS NOT NULL AND copy != '' AND NOT requested)"


@dataclass(frozen=True)
class Delivery:
    entry: Entry
    message: Message
    new_copy: str  # empty if only the copies already sent are to be brought up to date
    token: str  # of the ask's revision that the message shows


def next_entry(home: Home) -> Entry | None:
    entry = outbox.next_due(home.db)
    if entry and entry.is_new_card and _fold_flood(home.db):
        return outbox.next_due(home.db)
    return entry


def draw(home: Home, entry: Entry, *, in_chat: bool) -> Delivery:
    has_sound = not entry.requested and not home.settings.is_quiet(time.time())
    if entry.message:
        message, new_copy, token = entry.message, entry.copy, ""
    else:
        ask = ledger.get(home.db, entry.ask_id or 0)
        message, token = cards.draw(home, ask, in_chat=in_chat), ask.token
        new_copy = entry.copy if ask.state == "open" or entry.requested else ""
        has_sound = has_sound and bool(new_copy) and not _follows_a_ring(home.db, ask)
    return Delivery(entry, replace(message, sound=message.sound and has_sound), new_copy, token)


def _follows_a_ring(db: Database, ask: Ask) -> bool:
    """The owner who comes for one card sees those behind it. A held agent cannot wait for that."""
    if KINDS[ask.kind].holds_agent:
        return False
    where = f"a.state = 'open' AND a.snoozed_until IS NULL AND a.project_id = ? AND a.created_at > ? AND NOT {_UNSENT}"
    earlier = ledger.select(db, where, ask.project_id, time.time() - _ONE_RING_SECONDS)
    if any(one.session == ask.session and KINDS[one.kind].has_sound for one in earlier):
        return True
    return KINDS[ask.kind].is_digestible and len(_just_announced(db)) >= _MOST_SOUNDS_AT_ONCE


def _digestible(db: Database, where: str, *values: object) -> list[Ask]:
    return [ask for ask in ledger.select(db, f"a.state = 'open' AND {where}", *values) if KINDS[ask.kind].is_digestible]


def _just_announced(db: Database) -> list[Ask]:
    return _digestible(db, f"a.created_at > ? AND NOT {_UNSENT}", time.time() - _AT_ONCE_SECONDS)


def _fold_flood(db: Database) -> bool:
    """Many new cards at once become one digest, whose button brings them up. A flood's later waves join it."""
    with db.transaction():
        asks, now = _digestible(db, _UNSENT), time.time()
        if len(asks) < 2 or len(asks) + len(_just_announced(db)) <= _MOST_CARDS_AT_ONCE:
            return False
        for ask in asks:
            outbox.withhold_card(db, ask.id)
        digest = db.recall("digest")
        if not digest or abs(now - digest["at"]) > _AT_ONCE_SECONDS:
            digest = {"topic": f"digest:{secrets.token_hex(8)}", "counts": {}}
        counts = Counter(digest["counts"]) + Counter(ask.project for ask in asks)
        kinds = sorted({*digest.get("kinds", ()), *(ask.kind for ask in asks)})
        db.remember("digest", digest | {"counts": counts, "kinds": kinds, "at": now})
        blocks = [Block(t(f"cards.digest_{cards.noun(kinds)}", n=counts.total()), "heading")]
        blocks += [Block(f"{name}: {count}") for name, count in counts.most_common(_PROJECTS_NAMED)]
        buttons = [[cards.show_button(counts.total(), kinds)]]
        outbox.post(db, Message(blocks, buttons, sound=True), topic=digest["topic"])
    return True
