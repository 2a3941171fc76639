"""Connections to a SQLite file, and the pool that lends them to threads."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import get_ident
from typing import Any

from eventsourcing.persistence import ConnectionPoolClosedError, ConnectionUnavailableError
from eventsourcing.sqlite import SQLiteConnection, SQLiteConnectionPool

from .recorder import LOCK_SECONDS

# SQLite quotes a garbled schema in its message, which Python then fails to decode.
FAILURES = (sqlite3.Error, UnicodeDecodeError, ConnectionPoolClosedError, ConnectionUnavailableError)


def connect(uri: str, *pragmas: str) -> sqlite3.Connection:
    db = sqlite3.connect(uri, uri=True, check_same_thread=False, isolation_level=None, timeout=LOCK_SECONDS)
    db.text_factory = lambda text: text.decode(errors="replace")  # A doctored row may hold anything.
    try:
        for pragma in pragmas:
            db.execute(f"PRAGMA {pragma}").fetchall()
    except FAILURES:
        db.close()
        raise
    return db


class _Connection(SQLiteConnection):
    def __init__(self, db: sqlite3.Connection) -> None:
        super().__init__(db, max_age=None)
        self.db = db


class Pool(SQLiteConnectionPool):
    """The library's own connections would turn any file to WAL, and cache one statement each."""

    def __init__(self, uri: str, *pragmas: str) -> None:
        self._pragmas = pragmas
        self._borrowers: list[int] = []
        self._lending = True
        super().__init__(db_name=uri, max_overflow=100, pool_timeout=LOCK_SECONDS)

    def _create_connection(self) -> SQLiteConnection:
        return _Connection(connect(self.db_name, *self._pragmas))

    @contextmanager
    def lent(self) -> Iterator[sqlite3.Connection]:
        # A thread signs before it asks, so that `close` either sees it or has stopped it.
        self._borrowers.append(thread := get_ident())
        try:
            if not self._lending:
                raise ConnectionPoolClosedError
            connection: Any = self.get_connection()
            try:
                yield connection.db
            finally:
                self.put_connection(connection)
        finally:
            self._borrowers.remove(thread)

    def close(self) -> None:
        """Waits for other threads. Closed under one, a connection loses its write and leaves the log on the disk."""
        self._lending, deadline = False, time.monotonic() + LOCK_SECONDS
        while set(self._borrowers) - {get_ident()} and time.monotonic() < deadline:
            time.sleep(0.001)
        super().close()
