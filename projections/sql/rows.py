"""Turns a run of whole turns into the rows of each table, as lines of JSON."""

from collections import defaultdict
from collections.abc import Iterator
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
from turnledger.projections.described import Described, Describer, delta_of, identified
from turnledger.projections.entities import plain_value
from turnledger.projections.history import History
from turnledger.projections.orders import order_fates
from turnledger.projections.sql.tables import DECIMAL, FIRST, LAST, TABLES, Layout, table_of

Lines = Iterator[tuple[str, bytes]]
"""Table names, each with some of its lines."""

_ROW: dict[str, Any] = {name: msgspec.defstruct(name, list(columns), gc=False) for name, columns in TABLES.items()}
_encoder = msgspec.json.Encoder(decimal_format="number")


def _text(value: Any) -> str | None:
    return value if value is None or type(value) is str else _encoder.encode(value).decode()


def _number(value: Any) -> int | str | None:
    """A decimal goes as text, since DuckDB would read a JSON fraction by way of a float."""
    return value if type(value) is int else f"{value:f}" if type(value) is Decimal else None


class Rows:
    """Folds `state` on as it goes."""

    def __init__(self, history: History, layout: Layout, state: State) -> None:
        self.history, self.layout, self.state = history, layout, state
        self.describe = Describer(history.rules, state.name_of)
        self.kind_of = {CAMPAIGN: CAMPAIGN} | {entity: fields[ev.KIND] for entity, fields in state.record.items()}
        self.decimals = {
            (name, field.name): field.shape
            for name, kind in layout.kinds.items()
            for field in kind.fields.values()
            if DECIMAL in layout.tables[table_of(name)][field.name]
        }
        self.rows: dict[str, list[Any]] = defaultdict(list)
        self.changed = set(state.record)
        self.held: dict[str, tuple[int, str, bytes]] = {}
        """Each entity's present row: since which turn, in which table, and its fields."""

    def of_turn(self, entries: list[Entry]) -> Lines:
        stored = entries[0].turn
        turn = 0 if stored == self.layout.setup_turn else stored
        pairs = [(entry, event) for entry in entries for event in self.history.events_of(entry)]
        events = [event for _, event in pairs]
        apply(self.state, events)
        fates, lapsed = order_fates(events), {event.input for event in events if isinstance(event, ev.Lapsed)}
        add, event_rows, event_row = self._add, self.rows["events"], _ROW["events"]
        for seq, ((entry, _), (id, raw)) in enumerate(zip(pairs, identified(turn, events), strict=True), start=1):
            event, at = seen_by(GM, raw), entry.recorded_at
            if event is None:
                continue
            told = self.describe(id, turn, event)
            head = (id, turn, seq, told.phase)
            place = (entry.label, entry.branch, entry.position)
            event_rows.append(
                event_row(*head, told.type, told.actor, told.audience, told.text, at, entry.hash, told.data, *place)
            )
            if isinstance(event, ev.Outcome):
                self._outcome(event, told, seq)
            elif isinstance(event, ev.Roll):
                dice = (event.sides, event.faces, sum(event.modifiers.values()), event.total, event.target)
                rest = (event.source, event.audience, event.modifiers, told.text, list(event.causes or ()))
                add("rolls", *head, told.actor, event.purpose, *dice, event.success, *rest)
            elif isinstance(event, ev.OrderGiven):
                fate = fates[id]
                filed = (fate.source, event.standing, event.form, event.args, event.audience, at)
                add("orders", *head, event.actor, event.text, fate.status, fate.reason or None, *filed)
            elif isinstance(event, ev.PhaseResolved):
                add("phases", turn, seq, event.phase, event.beacon or None, at)
            elif isinstance(event, ev.Ruled):
                text, status = "\n".join(act.text for act in event.acts), "lapsed" if id in lapsed else "done"
                add("rulings", id, turn, seq, text, event.reason, event.audience, event.answers, status, at)
            elif isinstance(event, ev.Noted):
                add("notes", id, turn, seq, event.text, event.audience, at)
        rows, self.rows = self.rows, defaultdict(list)
        for table, own in rows.items():
            yield table, _encoder.encode_lines(own)
        if entries[-1].seal:
            yield from self._entities(stored)

    def _add(self, table: str, *values: Any) -> None:
        self.rows[table].append(_ROW[table](*values))

    def _outcome(self, outcome: ev.Outcome, told: Described, seq: int) -> None:
        when = (told.id, told.turn, seq, told.phase)
        said = (outcome.kind, outcome.rule, told.text, list(outcome.causes or ()), outcome.audience, outcome.figures)
        self._add("outcomes", *when, told.actor, *said)
        rows, row = self.rows["changes"], _ROW["changes"]
        for change in outcome.changes:
            entity, field = change.entity, change.field
            self.changed.add(entity)
            if field == ev.KIND and change.after is not None:
                self.kind_of[entity] = change.after
            elif entity == CAMPAIGN and field == "questions":
                self._question(change, outcome, told, seq)
            for key, before, after in self._values(change):
                values = (
                    _text(before),
                    _text(after),
                    _number(before),
                    _number(after),
                    _number(delta_of(before, after)),
                )
                rows.append(row(*when, entity, field, key, *values, outcome.rule, change.audience))

    def _values(self, change: ev.Change) -> list[tuple[str | None, Any, Any]]:
        """A change with its decimals as numbers. A map that comes or goes whole does so key by key."""
        key, before, after = change.key, change.before, change.after
        kind = self.kind_of[change.entity]
        if shape := self.decimals.get((kind, change.field)):
            shape = shape if key is None else shape.parts[1]
            before, after = plain_value(shape, before), plain_value(shape, after)
        whole = before or after
        if key is None and type(whole) is dict and self.layout.kinds[kind].fields[change.field].shape.sort == "map":
            return [(each, (before or {}).get(each), (after or {}).get(each)) for each in whole]
        return [(key, before, after)]

    def _question(self, change: ev.Change, outcome: ev.Outcome, told: Described, seq: int) -> None:
        answered = outcome.kind == ANSWERED.kind
        status = "open" if change.after else "answered" if answered else "lapsed"
        text = told.text if change.after else outcome.figures.get("text") or None
        ruling = next(iter(outcome.causes or ()), None) if answered else None
        asked = (told.actor, outcome.kind, text, outcome.audience, told.id)
        self._add("questions", change.key, told.turn, seq, *asked, status, ruling)

    def _entities(self, turn: int) -> Lines:
        for entity in sorted(self.changed - {CAMPAIGN}):
            if entity in self.held:
                yield self._ended(entity, turn - 1)
            if fields := self.state.record.get(entity):
                self.held[entity] = (turn, table_of(fields[ev.KIND]), codec.encode(fields))
        self.changed = set()

    def _ended(self, entity: str, last: int) -> tuple[str, bytes]:
        first, table, fields = self.held.pop(entity)
        return table, f'{{"{FIRST}":{first},"{LAST}":{last},'.encode() + fields[1:] + b"\n"

    def finish(self) -> Lines:
        """Ends every entity's row at the last turn resolved, so that the rows so far stand alone."""
        for entity in sorted(self.held):
            yield self._ended(entity, self.state.resolved)
        self.changed = set(self.state.record)
