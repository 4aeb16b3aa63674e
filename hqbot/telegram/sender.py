"""Empties the outbox, in order. This is the only place that retries."""

import asyncio
import logging

from telegram.error import BadRequest, RetryAfter, TelegramError

from hqbot.desk import dispatch
from hqbot.locales import t
from hqbot.news import News
from hqbot.projects.home import Home
from hqbot.store import events, facts, faults, outbox
from hqbot.telegram import client
from hqbot.telegram.publisher import Publisher

_IDLE_SECONDS = 20
_FAILURES_BEFORE_STEPPING_ASIDE = 7
_ASIDE_SECONDS = 15
_REFUSALS_BEFORE_DROPPING = 4
log = logging.getLogger(__name__)


async def run(home: Home, news: News, publisher: Publisher) -> None:
    failures = 0
    suspect: outbox.Entry | None = None  # has stepped aside, to show whether the fault is its own or the link's
    with news.subscription() as subscription:
        while True:
            entry = await _next_entry(home, news)
            if entry is None:
                await subscription.wait(await asyncio.to_thread(outbox.seconds_until_due, home.db, _IDLE_SECONDS))
                continue
            try:
                await _publish_whole(publisher, await faults.outlasting(dispatch.draw, home, entry, in_chat=True))
            except RetryAfter as error:
                await asyncio.sleep(client.delay(error, failures))
            except Exception as error:
                if not _may_be_an_outage(error):
                    await faults.outlasting(_set_aside, home, entry, error)
                    continue
                failures += 1
                await faults.outlasting(_note_outage, home, error)
                if suspect and suspect.id != entry.id:
                    await faults.outlasting(outbox.restore, home.db, suspect)
                    suspect = None
                elif await faults.outlasting(_steps_aside, home, entry, failures):
                    suspect = entry
                    continue
                await asyncio.sleep(client.delay(error, failures))
            else:
                failures, suspect = 0, None
                await faults.outlasting(_finish, home, entry)


async def _publish_whole(publisher: Publisher, delivery: dispatch.Delivery) -> None:
    """A bot that is told to stop still waits for Telegram's reply, or it would send the message again at its start."""
    publishing = asyncio.create_task(publisher.publish(delivery))
    try:
        await asyncio.shield(publishing)
    except asyncio.CancelledError:
        await asyncio.wait([publishing])
        raise


async def _next_entry(home: Home, news: News) -> outbox.Entry | None:
    entry = await asyncio.to_thread(outbox.next_due, home.db)
    if entry and entry.is_new_card:
        await news.complete()  # other projects may be adding to a flood
        return await faults.outlasting(dispatch.next_entry, home)
    return entry


def _may_be_an_outage(error: Exception) -> bool:
    return isinstance(error, TelegramError) and (not isinstance(error, BadRequest) or client.is_about_the_chat(error))


def _steps_aside(home: Home, entry: outbox.Entry, failures: int) -> bool:
    """Only while polls get through and others wait, so that a plain outage keeps the order."""
    is_suspect = entry.attempts or failures % _FAILURES_BEFORE_STEPPING_ASIDE == 0
    if is_suspect and not home.db.recall(facts.POLL_PROBLEM) and home.db.value("SELECT count(*) > 1 FROM outbox"):
        outbox.postpone(home.db, entry, _ASIDE_SECONDS)
        return True
    return False


def _finish(home: Home, entry: outbox.Entry) -> None:
    with home.db.transaction():
        outbox.finish(home.db, entry)
        home.db.remember(facts.SEND_PROBLEM, None)


def _note_outage(home: Home, error: Exception) -> None:
    if home.db.recall(facts.SEND_PROBLEM) != (problem := client.explain(error)):
        log.warning("Telegram: %s", problem)
        home.db.remember(facts.SEND_PROBLEM, problem)


def _set_aside(home: Home, entry: outbox.Entry, error: Exception) -> None:
    """The message itself is at fault, so the others go ahead of it."""
    log.error("A message could not be sent", exc_info=error)
    if entry.attempts + 1 < _REFUSALS_BEFORE_DROPPING:
        outbox.postpone(home.db, entry, 5**entry.attempts)
        return
    with home.db.transaction():
        outbox.finish(home.db, entry)
        events.record(home.db, 0, "telegram", "error", t("telegram.dropped", cause=error))
