"""Tracks what a computation has read, so that it runs again only when that changes.

A dependency is an entity's id, `(kind,)` for a whole kind, `(kind, (field, value))` for a search, or `TURN`.
"""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Generic, TypeVar

from turnledger.domain.schema.entities import Entity

C = TypeVar("C", bound=Hashable)
TURN = ("turn",)
"""The dependency of a computation that has read the turn's number."""


def index_keys(value: Any) -> Any:
    """The keys under which a field's value is indexed: itself, or each member of a tuple."""
    return dict.fromkeys(value) if type(value) is tuple else (value,)


class Dependents(dict[Any, set[C]], Generic[C]):
    """Maps a dependency to the computations that used it. Invalidation removes the entry."""

    def add(self, computation: C, dependencies: Iterable[Any]) -> None:
        for key in dependencies:
            if key in self:
                self[key].add(computation)
            else:
                self[key] = {computation}

    def invalidate(self, indexed: Mapping[type[Entity], Iterable[str]], *versions: Entity | None) -> list[C]:
        """The computations that may have read any of these versions of an entity. `indexed` lists searched fields."""
        found: list[C] = []
        for entity in versions:
            if entity is not None:
                cls = type(entity)
                found += self.pop(entity.id, ())
                found += self.pop((cls,), ())
                for field in indexed[cls]:
                    for value in index_keys(getattr(entity, field)):
                        found += self.pop((cls, (field, value)), ())
        return found


class RecallCache:
    """The results that `World.recall` has kept, each with its dependencies."""

    def __init__(self) -> None:
        self.results: dict[Hashable, tuple[Any, set[Any]]] = {}
        self.kinds: set[type] = set()
        """The kinds that any result has read. An update to an entity of another kind invalidates nothing."""
        self._dependents = Dependents[Hashable]()

    def add(self, key: Hashable, value: Any, dependencies: set[Any], entities: Mapping[str, Entity]) -> None:
        if TURN in dependencies:
            return
        self.results[key] = value, dependencies
        self._dependents.add(key, dependencies)
        self.kinds.update(each[0] if type(each) is tuple else type(entities.get(each)) for each in dependencies)

    def invalidate(self, indexed: Mapping[type[Entity], Iterable[str]], *versions: Entity | None) -> None:
        for key in self._dependents.invalidate(indexed, *versions):
            self.results.pop(key, None)
