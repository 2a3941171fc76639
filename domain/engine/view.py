"""A world as one audience knows it."""

from collections.abc import Callable, Hashable
from typing import Any

from msgspec.structs import replace

from turnledger.domain.audience import GM, OWN, PUBLIC, sees
from turnledger.domain.engine.dependencies import index_keys
from turnledger.domain.engine.world import E, T, World
from turnledger.domain.errors import Illegal
from turnledger.domain.events import OrderGiven
from turnledger.domain.schema.entities import Actor, Entity, Kind
from turnledger.domain.schema.forms import Order
from turnledger.domain.schema.typevars import Options, Tables

MANY_ACTORS = 24
"""With more actors than this, an actor's sheets list only what is its own."""


class View(World[Options, Tables]):
    """A world as one viewer knows it: entities hidden from the viewer are absent, and hidden fields are blank.

    Entities are masked as they are read, so that a view costs nothing to make.
    """

    def __init__(self, world: World[Options, Tables], viewer: str) -> None:
        super().__init__(world.index)
        self.viewer = viewer
        self._world = world
        self._masks: dict[str, tuple[Entity, Any]] = {}

    @property
    def narrow(self) -> bool:
        """Whether this is an actor's view of a campaign so large that its sheets should list only its own."""
        return self.viewer not in (GM, PUBLIC) and len(self.index.members[self.rules.actor]) > MANY_ACTORS

    def listed(self, cls: type[E], field: str = "id") -> list[E]:
        """What a sheet should list of a kind: all, or in a narrow view those whose `field` names the viewer."""
        return self.all(cls, **{field: self.viewer}) if self.narrow else self.all(cls)

    @property
    def whole(self) -> World[Options, Tables]:
        return self._world.whole

    def keeps(self, entity: Entity) -> bool:
        """Whether the viewer sees the entity's private fields, rather than blanks."""
        return sees(self.viewer, entity.keepers())

    def _masked(self, entity: E) -> E | None:
        known = self._masks.get(entity.id)
        if known is None or known[0] is not entity:
            known = self._masks[entity.id] = entity, self._mask(self.index.kinds[type(entity)], entity)
        return known[1]  # type: ignore[return-value]

    def _mask(self, kind: Kind, entity: Entity) -> Entity | None:
        if kind.may_hide and not sees(self.viewer, kind.audiences[PUBLIC](entity)):
            return None
        blanks = kind.blanks[PUBLIC]
        if blanks and sees(self.viewer, entity.keepers()):
            blanks = kind.blanks[OWN]
        return replace(entity, **blanks) if blanks and self.viewer != GM else entity

    def find(self, cls: type[E], entity_id: str | None) -> E | None:
        entity = self._entities.get(entity_id)  # type: ignore[arg-type]
        if not isinstance(entity, cls):
            return None
        return entity if type(entity) in self.index.unmasked else self._masked(entity)

    def get(self, cls: type[E], entity_id: str) -> E:
        entity = self.find(cls, entity_id)
        if entity is None:
            raise Illegal(f"There is no {entity_id} any more.")
        return entity

    def all(self, cls: type[E], /, **where: Any) -> list[E]:
        entities = World.all(self, cls, **where)
        if not entities or cls in self.index.unmasked:
            return entities
        kind, seen = self.index.kinds[cls], list(filter(None, map(self._masked, entities)))
        for field, value in where.items():
            if field in kind.blanks[PUBLIC]:
                seen = [entity for entity in seen if value in index_keys(getattr(entity, field))]
        return seen

    def orders(self, actor: Actor, form: type[Order] = Order) -> list[Any]:
        orders = World.orders(self, actor, form)
        if sees(self.viewer, actor.id):
            return orders
        given: list[OrderGiven] = self.state.orders.get(actor.id, [])
        open_to_viewer = {each.id for each in given if sees(self.viewer, each.audience)}
        return [order for order in orders if order.id in open_to_viewer]

    def recall(self, key: Hashable, compute: Callable[[World[Options, Tables]], T]) -> T:
        """Computes afresh for any viewer but the GM, since kept results were worked out from the whole world."""
        return World.recall(self, key, compute) if self.viewer == GM else compute(self)

    def values(self, entity_id: str) -> dict[str, Any]:
        """The recorded fields of an entity that the viewer sees: kept, computed and the GM's own."""
        entity, fields = self._entities[entity_id], self.state.record[entity_id]
        kind = self.index.kinds[type(entity)]
        visible = {seen: sees(self.viewer, kind.audience(entity, seen)) for seen in (PUBLIC, OWN, GM)}
        return {name: fields.get(name) for name, field in kind.fields.items() if visible[field.seen]}
