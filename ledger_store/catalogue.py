"""The stream that records the branches, and which of them is canon."""

from collections.abc import Iterable

import msgspec

from .entries import CATALOGUE, MAIN, ORIGIN, Draft, Entry
from .errors import Damaged, StoreError


class Mark(msgspec.Struct, frozen=True):
    """An entry that the catalogue vouches for, so that its loss is noticed."""

    branch: str
    position: int
    hash: str

    @classmethod
    def of(cls, entry: Entry) -> "Mark":
        return cls(entry.branch, entry.position, entry.hash)


class Created(msgspec.Struct, tag="created"):
    identity: str
    about: str
    head: Mark


class Branched(msgspec.Struct, tag="branched"):
    name: str
    parent: str
    about: str
    fork: Mark | None
    head: Mark


class Promoted(msgspec.Struct, tag="promoted"):
    old: Mark
    new: Mark


class Salvaged(msgspec.Struct, tag="salvaged"):
    """Added to the export of a damaged ledger: the branches that survive, with their last positions."""

    kept: dict[str, int]
    canon: str


Record = Created | Branched | Promoted | Salvaged
_decode = msgspec.json.Decoder(tuple[Record]).decode


def draft_of(record: Record) -> Draft:
    return Draft(0, str(record.__struct_config__.tag), msgspec.json.encode([record]))


def about_text(about: bytes) -> str:
    try:
        return about.decode()
    except UnicodeDecodeError:
        raise StoreError("What is kept with a branch must be UTF-8 JSON.") from None


class Branch(msgspec.Struct, frozen=True):
    """`fork_position` is the last entry shared with the parent, or 0, and `fork_hash` is its hash."""

    name: str
    parent: str | None
    fork_position: int
    created_at: str
    about: bytes
    fork_hash: str = ORIGIN


class Promotion(msgspec.Struct, frozen=True):
    """The positions are the two heads once the promotion's own entries were written."""

    old: str
    new: str
    old_position: int
    new_position: int
    recorded_at: str


class Catalogue:
    """The records so far, folded. Threads share one, so once built it is not changed."""

    def __init__(self) -> None:
        self.head: Entry | None = None
        self.identity = ""
        self.canon = MAIN
        self.branches: dict[str, Branch] = {}
        self.promotions: list[Promotion] = []
        self.marks: list[Mark] = []

    @property
    def position(self) -> int:
        return self.head.position if self.head else 0

    def extended(self, entries: Iterable[Entry]) -> "Catalogue":
        new = self
        for entry in entries:
            if new is self:
                new = Catalogue()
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
            case Created(identity, about, head) if not known:
                self.identity = identity
                known[MAIN] = Branch(MAIN, None, 0, entry.recorded_at, about.encode())
                self.marks.append(head)
            case Branched(name, parent, about, fork, head) if name and name not in known and parent in known:
                at, digest = (fork.position, fork.hash) if fork else (0, ORIGIN)
                known[name] = Branch(name, parent, at, entry.recorded_at, about.encode(), digest)
                self.marks += [fork, head] if fork else [head]
            case Promoted(old, new) if old.branch == self.canon and new.branch in known:
                self.canon = new.branch
                self.promotions.append(Promotion(old.branch, new.branch, old.position, new.position, entry.recorded_at))
                self.marks += [old, new]
            case Salvaged(kept, canon) if canon in kept and kept.keys() <= known.keys():
                self.canon = canon
                self.branches = {name: self._adopted(known[name], kept) for name in known if name in kept}
                self.marks = [mark for mark in self.marks if mark.position <= kept.get(mark.branch, 0)]
                self.promotions = [p for p in self.promotions if p.old in kept and p.new in kept]
            case _:
                raise Damaged(CATALOGUE, entry.position, "altered")
        self.head = entry

    def _adopted(self, branch: Branch, kept: dict[str, int]) -> Branch:
        """A branch whose parent was lost shares no entry with it, and passes to the nearest ancestor left."""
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
