"""Fetches updates, and stores each before Telegram is told that it arrived."""

import asyncio
import json
import logging
import time
from collections.abc import Awaitable, Callable, Sequence

from telegram import Bot, Update
from telegram.error import Conflict, TelegramError

from hqbot.desk import board, cards
from hqbot.documents.message import Block, Message, shortened
from hqbot.locales import t
from hqbot.projects.home import Home
from hqbot.store import facts, faults, outbox
from hqbot.telegram import client

UPDATE_KINDS = ("message", "edited_message", "callback_query", "my_chat_member")
_POLL_SECONDS = 25
_TAP_LIFETIME_SECONDS = 150  # Telegram forgets a tap that is not fetched in this time
_SAME_GAP_REPORT_SECONDS = 12 * 3600
_ASKS_NAMED = 10
log = logging.getLogger(__name__)


def key_of(update: Update) -> str:
    """Not the update's id, which starts afresh at random after a quiet week."""
    if update.callback_query:
        return f"tap:{update.callback_query.id}"
    message = update.effective_message
    assert message
    return f"message:{message.chat_id}:{message.message_id}:{(message.edit_date or message.date).timestamp():.0f}"


async def run(home: Home, bot: Bot, on_connect: Callable[[], Awaitable[None]]) -> None:
    offset, failures, is_connected, has_rival = None, 0, False, False
    while True:
        try:
            if not is_connected:
                await on_connect()
            # A poll that does not wait shows at once that the link works.
            timeout = _POLL_SECONDS if is_connected and not failures else 0
            is_connected = True
            updates = await bot.get_updates(offset, timeout=timeout, allowed_updates=UPDATE_KINDS)
        except TelegramError as error:
            failures += 1
            is_connected &= not (isinstance(error, Conflict) and "webhook" in error.message)
            has_rival = isinstance(error, Conflict) and is_connected
            await faults.outlasting(_note_failure, home, error)
            await asyncio.sleep(client.delay(error, failures))
            continue
        # The newer of two polls always wins, so only one that has waited shows that a second poller is gone.
        failures, has_rival = 0, has_rival and not timeout
        await faults.outlasting(_store, home, updates, is_mended=not has_rival)
        offset = updates[-1].update_id + 1 if updates else None


def _note_failure(home: Home, error: TelegramError) -> None:
    if home.db.recall(facts.POLL_PROBLEM) != (problem := client.explain(error)):
        log.warning("Telegram: %s", problem)
        home.db.remember(facts.POLL_PROBLEM, problem)


def _store(home: Home, updates: Sequence[Update], *, is_mended: bool) -> None:
    db, now = home.db, time.time()
    with db.transaction(durable=bool(updates)):
        for update in updates:
            if (update.callback_query or update.effective_message) and db.first_time(f"update:{key_of(update)}"):
                db.insert("updates", body=json.dumps(update.to_dict()))
                db.announce()
        if (last := db.recall(facts.LAST_GOOD_POLL)) and now - last > _TAP_LIFETIME_SECONDS:
            db.remember("deaf_since", db.recall("deaf_since", last))
            db.announce()
        db.remember(facts.LAST_GOOD_POLL, now)
        if is_mended:
            db.remember(facts.POLL_PROBLEM, None)


def report_gap(home: Home) -> None:
    """Taps made while the bot could not hear are lost, so say which cards are still open."""
    db, now = home.db, time.time()
    if (since := db.recall("deaf_since")) is None or db.value("SELECT 1 FROM updates"):
        return
    with db.transaction():
        db.remember("deaf_since", None)
        # Cards still went out while the poll that never came back was waiting.
        waiting = board.open_asks(home)
        asks = [ask for ask in waiting if ask.created_at < since + 2 * _POLL_SECONDS]
        # A laptop that dozes and wakes all night has nothing new to say each time.
        tokens, last = [ask.token for ask in asks], db.recall("gap_report")
        if asks and not (last and last["tokens"] == tokens and now - last["at"] < _SAME_GAP_REPORT_SECONDS):
            db.remember("gap_report", {"tokens": tokens, "at": now})
            lead = t("telegram.gap", time=f"{home.settings.local(since):%m-%d %H:%M}")
            lines = [Block(f"• {ask.label} {shortened(ask.title, 80)}") for ask in asks[:_ASKS_NAMED]]
            show = cards.show_button(len(waiting), (ask.kind for ask in waiting))
            outbox.post(db, Message([Block(lead), *lines], [[show]]))
