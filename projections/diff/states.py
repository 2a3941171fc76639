"""The fields in which two states differ, as one audience sees them."""

from collections.abc import Iterator
from decimal import Decimal

from msgspec import Struct

from turnledger.domain.display import Cell
from turnledger.domain.engine.view import View
from turnledger.domain.schema.entities import Actor, Entity, kind_name
from turnledger.domain.schema.shapes import Mark
from turnledger.domain.state import CAMPAIGN
from turnledger.projections.entities import cell
from turnledger.projections.rulebook import flatten
from turnledger.projections.sentences import figure_text


class Difference(Struct):
    """One field that differs.

    `delta` is `b` less `a`, for numbers. `standing` marks a field that shows an actor's fortunes.

    A map differs key by key, and `field` is then `FIELD.KEY`.
    """

    entity: str
    name: str
    field: str
    a: Cell
    b: Cell
    delta: int | Decimal | None = None
    standing: bool = False


def differences(a: View, b: View) -> tuple[list[Difference], list[str], list[str]]:
    """The fields that differ, and the names of the entities that only `a` has and that only `b` has."""
    changed = list(_settings(a, b))
    only: tuple[list[str], list[str]] = [], []
    for entity_id in sorted((a.state.record.keys() | b.state.record.keys()) - {CAMPAIGN}):
        if a.state.record.get(entity_id) == b.state.record.get(entity_id):
            continue
        ours, theirs = a.find(Entity, entity_id), b.find(Entity, entity_id)
        if ours and theirs and kind_name(type(ours)) == kind_name(type(theirs)):
            changed += _fields(a, b, theirs)
            continue
        for names, entity in zip(only, (ours, theirs), strict=True):
            names += [entity.name] if entity else []
    return changed, *only


def _settings(a: View, b: View) -> Iterator[Difference]:
    for shelf in ("options", "tables"):
        if a.state.campaign[shelf] != b.state.campaign[shelf]:
            ours, theirs = (dict(flatten(view.state.campaign[shelf])) for view in (a, b))
            for path in sorted(ours.keys() | theirs.keys()):
                if ours.get(path) != theirs.get(path):
                    yield Difference(CAMPAIGN, shelf, path, figure_text(ours.get(path)), figure_text(theirs.get(path)))


def _fields(a: View, b: View, entity: Entity) -> Iterator[Difference]:
    ours, theirs, fields = a.values(entity.id), b.values(entity.id), b.index.kinds[type(entity)].fields
    our_fields = a.index.by_name[kind_name(type(entity))].fields
    for name, value in theirs.items():
        if name not in ours or ours[name] == value or Mark.SCRATCH in fields[name].shape.marks:
            continue
        # Under different rule files, one field can have two types.
        our_shape, shape = our_fields[name].shape, fields[name].shape
        pairs = {name: (ours[name], value)}
        if our_shape.sort == shape.sort == "map":
            old, new, our_shape, shape = ours[name] or {}, value or {}, our_shape.parts[1], shape.parts[1]
            pairs = {f"{name}.{key}": (old.get(key), new.get(key)) for key in sorted(old.keys() | new.keys())}
        for label, (before, after) in pairs.items():
            if before != after:
                was, now = cell(our_shape, before, a.state), cell(shape, after, b.state)
                delta = now - was if isinstance(was, int | Decimal) and isinstance(now, int | Decimal) else None
                standing = isinstance(entity, Actor) and name in b.rules.standings
                yield Difference(entity.id, entity.name, label, was, now, delta, standing)
