"""Empties the outbox, in order. This is the only place that retries."""

import asyncio
import logging
from datetime import timedelta

from telegram.error import BadRequest, RetryAfter, TelegramError

from hqbot.desk import dispatch
from hqbot.locales import t
from hqbot.news import News
from hqbot.projects.home import Home
from hqbot.store import events, outbox
from hqbot.telegram import client
from hqbot.telegram.publisher import Publisher

_IDLE_SECONDS = 2
_LONGEST_BACKOFF_SECONDS = 15
_FAILURES_BEFORE_STEPPING_ASIDE = 6
_REFUSALS_BEFORE_DROPPING = 4
log = logging.getLogger(__name__)


async def run(home: Home, news: News, publisher: Publisher) -> None:
    failures = 0
    with news.subscription() as subscription:
        while True:
            entry = await asyncio.to_thread(dispatch.next_entry, home)
            if entry is None:
                await subscription.wait(_IDLE_SECONDS)
                continue
            try:
                await publisher.publish(await asyncio.to_thread(dispatch.draw, home, entry, in_chat=True))
            except RetryAfter as error:
                delay = error.retry_after
                await asyncio.sleep(delay.total_seconds() if isinstance(delay, timedelta) else delay)
            except Exception as error:
                if isinstance(error, TelegramError) and (
                    not isinstance(error, BadRequest) or client.is_about_the_chat(error)
                ):
                    failures += 1
                    await asyncio.to_thread(_note_outage, home, entry, error, failures)
                    await asyncio.sleep(min(0.25 * 2 ** min(failures - 1, 8), _LONGEST_BACKOFF_SECONDS))
                else:
                    await asyncio.to_thread(_set_aside, home, entry, error)
            else:
                failures = 0
                await asyncio.to_thread(_finish, home, entry)


def _finish(home: Home, entry: outbox.Entry) -> None:
    with home.db.transaction():
        outbox.finish(home.db, entry)
        home.db.remember("send_problem", None)


def _note_outage(home: Home, entry: outbox.Entry, error: Exception, failures: int) -> None:
    if home.db.recall("send_problem") != (problem := client.explain(error)):
        log.warning("Telegram: %s", problem)
        home.db.remember("send_problem", problem)
    # While polls get through and one message keeps failing, the fault is more likely that message's.
    is_link_up = not home.db.recall("poll_problem") and not client.is_about_the_chat(error)
    if is_link_up and failures % _FAILURES_BEFORE_STEPPING_ASIDE == 0:
        outbox.postpone(home.db, entry, 60)


def _set_aside(home: Home, entry: outbox.Entry, error: Exception) -> None:
    """The message itself is at fault, so the others go ahead of it."""
    log.error("A message could not be sent", exc_info=error)
    if entry.attempts + 1 < _REFUSALS_BEFORE_DROPPING:
        outbox.postpone(home.db, entry, 5**entry.attempts)
        return
    with home.db.transaction():
        outbox.finish(home.db, entry)
        events.record(home.db, 0, "telegram", "error", t("telegram.dropped", cause=error))
