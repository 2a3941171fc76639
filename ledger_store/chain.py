"""Gives new entries their positions and hashes, and chooses which snapshots to keep."""

import os
import time
from collections.abc import Iterable, Iterator
from hashlib import sha256

from eventsourcing.persistence import StoredEvent
from msgspec.structs import replace

from .entries import MAX_BYTES, ORIGIN, Entry, NewEntry, hash_of
from .errors import StoreError
from .mapper import EntryMapper, pack, unpack

SNAPSHOT_TURNS = 32
SNAPSHOT_BYTES = 16 * 2**20


def run_end(entry: Entry) -> int:
    """The last turn of the run of turns that an entry belongs to. A branch keeps one snapshot for each run.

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


class ChainWriter:
    """Extends one stream from `head`, and collects the undos and snapshots among the new entries."""

    def __init__(self, branch: str, head: Entry | None) -> None:
        self.branch = branch
        self.head = head
        self.undos: list[tuple[int, int]] = []
        self.snapshots: list[StoredEvent] = []

    def rows(self, entries: Iterable[NewEntry]) -> Iterator[StoredEvent]:
        mapper = EntryMapper()
        latest: tuple[Entry, bytes] | None = None
        for new in entries:
            entry = self.link(new)
            if new.snapshot is not None and len(new.snapshot) <= MAX_BYTES:
                if latest and run_end(latest[0]) != run_end(entry):
                    self._keep(*latest)
                latest = entry, new.snapshot
            yield mapper.to_stored_event(entry)
        if latest:
            self._keep(*latest)

    def _keep(self, entry: Entry, snapshot: bytes) -> None:
        if sha256(snapshot).hexdigest() != entry.seal:
            raise StoreError(f"The snapshot for turn {entry.turn} does not match its seal.")
        row = snapshot_row(entry, snapshot)
        self.snapshots = [*(kept for kept in self.snapshots if kept.topic != row.topic), row]

    def link(self, new: NewEntry) -> Entry:
        """Makes the stream's next entry, and moves the head to it."""
        head = self.head
        position, prev, last_undo = (head.position + 1, head.hash, head.newest_undo) if head else (1, ORIGIN, 0)
        check_payload(new.payload)
        if new.returns_to is not None:
            if not 0 <= new.returns_to < position:
                raise StoreError(f"An undo at entry {position} cannot return to entry {new.returns_to}.")
            self.undos.append((position, new.returns_to))
        elif head and new.turn < head.turn:
            raise StoreError(f"An entry of turn {new.turn} cannot follow one of turn {head.turn}.")
        unhashed = Entry(
            branch=self.branch,
            position=position,
            turn=new.turn,
            label=new.label,
            schema=new.schema,
            starts=bool(new.starts),
            returns_to=new.returns_to,
            last_undo=last_undo,
            seal=new.seal,
            recorded_at=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
            nonce=os.urandom(16).hex(),
            prev=prev,
            hash="",
            payload=new.payload,
        )
        self.head = replace(unhashed, hash=hash_of(unhashed))
        return self.head


def check_payload(payload: bytes) -> None:
    if len(payload) > MAX_BYTES:
        raise StoreError(f"An entry holds at most {MAX_BYTES // 2**20} MiB.")
    # Anything else would not come back from an export byte for byte.
    if payload[:1] != b"[" or payload[-1:] != b"]" or ord("\n") in payload or ord("\r") in payload:
        raise StoreError("An entry's payload must be a JSON array on one line.")
