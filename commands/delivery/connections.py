"""The connection store: a private database, outside the ledger, of connections, their secrets and their outboxes."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, Self, TypeVar

import msgspec
from filelock import FileLock, Timeout

from turnledger.commands.delivery.location import store_path
from turnledger.domain.errors import Refusal
from turnledger.ledger_store import Ledger

T = TypeVar("T")
_SCHEMA = """
CREATE TABLE IF NOT EXISTS kept (channel TEXT, name TEXT, value BLOB, PRIMARY KEY (channel, name));
CREATE INDEX IF NOT EXISTS kept_name ON kept (name);
CREATE TABLE IF NOT EXISTS outbox (
    channel TEXT, id TEXT, recipient TEXT, address TEXT, kind TEXT, turn INTEGER, topic TEXT, text TEXT,
    status TEXT, attempts INTEGER, retry_at REAL, not_before REAL, error TEXT, sent_at REAL,
    PRIMARY KEY (channel, id));
CREATE INDEX IF NOT EXISTS outbox_status ON outbox (channel, status);
CREATE INDEX IF NOT EXISTS outbox_turn ON outbox (turn);
"""
_SETTINGS = "settings"


class ConnectionStore:
    """One ledger's connections. Each thread opens its own; any number of processes may.

    Besides its settings, a channel may keep any values under names of its own, with `get` and `put`.
    """

    def __init__(self, ledger: Ledger) -> None:
        self.path = store_path(ledger)
        self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
        if not self.path.exists():
            self.path.touch(0o600)
        self._db = sqlite3.connect(self.path, isolation_level=None, timeout=30)
        with self._explained():
            self._db.executescript(f"PRAGMA secure_delete = ON; PRAGMA fullfsync = ON; {_SCHEMA}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            hint = "If it is damaged, delete it and connect again."
            raise Refusal(f"The connections in {self.path} cannot be used: {error}.", hint) from None

    def execute(self, sql: str, *values: object) -> list[Any]:
        with self._explained(), closing(self._db.execute(sql, values)) as cursor:
            return cursor.fetchall()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Makes the changes inside it all or nothing."""
        self.execute("BEGIN IMMEDIATE")
        with self._explained(), self._db:
            yield

    def get(self, channel: str, name: str, type: type[T]) -> T | None:
        rows = self.execute("SELECT value FROM kept WHERE channel = ? AND name = ?", channel, name)
        return msgspec.json.decode(rows[0][0], type=type) if rows else None

    def get_all(self, channel: str, prefix: str, type: type[T]) -> list[T]:
        """The values whose names start with `prefix`, in the order in which they were first put."""
        sql = "SELECT value FROM kept WHERE channel = ? AND name >= ? AND name < ? ORDER BY rowid"
        rows = self.execute(sql, channel, prefix, f"{prefix}\U0010ffff")
        return [msgspec.json.decode(value, type=type) for (value,) in rows]

    def put(self, channel: str, name: str, value: object) -> None:
        sql = "INSERT INTO kept VALUES (?, ?, ?) ON CONFLICT (channel, name) DO UPDATE SET value = excluded.value"
        self.execute(sql, channel, name, msgspec.json.encode(value))

    def delete(self, channel: str, name: str) -> None:
        self.execute("DELETE FROM kept WHERE channel = ? AND name = ?", channel, name)

    def channels(self) -> list[str]:
        """The names of the channels that are connected."""
        return [name for (name,) in self.execute("SELECT channel FROM kept WHERE name = ? ORDER BY 1", _SETTINGS)]

    def settings(self, channel: str, type: type[T]) -> T:
        settings = self.get(channel, _SETTINGS, type)
        if settings is None:
            raise Refusal(f"{channel.capitalize()} is not connected.")
        return settings

    def connect(self, channel: str, settings: object) -> None:
        """Keeps a channel's settings. Whatever else it had kept stays, so a password can be changed in mid-turn."""
        self.put(channel, _SETTINGS, settings)

    def disconnect(self, channel: str) -> None:
        """Forgets a channel's settings, secrets and outbox."""
        with self.transaction():
            self.execute("DELETE FROM kept WHERE channel = ?", channel)
            self.execute("DELETE FROM outbox WHERE channel = ?", channel)

    @contextmanager
    def lock(self, job: str, seconds: float = 0) -> Iterator[bool]:
        """Lets one worker at a time do a job. Gives False if another still has it after `seconds`.

        The system frees the lock of a worker that is killed.
        """
        lock = FileLock(f"{self.path}.{job}.lock", mode=0o600)
        try:
            lock.acquire(seconds)
        except Timeout:
            yield False
            return
        try:
            yield True
        finally:
            lock.release()
