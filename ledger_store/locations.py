"""Opens or creates a ledger in the back end that its location names."""

import os
import re
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, cast

from . import sqlite
from .errors import StoreError
from .recorder import LedgerRecorder, TableRows

if TYPE_CHECKING:
    from .postgres import PostgresRecorder

Location = str | os.PathLike[str]
_CONNECTION_STRING = re.compile(
    r"""(^|[\s='":])[a-z][\w+]+:/                                     # Any URL, also after `jdbc:` or in quotes.
    | ^\s*jdbc: | ^\s*postgres\w*[:/].*:.*@ | ^[^/\\]{2,}:.*@           # USER:PASSWORD@HOST
    | (^|[\s;?&'"])(\w*password|pwd|host|hostaddr|dbname|server)\s*=  # Keywords and values.
    """,
    re.IGNORECASE | re.VERBOSE,
)


def is_url(location: Location) -> bool:
    return os.fspath(location).startswith(("postgresql://", "postgres://"))


def file_at(location: Location) -> Path:
    """The file that a location names. Messages print a file's name, so one that may hold a password is refused."""
    if _CONNECTION_STRING.search(os.fspath(location)) and not os.path.lexists(location):
        raise StoreError(
            "That URL or connection string cannot be used here.",
            "A ledger is a file, or postgresql://USER@HOST/DATABASE?campaign=NAME. A backup is a file.",
        )
    return Path(location)


def connect(location: Location) -> LedgerRecorder:
    if is_url(location):
        return _postgres_recorder().open(os.fspath(location))
    return sqlite.SQLiteRecorder(file_at(location))


def create(location: Location, batch: TableRows) -> LedgerRecorder:
    """Makes a ledger of these rows, all or nothing, and connects to it."""
    if is_url(location):
        return _postgres_recorder().create(os.fspath(location), batch)
    sqlite.create(file_at(location), batch)
    return connect(location)


def _postgres_recorder() -> "type[PostgresRecorder]":
    """The back end for PostgreSQL. It is loaded only for a URL, as its driver is optional."""
    try:
        return cast("type[PostgresRecorder]", import_module(".postgres", __package__).PostgresRecorder)
    except ImportError:
        raise StoreError(
            "The PostgreSQL driver is not installed.", 'Install it with `pip install "psycopg[binary,pool]"`.'
        ) from None
