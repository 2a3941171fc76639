"""Lighter tables for `events`: one without `data`, and the index, which has no `text` either.

Those two columns take most of the time to load. A query that seems not to need them runs on a lighter table, where
reading one is an error, and then runs again on the whole table. So a wrong guess costs time, and changes no answer.
"""

import re
from collections.abc import Callable, Collection

import msgspec

from turnledger.domain import events as ev
from turnledger.domain.audience import GM
from turnledger.domain.filter import seen_by
from turnledger.ledger_store import Entry
from turnledger.projections.described import audience_of, phase_and_actor, with_event_ids
from turnledger.projections.history import History
from turnledger.projections.sql.tables import (
    EVENT_DETAILS,
    EVENT_INDEX,
    EVENT_TABLES,
    TABLES,
    TableLayout,
    TableLines,
    literal,
)

NO_DETAILS = "This column of events has not been loaded."
_ALL_COLUMNS = re.compile(r"(?<!count\()\*|^\s*from\b", re.IGNORECASE)
_Row = msgspec.defstruct("_Row", list(TABLES[EVENT_INDEX]), gc=False)
_encoder = msgspec.json.Encoder()


class DetailsNeeded(Exception):
    """A query on a lighter table has read a column that only the whole table has."""


def likely_details(query: str) -> list[str]:
    """Which of `text` and `data` a query is likely to read."""
    return [name for name in EVENT_DETAILS if _ALL_COLUMNS.search(query) or re.search(rf"(?i)\b{name}\b", query)]


def events_table(details: Collection[str], is_cached: Callable[[str], bool]) -> str:
    """The table to read events from: of those that have these columns, the fullest in the cache, else the lightest."""
    tables = [table for table, lacking in EVENT_TABLES.items() if set(details).isdisjoint(lacking)]
    return next(filter(is_cached, reversed(tables)), tables[0])


def as_events(table: str, scan: str) -> str:
    """SQL that gives the scan of a lighter table all the columns of `events`."""
    missing = (f"error({literal(NO_DETAILS)})::{TABLES['events'][name]} AS {name}" for name in EVENT_TABLES[table])
    return f"(SELECT *, {', '.join(missing)} FROM {scan})"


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
