"""Turns a run of whole turns into the rows of each table, as lines of JSON."""

from collections import defaultdict
from collections.abc import Collection
from decimal import Decimal
from typing import Any

import msgspec

from turnledger.domain import codec
from turnledger.domain import events as ev
from turnledger.domain.audience import GM
from turnledger.domain.filter import seen_by
from turnledger.domain.schema.facts import ANSWERED
from turnledger.domain.state import CAMPAIGN, State, apply
from turnledger.ledger_store import Entry
from turnledger.projections.described import (
    TYPES,
    Describer,
    audience_of,
    data_of,
    delta_of,
    phase_and_actor,
    with_event_ids,
)
from turnledger.projections.entities import plain_value
from turnledger.projections.history import History
from turnledger.projections.orders import order_fates
from turnledger.projections.sql.tables import (
    DECIMAL,
    EVENT_TEXTS,
    FIRST,
    LAST,
    TABLES,
    TableLayout,
    TableLines,
    table_of,
)

_ROW: dict[str, Any] = {name: msgspec.defstruct(name, list(columns), gc=False) for name, columns in TABLES.items()}
_encoder = msgspec.json.Encoder(decimal_format="number")


def _text(value: Any) -> str | None:
    return value if value is None or type(value) is str else _encoder.encode(value).decode()


def _number(value: Any) -> int | str | None:
    """A number for JSON. A decimal goes as text, since DuckDB would read a JSON fraction by way of a float."""
    return value if type(value) is int else f"{value:f}" if type(value) is Decimal else None


class _PlacedEvent(msgspec.Struct, gc=False):
    """An event as the GM sees it, with its place. `text` caches its sentence for the tables that share it."""

    id: str
    turn: int
    seq: int
    event: ev.Event
    entry: Entry
    text: str | None = None


class RowBuilder:
    """Builds the rows of some parts' tables, a turn at a time, and applies each turn to `state`."""

    def __init__(self, history: History, layout: TableLayout, parts: Collection[str], state: State) -> None:
        self.history, self.layout, self.parts, self.state = history, layout, parts, state
        self.describe = Describer(history.rules, state.name_of)
        self.kind_of = {CAMPAIGN: CAMPAIGN} | {entity: fields[ev.KIND] for entity, fields in state.record.items()}
        self.decimals = {
            (name, field.name): field.shape
            for name, kind in layout.kinds.items()
            for field in kind.fields.values()
            if DECIMAL in layout.tables[table_of(name)][field.name]
        }
        self.maps = {
            (name, field.name)
            for name, kind in layout.kinds.items()
            for field in kind.fields.values()
            if field.shape.sort == "map"
        }
        self.rows: dict[str, list[Any]] = defaultdict(list)
        self.changed = set(state.record)
        self.held: dict[str, tuple[int, str, bytes]] = {}
        """Each entity's present row: since which turn, in which table, and its fields."""

    def of_turn(self, entries: list[Entry]) -> TableLines:
        stored = entries[0].turn
        turn = self.layout.shown_turn(stored)
        pairs = [(entry, event) for entry in entries for event in self.history.events_of(entry)]
        events = [event for _, event in pairs]
        apply(self.state, events)
        named = enumerate(zip(pairs, with_event_ids(turn, events), strict=True), start=1)
        seen = [
            _PlacedEvent(id, turn, seq, own, entry)
            for seq, ((entry, _), (id, raw)) in named
            if (own := seen_by(GM, raw))
        ]
        outcomes = [(at, at.event) for at in seen if isinstance(at.event, ev.Outcome)]
        for table in {"events", EVENT_TEXTS}.intersection(self.parts):
            self._events(table, seen)
        if "outcomes" in self.parts:
            self._outcomes(outcomes)
        if "changes" in self.parts:
            self._changes(outcomes)
        if "small" in self.parts:
            self._small(seen, events)
            self._questions(outcomes)
        rows, self.rows = self.rows, defaultdict(list)
        for table, own_rows in rows.items():
            yield table, _encoder.encode_lines(own_rows)
        if "entities" in self.parts and entries[-1].seal:
            self.changed.update(change.entity for _, outcome in outcomes for change in outcome.changes)
            yield from self._entities(stored)

    def _add(self, table: str, *values: Any) -> None:
        self.rows[table].append(_ROW[table](*values))

    def _words(self, at: _PlacedEvent) -> str:
        return at.text or self.describe.text(at.event)

    def _events(self, table: str, seen: list[_PlacedEvent]) -> None:
        rows, row = self.rows[table], _ROW["events"]
        for at in seen:
            event, entry = at.event, at.entry
            phase, actor = phase_and_actor(event)
            at.text, data = self.describe.text(event), data_of(event) if table == "events" else None
            what = (at.id, at.turn, at.seq, phase, TYPES[type(event)], actor, audience_of(event), at.text)
            rows.append(row(*what, entry.recorded_at, entry.hash, data, entry.label, entry.branch, entry.position))

    def _outcomes(self, outcomes: list[tuple[_PlacedEvent, ev.Outcome]]) -> None:
        for at, outcome in outcomes:
            what = (outcome.phase or None, outcome.actor or None, outcome.kind, outcome.rule, self._words(at))
            rest = (list(outcome.causes or ()), outcome.audience, outcome.figures)
            self._add("outcomes", at.id, at.turn, at.seq, *what, *rest)

    def _changes(self, outcomes: list[tuple[_PlacedEvent, ev.Outcome]]) -> None:
        for at, outcome in outcomes:
            for change in outcome.changes:
                if change.field == ev.KIND and change.after is not None:
                    self.kind_of[change.entity] = change.after
                where = (at.id, at.turn, at.seq, outcome.phase or None, change.entity, change.field)
                for key, before, after in self._values(change):
                    texts = (key, _text(before), _text(after))
                    numbers = (_number(before), _number(after), _number(delta_of(before, after)))
                    self._add("changes", *where, *texts, *numbers, outcome.rule, change.audience)

    def _small(self, seen: list[_PlacedEvent], events: list[ev.Event]) -> None:
        fates, lapsed = order_fates(events), {event.input for event in events if isinstance(event, ev.Lapsed)}
        for at in seen:
            event, head, time = at.event, (at.id, at.turn, at.seq), at.entry.recorded_at
            if isinstance(event, ev.Roll):
                what = (event.phase or None, event.actor or None, event.purpose)
                dice = (event.sides, event.faces, sum(event.modifiers.values()), event.total, event.target)
                rest = (event.source, event.audience, event.modifiers, self._words(at), list(event.causes or ()))
                self._add("rolls", *head, *what, *dice, event.success, *rest)
            elif isinstance(event, ev.OrderGiven):
                fate = fates[at.id]
                order = (event.phase or None, event.actor, event.text, fate.status, fate.reason or None, fate.source)
                self._add("orders", *head, *order, event.standing, event.form, event.args, event.audience, time)
            elif isinstance(event, ev.PhaseResolved):
                self._add("phases", at.turn, at.seq, event.phase, event.beacon or None, time)
            elif isinstance(event, ev.Ruled):
                text, status = "\n".join(act.text for act in event.acts), "lapsed" if at.id in lapsed else "done"
                self._add("rulings", *head, text, event.reason, event.audience, event.answers, status, time)
            elif isinstance(event, ev.Noted):
                self._add("notes", *head, event.text, event.audience, time)

    def _values(self, change: ev.Change) -> list[tuple[str | None, Any, Any]]:
        """A change as (key, before, after), with decimals as numbers. A whole map gives one for each key."""
        key, before, after = change.key, change.before, change.after
        kind = self.kind_of[change.entity]
        if shape := self.decimals.get((kind, change.field)):
            shape = shape if key is None else shape.parts[1]
            before, after = plain_value(shape, before), plain_value(shape, after)
        whole = before or after
        if key is None and type(whole) is dict and (kind, change.field) in self.maps:
            return [(each, (before or {}).get(each), (after or {}).get(each)) for each in whole]
        return [(key, before, after)]

    def _questions(self, outcomes: list[tuple[_PlacedEvent, ev.Outcome]]) -> None:
        for at, outcome in outcomes:
            if outcome.kind == ANSWERED.kind:  # The answer to a question that has lapsed changes nothing.
                ruling = next(iter(outcome.causes or ()), None)
                self._question(at, outcome, outcome.figures["question"], outcome.figures["text"], "answered", ruling)
                continue
            for change in outcome.changes:
                if change.entity == CAMPAIGN and change.field == "questions":
                    text, status = (self._words(at), "open") if change.after else ("", "lapsed")
                    self._question(at, outcome, change.key, text, status, None)

    def _question(
        self, at: _PlacedEvent, outcome: ev.Outcome, key: str | None, text: str, status: str, ruling: str | None
    ) -> None:
        asked = (outcome.actor or None, outcome.kind, text or None, outcome.audience, at.id)
        self._add("questions", key, at.turn, at.seq, *asked, status, ruling)

    def _entities(self, turn: int) -> TableLines:
        for entity in sorted(self.changed - {CAMPAIGN}):
            if entity in self.held:
                yield self._ended(entity, turn - 1)
            fields = self.state.record.get(entity)
            if fields and fields[ev.KIND] in self.layout.kinds:  # An amendment may have done away with its kind.
                self.held[entity] = (turn, table_of(fields[ev.KIND]), codec.encode(fields))
        self.changed = set()

    def _ended(self, entity: str, last: int) -> tuple[str, bytes]:
        first, table, fields = self.held.pop(entity)
        return table, f'{{"{FIRST}":{first},"{LAST}":{last},'.encode() + fields[1:] + b"\n"

    def finish(self) -> TableLines:
        """Ends every entity's row at the last resolved turn, so that a segment needs no later one."""
        for entity in sorted(self.held):
            yield self._ended(entity, self.state.resolved)
        self.changed = set(self.state.record)

    def snapshot(self) -> bytes:
        """The state for the next segment to start from. A cache must not hold the seed."""
        self.state.campaign["seed"] = None
        return self.state.snapshot()
