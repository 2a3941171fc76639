"""Rebuilds a branch's state from its events alone. Only some seals are compared, as each digests the whole state."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256

from turnledger.domain.state import State
from turnledger.ledger_store import SNAPSHOT_TURNS, BranchLog, Entry, StoreError, run_end
from turnledger.ledger_store.chain import sealed_bytes
from turnledger.ledger_store.recorder import SNAPSHOTS
from turnledger.projections.history import History, ProgressCallback
from turnledger.projections.integrity.findings import ReplayResult

_MOST_HELD = 64 * 2**20


class Replay:
    """One replay. It writes nothing; `missing` collects the snapshots to store if it succeeds, oldest first."""

    def __init__(self, history: History, turn: int | None) -> None:
        self.history = history
        self.turn = history.turn(turn)
        self.whole = turn is None
        self.state = State()
        self.missing: deque[tuple[Entry, bytes]] = deque()
        self.held = 0
        self.cached, sound = _snapshots(history.log)
        self.found = ReplayResult(history.branch, self.turn, history.open_turn if self.whole else None, 0, "", None)
        self.found.dropped = not sound

    def run(self, progress: ProgressCallback | None) -> ReplayResult:
        self.history.fold(self.state, self._entries(progress))
        self.found.digest = self.state.digest()
        return self.found

    def _entries(self, progress: ProgressCallback | None) -> Iterator[Entry]:
        log, found = self.history.log, self.found
        end = log.head.position if self.whole else log.end_of(self.turn)
        for entry in log.entries(0, end):
            yield entry
            found.entries += 1
            if entry.seal:
                sparse = entry.turn == self.turn or (entry.turn + 1) % SNAPSHOT_TURNS == 0
                if sparse or (entry.turn == run_end(entry) and self._is_missing(entry)):
                    self._compare(entry)
                if progress:
                    progress(entry.position, end)

    def _is_missing(self, entry: Entry) -> bool:
        return self.found.dropped or entry.position > max(self.cached[entry.branch], default=0)

    def _compare(self, entry: Entry) -> None:
        if entry.schema != self.history.version:
            return
        snapshot, found = self.state.snapshot(), self.found
        agrees = sha256(snapshot).hexdigest() == entry.seal
        if entry.turn == self.turn:
            found.sealed = agrees
        if not agrees:
            found.problems = found.problems or [broken_seal(entry)]
            found.dropped = True
        elif self._is_missing(entry):
            self.missing.append((entry, snapshot))
            self.held += len(snapshot)
            while self.held > _MOST_HELD and len(self.missing) > 1:
                self.held -= len(self.missing.popleft()[1])


def broken_seal(entry: Entry) -> str:
    return f"The events up to the end of turn {entry.turn} do not give the state that entry {entry.position} sealed."


def cached_positions(log: BranchLog) -> dict[str, set[int]]:
    cached: dict[str, set[int]] = {branch: set() for branch in log.catalogue.branches}
    with suppress(StoreError):  # A cache that cannot be read is an empty one.
        for branch, positions in cached.items():
            positions.update(log.store.rows.positions(SNAPSHOTS, branch))
    return cached


def _snapshots(log: BranchLog) -> tuple[dict[str, set[int]], bool]:
    """Where each branch has snapshots, and whether all are the ones that were sealed."""
    cached, store = cached_positions(log), log.store
    for branch, positions in cached.items():
        for position in positions:
            # A snapshot beyond the last entry shows that entries were lost, so it raises rather than being dropped.
            seal, stored = store.unchecked(branch, position).seal, store.rows.state(SNAPSHOTS, branch, position)
            if stored is not None and sealed_bytes(seal, stored) is None:
                store.entry(branch, position)  # This raises if the fault is the entry's.
                return cached, False
    return cached, True
