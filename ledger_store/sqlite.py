"""A ledger in one SQLite file."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from eventsourcing.persistence import StoredEvent

from . import files, wal
from .connections import FAILURES, ConnectionPool, PoolClosed, connect
from .entries import FORMAT, check_format
from .errors import CommandHint, Conflict, DiskFull, NotALedger, StoreError, Unconfirmed, Unreadable, busy, no_ledger
from .recorder import APPEND_ONLY, GUARD, LOCK_SECONDS, SIDE, TABLES, LedgerRecorder, TableRows, values

APPLICATION_ID = int.from_bytes(b"TLgr")

_TABLE = """CREATE TABLE {table} (
    originator_id TEXT, originator_version INTEGER, topic TEXT, state BLOB,
    PRIMARY KEY (originator_id, originator_version))"""
# INSERT OR REPLACE removes a row without firing a DELETE trigger, so INSERT is guarded too.
_GUARDS = {
    "UPDATE": "1",
    "DELETE": "1",
    "INSERT": """EXISTS (SELECT 1 FROM {table} WHERE rowid = NEW.rowid) OR EXISTS (SELECT 1 FROM {table}
        WHERE originator_id = NEW.originator_id AND originator_version = NEW.originator_version)""",
}


def _not_a_ledger(location: str) -> StoreError:
    return NotALedger(f"{location} is not a Turnledger ledger.", "Check the name. The file was left as it is.")


def _read_only(location: str) -> StoreError:
    return StoreError(f"{location} is read-only.", "Allow writing to the file and its folder, or use a copy.")


def _explain(error: Exception, location: str) -> StoreError:
    if isinstance(error, PoolClosed):
        return StoreError(f"{location} has been closed.")
    garbled = isinstance(error, UnicodeDecodeError)
    match sqlite3.SQLITE_CORRUPT if garbled else getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_CONSTRAINT:
            return Conflict()
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return busy(location)
        case sqlite3.SQLITE_READONLY:
            return _read_only(location)
        case sqlite3.SQLITE_NOTADB:
            return _not_a_ledger(location)
        case sqlite3.SQLITE_CORRUPT:
            return Unreadable(f"{location} is damaged or cut short.", CommandHint.SALVAGE)
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return DiskFull(
                f"The disk that holds {location} is full or failing ({error}).", "Free some space and try again."
            )
        case sqlite3.SQLITE_CANTOPEN:
            return StoreError(f"Cannot open {location}.", "Check that you may read and write it and its folder.")
    return StoreError(f"Cannot use {location}: {error}.")


@contextmanager
def _new_database(path: Path, as_backup: bool) -> Iterator[sqlite3.Connection]:
    # A scratch file needs no journal: it is flushed when whole, and thrown away otherwise.
    try:
        with (
            files.new_file(path) as scratch,
            closing(connect(files.uri(scratch, "mode=rw"), "journal_mode = OFF", "synchronous = OFF")) as db,
        ):
            yield db
            # A backup stays out of WAL mode, which is how `wal.set_aside_stale_log` knows one.
            db.execute(f"PRAGMA journal_mode = {'DELETE' if as_backup else 'WAL'}").fetchall()
    except sqlite3.Error as error:
        raise _explain(error, str(path)) from None


def _create_table(db: sqlite3.Connection, table: str) -> None:
    db.execute(f"DROP TABLE IF EXISTS {table}")
    db.execute(_TABLE.format(table=table))
    if table in APPEND_ONLY:
        for action, when in _GUARDS.items():
            db.execute(
                f"CREATE TRIGGER {table}_{action.lower()} BEFORE {action} ON {table} "
                f"WHEN {when.format(table=table)} BEGIN SELECT RAISE(ABORT, '{GUARD}'); END"
            )


def create(path: Path, batch: TableRows, as_backup: bool = False) -> None:
    with _new_database(path, as_backup) as db:
        db.execute("BEGIN")
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {FORMAT}")
        # The schema comes before the rows, so that a file cut short still has all of it.
        for table in TABLES:
            _create_table(db, table)
        for table, rows in batch:
            db.executemany(f"INSERT INTO {table} VALUES (?, ?, ?, ?)", values(rows))
        db.execute("COMMIT")


class SQLiteRecorder(LedgerRecorder):
    """The tables of a ledger in a file. A read-only or damaged file is opened for reading alone."""

    def __init__(self, path: Path) -> None:
        self.location, self.address, self.path = str(path), str(path), path
        self._file = self._identify(path)
        writable = os.access(self._file, os.W_OK) and os.access(self._file.parent, os.W_OK)
        self._unwritable = None if writable else _read_only(self.location)
        self._writer = threading.Lock()
        self._in_wal_mode = False
        self._bursts: set[int] = set()  # The threads that are inside `burst`.
        # A WAL database opens without making files beside it only if SQLite is told that it cannot change.
        reading = files.uri(self._file, "mode=ro" if files.log_of(self._file).exists() else "immutable=1")
        self._pool = ConnectionPool(files.uri(self._file, "mode=rw") if writable else reading, *wal.PRAGMAS)
        if writable:
            with suppress(*FAILURES):  # The first query meets the same failure, and explains it.
                wal.set_aside_stale_log(self._file)
        try:
            self.format = self._version()
            check_format(self.format, self.location)
        except Unreadable as fault:
            self.close()
            self.fault = fault
            self._pool = ConnectionPool(reading, "writable_schema = ON")
        except StoreError:
            self.close()
            raise

    def _version(self) -> Any:
        try:
            return self.query("PRAGMA user_version")[0][0]
        except DiskFull as full:
            # There is no room for the log's index. With nothing in the log, the file can be read without one.
            if files.is_logged(self._file):
                raise
            self.close()
            self._unwritable, self._pool = full, ConnectionPool(files.uri(self._file, "immutable=1"))
            return self.query("PRAGMA user_version")[0][0]

    def _identify(self, path: Path) -> Path:
        """Checks the header, taking no lock and writing nothing. Returns the real path."""
        try:
            file = path.resolve()
            if not file.exists():
                raise no_ledger(self.location)
            if not file.is_file():
                raise _not_a_ledger(self.location)
            # Read by SQLite, as closing a handle of our own would drop other connections' locks.
            # With writable_schema it reads a file that is shorter than its header says.
            with closing(connect(files.uri(file, "mode=ro&immutable=1"), "writable_schema = ON")) as db:
                if db.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
                    raise _not_a_ledger(self.location)
        except sqlite3.Error as error:
            raise _explain(error, self.location) from None
        except (OSError, ValueError, RuntimeError) as error:
            raise StoreError(f"Cannot open {self.location}: {getattr(error, 'strerror', error)}.") from None
        return file

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._pool.connection() as db:
                yield db
        except FAILURES as error:
            raise _explain(error, self.location) from None

    def query(self, sql: str, *values: object) -> list[Any]:
        with self._connection() as db:
            return db.execute(sql, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        if refusal := self.fault or self._unwritable:
            raise refusal
        # Threads queue here, where they are woken at once; SQLite's own lock is polled.
        if not self._writer.acquire(timeout=LOCK_SECONDS):
            raise busy(self.location)
        try:
            with self._connection() as db:
                if not self._in_wal_mode:  # A backup is not, until its first write.
                    self._in_wal_mode = db.execute("PRAGMA journal_mode = WAL").fetchall() == [("wal",)]
                with db:
                    db.execute("BEGIN IMMEDIATE")
                    yield db
                if threading.get_ident() in self._bursts or not self._checkpoint(db):
                    self._flush_log()
        finally:
            self._writer.release()

    @contextmanager
    def burst(self) -> Iterator[None]:
        self._bursts.add(threading.get_ident())
        try:
            yield
        finally:
            self._bursts.discard(threading.get_ident())
            if not (self._unwritable or self.fault):
                with self._connection() as db:
                    self._checkpoint(db)

    def _checkpoint(self, db: sqlite3.Connection) -> bool:
        with suppress(*FAILURES), self._pool.connection() as guard:
            return wal.checkpoint(db, guard)
        return False

    def create_table(self, cursor: Any, table: str) -> None:
        _create_table(cursor, table)

    def write_format(self, cursor: Any) -> None:
        cursor.execute(f"PRAGMA user_version = {FORMAT}")

    def all_rows(self, table: str) -> Iterator[StoredEvent]:
        with self._connection() as db:
            yield from (StoredEvent(*row) for row in db.execute(f"SELECT * FROM {table}"))

    def _flush_log(self) -> None:
        try:
            files.flush(files.log_of(self._file))
        except OSError as error:
            message = f"The disk did not confirm the last write to {self.location}: {error.strerror}."
            raise Unconfirmed(message, CommandHint.CHECK_DISK) from None

    def backup(self, path: Path) -> None:
        if self.fault:
            raise self.fault
        with _new_database(path, as_backup=True) as copy, self._connection() as db:
            try:
                db.backup(copy)
                copy.execute("PRAGMA secure_delete = ON")
                _create_table(copy, SIDE)
            except sqlite3.OperationalError as error:
                raise _explain(error, str(path)) from None

    def close(self) -> None:
        self._pool.close()
