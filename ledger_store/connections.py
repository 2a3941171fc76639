"""Connections to a SQLite file, and a pool that lends them to threads."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition, get_ident

from .recorder import LOCK_SECONDS


class PoolClosed(Exception):
    """A connection was asked for after the pool had been closed."""


# SQLite quotes a garbled schema in its message, which Python then fails to decode.
FAILURES = (sqlite3.Error, UnicodeDecodeError, PoolClosed)


def connect(uri: str, *pragmas: str, wait: bool = True) -> sqlite3.Connection:
    timeout = LOCK_SECONDS if wait else 0
    db = sqlite3.connect(uri, uri=True, check_same_thread=False, isolation_level=None, timeout=timeout)
    db.text_factory = lambda text: text.decode(errors="replace")  # A tampered row may hold anything.
    try:
        for pragma in pragmas:
            db.execute(f"PRAGMA {pragma}").fetchall()
    except FAILURES:
        db.close()
        raise
    return db


class ConnectionPool:
    """Reuses connections. The pool in `eventsourcing` takes no pragmas, and writes to any file that it opens."""

    def __init__(self, uri: str, *pragmas: str) -> None:
        self._uri, self._pragmas = uri, pragmas
        self._idle: list[sqlite3.Connection] = []
        self._borrowers: list[int] = []
        self._changed = Condition()
        self._closed = False

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        with self._changed:
            # A thread that is in the middle of a write may still take the second connection that it needs.
            if self._closed and get_ident() not in self._borrowers:
                raise PoolClosed
            db = self._idle.pop() if self._idle else connect(self._uri, *self._pragmas)
            self._borrowers.append(thread := get_ident())
        try:
            yield db
        finally:
            with self._changed:
                self._idle.append(db)
                self._borrowers.remove(thread)
                self._changed.notify_all()

    def close(self) -> None:
        """Waits for other threads to finish first, since closing a connection that is in use loses its write."""
        with self._changed:
            self._closed = True
            self._changed.wait_for(lambda: set(self._borrowers) <= {get_ident()}, LOCK_SECONDS)
            while self._idle:
                self._idle.pop().close()
