"""The state of a campaign as rules read it."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any, Generic, TypeVar, overload

from turnledger.domain.amounts import Term, tidy, value_of
from turnledger.domain.engine.dependencies import TURN
from turnledger.domain.engine.index import EntityIndex
from turnledger.domain.errors import Illegal, NotNow
from turnledger.domain.ids import slug
from turnledger.domain.schema.conditional import Conditional
from turnledger.domain.schema.entities import Actor, Entity
from turnledger.domain.schema.forms import Order
from turnledger.domain.schema.shapes import Choice
from turnledger.domain.schema.typevars import Options, Tables
from turnledger.domain.schema.values import unknown

E = TypeVar("E", bound=Entity)
T = TypeVar("T")
G = TypeVar("G", bound=Order)


class World(Generic[Options, Tables]):
    """Read-only access to the entities, orders, options and tables. Lists come in the order of ids.

    `index` is for the kernel. Given a set as `reads`, the world adds to it each dependency that it is asked for.
    """

    def __init__(self, index: EntityIndex, reads: set[Any] | None = None) -> None:
        self.index = index
        self.rules, self.state = index.rules, index.state
        self.options: Options = index.options
        self.tables: Tables = index.tables
        self._entities = index.entities
        self._reads = reads

    @property
    def whole(self) -> "World[Options, Tables]":
        """The world behind a view, for reading what an order has named in a `Mark.UNLISTED` slot."""
        return self

    @property
    def number(self) -> int:
        """The turn that is open, or has just closed."""
        if self._reads is not None:
            self._reads.add(TURN)
        return self.state.turn

    def find(self, cls: type[E], entity_id: str | None) -> E | None:
        """The entity as it now is, if there is one of that kind."""
        if self._reads is not None:
            self._reads.add(entity_id)
        entity = self._entities.get(entity_id)  # type: ignore[arg-type]
        return entity if isinstance(entity, cls) else None

    def get(self, cls: type[E], entity_id: str) -> E:
        """Like `find`, but raises `Illegal` if the entity is gone, so that the order which names it fails."""
        entity = self.find(cls, entity_id)
        if entity is None:
            raise Illegal(f"There is no {self.state.name_of(entity_id)} any more.")
        return entity

    def all(self, cls: type[E], /, **where: Any) -> list[E]:
        """Every entity of a kind, or those whose one named field is, or lists, a value: `all(Hex, owner=id)`."""
        if where:
            (field,) = where
            search: tuple[Any, ...] = cls, field, where[field]
            ids = (self.index.by_field[cls].get(field) or self.index.index_field(cls, field)).get(search[2])
        else:
            search, ids = (cls,), self.index.members[cls]
        if self._reads is not None:
            self._reads.add(search)
        return list(map(self._entities.__getitem__, ids)) if ids else []

    def ids(self, cls: type[Entity]) -> list[str]:
        """The ids of a kind that hides no member, without the cost of `all`. Do not change the list."""
        assert not self.index.kinds[cls].may_hide
        if self._reads is not None:
            self._reads.add((cls,))
        return self.index.members[cls]

    def actors(self) -> list[Any]:
        return self.all(self.rules.actor)

    def linked(self, entity: E, field: str) -> list[E]:
        """The entities that this one lists in a field, and those that list it: a border needs one side only."""
        cls = type(entity)
        found = {other.id: other for other in self.all(cls, **{field: entity.id})}
        for each in getattr(entity, field):
            if each not in found and (other := self.find(cls, each)):
                found[each] = other
        return [found[each] for each in sorted(found)]

    def recall(self, key: Hashable, compute: Callable[["World[Options, Tables]"], T]) -> T:
        """The result of a costly pure function of the world, kept until something that it read changes."""
        value: T
        if known := self.index.recalled.results.get(key):
            value, reads = known
        else:
            reads = set()
            value = compute(World(self.index, reads))
            self.index.recalled.keep(key, value, reads)
        if self._reads is not None:
            self._reads |= reads
        return value

    def lookup(self, key: str, *kinds: str) -> str | None:
        """The id of the entity that has `key` as its id, or as the slug of its present name."""
        for kind in self.index.kinds_named(kinds):
            if entity := self.find(kind.cls, kind.cls.tidy_id(key)):
                return entity.id
            # Only those that this world knows of count, or a hidden namesake would show by making the name ambiguous.
            namesakes = [each for each in self.index.named(kind.cls, key) if self.find(kind.cls, each)]
            if len(namesakes) == 1:
                return namesakes[0]
        return None

    def identify(self, name: str, *kinds: str) -> str:
        """The id that a typed name means. Raises `Illegal`, with the nearest name, if there is none."""
        found = self.lookup(slug(name), *kinds)
        if found is None:
            raise unknown(self.index.label(*kinds), name, self.names(*kinds))
        return found

    def names(self, *kinds: str) -> Iterator[str]:
        return (entity.name for kind in self.index.kinds_named(kinds) for entity in self.all(kind.cls))

    def words(self, choice: Choice) -> Mapping[str, str]:
        """The words of a `Choice`, by the slug of each of their spellings."""
        return self.index.words(choice)

    @overload
    def orders(self, actor: Actor) -> list[Order]: ...
    @overload
    def orders(self, actor: Actor, form: type[G]) -> list[G]: ...
    def orders(self, actor: Actor, form: type[Order] = Order) -> list[Any]:
        """An actor's orders for this turn, as listed, whether or not they have run.

        An `if` or `else` line is here as the first of its alternatives that has not been passed over.
        """
        orders = self.index.filed_orders(actor.id)
        if Conditional in map(type, orders):
            orders = [each for order in orders for each in self.index.current_alternative(order)]
        return orders if form is Order else [order for order in orders if form in type(order).__mro__]

    def money(self, sum_: Term) -> str:
        """A sum with its unit, for a message."""
        assert self.rules.treasury
        return f"{tidy(value_of(sum_)):,f} {self.rules.treasury.unit}"

    def afford(self, actor: Entity, cost: Term) -> None:
        """Raises `NotNow` unless the actor has the money in hand."""
        assert self.rules.treasury
        held = getattr(self.get(type(actor), actor.id), self.rules.treasury.field)
        if value_of(cost) > max(held, 0):
            raise NotNow(f"That costs {self.money(cost)}, and {actor.name} has {self.money(held)}.")
