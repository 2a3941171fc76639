"""A world that can be changed: every change lands in an outcome, and every outcome in the state."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from msgspec.structs import force_setattr, replace

from turnledger.domain import events as ev
from turnledger.domain.amounts import Amount, Term, tidy, value_of
from turnledger.domain.audience import GM, OWN, PUBLIC
from turnledger.domain.engine import changes as diff
from turnledger.domain.engine.world import E, Options, Tables, World
from turnledger.domain.schema.entities import Actor, Entity
from turnledger.domain.schema.facts import Fact
from turnledger.domain.schema.forms import Order
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.domain.schema.shapes import stored
from turnledger.domain.state import CAMPAIGN, State, apply

Cause: TypeAlias = ev.Roll | Order | None
Because: TypeAlias = Cause | Iterable[Cause]
_CAUSES = (ev.Roll, Order)
_SIMPLE = frozenset({int, str, bool, Amount, type(None)})


def listed(because: Because) -> Iterable[Cause]:
    return (because,) if because is None or isinstance(because, _CAUSES) else because


class Recorder(World[Options, Tables]):
    """`with turn.outcome(...)` opens an outcome; `put`, `create` and `remove` work only inside one."""

    def __init__(self, rules: RuleSet, state: State, events: list[ev.Event]) -> None:
        super().__init__(rules, state)
        self.events = events
        self.phase = ""
        self.causes: dict[str, str] | None = None
        """What every outcome cites for now: the order or ruling that is being carried out."""
        self.touched: dict[str, Entity | None] = {}
        """Entities changed since formulas were last recorded, as they then were."""
        self._open: ev.Outcome | None = None

    def load_settings(self) -> None:
        super().load_settings()
        self.cast.recalled.clear()

    def swap(self, old: Entity | None, new: Entity | None) -> None:
        """Changes the typed entities alone. Rules use `put`, `create` and `remove`."""
        cast = self.cast
        cast.swap(old, new)
        if type(old or new) in cast.recalled_kinds:
            for key in cast.readers.of(cast.indexes, old, new):
                cast.recalled.pop(key, None)

    def emit(self, *events: ev.Event) -> None:
        self.events += events
        apply(self.state, events)

    def outcome(
        self, fact: Fact, actor: Entity | str | None = None, /, *, because: Because = None, to: str = "", **figures: Any
    ) -> "Recorder[Options, Tables]":
        """Figures are numbers, text, amounts, entities or lists of them. `to` overrides the fact's audience."""
        assert self._open is None, "outcomes do not nest"
        who = actor.id if isinstance(actor, Entity) else actor or ""
        own = who or GM
        private = dict.fromkeys(fact.private, own) if fact.private else None
        for name, figure in figures.items():
            if type(figure) not in _SIMPLE:
                figures[name], audience = self._figure(figure)
                if audience != PUBLIC and name not in fact.private:
                    private = (private or {}) | {name: audience}
        self._open = ev.Outcome(
            [],
            fact.kind,
            fact.rule,
            self.phase,
            who,
            to or (own if fact.seen == OWN else fact.seen),
            figures,
            own if fact.working == OWN else fact.working,
            self.causes if because is None else self._cite(because),
            private,
        )
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        outcome, self._open = self._open, None
        assert outcome is not None
        self.events.append(outcome)
        if outcome.changes:
            apply(self.state, (outcome,))

    def tell(
        self, fact: Fact, actor: Entity | str | None = None, /, *, because: Because = None, to: str = "", **figures: Any
    ) -> None:
        """Records an outcome that changes nothing."""
        self.outcome(fact, actor, because=because, to=to, **figures).__exit__()

    def _figure(self, figure: Any) -> tuple[Any, str]:
        """A figure as it is stored, and who may know of it. An entity keeps the name that it has now."""
        if isinstance(figure, Entity):
            return {"id": figure.id, "name": figure.name}, self.cast.kinds[type(figure)].audience(figure)
        if isinstance(figure, (list, tuple)):
            pairs = [self._figure(item) for item in figure]
            audiences = {audience for _, audience in pairs} - {PUBLIC}
            return [item for item, _ in pairs], GM if len(audiences) > 1 else next(iter(audiences), PUBLIC)
        return figure, PUBLIC

    def _cite(self, because: Because) -> dict[str, str]:
        causes = dict(self.causes) if self.causes else {}
        for cause in listed(because):
            if isinstance(cause, ev.Roll):
                causes[cause.id] = cause.audience
            elif cause is not None:
                causes[cause.id] = self.order_audience(cause)
        return causes

    def order_audience(self, order: Order) -> str:
        for given in self.state.orders[order.giver]:
            if given.id == order.id:
                return given.audience
        return order.giver

    @property
    def current(self) -> ev.Outcome:
        assert self._open is not None, "state changes only inside `with turn.outcome(...)`"
        return self._open

    def put(self, entity: E) -> E:
        """Stores a changed copy of an entity, made with `replace`, and returns it to go on from."""
        old = self._entities[entity.id]
        assert entity.rev == old.rev, f"this copy of {entity.id} is stale; `get` it again"
        if diff.update(self.cast.kinds[type(entity)], old, entity, self.current.changes):
            self.touched.setdefault(entity.id, old)
        force_setattr(entity, "rev", old.rev + 1)
        self.swap(old, entity)
        return entity

    def taken(self, entity_id: str) -> bool:
        """Whether an id is in use, or was retired and may never be used again."""
        return entity_id in self._entities or entity_id in self.state.campaign["retired"]

    def create(self, entity: E) -> E:
        assert not self.taken(entity.id), f"the id {entity.id} is taken"
        self.current.changes += diff.creation(self.cast.kinds[type(entity)], entity)
        self.touched.setdefault(entity.id, None)
        self.swap(None, entity)
        return entity

    def remove(self, entity: Entity) -> None:
        entity, changes = self._entities[entity.id], self.current.changes
        kind = self.cast.kinds[type(entity)]
        # The record lags by the open outcome, which may have changed or even created this entity.
        now = State()
        now.record[entity.id] = stored(self.state.record.get(entity.id, {}))
        apply(now, [ev.Changed([change for change in changes if change.entity == entity.id])])
        changes += diff.removal(kind, entity, now.record[entity.id])
        if not entity.recurs:
            self.keep("retired", entity.id, entity.name, "")
        self.touched.setdefault(entity.id, entity)
        self.swap(entity, None)

    def keep(self, shelf: str, key: str, value: Any, audience: str) -> None:
        """Changes one key of the campaign's own options, tables, questions, modifiers or retired ids."""
        before = self.state.campaign[shelf].get(key)
        if before != value:
            self.current.changes.append(ev.Change(CAMPAIGN, shelf, key, before, value, audience))

    def earn(self, actor: E, sum_: Term) -> E:
        """Adds to an actor's treasury, and returns the actor as it then is."""
        assert self.rules.treasury
        fresh: E = self._entities[actor.id]
        held, value = getattr(fresh, self.rules.treasury.field), value_of(sum_)
        value = value if type(held) is int else tidy(value)
        return self.put(replace(fresh, **{self.rules.treasury.field: held + value}))

    def charge(self, actor: E, sum_: Term) -> E:
        """Takes from a treasury, below zero if need be."""
        return self.earn(actor, -value_of(sum_))

    def pay(self, actor: E, cost: Term) -> E:
        """Takes from a treasury, or raises `NotNow` if the money is not in hand."""
        assert isinstance(actor, Actor)
        self.afford(actor, cost)
        return self.charge(actor, cost)

    def rewind(self, mark: int) -> None:
        """Takes back the rolls and outcomes made since there were `mark` events."""
        undone, self.events[mark:] = self.events[mark:], []
        back = [diff.reverse(c) for e in undone if isinstance(e, ev.Outcome) for c in e.changes][::-1]
        self.state.used -= {event.id for event in undone if isinstance(event, ev.Roll)}
        apply(self.state, [ev.Changed(back)])
        for entity_id in {change.entity for change in back}:
            if entity_id == CAMPAIGN:
                self.load_settings()
                continue
            old, fields = self._entities.get(entity_id), self.state.record.get(entity_id)
            if old or fields:
                self.swap(old, self.cast.load(fields) if fields else None)
