"""Reads back through the ledger for the changes behind a value."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from turnledger.domain import events as ev
from turnledger.domain.audience import GM
from turnledger.domain.engine.view import View
from turnledger.domain.errors import Refusal
from turnledger.domain.filter import UNEXPLAINED, seen_by
from turnledger.domain.schema.facts import COMPUTED
from turnledger.projections.arithmetic import workings
from turnledger.projections.described import Describer, EventDescription, delta_of
from turnledger.projections.entities import plain_value
from turnledger.projections.history import History
from turnledger.projections.log import shown_turn, turns_back
from turnledger.projections.search import RawEventSearch
from turnledger.projections.sentences import label
from turnledger.projections.statements import statements_behind, with_numbers
from turnledger.projections.why.causes import CauseFinder
from turnledger.projections.why.explanation import ValueChange, Why
from turnledger.projections.why.formula import formula_of
from turnledger.projections.why.influences import Influence, influences_in
from turnledger.projections.why.own_arithmetic import own_figures
from turnledger.projections.why.subject import TracedValue, subject_of

ENOUGH_CHANGES = 20
REPLAYED_TURNS, MOST_REPLAYED_TURNS = 3, 100
"""How many turns are replayed to find what moved a computed value: by default, and when more are asked for."""
ACTOR_TURNS = 600
"""How far back to look by default, as turns times actors: the same work in a long campaign as in a wide one."""


def why(history: History, view: View, entity: str, field: str | None, since: int | None, replays: int | None) -> Why:
    """The changes from turn `since` on, by default the recent ones. At most `replays` turns are replayed."""
    subject = subject_of(history, view, entity, field)
    last = view.number if subject.removed is None else subject.removed
    if since is not None and since > view.number:
        raise Refusal(
            f"Turn {since} comes after turn {shown_turn(history, view.number)}, which is the one asked about."
        )
    reach = max(2, ACTOR_TURNS // max(1, len(view.index.members[view.rules.actor])))
    first = max(history.setup_turn, last - reach if since is None else since)
    value = subject.part(view.state.record[subject.entity].get(subject.field.name)) if subject.removed is None else None
    if replays is None:
        replays = REPLAYED_TURNS if since is None else MOST_REPLAYED_TURNS
    tracer = _Tracer(history, view.viewer, subject, value, replays)
    for turn, entries in turns_back(history, first, last):
        tracer.read(shown_turn(history, turn), RawEventSearch(history, entries))
        if tracer.began or (since is None and len(tracer.steps) >= ENOUGH_CHANGES and turn > history.setup_turn + 1):
            first = turn
            break
    complete = tracer.began or first == history.setup_turn
    # A player may have had no sight of the field back then, and so is told only what its own changes start from.
    opens = not complete and (view.viewer == GM or bool(tracer.steps))
    computed, words = subject.field.origin == "computed", subject.words(value)
    kind = view.state.record.get(subject.entity, {}).get(ev.KIND)
    stated = statements_behind(view.rules, (step.rule for step in tracer.steps), f"{kind}.{subject.field.name}")
    return Why(
        entity=subject.entity,
        name=subject.name,
        field=subject.field.name,
        key=subject.key,
        viewer=view.viewer,
        turn=shown_turn(history, view.number),
        value=plain_value(subject.shape, value),
        value_text=words,
        removed=subject.removed is not None,
        computed=computed,
        formula=formula_of(history, view, subject) if computed and subject.removed is None else None,
        since=shown_turn(history, first),
        complete=complete,
        opening=plain_value(subject.shape, tracer.opening) if opens else None,
        opening_text=subject.words(tracer.opening) if opens else None,
        changes=tracer.steps[::-1],
        title=_title(history, view, subject, words),
        unreplayed=tracer.unreplayed,
        rules=[with_numbers(each, view.options, view.tables) for each in stated],
    )


def _title(history: History, view: View, subject: TracedValue, value: str) -> str:
    what = f"{subject.name}, {label(subject.field.name)}"
    if subject.key is not None:
        parts = subject.field.shape.parts
        what += f" ({subject.words(subject.key, parts[0]) if parts else subject.key})"
    if subject.removed is not None:
        return f"{what}: removed in turn {shown_turn(history, subject.removed)}"
    if view.state.open:
        return f"{what}: {value}"
    turn = shown_turn(history, view.number)
    return f"{what} {f'after turn {turn}' if turn else 'as set up'}: {value}"


class _Tracer:
    """Collects a value's changes, reading turns newest first. `opening` is the value before those found so far."""

    def __init__(self, history: History, viewer: str, subject: TracedValue, value: Any, replays: int) -> None:
        self.replays, self.unreplayed = replays, list[int]()
        self.history, self.viewer, self.subject = history, viewer, subject
        self.describe = Describer(history.rules, subject.state.name_of, viewer)
        self.steps: list[ValueChange] = []
        self.opening = value
        self.began = False

    def read(self, turn: int, events: RawEventSearch) -> None:
        subject = self.subject
        outcomes = events.changing(subject.entity, subject.field.name, ev.KIND)
        finder = CauseFinder(self.history, self.describe, turn, events)
        influences: dict[str, list[Influence]] | None = None
        for event_id, event in reversed(events.with_ids(turn, outcomes)):
            if not isinstance(event, ev.Outcome) or all(change.entity != subject.entity for change in event.changes):
                continue
            seen = seen_by(self.viewer, event)
            visible = seen.changes if isinstance(seen, ev.Outcome) else []
            own = [change for change in map(subject.narrowed, visible) if change]
            if own:
                assert isinstance(seen, ev.Outcome)
                if influences is None:
                    influences = self._influences(turn)
                causes = [*finder.causes(seen.causes, set()), *self._told(influences.get(event_id, []), finder)]
                self._add(self.describe(event_id, turn, seen), seen, own, causes)
            if any((c.entity, c.field, c.before) == (subject.entity, ev.KIND, None) for c in visible):
                self.began = True
                return

    def _influences(self, turn: int) -> dict[str, list[Influence]]:
        if self.subject.field.origin != "computed" or not turn:
            return {}
        if not self.replays:
            self.unreplayed.append(turn)
            return {}
        self.replays -= 1
        return influences_in(self.history, turn, self.subject.entity, self.subject.field.name)

    def _told(self, influences: list[Influence], finder: CauseFinder) -> Iterator[EventDescription]:
        """The outcomes behind a computed change that the viewer saw change something, each with its own causes."""
        done: set[str] = set()
        for event_id, outcome in influences:
            if isinstance(seen := seen_by(self.viewer, outcome), ev.Outcome) and seen.changes:
                yield replace(self.describe(event_id, finder.turn, seen), id=None, data=None)
                yield from finder.causes(seen.causes, done)

    def _add(
        self, told: EventDescription, outcome: ev.Outcome, changes: list[ev.Change], causes: list[EventDescription]
    ) -> None:
        text = "The cause is not shown." if outcome.kind == UNEXPLAINED else told.text
        for change in reversed(changes):
            shape, key = self.subject.shape_at(change.key), change.key
            before, after = plain_value(shape, change.before), plain_value(shape, change.after)
            moved = (key, before, after, delta_of(before, after), self.subject.summary(change))
            self.steps.append(
                ValueChange(
                    told.turn,
                    told.phase,
                    told.id,
                    *moved,
                    text,
                    outcome.rule,
                    self._arithmetic(outcome, change),
                    causes,
                )
            )
            if key is None:
                self.opening = change.before
            else:
                held = {**(self.opening or {}), key: change.before}
                self.opening = {name: value for name, value in held.items() if value is not None}

    def _arithmetic(self, outcome: ev.Outcome, change: ev.Change) -> list[str]:
        if outcome.kind == COMPUTED.kind:
            return [text for figure in outcome.figures.values() for text in workings(figure)]
        figures = own_figures(outcome, change) if self.history.rules.file else outcome.figures.items()
        return [f"{label(name)}: {text}" for name, figure in figures for text in workings(figure)]
