"""Reads one branch's history, including the entries that it inherits from its ancestors."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, chain

from .application import EntryStore, check_links
from .catalogue import BranchCatalogue
from .chain import sealed_bytes
from .entries import ORIGIN, Entry
from .errors import Damaged, StoreError
from .recorder import SNAPSHOTS

Undos = list[tuple[int, int]]  # Each undo's position and the position that it returns to, oldest first.


class BranchLog:
    """A branch's entries up to a fixed head. An entry is "in effect" unless an undo has taken it back."""

    def __init__(
        self, store: EntryStore, catalogue: BranchCatalogue, branch: str, head: Entry, undos: Undos | None = None
    ) -> None:
        self.branch = branch
        self.is_canon = catalogue.canon == branch
        self.head = head
        self.catalogue = catalogue
        self.store = store
        self._lineage = catalogue.lineage(branch, head.position)
        self.undos = self._find_undos() if undos is None else undos
        self._spans = _spans(self.undos, head.position)

    def __repr__(self) -> str:
        return f"<BranchLog {self.branch} at {self.head.position}>"

    def _find_undos(self) -> Undos:
        undos, position = [], self.head.newest_undo
        while position:
            entry = self.at(position)
            if entry.returns_to is None or entry.last_undo >= position:
                raise Damaged(entry.branch, position, "altered")
            undos.append((position, entry.returns_to))
            position = entry.last_undo
        return undos[::-1]

    def _owner(self, position: int) -> str:
        for branch, after, through in self._lineage:
            if after < position <= through:
                return branch
        raise StoreError(f'Branch "{self.branch}" has no entry {position}.')

    def _read(self, after: int, through: int, desc: bool = False) -> Iterator[Entry]:
        return chain.from_iterable(
            self.store.read(branch, max(after, low), min(through, high), desc)
            for branch, low, high in (reversed(self._lineage) if desc else self._lineage)
        )

    def _forwards(self, after: int, through: int) -> Iterator[Entry]:
        if after == through - 1 > 0:
            return map(self.at, [through])
        return check_links(self._read(after, through), ORIGIN if after == 0 else None)

    def _within(self, after: int, through: int | None) -> list[tuple[int, int]]:
        top = self.head.position if through is None else through
        spans = ((max(after, low), min(top, high)) for low, high in self._spans)
        return [(low, high) for low, high in spans if low < high]

    def entries(self, after: int = 0, through: int | None = None) -> Iterator[Entry]:
        """The entries in effect, oldest first."""
        return chain.from_iterable(self._forwards(*span) for span in self._within(after, through))

    def backwards(self, through: int | None = None) -> Iterator[Entry]:
        """The entries in effect, newest first."""
        for low, high in reversed(self._within(0, through)):
            later = self.at(high)
            yield later
            for entry in self._read(low, high - 1, desc=True):
                if entry.hash != later.prev:
                    raise Damaged(entry.branch, entry.position, "altered")
                yield entry
                later = entry

    def everything(self, after: int = 0) -> Iterator[Entry]:
        """Every entry, oldest first, including those that were undone."""
        return self._forwards(after, self.head.position)

    def at(self, position: int) -> Entry:
        if position == self.head.position:
            return self.head
        return self.store.entry(self._owner(position), position)

    def in_effect(self, position: int) -> bool:
        return any(low < position <= high for low, high in self._spans)

    def end_of(self, turn: int) -> int:
        """The last position in effect whose turn is at most `turn`, or 0."""
        if self.head.turn <= turn:
            return self.head.position
        before = [0, *accumulate(high - low for low, high in self._spans)]

        def nth(index: int) -> int:
            span = bisect_right(before, index) - 1
            return self._spans[span][0] + index - before[span] + 1

        def turn_of(index: int) -> int:
            return self.store.unchecked(self._owner(nth(index)), nth(index)).turn

        count = bisect_right(range(before[-1] - 1), turn, key=turn_of)
        # The search trusts unchecked turns. Its answer is right if the entries on both sides are sound.
        self.at(nth(count))
        return self.at(nth(count - 1)).position if count else 0

    def snapshot(self, through: int | None = None) -> tuple[Entry, bytes] | None:
        """The newest sound snapshot in effect at or before a position."""
        rows, top = self.store.rows, self.head.position if through is None else through
        for branch, low, high in reversed(self._lineage):
            for position in reversed(self._snapshots_on(branch) if low < top else []):
                if low < position <= min(high, top) and self.in_effect(position):
                    entry = self.at(position)
                    with suppress(StoreError):
                        snapshot = sealed_bytes(entry.seal, rows.state(SNAPSHOTS, branch, position))
                        if snapshot is not None:
                            return entry, snapshot
        return None

    def _snapshots_on(self, branch: str) -> list[int]:
        try:
            return self.store.rows.positions(SNAPSHOTS, branch)
        except StoreError:
            return []  # A cache that cannot be read is an empty one.


def _spans(undos: Undos, head: int) -> list[tuple[int, int]]:
    """The runs of positions in effect, oldest first, as (after, through)."""
    spans, top = [], head
    for position, returns_to in reversed(undos):
        if position <= top:
            spans.append((position - 1, top))
        top = min(top, returns_to)
    if top:
        spans.append((0, top))
    return spans[::-1]
