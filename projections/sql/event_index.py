"""The event index: the `events` table without `text` and `data`, which take most of the time to load it.

A query that seems to need neither column runs on the index, where reading one is an error. If it does read one
after all, it runs again on the whole table. So a wrong guess costs time, and never changes the answer.
"""

import re

import msgspec

from turnledger.domain import events as ev
from turnledger.domain.audience import GM
from turnledger.domain.filter import seen_by
from turnledger.ledger_store import Entry
from turnledger.projections.described import audience_of, phase_and_actor, with_event_ids
from turnledger.projections.history import History
from turnledger.projections.sql.tables import EVENT_DETAILS, EVENT_INDEX, TABLES, TableLayout, TableLines, literal

NO_DETAILS = "The event index has no text or data."
_MAY_NEED_DETAILS = re.compile(r"\b(text|data)\b|(?<!count\()\*|^\s*from\b", re.IGNORECASE)
_Row = msgspec.defstruct("_Row", list(TABLES[EVENT_INDEX]), gc=False)
_encoder = msgspec.json.Encoder()


class DetailsNeeded(Exception):
    """A query on the event index has read a column that only the whole table has."""


def may_need_details(query: str) -> bool:
    return _MAY_NEED_DETAILS.search(query) is not None


def as_events(index: str) -> str:
    """SQL that gives a scan of the index all the columns of `events`."""
    missing = (f"error({literal(NO_DETAILS)})::{TABLES['events'][name]} AS {name}" for name in EVENT_DETAILS)
    return f"(SELECT *, {', '.join(missing)} FROM {index})"


class IndexRowBuilder:
    """Builds the rows of the event index. Unlike a `RowBuilder`, it has no need of the state."""

    parts = (EVENT_INDEX,)

    def __init__(self, history: History, layout: TableLayout) -> None:
        self.history, self.layout = history, layout

    def of_turn(self, entries: list[Entry]) -> TableLines:
        turn = self.layout.shown_turn(entries[0].turn)
        pairs = [(entry, event) for entry in entries for event in self.history.events_without_details(entry)]
        named = with_event_ids(turn, (event for _, event in pairs))
        rows = []
        for seq, ((entry, _), (event_id, event)) in enumerate(zip(pairs, named, strict=True), start=1):
            if isinstance(event, ev.Outcome) or seen_by(GM, event):
                phase, actor = phase_and_actor(event)
                what = (event_id, turn, seq, phase, event.__struct_config__.tag, actor, audience_of(event))
                rows.append(_Row(*what, entry.recorded_at, entry.hash, entry.label, entry.branch, entry.position))
        yield EVENT_INDEX, _encoder.encode_lines(rows)

    def finish(self) -> TableLines:
        yield from ()

    def snapshot(self) -> None:
        return None
