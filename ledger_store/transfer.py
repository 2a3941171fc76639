"""Exports a whole ledger as JSON Lines, and imports it again."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Annotated, Literal

import msgspec
from eventsourcing.persistence import StoredEvent
from msgspec.structs import astuple

from . import locations
from .application import check_links
from .catalogue import BranchCatalogue, LedgerSalvaged, entry_for
from .chain import ChainWriter, check_payload
from .entries import CATALOGUE, FORMAT, ORIGIN, Entry, check_format, hash_of
from .errors import CommandHint, StoreError
from .ledger import Ledger
from .mapper import EntryMapper
from .recorder import CATALOGUE_TABLE, ENTRIES, LAST, TableRows

Position = Annotated[int, msgspec.Meta(ge=0, le=LAST)]
Whole = Annotated[int, msgspec.Meta(ge=-LAST, le=LAST)]
Nonce = Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{32}\Z")]


class ExportHeader(msgspec.Struct):
    format: Literal["turnledger"]
    version: int


class ExportedEntry(msgspec.Struct, tag="entry", gc=False, forbid_unknown_fields=True):
    """One entry in an export. It has the fields of `Entry`, in the same order."""

    branch: str
    position: Position
    turn: Whole
    label: str
    schema: Whole
    starts: bool
    returns_to: Position | None
    last_undo: Position
    seal: str
    recorded_at: str
    nonce: Nonce
    prev: str
    hash: str
    payload: msgspec.Raw


class ExportFooter(msgspec.Struct, tag="end"):
    """The last line, by which a file cut short is noticed. It counts the catalogue's entries too."""

    entries: int


_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(ExportedEntry | ExportFooter).decode
_GARBLED = (msgspec.DecodeError, UnicodeError, RecursionError)


class Exporter(Iterator[bytes]):
    """Yields the lines of a ledger's export. It holds `entries` entries, and damage has `left_out` some more."""

    def __init__(self, ledger: Ledger) -> None:
        self._store = ledger.store
        self.verified = found = ledger.verify()
        self._kept = self._survivors()
        if not self._kept:
            cause = next(iter([*found.damage.values(), *found.faults]))
            raise StoreError(f"{cause.message} No branch can be saved.", "Restore a backup.")
        self.entries = sum(found.intact[name] for name in self._kept)
        self.left_out = found.stored - self.entries
        self._lines = self._write()

    def __next__(self) -> bytes:
        return next(self._lines)

    def _survivors(self) -> dict[str, int]:
        """The last intact position of each branch whose inherited past is intact as well."""
        catalogue, kept = self.verified.catalogue, dict[str, int]()
        for name, branch in catalogue.branches.items():
            last = branch.fork_position + self.verified.intact[name]
            inherited = catalogue.lineage(name, branch.fork_position)
            if last and all(through <= kept.get(owner, 0) for owner, _, through in inherited):
                kept[name] = last
        return kept

    def _entries(self) -> Iterator[Entry]:
        found, catalogue = self.verified, self.verified.catalogue
        yield from islice(check_links(self._store.read(CATALOGUE, 0), ORIGIN), catalogue.position)
        if found.damage or found.faults:
            canon: str | None = catalogue.canon
            while canon and canon not in self._kept:
                canon = catalogue.branches[canon].parent
            salvaged = LedgerSalvaged(self._kept, canon or next(iter(self._kept)))
            yield ChainWriter(CATALOGUE, catalogue.head).link(entry_for(salvaged))
        for name in self._kept:
            branch = catalogue.branches[name]
            own = check_links(self._store.read(name, branch.fork_position), branch.fork_hash)
            yield from islice(own, found.intact[name])

    def _write(self) -> Iterator[bytes]:
        yield _encode(ExportHeader("turnledger", FORMAT)) + b"\n"
        count = 0
        for entry in self._entries():
            count += 1
            yield _encode(ExportedEntry(*astuple(entry)[:-1], msgspec.Raw(entry.payload))) + b"\n"  # type: ignore[call-arg]
        yield _encode(ExportFooter(count)) + b"\n"


def import_lines(location: locations.Location, lines: Iterable[bytes]) -> Ledger:
    """Creates a ledger from the lines of an export, with every hash unchanged."""
    return Ledger(locations.create(location, _Importer(lines).batch()))


class _Importer:
    """Checks an export line by line, as the back end asks for rows to insert."""

    def __init__(self, lines: Iterable[bytes]) -> None:
        self._number = 0
        self._lines = self._non_blank(lines)
        self._catalogue = BranchCatalogue()
        self._heads: dict[str, Entry] = {}
        self._marks: dict[str, dict[int, str]] = {}

    def batch(self) -> TableRows:
        self._read_header()
        records: list[StoredEvent] = []
        yield ENTRIES, self._rows(records)
        yield CATALOGUE_TABLE, records

    def _non_blank(self, lines: Iterable[bytes]) -> Iterator[bytes]:
        for line in lines:
            self._number += 1
            if text := line.removeprefix(BOM_UTF8).strip():
                yield text

    def _refuse(self, message: str, hint: str = CommandHint.USE_EXACT_EXPORT) -> StoreError:
        return StoreError(f"Line {max(self._number, 1)} of the export: {message}", hint)

    def _read_header(self) -> None:
        try:
            header = msgspec.json.decode(next(self._lines, b""), type=ExportHeader)
        except _GARBLED:
            raise self._refuse("this is not a Turnledger export in UTF-8.", CommandHint.EXPORT_AGAIN) from None
        check_format(header.version, "The export")

    def _rows(self, records: list[StoredEvent]) -> Iterator[StoredEvent]:
        store = EntryMapper().to_stored_event
        for count, text in enumerate(self._lines):
            try:
                line = _decode(text)
            except _GARBLED as error:
                raise self._refuse(f"it is damaged or cut short ({error}).") from None
            if isinstance(line, ExportFooter):
                self._finish(line.entries - count)
                return
            entry = Entry(*astuple(line)[:-1], bytes(line.payload))  # type: ignore[call-arg]
            try:
                self._take(entry)
            except StoreError as error:
                raise self._refuse(error.message) from None
            if entry.branch == CATALOGUE:
                records.append(store(entry))
            else:
                yield store(entry)
        raise self._refuse("the file is cut short here, before its closing line.")

    def _take(self, entry: Entry) -> None:
        name, catalogue = entry.branch, self._catalogue
        what = f"entry {entry.position} of " + (f'branch "{name}"' if name else "the catalogue")
        check_payload(entry.payload)
        if hash_of(entry) != entry.hash or (entry.returns_to or 0) >= entry.position:
            raise StoreError(f"{what} was altered.")
        if name != CATALOGUE and name not in catalogue.branches:
            raise StoreError(f"{what} is on a branch that the catalogue does not list.")
        if head := self._heads.get(name):
            follows = (entry.position, entry.prev, entry.last_undo) == (head.position + 1, head.hash, head.newest_undo)
        else:
            branch = catalogue.branches.get(name)
            start = (branch.fork_position + 1, branch.fork_hash) if branch else (1, ORIGIN)
            follows = (entry.position, entry.prev) == start
        if not follows or (name == CATALOGUE and self._marks):
            raise StoreError(f"{what} does not follow the entry before it; one was removed, moved or rewritten.")
        if name == CATALOGUE:
            catalogue.apply(entry)
        else:
            if not head:
                self._marks[name] = catalogue.marks_on(name)
            if self._marks[name].get(entry.position, entry.hash) != entry.hash:
                raise StoreError(f"{what} is not the one that the catalogue records.")
        self._heads[name] = entry

    def _finish(self, missing: int) -> None:
        reached = {name: head.position for name, head in self._heads.items()}
        lost = any(reached.get(mark.branch, 0) < mark.position for mark in self._catalogue.marks)
        if missing or lost or not self._marks:
            raise self._refuse("entries are missing before this closing line.")
        if next(self._lines, None):
            raise self._refuse("there is more after the closing line.")
