"""Opening the database: numbered migrations, and what to do with a newer or a damaged file."""

import sqlite3
import time
from pathlib import Path

from hqbot import files
from hqbot.documents.message import Message
from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.store import outbox
from hqbot.store.database import Database

MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))


def is_damage(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def open_database(path: Path, *, inspect: bool = False) -> Database:
    """`inspect` reads every page first, which suits the bot's start and not each command."""
    with files.locked(path.with_suffix(".lock")):
        try:
            return Database(_connect(path, inspect))
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
        aside = _set_aside(path)
        database = Database(_connect(path, inspect=False))
        outbox.post(database, Message.of(t("store.set_aside", name=aside.name), sound=True))
        database.remember("set_aside", {"name": aside.name, "at": time.time()})
        return database


def _connect(path: Path, inspect: bool) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=10, isolation_level=None, check_same_thread=False)
    try:
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > len(MIGRATIONS):
            raise HqError(t("store.newer", path=path, found=version, known=len(MIGRATIONS)))
        if inspect and connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            damage = sqlite3.DatabaseError()
            damage.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
            raise damage
        connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")
        for number, script in enumerate(MIGRATIONS[version:], version + 1):
            connection.executescript(f"BEGIN; {script.read_text('utf-8')}\nPRAGMA user_version = {number}; COMMIT")
    except BaseException:
        connection.close()
        raise
    return connection


def _set_aside(path: Path) -> Path:
    aside = path.with_name(f"{path.name}.damaged-{time.time_ns()}")
    for suffix in ("-wal", "-shm", ""):
        if Path(f"{path}{suffix}").exists():
            Path(f"{path}{suffix}").rename(f"{aside}{suffix}")
    return aside
