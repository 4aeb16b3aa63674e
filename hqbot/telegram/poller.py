"""Fetches updates, and stores each before Telegram is told that it arrived."""

import asyncio
import json
import logging
import time
from collections.abc import Awaitable, Callable, Sequence

from telegram import Bot, Update
from telegram.error import Conflict, TelegramError

from hqbot.desk import board
from hqbot.documents.message import Block, Button, Message, shortened
from hqbot.locales import t
from hqbot.projects.home import Home
from hqbot.store import outbox
from hqbot.telegram import client

UPDATE_KINDS = ("message", "edited_message", "callback_query", "my_chat_member")
_POLL_SECONDS = 25
_TAP_LIFETIME_SECONDS = 150  # Telegram forgets a tap that is not fetched in this time
_LONGEST_BACKOFF_SECONDS = 15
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
    offset, failures, is_connected = None, 0, False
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
            await asyncio.to_thread(_note_failure, home, error)
            await asyncio.sleep(min(0.25 * 2 ** min(failures, 8), _LONGEST_BACKOFF_SECONDS))
            continue
        failures = 0
        await asyncio.to_thread(_store, home, updates)
        offset = updates[-1].update_id + 1 if updates else None


def _note_failure(home: Home, error: TelegramError) -> None:
    if home.db.recall("poll_problem") != (problem := client.explain(error)):
        log.warning("Telegram: %s", problem)
        home.db.remember("poll_problem", problem)


def _store(home: Home, updates: Sequence[Update]) -> None:
    db, now = home.db, time.time()
    with db.transaction(durable=bool(updates)):
        for update in updates:
            if (update.callback_query or update.effective_message) and db.first_time(f"update:{key_of(update)}"):
                db.insert("updates", body=json.dumps(update.to_dict()))
                db.announce()
        if (last := db.recall("last_good_poll")) and now - last > _TAP_LIFETIME_SECONDS:
            db.remember("deaf_since", db.recall("deaf_since", last))
            db.announce()
        db.remember("last_good_poll", now)
        db.remember("poll_problem", None)


def report_gap(home: Home) -> None:
    """Taps made while the bot could not hear are lost, so say which cards are still open."""
    if (since := home.db.recall("deaf_since")) is None:
        return
    with home.db.transaction():
        home.db.remember("deaf_since", None)
        asks = [ask for ask in board.open_asks(home) if ask.created_at < since]
        if asks:
            lead = t("telegram.gap", time=f"{home.settings.local(since):%m-%d %H:%M}")
            lines = [Block(f"• {ask.label} {shortened(ask.title, 80)}") for ask in asks[:_ASKS_NAMED]]
            outbox.post(home.db, Message([Block(lead), *lines], [[Button(t("cards.show", n=len(asks)), "todo")]]))
