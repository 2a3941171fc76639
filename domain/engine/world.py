"""The state as rules read it: typed entities, indexed, with the campaign's options and tables."""

from bisect import bisect_left, insort
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any, Generic, TypeVar, overload

import msgspec

from turnledger.domain.amounts import Term, tidy, value_of
from turnledger.domain.audience import PUBLIC
from turnledger.domain.errors import Illegal, NotNow, Refusal
from turnledger.domain.events import OrderGiven
from turnledger.domain.ids import slug
from turnledger.domain.orders.common import order_forms
from turnledger.domain.schema.entities import Actor, Entity, Kind, kind_name
from turnledger.domain.schema.forms import Order
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.domain.schema.shapes import Choice, Ref, typed
from turnledger.domain.schema.values import unknown, vocabulary
from turnledger.domain.state import CAMPAIGN, State

E = TypeVar("E", bound=Entity)
T = TypeVar("T")
G = TypeVar("G", bound=Order)
Options = TypeVar("Options")
Tables = TypeVar("Tables")


class Cast:
    """The typed entities and their indexes, which a world and all the views of it share."""

    def __init__(self, rules: RuleSet, state: State) -> None:
        custom = state.campaign["fields"]
        self.kinds = {cls: Kind(cls, rules.formulas, custom.get(kind_name(cls), {})) for cls in rules.entities}
        self.by_name = {kind.name: kind for kind in self.kinds.values()}
        self.unmasked = {cls for cls, kind in self.kinds.items() if not (kind.may_hide or kind.blanks[PUBLIC])}
        self.forms = order_forms(rules)
        self.entities: dict[str, Any] = {}
        self.members: dict[type[Entity], list[str]] = {cls: [] for cls in self.kinds}
        self.indexes: dict[type[Entity], dict[str, dict[Any, list[str]]]] = {cls: {} for cls in self.kinds}
        self.aliases: dict[type[Entity], dict[str, str | None]] = {}
        self.vocabularies: dict[Choice, dict[str, str]] = {}
        self.orders: dict[str, Order] = {}
        for entity_id in sorted(state.record.keys() - {CAMPAIGN}):
            entity = self.entities[entity_id] = self.load(state.record[entity_id])
            self.members[type(entity)].append(entity_id)

    def load(self, fields: dict[str, Any]) -> Entity:
        kind = self.by_name.get(fields["kind"])
        if kind is None or not fields.keys() <= kind.stored_names:
            stray = ", ".join(sorted(fields.keys() - kind.stored_names)) if kind else fields["kind"]
            raise Refusal(f"The ledger's {fields['id']} holds what the installed rule set does not know: {stray}.")
        return typed(kind.cls, fields)

    def index(self, cls: type[Entity], field: str) -> dict[Any, list[str]]:
        index = self.indexes[cls].get(field)
        if index is None:
            index = self.indexes[cls][field] = {}
            for entity_id in self.members[cls]:
                for key in index_keys(getattr(self.entities[entity_id], field)):
                    index.setdefault(key, []).append(entity_id)
        return index

    def swap(self, old: Entity | None, new: Entity | None) -> None:
        """Adds, replaces or removes an entity."""
        entity = new or old
        assert entity is not None
        cls = type(entity)
        if new is None:
            del self.entities[entity.id]
            _discard(self.members[cls], entity.id)
        else:
            self.entities[entity.id] = new
            if old is None:
                insort(self.members[cls], entity.id)
        for field, index in self.indexes[cls].items():
            before, after = getattr(old, field, ()), getattr(new, field, ())
            if before != after:
                for key in index_keys(before):
                    _discard(index[key], entity.id)
                for key in index_keys(after):
                    insort(index.setdefault(key, []), entity.id)
        if self.aliases and not (old and new and old.name == new.name):
            self.aliases.pop(cls, None)

    def aliases_of(self, cls: type[Entity]) -> dict[str, str | None]:
        """Ids by the present name. A name that two entities share names neither."""
        if cls not in self.aliases:
            aliases = self.aliases[cls] = {}
            for entity_id in self.members[cls]:
                key = slug(self.entities[entity_id].name)
                aliases[key] = None if key in aliases else entity_id
        return self.aliases[cls]


def _discard(ids: list[str], entity_id: str) -> None:
    del ids[bisect_left(ids, entity_id)]


def index_keys(value: Any) -> Any:
    """The keys under which a field's value is indexed: itself, or each member of a tuple."""
    return dict.fromkeys(value) if type(value) is tuple else (value,)


class World(Generic[Options, Tables]):
    """What rules may read. Lists come in the order of ids, and maps in the order of their keys."""

    options: Options
    tables: Tables

    def __init__(self, rules: RuleSet, state: State) -> None:
        self.rules = rules
        self.state = state
        self.cast = Cast(rules, state)
        self._entities = self.cast.entities
        self.load_settings()

    def share(self, world: "World[Options, Tables]") -> None:
        """Makes this another window on a world."""
        self.rules, self.state, self.cast, self._entities = (world.rules, world.state, world.cast, world._entities)
        self.options, self.tables = world.options, world.tables

    @property
    def whole(self) -> "World[Options, Tables]":
        """The world behind a view, for reading what an order has named in a `Mark.UNLISTED` slot."""
        return self

    def load_settings(self) -> None:
        loaded: list[Any] = []
        for name, struct in (("options", self.rules.options), ("tables", self.rules.tables)):
            if stray := self.state.campaign[name].keys() - set(struct.__struct_fields__):
                raise Refusal(f"The ledger holds {name} that the installed rule set does not know: {min(stray)}.")
            loaded.append(typed(struct, self.state.campaign[name]))
        self.options, self.tables = loaded
        self.cast.vocabularies.clear()

    @property
    def number(self) -> int:
        """The turn that is open, or has just closed."""
        return self.state.turn

    def find(self, cls: type[E], entity_id: str | None) -> E | None:
        entity = self._entities.get(entity_id)  # type: ignore[arg-type]
        return entity if isinstance(entity, cls) else None

    def get(self, cls: type[E], entity_id: str) -> E:
        """The entity as it now is. That it is gone is a reason for an order to fail."""
        entity = self.find(cls, entity_id)
        if entity is None:
            raise Illegal(f"There is no {self.state.name_of(entity_id)} any more.")
        return entity

    def all(self, cls: type[E], /, **where: Any) -> list[E]:
        """Every entity of a kind, or those whose one named field is, or lists, a value: `all(Hex, owner=id)`."""
        return self._select(cls, where)

    def _select(self, cls: type[E], where: dict[str, Any]) -> list[E]:
        if where:
            ((field, value),) = where.items()
            ids = (self.cast.indexes[cls].get(field) or self.cast.index(cls, field)).get(value)
        else:
            ids = self.cast.members[cls]
        return list(map(self._entities.__getitem__, ids)) if ids else []

    def ids(self, cls: type[Entity]) -> list[str]:
        """The ids of a kind whose members all know of each other, without the cost of `all`. Do not change it."""
        assert not self.cast.kinds[cls].may_hide
        return self.cast.members[cls]

    def recall(self, key: Hashable, compute: Callable[["World[Options, Tables]"], T]) -> T:
        """A costly pure function of the world that it is passed. A turn keeps it until what it read changes."""
        return compute(self)

    def actors(self) -> list[Any]:
        return self.all(self.rules.actor)

    def kinds_named(self, names: tuple[str, ...]) -> list[Kind]:
        cast = self.cast
        found = [cast.kinds[self.rules.actor] if name == Ref.ACTOR else cast.by_name[name] for name in names]
        return found or list(cast.kinds.values())

    def lookup(self, key: str, *kinds: str) -> str | None:
        """The id of the entity whose id or present name comes to `key`."""
        for kind in self.kinds_named(kinds):
            if entity := self.find(kind.cls, kind.cls.tidy_id(key)):
                return entity.id
            if entity := self.find(kind.cls, self.cast.aliases_of(kind.cls).get(key)):
                return entity.id
        return None

    def names(self, *kinds: str) -> Iterator[str]:
        return (entity.name for kind in self.kinds_named(kinds) for entity in self.all(kind.cls))

    def label(self, *kinds: str) -> str:
        """What to call an entity of these kinds in a message."""
        return " or ".join(kind.name for kind in self.kinds_named(kinds)) if kinds else "name"

    def identify(self, name: str, *kinds: str) -> str:
        """The id that a typed name means."""
        found = self.lookup(slug(name), *kinds)
        if found is None:
            raise unknown(self.label(*kinds), name, self.names(*kinds))
        return found

    def words(self, choice: Choice) -> Mapping[str, str]:
        if choice not in self.cast.vocabularies:
            self.cast.vocabularies[choice] = vocabulary(choice, self.tables)
        return self.cast.vocabularies[choice]

    @overload
    def orders(self, actor: Actor) -> list[Order]: ...
    @overload
    def orders(self, actor: Actor, form: type[G]) -> list[G]: ...
    def orders(self, actor: Actor, form: type[Order] = Order) -> list[Any]:
        """An actor's orders for this turn, as listed, whether or not they have run."""
        known, lapsed = self.cast.orders, self.state.lapsed
        orders = [
            known.get(given.id) or self.order_from(given)
            for given in self.state.orders.get(actor.id, ())
            if given.id not in lapsed
        ]
        return orders if form is Order else [order for order in orders if isinstance(order, form)]

    def order_from(self, given: OrderGiven) -> Order:
        form = self.cast.forms.get(given.form)
        if form is None or not given.args.keys() <= set(form.__struct_fields__):
            raise Refusal(f'The installed rule set does not know the stored form of the order "{given.text}".')
        filed = {"id": given.id, "giver": given.actor, "typed": given.text, "when": given.phase}
        order = self.cast.orders[given.id] = msgspec.convert(given.args | filed, form, str_keys=True)
        return order

    def money(self, sum_: Term) -> str:
        """A sum with its unit, for a message."""
        assert self.rules.treasury
        return f"{tidy(value_of(sum_)):,f} {self.rules.treasury.unit}"

    def afford(self, actor: Actor, cost: Term) -> None:
        """Raises `NotNow` unless the actor has the money in hand."""
        assert self.rules.treasury
        held = getattr(self.get(Actor, actor.id), self.rules.treasury.field)
        if value_of(cost) > max(held, 0):
            raise NotNow(f"That costs {self.money(cost)}, and {actor.name} has {self.money(held)}.")
