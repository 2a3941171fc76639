"""Entities that a setup writes out in full, inside the list that would otherwise name them."""

from collections.abc import Mapping
from typing import Any

from turnledger.domain.founding.rawsetup import Row
from turnledger.domain.ids import field_name, slug
from turnledger.domain.schema.entities import Kind


def with_inline(rows: list[tuple[Kind, Row]], kinds: Mapping[str, Kind]) -> list[tuple[Kind, Row]]:
    """The rows of a setup, with a row of its own for each entity that is written out inside another's list.

    The list keeps its name, and an entity that is repeated exactly is made once.
    """
    outer: list[tuple[Kind, Row]] = []
    inner: list[tuple[Kind, Row]] = []
    seen: dict[tuple[str, str], dict[str, Any]] = {}
    for kind, row in rows:
        values = dict(row.values)
        for key, given in row.values.items():
            if isinstance(given, list | dict) and (listed := _listed_kind(kind, key, kinds)):
                values[key] = []
                for item in _items(given):
                    if not (isinstance(item, dict) and "name" in item):
                        values[key].append(item)
                        continue
                    values[key].append(item.get("id", item["name"]))
                    identity = listed.name, slug(str(values[key][-1]))
                    if seen.get(identity) != item:
                        seen[identity] = item
                        inner.append((listed, Row(item, row.at(key), {})))
        outer.append((kind, Row(values, row.where, row.places)))
    return outer + inner


def _listed_kind(kind: Kind, key: str, kinds: Mapping[str, Kind]) -> Kind | None:
    field = kind.fields.get(field_name(key))
    named = field.shape.parts[0].kinds if field and field.shape.sort == "list" else ()
    return kinds.get(named[0]) if len(named) == 1 else None


def _items(given: list[Any] | dict[str, Any]) -> list[Any]:
    """A list's items. A table is one item, unless it holds only tables, under their names."""
    if isinstance(given, list):
        return given
    if all(isinstance(item, dict) for item in given.values()):
        return [{"name": name} | item for name, item in given.items()]
    return [given]
