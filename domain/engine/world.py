"""The state as rules read it: typed entities, indexed, with the campaign's options and tables."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any, Generic, TypeVar, overload

import msgspec

from turnledger.domain.amounts import Term, tidy, value_of
from turnledger.domain.engine.cast import Cast
from turnledger.domain.engine.readers import TURN
from turnledger.domain.errors import Illegal, NotNow, Refusal
from turnledger.domain.events import OrderGiven
from turnledger.domain.ids import slug
from turnledger.domain.schema.entities import Actor, Entity, Kind
from turnledger.domain.schema.forms import Form, Order
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.domain.schema.shapes import Choice, Ref, choices_of, shapes_of, typed
from turnledger.domain.schema.values import unknown, vocabulary
from turnledger.domain.state import State

E = TypeVar("E", bound=Entity)
T = TypeVar("T")
G = TypeVar("G", bound=Order)
Options = TypeVar("Options")
Tables = TypeVar("Tables")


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
            unrecorded = self.rules.options.if_unrecorded if name == "options" else {}
            loaded.append(typed(struct, {**unrecorded, **self.state.campaign[name]}))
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
        return self.cast.select(cls, where)

    def linked(self, entity: E, field: str) -> list[E]:
        """Those of its kind that an entity lists in a field, or that list it there: a border needs one side only."""
        cls = type(entity)
        ids = {*getattr(entity, field), *(other.id for other in self.all(cls, **{field: entity.id}))}
        return [other for each in sorted(ids) if (other := self.find(cls, each))]

    def ids(self, cls: type[Entity]) -> list[str]:
        """The ids of a kind whose members all know of each other, without the cost of `all`. Do not change it."""
        assert not self.cast.kinds[cls].may_hide
        return self.cast.members[cls]

    def recall(self, key: Hashable, compute: Callable[["World[Options, Tables]"], T]) -> T:
        """A costly pure function of the world that it is passed, kept until something that it read changes."""
        value: T = (self.cast.recalled.get(key) or self._work_out(key, compute))[0]
        return value

    def _work_out(self, key: Hashable, compute: Callable[[Any], Any]) -> tuple[Any, set[Any]]:
        cast = self.cast
        watched = Watched(self, cast.recalled_kinds)
        known = compute(watched), watched.reads
        if TURN not in watched.reads:
            cast.recalled[key] = known
            cast.readers.note(key, watched.reads)
        return known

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
            if entity := self.find(kind.cls, self.cast.named(kind.cls, key)):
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

    def check_words(self, form: type[Form], args: Mapping[str, Any]) -> None:
        """Raises `Illegal` if a recorded order or ruling uses a word that the tables no longer have."""
        for name, choice in choices_of(form).items():
            if given := args.get(name):
                for word in (given,) if isinstance(given, str) else given:
                    if slug(word) not in self.words(choice):
                        raise unknown(name, word, self.words(choice).values())

    @overload
    def orders(self, actor: Actor) -> list[Order]: ...
    @overload
    def orders(self, actor: Actor, form: type[G]) -> list[G]: ...
    def orders(self, actor: Actor, form: type[Order] = Order) -> list[Any]:
        """An actor's orders for this turn, as listed, whether or not they have run."""
        known, lapsed, orders = self.cast.orders, self.state.lapsed, []
        for given in self.state.orders.get(actor.id, ()):
            if given.id not in lapsed:
                order = known.get(given.id) or self.order_from(given)
                if form is Order or form in type(order).__mro__:
                    orders.append(order)
        return orders

    def order_from(self, given: OrderGiven) -> Order:
        form = self.cast.forms.get(given.form)
        if form is None or not given.args.keys() <= shapes_of(form).keys():
            raise Refusal(f'The installed rule set does not know the stored form of the order "{given.text}".')
        filed = {"id": given.id, "giver": given.actor, "typed": given.text, "when": given.phase}
        order = self.cast.orders[given.id] = msgspec.convert(given.args | filed, form, str_keys=True)
        return order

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


class Watched(World[Any, Any]):
    """A world whose `reads` are the ids, kinds and index keys that it was asked for. It adds the kinds to `kinds`."""

    def __init__(self, world: World[Any, Any], kinds: set[type[Entity]]) -> None:
        self.share(world)
        self.reads: set[Any] = set()
        self.kinds = kinds

    @property
    def number(self) -> int:
        self.reads.add(TURN)
        return self.state.turn

    def _note(self, cls: type[Entity], key: Any) -> None:
        self.reads.add(key)
        if cls not in self.kinds:
            self.kinds.update([cls, *(kind for kind in self.cast.kinds if issubclass(kind, cls))])

    def find(self, cls: type[E], entity_id: str | None) -> E | None:
        self._note(cls, entity_id)
        entity = self._entities.get(entity_id)  # type: ignore[arg-type]
        return entity if isinstance(entity, cls) else None

    def all(self, cls: type[E], /, **where: Any) -> list[E]:
        self._note(cls, (cls, *where.items()))
        return self.cast.select(cls, where)

    def ids(self, cls: type[Entity]) -> list[str]:
        self._note(cls, (cls,))
        return World.ids(self, cls)

    def recall(self, key: Hashable, compute: Callable[[World[Any, Any]], T]) -> T:
        value: T
        value, reads = self.cast.recalled.get(key) or self._work_out(key, compute)
        self.reads |= reads
        return value
