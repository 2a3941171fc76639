"""Checks a whole ledger, one entry at a time."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import msgspec

from .application import EntryStore, check_links
from .catalogue import Branch, BranchCatalogue
from .chain import sealed_bytes
from .entries import CATALOGUE, ORIGIN
from .errors import Damaged, StoreError
from .recorder import ENTRIES, LAST, SNAPSHOTS


class ChainCheck(msgspec.Struct):
    """What `verify` found. `intact` counts each branch's own sound entries. In `damage`, "" is the catalogue."""

    catalogue: BranchCatalogue
    intact: dict[str, int] = {}
    damage: dict[str, Damaged] = {}
    bad_snapshots: list[tuple[str, int]] = []
    snapshots: int = 0  # How many are sound.
    stored: int = 0  # How many entries the tables hold, sound or not, as far as they can be counted.
    faults: list[StoreError] = []  # Failures of the database, which belong to no one entry.

    @property
    def ok(self) -> bool:
        return not (self.damage or self.bad_snapshots or self.faults)

    @contextmanager
    def noting_failure(self) -> Iterator[None]:
        """Notes a failure of the database inside it, if that is the first, so that the check can go on."""
        try:
            yield
        except StoreError as fault:
            self.faults = self.faults or [fault]

    @contextmanager
    def noting_damage(self, branch: str) -> Iterator[None]:
        """The same, and also notes damage to the branch that is being read."""
        with self.noting_failure():
            try:
                yield
            except Damaged as damage:
                self.damage[branch] = damage


def verify(store: EntryStore) -> ChainCheck:
    while True:
        # Snapshots are listed before entries, so that one written meanwhile cannot look like a lost tail.
        found = _check_catalogue(store)
        cached = _list_snapshots(store, found)
        extents = None
        with found.noting_failure():
            extents = store.rows.extents(ENTRIES)
        if _check_catalogue(store).catalogue.position == found.catalogue.position:
            break
    branches = found.catalogue.branches
    if not found.catalogue.head or (extents or {}).keys() - branches.keys():
        found.damage.setdefault(CATALOGUE, Damaged(CATALOGUE, found.catalogue.position + 1, "removed"))
    for name, branch in branches.items():
        last = LAST if extents is None else extents.get(name, (0, 0))[0]
        found.intact[name] = 0
        with found.noting_damage(name):
            _check_branch(store, found, branch, last if isinstance(last, int) else LAST, cached[name])
    found.stored = sum(count for _, count in extents.values()) if extents else sum(found.intact.values())
    return found


def _check_catalogue(store: EntryStore) -> ChainCheck:
    found = ChainCheck(BranchCatalogue(), faults=[store.rows.fault] if store.rows.fault else [])
    with found.noting_damage(CATALOGUE):
        for entry in check_links(store.read(CATALOGUE, 0), ORIGIN):
            found.catalogue.apply(entry)
    return found


def _list_snapshots(store: EntryStore, found: ChainCheck) -> dict[str, set[int]]:
    cached: dict[str, set[int]] = {name: set() for name in found.catalogue.branches}
    with found.noting_failure():
        for name, positions in cached.items():
            positions.update(store.rows.positions(SNAPSHOTS, name))
    return cached


def _check_branch(store: EntryStore, found: ChainCheck, branch: Branch, last: int, cached: set[int]) -> None:
    name, reached = branch.name, branch.fork_position
    marks = found.catalogue.marks_on(name)
    for entry in check_links(store.read(name, reached, last), branch.fork_hash):
        reached = entry.position
        if marks.get(reached, entry.hash) != entry.hash:
            raise Damaged(name, reached, "altered")
        found.intact[name] += 1
        if reached in cached:
            state: bytes | None = b""
            with suppress(StoreError):
                state = store.rows.state(SNAPSHOTS, name, reached)
            if sealed_bytes(entry.seal, state) is not None:
                found.snapshots += 1
            elif state is not None:  # None means that a writer has replaced it with a newer one.
                found.bad_snapshots.append((name, reached))
    if reached < max((0, *marks, *cached)):
        raise Damaged(name, reached + 1, "removed")
