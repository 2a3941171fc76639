"""Notes what a computation reads, so that it is run again only when that changes."""

from collections.abc import Hashable, Iterable
from typing import Any, Generic, TypeVar

from turnledger.domain.engine.world import Cast, E, World, index_keys
from turnledger.domain.schema.entities import Entity

R = TypeVar("R", bound=Hashable)
TURN = ("turn",)


class Watched(World[Any, Any]):
    """A world whose `reads` are the ids, kinds and index keys that it was asked for."""

    def __init__(self, world: World[Any, Any]) -> None:
        self.share(world)
        self.reads: set[Any] = set()

    @property
    def number(self) -> int:
        self.reads.add(TURN)
        return self.state.turn

    def find(self, cls: type[E], entity_id: str | None) -> E | None:
        self.reads.add(entity_id)
        entity = self._entities.get(entity_id)  # type: ignore[arg-type]
        return entity if isinstance(entity, cls) else None

    def all(self, cls: type[E], /, **where: Any) -> list[E]:
        self.reads.add((cls, *where.items()))
        return self._select(cls, where)

    def ids(self, cls: type[Entity]) -> list[str]:
        self.reads.add((cls,))
        return World.ids(self, cls)


class Readers(dict[Any, set[R]], Generic[R]):
    """Who read what. A reader is forgotten once told, and notes its reads again when it next runs."""

    def note(self, reader: R, reads: Iterable[Any]) -> None:
        for key in reads:
            if key in self:
                self[key].add(reader)
            else:
                self[key] = {reader}

    def of(self, cast: Cast, *versions: Entity | None) -> list[R]:
        """Those who may have read any of these versions of an entity."""
        found: list[R] = []
        for entity in versions:
            if entity is not None:
                cls = type(entity)
                found += self.pop(entity.id, ())
                found += self.pop((cls,), ())
                for field in cast.indexes[cls]:
                    for value in index_keys(getattr(entity, field)):
                        found += self.pop((cls, (field, value)), ())
        return found
