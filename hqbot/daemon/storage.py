"""Watches the database beneath a running bot."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from hqbot.locales import t
from hqbot.store import schema
from hqbot.store.database import Database

_TICK_SECONDS = 2
_ALARM_EVERY_SECONDS, _ALARM_RETRY_SECONDS = 3600, 15
log = logging.getLogger(__name__)


async def until_lost(path: Path, identity: int | None) -> None:
    """Returns once the open database is no longer the one to use."""
    while identity is not None and schema.identity(path) == identity:
        await asyncio.sleep(_TICK_SECONDS)


async def report_write_faults(db: Database, alarm: Callable[[str], Awaitable[bool]] | None = None) -> None:
    """The outbox is in the database, so `alarm` has to go around it. It returns whether the owner was reached."""
    quiet_until = 0.0
    while True:
        await asyncio.sleep(_TICK_SECONDS)
        if not db.write_fault:
            continue
        sentence = t("store.unwritable", cause=db.write_fault)
        if time.monotonic() > quiet_until:
            log.warning("%s", sentence)
            is_told = alarm is None or await alarm(sentence)
            quiet_until = time.monotonic() + (_ALARM_EVERY_SECONDS if is_told else _ALARM_RETRY_SECONDS)
        with suppress(sqlite3.OperationalError):
            await asyncio.to_thread(db.remember, "writable_at", time.time())
            db.write_fault = ""
