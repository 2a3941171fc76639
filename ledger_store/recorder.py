"""The rows of one ledger, in SQL that both back ends speak.

`eventsourcing`'s own recorders write one table in a transaction. A ledger writes its catalogue, entries
and snapshots in one, so this recorder keeps their table layout and widens the write.
"""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any
from uuid import UUID

from eventsourcing.persistence import AggregateRecorder, StoredEvent

from .entries import CATALOGUE, FORMAT
from .errors import Conflict, StoreError
from .mapper import TOPIC

ENTRIES = "stored_events"
CATALOGUE_TABLE = "stored_catalogue"
SIDE = "stored_side"
SNAPSHOTS = "stored_snapshots"
APPEND_ONLY = (CATALOGUE_TABLE, ENTRIES, SIDE)
TABLES = (*APPEND_ONLY, SNAPSHOTS)
HISTORY = (CATALOGUE_TABLE, ENTRIES, SNAPSHOTS)  # What a backup holds. Sign-in links, in SIDE, stay behind.
RESTORES = "restores"  # The side stream that has a record for each time that a backup was restored.
LAST = 2**62
LOCK_SECONDS = 30
GUARD = "a ledger is append-only"
_COUNT_RESTORES = f"SELECT COUNT(*) FROM {SIDE} WHERE originator_id = '{RESTORES}'"

# Tables with their rows. The rows may be lazy, and one table's are used up before the next is asked for.
TableRows = Iterable[tuple[str, Iterable[StoredEvent]]]


def table_of(branch: str) -> str:
    return CATALOGUE_TABLE if branch == CATALOGUE else ENTRIES


def values(rows: Iterable[StoredEvent]) -> Iterable[tuple[object, ...]]:
    return ((row.originator_id, row.originator_version, row.topic, row.state) for row in rows)


class LedgerRecorder(AggregateRecorder):
    """The tables of one ledger. A subclass connects to one kind of database."""

    location: str
    """Where the ledger is, as messages show it."""
    address: str
    """What opens the ledger again. It may hold a password, so it is never shown."""
    path: Path | None = None
    format: int = FORMAT  # As it was when the ledger was opened.
    fault: StoreError | None = None  # Set when the database is fit only for salvage.

    @abstractmethod
    def query(self, sql: str, *values: object) -> list[Any]:
        """The rows of one SELECT, as tuples."""

    @abstractmethod
    def transaction(self) -> AbstractContextManager[Any]:
        """A cursor whose writes are durable on leaving. A key that is taken raises `Conflict`."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def create_table(self, cursor: Any, table: str) -> None:
        """Creates an empty table with its triggers, in place of any of that name."""

    @abstractmethod
    def write_format(self, cursor: Any) -> None:
        """Marks the ledger as being in today's format."""

    def upgrade_format(self, cursor: Any) -> None:
        """Goes with every write of history, so that an older Turnledger refuses the ledger rather than misread it."""
        if self.format < FORMAT:
            self.write_format(cursor)

    def lock_tables(self, cursor: Any) -> None:
        """Keeps other writers out for the rest of a transaction, where the transaction does not do so itself."""

    def burst(self) -> AbstractContextManager[None]:
        return nullcontext()

    def dialect(self, sql: str) -> str:
        return sql

    def insert(self, cursor: Any, table: str, rows: Iterable[StoredEvent]) -> None:
        cursor.executemany(self.dialect(f"INSERT INTO {table} VALUES (?, ?, ?, ?)"), values(rows))

    def write(self, batch: TableRows, snapshots: Sequence[StoredEvent] = (), restores: int | None = None) -> None:
        """Inserts rows in one transaction. A snapshot replaces any with the same branch and topic."""
        with self.transaction() as cursor:
            for table, rows in batch:
                self.insert(cursor, table, rows)
                if table != SIDE:
                    self.upgrade_format(cursor)
            # Entries that follow a head which a restore has taken away would break the chain.
            if restores is not None and cursor.execute(self.dialect(_COUNT_RESTORES)).fetchone()[0] != restores:
                raise Conflict("A backup was restored meanwhile.")
            for row in snapshots:
                cursor.execute(
                    self.dialect(
                        f"DELETE FROM {SNAPSHOTS} WHERE originator_id = ? AND (topic = ? OR originator_version = ?)"
                    ),
                    (row.originator_id, row.topic, row.originator_version),
                )
                self.insert(cursor, SNAPSHOTS, [row])

    def restores(self) -> int:
        return int(self.query(_COUNT_RESTORES)[0][0])

    def drop_snapshots(self) -> None:
        with self.transaction() as cursor:
            cursor.execute(self.dialect(f"DELETE FROM {SNAPSHOTS}"))

    def page(
        self, table: str, stream: str, after: int = 0, through: int = LAST, limit: int = LAST, desc: bool = False
    ) -> list[tuple[int, bytes]]:
        """The position and state of each row in a range of one stream."""
        return self.query(
            f"SELECT originator_version, state FROM {table} "
            "WHERE originator_id = ? AND originator_version > ? AND originator_version <= ? "
            f"ORDER BY originator_version {'DESC' if desc else 'ASC'} LIMIT ?",
            stream, after, through, limit,
        )  # fmt: skip

    def state(self, table: str, stream: str, position: int) -> bytes | None:
        rows = self.page(table, stream, position - 1, position, 1)
        return rows[0][1] if rows else None

    def positions(self, table: str, stream: str) -> list[int]:
        sql = f"SELECT originator_version FROM {table} WHERE originator_id = ? ORDER BY originator_version"
        return [position for (position,) in self.query(sql, stream) if isinstance(position, int)]

    def extents(self, table: str) -> dict[str, tuple[int, int]]:
        """For each stream, its last position and its number of rows."""
        sql = f"SELECT originator_id, MAX(originator_version), COUNT(*) FROM {table} GROUP BY originator_id"
        return {stream: (last, count) for stream, last, count in self.query(sql)}

    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> None:
        """Inserts entries. The keywords `catalogue` and `snapshots` give further rows for the same transaction."""
        # The catalogue goes first, so that two writers of several streams queue there and cannot deadlock.
        batch = [(CATALOGUE_TABLE, kwargs.get("catalogue", ())), (ENTRIES, stored_events)]
        self.write(
            [(table, rows) for table, rows in batch if rows], kwargs.get("snapshots", ()), kwargs.get("restores")
        )

    def select_events(
        self,
        originator_id: UUID | str,
        *,
        gt: int | None = None,
        lte: int | None = None,
        desc: bool = False,
        limit: int | None = None,
    ) -> Sequence[StoredEvent]:
        branch = str(originator_id)
        bounds = (gt or 0, LAST if lte is None else lte, LAST if limit is None else limit)
        rows = self.page(table_of(branch), branch, *bounds, desc)
        return [StoredEvent(branch, position, TOPIC, state) for position, state in rows]

    @abstractmethod
    def backup(self, path: Path) -> None:
        """Writes a SQLite ledger that holds the `HISTORY` tables as of one moment."""
