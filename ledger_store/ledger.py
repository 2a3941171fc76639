"""A campaign's ledger: its branches, and every way of writing to it."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property
from hashlib import sha256
from typing import Self

from eventsourcing.persistence import StoredEvent

from . import locations
from .application import EntryStore, check_links
from .branch_log import BranchLog
from .catalogue import (
    Branch,
    BranchCatalogue,
    BranchCreated,
    BranchPromoted,
    CatalogueRecord,
    EntryRef,
    LedgerCreated,
    Promotion,
    about_text,
    entry_for,
)
from .chain import ChainWriter, sealed_bytes, snapshot_row
from .entries import CATALOGUE, MAIN, ORIGIN, Entry, NewEntry
from .errors import CommandHint, Conflict, Damaged, StoreError
from .locations import Location
from .recorder import CATALOGUE_TABLE, ENTRIES, HISTORY, LAST, RESTORES, SIDE, SNAPSHOTS, LedgerRecorder, TableRows
from .sqlite import SQLiteRecorder
from .verification import ChainCheck, verify


class Ledger:
    """An open ledger. Threads may share one; each process opens its own."""

    def __init__(self, recorder: LedgerRecorder) -> None:
        self.location = recorder.location
        self.path = recorder.path
        self._rows = recorder
        self.store = EntryStore(recorder)
        self._known = BranchCatalogue()

    @classmethod
    def create(cls, location: Location, entries: Iterable[NewEntry], about: bytes = b"{}") -> Self:
        text = about_text(about)

        def batch() -> TableRows:
            chain = ChainWriter(MAIN, None)
            yield ENTRIES, chain.rows(entries)
            created = LedgerCreated(os.urandom(16).hex(), text, EntryRef.of(_head(chain)))
            yield CATALOGUE_TABLE, ChainWriter(CATALOGUE, None).rows([entry_for(created)])
            yield SNAPSHOTS, chain.snapshots

        return cls(locations.create(location, batch()))

    @classmethod
    def open(cls, location: Location) -> Self:
        """Opens a ledger. A damaged one opens too, to be verified or exported, but reading a branch raises."""
        return cls(locations.connect(location))

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _catalogue(self) -> BranchCatalogue:
        """The catalogue as stored now. Only records that are new to this object are read."""
        if self._rows.fault:
            raise self._rows.fault
        restores = self._rows.restores()
        known = self._known if self._known.restores == restores else BranchCatalogue(restores)
        news = check_links(self.store.read(CATALOGUE, known.position), known.head.hash if known.head else ORIGIN)
        self._known = known = known.extended(news)
        if known.head is None:
            raise Damaged(CATALOGUE, 1, "removed")
        return known

    @property
    def identity(self) -> str:
        return self._known.identity or self._catalogue().identity

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the campaign's identity and location. A copy has the same `identity`, and another fingerprint."""
        place = os.fsencode(os.path.normcase(self.path.resolve())) if self.path else self.location.encode()
        return sha256(self.identity.encode() + place).hexdigest()[:24]

    def canon(self) -> str:
        return self._catalogue().canon

    def branches(self) -> dict[str, Branch]:
        return dict(self._catalogue().branches)

    def promotions(self) -> list[Promotion]:
        return list(self._catalogue().promotions)

    def log(self, branch: str | None = None) -> BranchLog:
        """A branch as it stands now; by default, canon."""
        catalogue = self._known if self._known.head else self._catalogue()
        while True:
            name = catalogue.canon if branch is None else branch
            head = self.store.last(name) if name in catalogue.branches else None
            # Read after the head, or a promotion in between would give a former canon that takes appends.
            before, catalogue = catalogue, self._catalogue()
            if (catalogue.position, catalogue.restores) == (before.position, before.restores):
                break
        if name not in catalogue.branches:
            raise StoreError(f'There is no branch "{name}".', CommandHint.LIST_BRANCHES)
        fork, marks = catalogue.branches[name].fork_position, catalogue.marks_on(name)
        last = head.position if head else fork
        if last < max(marks, default=1):
            raise Damaged(name, last + 1, "removed")
        head = head or self.store.entry(catalogue.lineage(name, fork)[-1][0], fork)
        if marks.get(last, head.hash) != head.hash:
            raise Damaged(name, last, "altered")
        return BranchLog(self.store, catalogue, name, head)

    def _extend(self, log: BranchLog, entries: Iterable[NewEntry]) -> tuple[ChainWriter, list[StoredEvent]]:
        chain = ChainWriter(self._check_read_here(log).branch, log.head)
        return chain, list(chain.rows(entries))

    def _check_read_here(self, log: BranchLog) -> BranchLog:
        # A log read from a copy that has since gone its own way would break the chain here.
        head = log.head
        with suppress(Damaged):
            if log.store is self.store or self.store.entry(head.branch, head.position) == head:
                return log
        raise StoreError(f"That branch was not read from {self.location}.")

    def append(self, log: BranchLog, entries: Iterable[NewEntry]) -> BranchLog:
        """Adds entries after the log's head, or raises `Conflict` if it is no longer the head."""
        chain, rows = self._extend(log, entries)
        if not rows:
            return log
        self.store.commit(log.catalogue.restores, rows, chain.snapshots)
        return BranchLog(self.store, log.catalogue, log.branch, _head(chain), log.undos + chain.undos)

    def branch(
        self, name: str, parent: BranchLog, at: int, about: bytes | Callable[[], bytes], entries: Iterable[NewEntry]
    ) -> BranchLog:
        """Starts a branch that shares the parent's history as it stood at position `at`.

        `about` may be a function, which is called once all the entries have been made.
        """
        if not (0 < len(name) <= 200 and name.isprintable()):
            raise StoreError("A branch's name is 1 to 200 printable characters.")

        def check(catalogue: BranchCatalogue) -> None:
            if name in catalogue.branches:
                raise StoreError(f'There is already a branch "{name}".', "Choose another name.")

        check(self._catalogue())
        fork = self._check_read_here(parent).at(at) if at else None
        chain = ChainWriter(name, fork)
        rows = list(chain.rows(entries))
        head, described = _head(chain), about_text(about() if callable(about) else about)
        record = BranchCreated(name, parent.branch, described, EntryRef.of(fork) if fork else None, EntryRef.of(head))
        return BranchLog(self.store, self._record(parent, record, check, rows, chain.snapshots), name, head)

    def promote(
        self, old: BranchLog, old_entries: Iterable[NewEntry], new: BranchLog, new_entries: Iterable[NewEntry]
    ) -> BranchLog:
        """Makes `new` canon. Both branches gain entries, which is what makes a racing append conflict."""
        if old.branch == new.branch:
            raise StoreError(f'Branch "{new.branch}" cannot take its own place as canon.')
        (leaving, old_rows), (coming, new_rows) = self._extend(old, old_entries), self._extend(new, new_entries)
        if not (old_rows and new_rows):
            raise StoreError("A promotion needs an entry on each of the two branches.")

        def check(catalogue: BranchCatalogue) -> None:
            if catalogue.canon != old.branch:
                raise Conflict(f'Branch "{old.branch}" is no longer canon.')

        record = BranchPromoted(EntryRef.of(_head(leaving)), EntryRef.of(_head(coming)))
        catalogue = self._record(old, record, check, old_rows + new_rows, leaving.snapshots + coming.snapshots)
        return BranchLog(self.store, catalogue, new.branch, _head(coming), new.undos + coming.undos)

    def _record(
        self,
        source: BranchLog,
        record: CatalogueRecord,
        check: Callable[[BranchCatalogue], None],
        rows: Sequence[StoredEvent],
        snapshots: Sequence[StoredEvent],
    ) -> BranchCatalogue:
        """Writes a catalogue record with its entries, trying again if only the catalogue has moved."""
        while True:
            catalogue = self._catalogue()
            check(catalogue)
            chain = ChainWriter(CATALOGUE, catalogue.head)
            try:
                self.store.commit(source.catalogue.restores, rows, snapshots, list(chain.rows([entry_for(record)])))
            except Conflict:
                if self._catalogue().position == catalogue.position:
                    raise
            else:
                return catalogue.extended([_head(chain)])

    def burst(self) -> AbstractContextManager[None]:
        """Speeds up many small writes by one thread. Each is still durable, but one checkpoint follows them all."""
        return self._rows.burst()

    def keep_snapshot(self, entry: Entry, snapshot: bytes) -> None:
        """Caches the state at a sealed entry, as after an import. It never displaces a newer one."""
        row = snapshot_row(entry, snapshot)
        with suppress(StoreError):
            newest = max(self._rows.positions(SNAPSHOTS, entry.branch), default=0)
            if newest <= entry.position and sealed_bytes(entry.seal, row.state) is not None:
                self._rows.write([], [row])

    def drop_snapshots(self) -> None:
        self._rows.drop_snapshots()

    def verify(self) -> ChainCheck:
        return verify(self.store)

    def find(self, hash_prefix: str) -> Entry | None:
        """The entry, on any branch and undone or not, whose hash starts so."""
        prefix = hash_prefix.strip().lower()
        if not re.fullmatch(r"[0-9a-f]{12,64}", prefix):
            raise StoreError("A hash is 12 to 64 hexadecimal digits.", "Copy it from a report.")
        for branch in self.branches().values():
            for entry in check_links(self.store.read(branch.name, branch.fork_position), branch.fork_hash):
                if entry.hash.startswith(prefix):
                    return entry
        return None

    def holds(self, entry: EntryRef) -> bool:
        """Whether an entry is in the ledger, undone or not. One that was is lost only by restoring a backup."""
        if entry.branch not in self.branches():
            return False
        log = self.log(entry.branch)
        return entry.position <= log.head.position and log.at(entry.position).hash == entry.hash

    def backup(self, path: Location) -> None:
        """Copies the history into a new file. Side records, such as sign-in links, are left out."""
        self._rows.backup(locations.file_at(path))

    def copy_to(self, location: Location) -> "Ledger":
        """Creates a ledger with this file ledger's history, in either back end."""
        return Ledger(locations.create(location, self._history_rows()))

    def _history_rows(self) -> TableRows:
        assert isinstance(self._rows, SQLiteRecorder)
        return [(table, self._rows.all_rows(table)) for table in HISTORY]

    @contextmanager
    def restoring(self) -> Iterator[Callable[["Ledger"], None]]:
        """Keeps other writers out, and gives a function that replaces this ledger's history with a file ledger's.

        It all happens in one transaction, so those who have the ledger open carry on. Side records are kept.
        """

        def replace_with(source: Ledger) -> None:
            self._rows.insert(cursor, SIDE, [StoredEvent(RESTORES, self._rows.restores() + 1, "side", b"")])
            self._rows.upgrade_format(cursor)
            for table, rows in source._history_rows():
                self._rows.create_table(cursor, table)
                self._rows.insert(cursor, table, rows)

        with self._rows.transaction() as cursor:
            self._rows.lock_tables(cursor)
            yield replace_with

    def side_append(self, stream: str, record: bytes) -> None:
        """Adds a record to a stream that is outside the chain, and so outside undo, backups and exports."""
        while True:
            last = self._rows.page(SIDE, stream, 0, LAST, 1, desc=True)
            with suppress(Conflict):
                self._rows.write([(SIDE, [StoredEvent(stream, last[0][0] + 1 if last else 1, "side", record)])])
                return

    def side_records(self, stream: str) -> list[bytes]:
        return [record for _, record in self._rows.page(SIDE, stream)]


def _head(chain: ChainWriter) -> Entry:
    if chain.head is None:
        raise StoreError("A branch needs at least one entry.")
    return chain.head
