"""Collects the events that rules make, and keeps the state in step with them."""

import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

from turnledger.domain import events as ev
from turnledger.domain.amounts import Amount
from turnledger.domain.audience import GM, NOBODY, OWN, PUBLIC
from turnledger.domain.engine.changes import reverse
from turnledger.domain.engine.world import World
from turnledger.domain.schema.entities import Entity
from turnledger.domain.schema.facts import Fact
from turnledger.domain.schema.forms import Order
from turnledger.domain.schema.shapes import stored
from turnledger.domain.state import CAMPAIGN, apply

RollOrOrder: TypeAlias = ev.Roll | Order | None
Because: TypeAlias = RollOrOrder | Iterable[RollOrOrder]
_STORED_AS_THEY_ARE = frozenset({int, str, bool, Amount, type(None)})


def as_causes(because: Because) -> Iterable[RollOrOrder]:
    return (because,) if because is None or isinstance(because, (ev.Roll, Order)) else because


class Recorder:
    """The kernel's side of a `Turn`. As a context manager, it records the open outcome on exit."""

    def __init__(self, world: World, events: list[ev.Event]) -> None:
        self._index, self._state = world.index, world.state
        self._world = weakref.proxy(world)  # Without a cycle, a game is freed as soon as it has been used.
        self.events = events
        self.phase = ""
        self.causes: dict[str, str] | None = None
        """The order or ruling being carried out, with its audience. Every roll and outcome cites it."""
        self.touched: dict[str, Entity | None] = {}
        """The entities changed since computed fields were last recorded, as they then were."""
        self._open: ev.Outcome | None = None

    def emit(self, *events: ev.Event) -> None:
        """Records events, and folds them into the state."""
        self.events += events
        apply(self._state, events)

    def open(self, fact: Fact, actor: Entity | str | None, because: Because, to: str, figures: dict[str, Any]) -> None:
        """Starts an outcome, to which changes are then added."""
        assert self._open is None, "outcomes do not nest"
        who = actor if isinstance(actor, str) else actor.id if actor else ""
        own = who or GM
        private = dict.fromkeys(fact.private, own) if fact.private else None
        for name, figure in figures.items():
            if type(figure) not in _STORED_AS_THEY_ARE:
                figures[name], audience = self._stored_figure(figure)
                if audience != PUBLIC and name not in fact.private:
                    private = (private or {}) | {name: audience}
        self._open = ev.Outcome(
            changes=[],
            kind=fact.kind,
            rule=fact.rule,
            phase=self.phase,
            actor=who,
            audience=to or (own if fact.seen == OWN else fact.seen),
            figures=figures,
            working=own if fact.working == OWN else fact.working,
            causes=self.causes if because is None else self._causes_with(because),
            private=private,
        )

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        outcome, self._open = self._open, None
        assert outcome
        self.events.append(outcome)
        if outcome.changes:
            apply(self._state, (outcome,))

    @property
    def current(self) -> ev.Outcome:
        """The open outcome."""
        assert self._open is not None, "state changes only inside `with turn.outcome(...)`"
        return self._open

    def _stored_figure(self, figure: Any) -> tuple[Any, str]:
        """A figure as it is stored, and who may know of it. An entity keeps the name that it has now."""
        if kind := self._index.kinds.get(type(figure)):
            return {"id": figure.id, "name": figure.name}, kind.audiences[PUBLIC](figure)
        if not isinstance(figure, (list, tuple)):
            return figure, PUBLIC
        items, narrowest = [], PUBLIC
        for item, audience in map(self._stored_figure, figure):
            items.append(item)
            if audience not in (narrowest, PUBLIC):
                narrowest = audience if narrowest == PUBLIC else GM
        return items, narrowest

    def _causes_with(self, because: Because) -> dict[str, str]:
        causes = self.causes.copy() if self.causes else {}
        for cause in as_causes(because):
            if isinstance(cause, ev.Roll):
                causes[cause.id] = cause.audience
            elif cause is not None:
                causes[cause.id] = self.order_audience(cause)
        return causes

    def order_audience(self, order: Order) -> str:
        """Who may read an order, as recorded when it was filed."""
        if self.causes and order.id in self.causes:
            return self.causes[order.id]
        for given in self._state.orders[order.giver]:
            if given.id == order.id:
                return given.audience
        return order.giver

    @contextmanager
    def citing(self, causes: dict[str, str]) -> Iterator[None]:
        """Has every roll and outcome in the block cite these ids, each given with its audience."""
        outer, self.causes = self.causes, causes
        try:
            yield
        finally:
            self.causes = outer

    def set_campaign_key(self, field: str, key: str, value: Any, audience: str) -> None:
        """Changes one key of the campaign's options, tables, questions, modifiers or retired ids. None removes it.

        A field that a new campaign lacks is made when it gets its first key.
        """
        campaign, changes = self._state.campaign, self.current.changes
        if field not in campaign and not any((each.entity, each.field) == (CAMPAIGN, field) for each in changes):
            changes.append(ev.Change(CAMPAIGN, field, None, None, {}, NOBODY))
        before = campaign.get(field, {}).get(key)
        if before != value:
            # In key order, as a snapshot has it, so that later events are the same whether or not one was loaded.
            changes.append(ev.Change(CAMPAIGN, field, key, before, stored(value), audience))

    def load_settings(self) -> None:
        """Makes a recorded change of options, tables or the GM's fields take effect."""
        self._index.load_settings()
        self._world.options, self._world.tables = self._index.options, self._index.tables

    def rewind(self, mark: int) -> None:
        """Takes back the rolls and outcomes made since there were `mark` events."""
        index, state = self._index, self._state
        undone, self.events[mark:] = self.events[mark:], []
        changes = [change for event in undone if isinstance(event, ev.Outcome) for change in event.changes]
        state.used -= {event.id for event in undone if isinstance(event, ev.Roll)}
        apply(state, [ev.Changed([reverse(change) for change in reversed(changes)])])
        for entity_id in {change.entity for change in changes}:
            if entity_id == CAMPAIGN:
                self.load_settings()
                continue
            old, fields = index.entities.get(entity_id), state.record.get(entity_id)
            if old or fields:
                index.swap(old, index.load(fields) if fields else None)
