"""A setup as it was read from its files: values not yet checked, each with the place it came from."""

from typing import Any

from msgspec import Struct

from turnledger.domain.errors import Problem


class Row(Struct, frozen=True):
    """One entity, from a TOML table or a row of a sheet. `places` is keyed like `values`."""

    values: dict[str, Any]
    where: str
    places: dict[str, str]

    def at(self, key: str) -> str:
        """Where a value was given, or the row itself if it was left out."""
        return self.places.get(key, self.where)


class RawSetup(Struct, frozen=True):
    """A setup that has not been checked.

    `rows` holds the entities of each known kind, and `top` every other top-level key.
    """

    source: str
    top: dict[str, Any]
    rows: dict[str, list[Row]]
    places: dict[str, str]
    notes: list[Problem] = []
    """What the GM should know about how the files were read."""

    def where(self, path: str) -> str:
        """Where a dotted path such as `options.year` was given: else its nearest parent, else the file."""
        while path and path not in self.places:
            path = path.rpartition(".")[0]
        return self.places.get(path, self.source)
