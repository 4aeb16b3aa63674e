"""Opening the database: numbered migrations, and what to do with a newer or a damaged file."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

from hqbot import files
from hqbot.documents.message import Message
from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.store import facts, faults, outbox
from hqbot.store.database import Database

MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))


def open_database(path: Path, *, inspect: bool = False) -> Database:
    """`inspect` reads every page first, which suits the bot's start and not each command."""
    with files.locked(path.with_suffix(".lock")):
        aside = _set_aside(path) if path.exists() and not _is_sound(path, inspect) else ""
        _damage_flag(path).unlink(missing_ok=True)
        database = Database(_connect(path), on_damage=_damage_flag(path).touch)
        if aside:
            database.set_aside = aside
            with database.transaction(durable=True):
                outbox.post(database, Message.of(t("store.set_aside", name=aside), sound=True))
                database.remember(facts.SET_ASIDE, {"name": aside, "at": time.time()})
        return database


def identity(path: Path) -> int | None:
    """Differs once the database has to be opened anew: it was found damaged, replaced or removed."""
    try:
        return None if _damage_flag(path).exists() else path.stat().st_ino
    except FileNotFoundError:
        return None


def _damage_flag(path: Path) -> Path:
    """Left by whichever process meets damage, for the next that opens the database."""
    return path.with_suffix(".unsound")


def _is_sound(path: Path, inspect: bool) -> bool:
    """Only reads, since closing a connection that may write folds the log into the file."""
    mode = "rw" if Path(f"{path}-journal").exists() else "ro"  # a crash while the file was being made must be undone
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode={mode}", timeout=10, uri=True)) as connection:
            if (version := _version(connection)) > len(MIGRATIONS):
                raise HqError(t("store.newer", path=path, found=version, known=len(MIGRATIONS)))
            probe = "PRAGMA quick_check(1)" if inspect else "SELECT 'ok', count(*) FROM sqlite_master"
            return connection.execute(probe).fetchone()[0] == "ok" and not _damage_flag(path).exists()
    except sqlite3.DatabaseError as error:
        if not faults.is_damage(error):
            raise
        return False


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=10, isolation_level=None, check_same_thread=False)
    try:
        connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")
        version = _version(connection)
        for number, script in enumerate(MIGRATIONS[version:], version + 1):
            connection.executescript(f"BEGIN; {script.read_text('utf-8')}\nPRAGMA user_version = {number}; COMMIT")
    except BaseException:
        connection.close()
        raise
    return connection


def _set_aside(path: Path) -> str:
    aside = path.with_name(f"{path.name}.damaged-{time.time_ns()}")
    for suffix in ("-wal", "-shm", ""):
        if Path(f"{path}{suffix}").exists():
            Path(f"{path}{suffix}").rename(f"{aside}{suffix}")
    return aside.name
