"""Notes what a computation has read, so that it is run again only when that changes."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Generic, TypeVar

from turnledger.domain.schema.entities import Entity

R = TypeVar("R", bound=Hashable)
TURN = ("turn",)
"""What reading the turn's number is noted as. An entity is noted by its id, and a list by its kind and index key."""


def index_keys(value: Any) -> Any:
    """The keys under which a field's value is indexed: itself, or each member of a tuple."""
    return dict.fromkeys(value) if type(value) is tuple else (value,)


class Readers(dict[Any, set[R]], Generic[R]):
    """Who read what. A reader is forgotten once told, and notes its reads again when it next runs."""

    def note(self, reader: R, reads: Iterable[Any]) -> None:
        for key in reads:
            if key in self:
                self[key].add(reader)
            else:
                self[key] = {reader}

    def of(self, indexes: Mapping[type[Entity], Iterable[str]], *versions: Entity | None) -> list[R]:
        """Those who may have read any of these versions of an entity."""
        found: list[R] = []
        for entity in versions:
            if entity is not None:
                cls = type(entity)
                found += self.pop(entity.id, ())
                found += self.pop((cls,), ())
                for field in indexes[cls]:
                    for value in index_keys(getattr(entity, field)):
                        found += self.pop((cls, (field, value)), ())
        return found
