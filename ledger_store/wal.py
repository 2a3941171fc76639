"""Keeps SQLite's write-ahead log (the `-wal` file) from losing a write or corrupting a ledger."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from . import files
from .connections import FAILURES, connect
from .errors import StoreError

CHECKPOINT_SECONDS = 2
# NORMAL leaves the flush to the checkpoint after each write, and only `checkpoint` below may run one.
# Without `fullfsync`, macOS reports a flush that the drive has not made.
PRAGMAS = ("synchronous = NORMAL", "wal_autocheckpoint = 0", "fullfsync = ON")
_WAL_FLAG_OFFSET = 18  # This byte of a database's header is 2 in WAL mode, and 1 otherwise.


def checkpoint(db: sqlite3.Connection, guard: sqlite3.Connection) -> bool:
    """Moves the last commit into the main file. Returns False if a long read or a full disk prevents that.

    Most versions of SQLite can lose a write that is made during a checkpoint ("the WAL-reset bug"), so a second
    connection, `guard`, holds the write lock meanwhile. SQLite's FULL mode would not do: it goes ahead without the
    lock when it cannot get it.
    """
    deadline, wanted = time.monotonic() + CHECKPOINT_SECONDS, None
    with suppress(sqlite3.Error):
        while time.monotonic() < deadline:
            with guard:
                guard.execute("BEGIN IMMEDIATE")
                blocked, logged, moved = db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
            if not blocked:
                # Frames that others add meanwhile are theirs to move.
                wanted = logged if wanted is None else wanted
                if moved >= wanted or logged < wanted:
                    return True
            time.sleep(0.001)
    return False


@contextmanager
def sole_connection(path: Path) -> Iterator[sqlite3.Connection | None]:
    """A connection that keeps all others out, or None if the file is already open elsewhere."""
    with closing(connect(files.uri(path, "mode=rw"), "locking_mode = EXCLUSIVE", wait=False)) as db:
        in_use = False
        try:
            db.executescript("PRAGMA fullfsync = ON; PRAGMA user_version")
        except FAILURES as error:
            in_use = getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
        yield None if in_use else db


def set_aside_stale_log(path: Path) -> None:
    """Empties a log that belongs to another file, as when a backup was copied over a ledger after a crash.

    SQLite would apply that log to the backup and corrupt it. A backup is not in WAL mode until it is first written
    to, so any log beside one is stale. Beside any other file, a log is stale if the file is sound only without it.
    """
    if not files.is_logged(path):
        return
    # Closing any handle on the file drops this process's locks, so the handle is closed last.
    with ExitStack() as handles, sole_connection(path) as db:
        if db is None or not files.is_logged(path):
            return
        header = handles.enter_context(path.open("rb")).read(100)
        alone = handles.enter_context(closing(connect(files.uri(path, "immutable=1"))))
        if header[_WAL_FLAG_OFFSET] == 1 or (not _is_sound(db) and _is_sound(alone)):
            with suppress(OSError, StoreError):
                files.replace_file(Path(f"{path}.stale-wal"), files.log_of(path).read_bytes(), private=True)
            os.truncate(files.log_of(path), 0)


def _is_sound(db: sqlite3.Connection) -> bool:
    with suppress(*FAILURES):
        return bool(db.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",))
    return False
