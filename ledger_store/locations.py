"""Which back end a location names."""

import os
import re
from pathlib import Path

from . import sqlite
from .errors import StoreError
from .recorder import Batch, Recorder

Location = str | os.PathLike[str]


def is_url(location: Location) -> bool:
    return os.fspath(location).startswith(("postgresql://", "postgres://"))


def file_at(location: Location) -> Path:
    # A mistyped URL must not be taken for a file's name, which messages would print, password and all.
    if re.match(r"\s*([A-Za-z][\w+]+:/|postgres\w*[:/].*:.*@)", os.fspath(location)):
        raise StoreError(
            "That URL cannot be used here.",
            "A ledger is a file, or postgresql://USER@HOST/DATABASE?campaign=NAME. A backup is a file.",
        )
    return Path(location)


def connect(location: Location) -> Recorder:
    if is_url(location):
        _need_driver()
        from .postgres import PostgresRecorder

        return PostgresRecorder.open(os.fspath(location))
    return sqlite.SQLiteRecorder(file_at(location))


def create(location: Location, batch: Batch) -> Recorder:
    """Make a ledger of these rows, all or nothing, and connect to it."""
    if is_url(location):
        _need_driver()
        from .postgres import PostgresRecorder

        return PostgresRecorder.create(os.fspath(location), batch)
    sqlite.create(file_at(location), batch)
    return connect(location)


def _need_driver() -> None:
    try:
        import eventsourcing.postgres  # noqa: F401
    except ImportError:
        raise StoreError(
            "The PostgreSQL driver is not installed.", 'Install it with `pip install "psycopg[binary,pool]"`.'
        ) from None
