"""One SQLite connection, shared by all threads. Nothing slow may run inside a transaction."""

import json
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from hqbot.store import faults

Row = sqlite3.Row


class Database:
    def __init__(self, connection: sqlite3.Connection, on_damage: Callable[[], object]) -> None:
        connection.row_factory = Row
        self._connection = connection
        self._lock = threading.RLock()
        self._has_news = False
        self._on_damage = on_damage
        self.write_fault = ""  # why a write failed, until whoever watches the disk has seen one succeed
        self.set_aside = ""  # the name of a damaged database that this one has just replaced
        self.listeners: list[Callable[[], object]] = []

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextmanager
    def _access(self) -> Iterator[None]:
        """Faults of the storage are noted here, since most callers log an error and carry on."""
        try:
            with self._lock:
                yield
        except sqlite3.DatabaseError as error:
            if faults.is_damage(error):
                self._on_damage()
            elif faults.is_unwritable(error):
                self.write_fault = str(error)
            raise

    def rows(self, sql: str, *values: object) -> list[Row]:
        with self._access():
            return self._connection.execute(sql, values).fetchall()

    def row(self, sql: str, *values: object) -> Row | None:
        return next(iter(self.rows(sql, *values)), None)

    def value(self, sql: str, *values: object) -> Any:
        row = self.row(sql, *values)
        return row[0] if row else None

    def run(self, sql: str, *values: object) -> int:
        """Returns the number of rows changed."""
        with self._access():
            return self._connection.execute(sql, values).rowcount

    def insert(self, table: str, **columns: object) -> int:
        sql = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        with self._access():
            return self._connection.execute(sql, tuple(columns.values())).lastrowid or 0

    @contextmanager
    def transaction(self, *, durable: bool = False) -> Iterator[None]:
        """Joins an open transaction. All survive a crash; a durable one also survives a power cut."""
        with self._access():
            if self._connection.in_transaction:
                yield
                return
            if durable:
                self._connection.execute("PRAGMA synchronous = FULL")
            try:
                self._connection.execute("BEGIN IMMEDIATE")
                with self._connection:
                    yield
            finally:
                if durable:
                    self._connection.execute("PRAGMA synchronous = NORMAL")
                has_news, self._has_news = self._has_news, False
        if has_news:
            self.announce()

    @property
    def in_transaction(self) -> bool:
        """Whether this thread's writes may yet be rolled back, so that no id from them may be cached."""
        with self._lock:
            return self._connection.in_transaction

    def announce(self) -> None:
        """Wake whoever waits for messages, answers or mail, once the open transaction has ended."""
        with self._lock:
            if self._connection.in_transaction:
                self._has_news = True
                return
        for listener in self.listeners:
            listener()

    def first_time(self, key: str) -> bool:
        return bool(self.run("INSERT OR IGNORE INTO once VALUES (?, ?)", key, time.time()))

    def recall(self, name: str, default: Any = None, *, folder_id: int = 0) -> Any:
        value = self.value("SELECT value FROM facts WHERE folder_id = ? AND name = ?", folder_id, name)
        return default if value is None else json.loads(value)

    def remember(self, name: str, value: object, *, folder_id: int = 0) -> None:
        """None forgets."""
        if value is None:
            self.run("DELETE FROM facts WHERE folder_id = ? AND name = ?", folder_id, name)
        else:
            self.run("INSERT OR REPLACE INTO facts VALUES (?, ?, ?)", folder_id, name, json.dumps(value))
