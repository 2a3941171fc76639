"""Finds a few events among many by their stored bytes, which is far quicker than decoding them all."""

from bisect import bisect
from collections.abc import Collection, Iterable, Iterator
from itertools import accumulate

from msgspec.structs import replace

from turnledger.domain import codec
from turnledger.domain import events as ev
from turnledger.domain.audience import GM
from turnledger.ledger_store import Entry
from turnledger.projections.described import identified
from turnledger.projections.history import History


def _offsets(payload: bytes, mark: bytes) -> Iterator[int]:
    at = -1
    while (at := payload.find(mark, at + 1)) >= 0:
        yield at


class Sieve:
    """Over some entries of one turn. It gives events unfiltered, and may give some that were not asked for."""

    def __init__(self, history: History, entries: Iterable[Entry]) -> None:
        self.history = history
        self.entries = [history.upcast(entry) for entry in entries]
        self.starts: dict[int, list[int]] = {}

    def _holding(self, marks: Collection[bytes], also: bytes = b"") -> Iterator[ev.Event]:
        """The events that hold any of the marks, and `also`, in order."""
        for entry in self.entries:
            if found := [at for mark in marks for at in _offsets(entry.payload, mark)]:
                starts = self._starts(entry)
                places = sorted({bisect(starts, at) for at in found})
                pieces = (entry.payload[starts[place - 1] : starts[place] - 1] for place in places)
                kept = b",".join(piece for piece in pieces if also in piece)
                yield from self.history.events_of(replace(entry, payload=b"[%b]" % kept))

    def _starts(self, entry: Entry) -> list[int]:
        """Where each event starts, and where one more would. Only a comma is stored between two."""
        if entry.position not in self.starts:
            self.starts[entry.position] = [*accumulate((len(raw) + 1 for raw in codec.split(entry.payload)), initial=1)]
        return self.starts[entry.position]

    def changing(self, entity: str, *fields: str) -> list[ev.Outcome]:
        """The outcomes that may change one of these fields."""
        marks = [codec.encode([entity, field])[:-1] for field in fields]
        return [event for event in self._holding(marks) if isinstance(event, ev.Outcome)]

    def named(self, turn: int, outcomes: list[ev.Outcome]) -> list[tuple[str, ev.Event]]:
        """Gives some outcomes their ids. An id counts those of the same kind and actor, so these come too."""
        actors = {outcome.actor or GM for outcome in outcomes}
        actor = codec.encode(*actors) if len(actors) == 1 and GM not in actors else b""
        return list(identified(turn, self._holding({codec.encode(outcome.kind) for outcome in outcomes}, actor)))

    def event(self, id: str) -> ev.Event | None:
        """The roll or input with this id."""
        return next((event for event in self._holding([codec.encode(id)]) if getattr(event, "id", None) == id), None)
