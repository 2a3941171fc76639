"""A world that can be changed: every change lands in an outcome, and every outcome in the state."""

from collections.abc import Iterable
from itertools import compress
from operator import is_not
from typing import Any, TypeAlias

from msgspec.structs import astuple, force_setattr, replace

from turnledger.domain import events as ev
from turnledger.domain.amounts import Amount, Term, tidy, value_of
from turnledger.domain.audience import GM, OWN, PUBLIC, RESERVED
from turnledger.domain.engine import changes as diff
from turnledger.domain.engine.world import E, Options, Tables, World
from turnledger.domain.schema.entities import Entity, Field, Kind
from turnledger.domain.schema.facts import Fact
from turnledger.domain.schema.forms import Order
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.domain.schema.shapes import stored
from turnledger.domain.state import CAMPAIGN, State, apply

Cause: TypeAlias = ev.Roll | Order | None
Because: TypeAlias = Cause | Iterable[Cause]
_SIMPLE = frozenset({int, str, bool, Amount, type(None)})


def listed(because: Because) -> Iterable[Cause]:
    return (because,) if because is None or isinstance(because, (ev.Roll, Order)) else because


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
        self.cast.swap(old, new)
        if type(old or new) in self.cast.recalled_kinds:
            self.cast.forget(old, new)

    def emit(self, *events: ev.Event) -> None:
        self.events += events
        apply(self.state, events)

    def outcome(
        self, fact: Fact, actor: Entity | str | None = None, /, *, because: Because = None, to: str = "", **figures: Any
    ) -> "Recorder[Options, Tables]":
        """Figures are numbers, text, amounts, entities or lists of them. `to` overrides the fact's audience."""
        assert self._open is None, "outcomes do not nest"
        who = actor if isinstance(actor, str) else actor.id if actor else ""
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

    def __exit__(self, kind: object = None, error: object = None, trace: object = None) -> None:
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
        if kind := self.cast.kinds.get(type(figure)):
            return {"id": figure.id, "name": figure.name}, kind.audiences[PUBLIC](figure)
        if not isinstance(figure, (list, tuple)):
            return figure, PUBLIC
        items, narrowest = [], PUBLIC
        for item, audience in map(self._figure, figure):
            items.append(item)
            if audience not in (narrowest, PUBLIC):
                narrowest = audience if narrowest == PUBLIC else GM
        return items, narrowest

    def _cite(self, because: Because) -> dict[str, str]:
        causes = self.causes.copy() if self.causes else {}
        for cause in listed(because):
            if isinstance(cause, ev.Roll):
                causes[cause.id] = cause.audience
            elif cause is not None:
                causes[cause.id] = self.order_audience(cause)
        return causes

    def order_audience(self, order: Order) -> str:
        if self.causes and order.id in self.causes:
            return self.causes[order.id]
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
        kind = self.cast.kinds[type(entity)]
        # `replace` shares the values that it leaves alone, so identity finds the few that are worth comparing.
        return self._update(kind, old, entity, compress(kind.slots, map(is_not, astuple(old), astuple(entity))))

    def _update(self, kind: Kind, old: E, new: E, fields: Iterable[Field]) -> E:
        cast, cls = self.cast, kind.cls
        if diff.update(kind, old, new, fields, (self._open or self.current).changes):
            self.touched.setdefault(old.id, old)
        force_setattr(new, "rev", old.rev + 1)
        filed_under = cast.filed_under[cls]
        if filed_under(old) != filed_under(new):
            self.swap(old, new)
        else:
            self._entities[old.id] = new
            if cls in cast.recalled_kinds:
                cast.forget(new)
        return new

    def taken(self, entity_id: str) -> bool:
        """Whether an id is in use, or was retired and may never be used again."""
        return entity_id in self._entities or entity_id in self.state.campaign["retired"]

    def unused(self, wanted: str) -> tuple[str, int]:
        """The first of `wanted`, `wanted-2` and so on that is free for a new entity, and its number."""
        entity_id, number = wanted, 1
        while self.taken(entity_id) or entity_id in RESERVED:
            number += 1
            entity_id = f"{wanted}-{number}"
        return entity_id, number

    def as_it_was(self, entity: E) -> E:
        """For `tidy`: an entity before the ruling, if that changed a field of it which is not `INERT`."""
        return self.touched.get(entity.id) or entity  # type: ignore[return-value]

    def create(self, entity: E) -> E:
        assert not self.taken(entity.id), f"the id {entity.id} is taken"
        self.current.changes += diff.creation(self.cast.kinds[type(entity)], entity)
        self.touched.setdefault(entity.id, None)
        self.swap(None, entity)
        return entity

    def remove(self, entity: Entity) -> None:
        entity, changes = self._entities[entity.id], self.current.changes
        kind = self.cast.kinds[type(entity)]
        fields = stored(self.state.record.get(entity.id, {}))
        # The record lags by the open outcome, which may have changed or even created this entity.
        if pending := [change for change in changes if change.entity == entity.id]:
            now = State()
            now.record[entity.id] = fields
            apply(now, [ev.Changed(pending)])
            fields = stored(now.record[entity.id])
        changes += diff.removal(kind, entity, fields)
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
        name, kind = self.rules.treasury.field, self.cast.kinds[type(fresh)]
        held, value = getattr(fresh, name), value_of(sum_)
        value = value if type(held) is int else tidy(value)
        return self._update(kind, fresh, replace(fresh, **{name: held + value}), (kind.fields[name],))

    def charge(self, actor: E, sum_: Term) -> E:
        """Takes from a treasury, below zero if need be."""
        return self.earn(actor, -value_of(sum_))

    def pay(self, actor: E, cost: Term) -> E:
        """Takes from a treasury, or raises `NotNow` if the money is not in hand."""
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
