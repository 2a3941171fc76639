"""Tracks what a computation has read, so that it runs again only when that changes.

A dependency is an entity's id, `(kind,)` for a whole kind, `(kind, field, value)` for a search, or `TURN`.
"""

from collections.abc import Hashable, Iterable
from typing import Any, Generic, TypeVar

from turnledger.domain.schema.entities import Entity

C = TypeVar("C", bound=Hashable)
TURN = ("turn",)
"""The dependency of a computation that has read the turn's number."""


def index_keys(value: Any) -> Any:
    """The keys under which a field's value is indexed: itself, or each member of a tuple."""
    return dict.fromkeys(value) if type(value) is tuple else (value,)


class Dependents(Generic[C]):
    """Maps a dependency to the computations that used it. Invalidation removes the entry."""

    def __init__(self) -> None:
        self.users: dict[Any, set[C]] = {}
        self.searched: dict[Any, set[str]] = {}
        """For each kind that has been listed or searched, the fields by which it has been searched."""

    def add(self, computation: C, dependencies: Iterable[Any]) -> None:
        for key in dependencies:
            if users := self.users.get(key):
                users.add(computation)
                continue
            self.users[key] = {computation}
            if type(key) is tuple:
                self.searched.setdefault(key[0], set()).update(key[1:2])

    def invalidate(self, entity: Entity | None) -> list[C]:
        """The computations that may have read this version of an entity."""
        if entity is None:
            return []
        cls, take = type(entity), self.users.pop
        found = [*take(entity.id, ())]
        if cls in self.searched:
            found += take((cls,), ())
            for field in self.searched[cls]:
                for value in index_keys(getattr(entity, field)):
                    found += take((cls, field, value), ())
        return found

    def invalidate_turn(self) -> Iterable[C]:
        """The computations that have read the turn's number."""
        return self.users.pop(TURN, ())


class RecallCache(Dependents[Hashable]):
    """The results that `World.recall` has kept, each with its dependencies."""

    def __init__(self) -> None:
        super().__init__()
        self.results: dict[Hashable, tuple[Any, set[Any]]] = {}

    def keep(self, key: Hashable, value: Any, dependencies: set[Any]) -> None:
        if TURN not in dependencies:
            self.results[key] = value, dependencies
            self.add(key, dependencies)

    def forget(self, *versions: Entity | None) -> None:
        """Drops the results that may have read any of these versions of an entity."""
        for entity in versions:
            if entity is not None and (entity.id in self.users or type(entity) in self.searched):
                for key in self.invalidate(entity):
                    self.results.pop(key, None)
