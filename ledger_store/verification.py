"""Checking a whole ledger, one entry at a time."""

from contextlib import suppress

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


def verify(store: EntryStore) -> ChainCheck:
    while True:
        # Snapshots are listed before entries, so that one written meanwhile cannot look like a lost tail.
        found = _check_catalogue(store)
        cached = _list_snapshots(store, found)
        extents = None
        try:
            extents = store.rows.extents(ENTRIES)
        except StoreError as fault:
            found.faults = found.faults or [fault]
        if _check_catalogue(store).catalogue.position == found.catalogue.position:
            break
    branches = found.catalogue.branches
    if not found.catalogue.head or (extents or {}).keys() - branches.keys():
        found.damage.setdefault(CATALOGUE, Damaged(CATALOGUE, found.catalogue.position + 1, "removed"))
    for name, branch in branches.items():
        last = LAST if extents is None else extents.get(name, (0, 0))[0]
        found.intact[name] = 0
        try:
            _check_branch(store, found, branch, last if isinstance(last, int) else LAST, cached[name])
        except Damaged as damage:
            found.damage[name] = damage
        except StoreError as fault:
            found.faults = found.faults or [fault]
    found.stored = sum(count for _, count in extents.values()) if extents else sum(found.intact.values())
    return found


def _check_catalogue(store: EntryStore) -> ChainCheck:
    found = ChainCheck(BranchCatalogue(), faults=[store.rows.fault] if store.rows.fault else [])
    try:
        for entry in check_links(store.read(CATALOGUE, 0), ORIGIN):
            found.catalogue.apply(entry)
    except Damaged as damage:
        found.damage[CATALOGUE] = damage
    except StoreError as fault:
        found.faults = found.faults or [fault]
    return found


def _list_snapshots(store: EntryStore, found: ChainCheck) -> dict[str, set[int]]:
    cached: dict[str, set[int]] = {name: set() for name in found.catalogue.branches}
    try:
        for name, positions in cached.items():
            positions.update(store.rows.positions(SNAPSHOTS, name))
    except StoreError as fault:
        found.faults = found.faults or [fault]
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
