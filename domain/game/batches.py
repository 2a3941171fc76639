"""Groups new events into batches, each of which the store keeps as one entry."""

from hashlib import sha256

from msgspec import Raw, Struct

from turnledger.domain import events as ev
from turnledger.domain.state import CAMPAIGN, State


class EventBatch(Struct):
    """Events of one turn. The batch that closes the turn has the state's snapshot, and its digest as the `seal`."""

    turn: int
    events: list[ev.Event]
    seal: str = ""
    snapshot: bytes | None = None


class UnsavedEvents:
    """The events that a game has made and not yet handed over: finished `batches`, and then the `open` list."""

    def __init__(self, state: State) -> None:
        self._state = state
        self.batches: list[EventBatch] = []
        self.open: list[ev.Event] = []
        self._encoded_rows: dict[str, Raw] = {}
        """Each entity's JSON in the last snapshot, so that the next one encodes only those that changed."""

    def end_batch(self, closes_turn: bool = False) -> None:
        batch = EventBatch(self._state.turn, self.open[:])
        for entity in {change.entity for e in batch.events if type(e) is ev.Outcome for change in e.changes}:
            self._encoded_rows.pop(entity, None)
        if not {ev.Founded, ev.Amended}.isdisjoint(map(type, batch.events)):
            self._encoded_rows.pop(CAMPAIGN, None)
        if closes_turn:
            batch.snapshot = self._state.snapshot(self._encoded_rows)
            batch.seal = sha256(batch.snapshot).hexdigest()
        self.batches.append(batch)
        self.open.clear()
