"""What can go wrong beneath the database: damage, which lasts, and a disk that takes no writes, which may pass."""

import asyncio
import sqlite3
from collections.abc import Callable
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_RETRY_SECONDS = 1


def _code(error: BaseException) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def is_damage(error: BaseException) -> bool:
    return _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def is_unwritable(error: BaseException) -> bool:
    return _code(error) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)


def may_pass(error: BaseException) -> bool:
    return is_unwritable(error) or _code(error) == sqlite3.SQLITE_BUSY


async def outlasting(work: Callable[P, T], *arguments: P.args, **keywords: P.kwargs) -> T:
    """Run it in a thread, again and again while the database takes no writes, so that what it holds is not lost."""
    while True:
        try:
            return await asyncio.to_thread(work, *arguments, **keywords)
        except sqlite3.OperationalError as error:
            if not may_pass(error):
                raise
        await asyncio.sleep(_RETRY_SECONDS)
