"""Turning drafts into the next entries of a stream."""

import os
import time
from collections.abc import Iterable, Iterator
from hashlib import sha256

from eventsourcing.persistence import StoredEvent

from .entries import MAX_BYTES, ORIGIN, Draft, Entry, digest
from .errors import StoreError
from .mapper import EntryMapper, pack, unpack

SNAPSHOT_TURNS = 32
SNAPSHOT_BYTES = 16 * 2**20


def run_end(entry: Entry) -> int:
    """A branch keeps its latest snapshot in each run of turns, and this is the last turn of a closing entry's run.

    A run is halved until turns as large as this one fit in `SNAPSHOT_BYTES`, which bounds the cost of any past state.
    """
    run = SNAPSHOT_TURNS
    while run > 1 and run * len(entry.payload) > SNAPSHOT_BYTES:
        run //= 2
    return (entry.turn // run + 1) * run - 1


def snapshot_row(entry: Entry, snapshot: bytes) -> StoredEvent:
    return StoredEvent(entry.branch, entry.position, f"to {run_end(entry)}", pack(snapshot))


def sealed_bytes(seal: str, state: bytes | None) -> bytes | None:
    """A stored snapshot's bytes, if they are the ones that were sealed."""
    snapshot = None if state is None else unpack(state)
    return snapshot if snapshot is not None and sha256(snapshot).hexdigest() == seal else None


class Chain:
    """Extends one stream from `head`, and notes what a line needs to know of the new entries."""

    def __init__(self, branch: str, head: Entry | None) -> None:
        self.branch = branch
        self.head = head
        self.undos: list[tuple[int, int]] = []
        self.snapshots: list[StoredEvent] = []

    def rows(self, drafts: Iterable[Draft]) -> Iterator[StoredEvent]:
        store = EntryMapper().to_stored_event
        held: tuple[Entry, bytes] | None = None
        for draft in drafts:
            entry = self.link(draft)
            if draft.snapshot is not None and len(draft.snapshot) <= MAX_BYTES:
                if held and run_end(held[0]) != run_end(entry):
                    self._keep(*held)
                held = entry, draft.snapshot
            yield store(entry)
        if held:
            self._keep(*held)

    def _keep(self, entry: Entry, snapshot: bytes) -> None:
        if sha256(snapshot).hexdigest() != entry.seal:
            raise StoreError(f"The snapshot for turn {entry.turn} does not match its seal.")
        row = snapshot_row(entry, snapshot)
        self.snapshots = [*(kept for kept in self.snapshots if kept.topic != row.topic), row]

    def link(self, d: Draft) -> Entry:
        head = self.head
        position, prev, undo = (head.position + 1, head.hash, head.newest_undo) if head else (1, ORIGIN, 0)
        check_payload(d.payload)
        if d.returns_to is not None:
            if not 0 <= d.returns_to < position:
                raise StoreError(f"An undo at entry {position} cannot return to entry {d.returns_to}.")
            self.undos.append((position, d.returns_to))
        elif head and d.turn < head.turn:
            raise StoreError(f"An entry of turn {d.turn} cannot follow one of turn {head.turn}.")
        header = (
            self.branch, position, d.turn, d.label, d.schema, bool(d.starts), d.returns_to, undo, d.seal,
            _now(), os.urandom(16).hex(), prev,
        )  # fmt: skip
        self.head = Entry(*header, digest(header, d.payload), d.payload)
        return self.head


def check_payload(payload: bytes) -> None:
    if len(payload) > MAX_BYTES:
        raise StoreError(f"An entry holds at most {MAX_BYTES // 2**20} MiB.")
    # Anything else would not come back from an export byte for byte.
    if payload[:1] != b"[" or payload[-1:] != b"]" or 10 in payload or 13 in payload:
        raise StoreError("An entry's payload must be a JSON array on one line.")


_clock = (0, "")


def _now() -> str:
    # Formatting costs as much as hashing a small entry, so it is done once a second.
    global _clock
    second, clock = int(time.time()), _clock
    if second != clock[0]:
        _clock = clock = second, time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(second))
    return clock[1]
