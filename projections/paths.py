"""Reads `ENTITY.FIELD.KEY`, as `why`, `chart` and `odds` take it."""

from typing import Any, NamedTuple

from turnledger.domain import hints
from turnledger.domain.engine.view import View
from turnledger.domain.errors import Refusal
from turnledger.domain.ids import field_name, slug
from turnledger.domain.schema.entities import Entity, Field, Kind
from turnledger.domain.schema.shapes import Shape, shapes_of
from turnledger.domain.schema.values import unknown
from turnledger.projections.entities import entity_id


class FieldPath(NamedTuple):
    """A field of one entity, or of every entity of some kinds. `typed` is `FIELD[.KEY]` as it was written."""

    kinds: list[Kind]
    entity: str | None
    field: str
    key: str
    typed: str


def read_path(view: View, text: str) -> FieldPath:
    """Reads `ENTITY.FIELD`, `KIND.FIELD`, `*.FIELD` or `FIELD`, each with an optional `.KEY`.

    The last two mean every actor or, if actors have no such field, everything that has it.
    """
    text, actors = text.strip(), view.index.kinds[view.rules.actor]
    first = text.partition(".")[0]
    is_bare = "." not in text or (field_name(first) in actors.fields and not _is_subject(view, first))
    subject, typed = ("*", text) if is_bare else split_path(view, text)
    field, _, key = typed.partition(".")
    if subject == "*":
        kinds = [actors] if field_name(field) in actors.fields else list(view.index.kinds.values())
        return FieldPath(kinds, None, field_name(field), key, typed)
    if slug(subject) in view.index.by_name and not view.lookup(slug(subject)):
        return FieldPath([view.index.by_name[slug(subject)]], None, field_name(field), key, typed)
    entity = view.get(Entity, entity_id(view, subject))
    return FieldPath([view.index.kinds[type(entity)]], entity.id, field_name(field), key, typed)


def _is_subject(view: View, name: str) -> bool:
    return slug(name) in view.index.by_name or view.lookup(slug(name)) is not None


def split_path(view: View, text: str) -> tuple[str, str]:
    """Parts `ENTITY.FIELD[.KEY]`, where the name may have dots of its own."""
    parts, fields = text.split("."), {name for kind in view.index.kinds.values() for name in kind.fields}
    if len(parts) == 1:
        raise Refusal(f'Which field of "{text[:60]}"?', "Give ENTITY FIELD.", hints.LIST_FIELDS)
    at = next((at for at in range(1, len(parts)) if field_name(parts[at]) in fields), len(parts) - 1)
    return ".".join(parts[:at]), ".".join(parts[at:])


def key_of(view: View, field: Field, typed: str, held: dict[str, Any]) -> tuple[str, Shape]:
    """The stored key that a user means, and the shape of its value. `held` has the keys that are known now."""
    shape = field.shape
    if shape.sort not in ("map", "struct"):
        raise Refusal(f"The field {field.name} has no keys.", f'Leave out ".{typed[:60]}".')
    keys = {slug(key): key for key in (shapes_of(shape.struct) if shape.struct else held)}
    key = keys.get(slug(typed))
    if key is None and shape.parts:
        # A key that the map has dropped still has a past.
        part = shape.parts[0]
        if part.choice:
            keys |= view.words(part.choice)
            key = keys.get(slug(typed))
        else:
            key = view.lookup(slug(typed), *part.kinds) or slug(typed) if part.sort == "ref" else typed
    if key is None:
        raise Refusal(str(unknown(f"key of {field.name}", typed, keys.values())))
    return key, shapes_of(shape.struct)[key] if shape.struct else shape.parts[1]
