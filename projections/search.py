"""Finds a few events among many by searching their stored JSON, and decodes only those.

Decoding every event instead makes a whole `why` 15% to 40% slower.
"""

from bisect import bisect
from collections.abc import Collection, Iterable, Iterator
from itertools import accumulate

from msgspec.structs import replace

from turnledger.domain import codec
from turnledger.domain import events as ev
from turnledger.domain.audience import GM
from turnledger.ledger_store import Entry
from turnledger.projections.described import with_event_ids
from turnledger.projections.history import History


class RawEventSearch:
    """A search of some entries of one turn. Its results are unfiltered, and may include a few false matches."""

    def __init__(self, history: History, entries: Iterable[Entry]) -> None:
        self.history = history
        self.entries = [history.upcast(entry) for entry in entries]
        self._starts: dict[int, list[int]] = {}

    def changing(self, entity: str, *fields: str) -> list[ev.Outcome]:
        """The outcomes that may change one of an entity's fields."""
        # A change is stored as `[entity, field, ...]`.
        starts = [codec.encode([entity, field]).removesuffix(b"]") for field in fields]
        return [event for event in self._containing(starts) if isinstance(event, ev.Outcome)]

    def changing_any(self, fields: Iterable[str]) -> list[ev.Outcome]:
        """The outcomes that may change one of some fields, of any entity."""
        texts = [b",%b," % codec.encode(field) for field in fields]
        return [event for event in self._containing(texts) if isinstance(event, ev.Outcome)]

    def with_ids(self, turn: int, outcomes: list[ev.Outcome]) -> list[tuple[str, ev.Event]]:
        """Some outcomes with their ids. An id counts the outcomes of its kind and actor, so those come too."""
        actors = {outcome.actor or GM for outcome in outcomes}
        only_actor = codec.encode(*actors) if len(actors) == 1 and GM not in actors else b""
        return list(with_event_ids(turn, self._containing({codec.encode(each.kind) for each in outcomes}, only_actor)))

    def of_kind(self, kind: str) -> Iterator[ev.Event]:
        """The outcomes of one kind."""
        return self._containing([codec.encode(kind)])

    def event(self, id: str) -> ev.Event | None:
        """The roll or input with this id."""
        return next((event for event in self._containing([codec.encode(id)]) if getattr(event, "id", None) == id), None)

    def _containing(self, texts: Collection[bytes], required: bytes = b"") -> Iterator[ev.Event]:
        """The events whose JSON has any of the texts, and the `required` one, in order."""
        for entry in self.entries:
            if offsets := [offset for text in texts for offset in _offsets(entry.payload, text)]:
                starts = self._event_starts(entry)
                numbers = sorted({bisect(starts, offset) - 1 for offset in offsets})
                events = (entry.payload[starts[number] : starts[number + 1] - 1] for number in numbers)
                matches = b",".join(event for event in events if required in event)
                yield from self.history.events_of(replace(entry, payload=b"[%b]" % matches))

    def _event_starts(self, entry: Entry) -> list[int]:
        """The offset of each event, and of the end. One byte, a bracket or a comma, stands before each."""
        if entry.position not in self._starts:
            lengths = (len(raw) + 1 for raw in codec.split(entry.payload))
            self._starts[entry.position] = list(accumulate(lengths, initial=1))
        return self._starts[entry.position]


def _offsets(payload: bytes, text: bytes) -> Iterator[int]:
    offset = -1
    while (offset := payload.find(text, offset + 1)) >= 0:
        yield offset
