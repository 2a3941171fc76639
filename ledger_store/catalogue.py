"""The stream that records the branches, and which of them is canon."""

from collections.abc import Iterable

import msgspec

from .entries import CATALOGUE, MAIN, ORIGIN, Entry, NewEntry
from .errors import Damaged, StoreError


class EntryRef(msgspec.Struct, frozen=True):
    """The position and hash of an entry. The catalogue records these so that the loss of the entry is noticed."""

    branch: str
    position: int
    hash: str

    @classmethod
    def of(cls, entry: Entry) -> "EntryRef":
        return cls(entry.branch, entry.position, entry.hash)


class LedgerCreated(msgspec.Struct, tag="created"):
    """The first record of a catalogue."""

    identity: str
    about: str
    head: EntryRef


class BranchCreated(msgspec.Struct, tag="branched"):
    """The record of a new branch, and of the entry at which it leaves its parent."""

    name: str
    parent: str
    about: str
    fork: EntryRef | None
    head: EntryRef


class BranchPromoted(msgspec.Struct, tag="promoted"):
    """The record of a change of canon, with the heads of both branches."""

    old: EntryRef
    new: EntryRef


class LedgerSalvaged(msgspec.Struct, tag="salvaged"):
    """Added to the export of a damaged ledger: the branches that survive, with their last positions."""

    kept: dict[str, int]
    canon: str


CatalogueRecord = LedgerCreated | BranchCreated | BranchPromoted | LedgerSalvaged
_decode = msgspec.json.Decoder(tuple[CatalogueRecord]).decode


def entry_for(record: CatalogueRecord) -> NewEntry:
    return NewEntry(0, str(record.__struct_config__.tag), msgspec.json.encode([record]))


def about_text(about: bytes) -> str:
    try:
        return about.decode()
    except UnicodeDecodeError:
        raise StoreError("What is kept with a branch must be UTF-8 JSON.") from None


class Branch(msgspec.Struct, frozen=True):
    """A branch's record. `fork_position` is the last entry shared with the parent, or 0; `fork_hash` is its hash."""

    name: str
    parent: str | None
    fork_position: int
    created_at: str
    about: bytes
    fork_hash: str = ORIGIN


class Promotion(msgspec.Struct, frozen=True):
    """A change of canon. The positions are the two heads after the promotion's own entries were written."""

    old: str
    new: str
    old_position: int
    new_position: int
    recorded_at: str


class BranchCatalogue:
    """The branches and promotions that the records so far add up to. Threads share it, so `extended` copies it."""

    def __init__(self, restores: int = 0) -> None:
        self.restores = restores  # How often a backup had been restored when these records were read.
        self.head: Entry | None = None
        self.identity = ""
        self.canon = MAIN
        self.branches: dict[str, Branch] = {}
        self.promotions: list[Promotion] = []
        self.marks: list[EntryRef] = []

    @property
    def position(self) -> int:
        return self.head.position if self.head else 0

    def extended(self, entries: Iterable[Entry]) -> "BranchCatalogue":
        new = self
        for entry in entries:
            if new is self:
                new = BranchCatalogue(self.restores)
                new.identity, new.canon, new.branches = self.identity, self.canon, dict(self.branches)
                new.promotions, new.marks = list(self.promotions), list(self.marks)
            new.apply(entry)
        return new

    def apply(self, entry: Entry) -> None:
        try:
            (record,) = _decode(entry.payload)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            record = None
        known = self.branches
        match record:
            case LedgerCreated(identity, about, head) if not known:
                self.identity = identity
                known[MAIN] = Branch(MAIN, None, 0, entry.recorded_at, about.encode())
                self.marks.append(head)
            case BranchCreated(name, parent, about, fork, head) if name and name not in known and parent in known:
                at, digest = (fork.position, fork.hash) if fork else (0, ORIGIN)
                known[name] = Branch(name, parent, at, entry.recorded_at, about.encode(), digest)
                self.marks += [fork, head] if fork else [head]
            case BranchPromoted(old, new) if old.branch == self.canon and new.branch in known:
                self.canon = new.branch
                self.promotions.append(Promotion(old.branch, new.branch, old.position, new.position, entry.recorded_at))
                self.marks += [old, new]
            case LedgerSalvaged(kept, canon) if canon in kept and kept.keys() <= known.keys():
                self.canon = canon
                self.branches = {name: self._adopted(known[name], kept) for name in known if name in kept}
                self.marks = [mark for mark in self.marks if mark.position <= kept.get(mark.branch, 0)]
                self.promotions = [p for p in self.promotions if p.old in kept and p.new in kept]
            case _:
                raise Damaged(CATALOGUE, entry.position, "altered")
        self.head = entry

    def _adopted(self, branch: Branch, kept: dict[str, int]) -> Branch:
        """Gives a branch whose parent was lost the nearest surviving ancestor. It shared no entry with the lost one."""
        parent = branch.parent
        while parent is not None and parent not in kept:
            parent = self.branches[parent].parent
        return msgspec.structs.replace(branch, parent=parent)

    def marks_on(self, branch: str) -> dict[int, str]:
        return {mark.position: mark.hash for mark in self.marks if mark.branch == branch}

    def lineage(self, name: str, through: int) -> list[tuple[str, int, int]]:
        """Which stream holds which positions, oldest first, as (branch, after, through)."""
        parts = []
        branch: Branch | None = self.branches[name]
        while branch and through:
            if branch.fork_position < through:
                parts.append((branch.name, branch.fork_position, through))
                through = branch.fork_position
            branch = self.branches[branch.parent] if branch.parent else None
        return parts[::-1]
