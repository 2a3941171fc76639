"""Describes the API's answers for OpenAPI."""

from decimal import Decimal
from functools import cache, reduce
from operator import or_
from types import UnionType
from typing import Any, Union, get_args, get_origin

import msgspec

_NAMED: dict[str, type] = {}
SCHEMAS: dict[str, Any] = {}
"""Those of the Structs that `responses_of` has been told of, which FastAPI cannot describe by itself."""


def ad_hoc_struct(title: str, /, **fields: Any) -> Any:
    """The type of a result that is no Struct of the Python API's."""
    return msgspec.defstruct(title, [*fields.items()])


@cache
def _with_floats(given: Any) -> Any:
    """A copy of a type with floats for decimals. They are sent as numbers, but msgspec would describe them as text."""
    if given is Decimal:
        return float
    if isinstance(given, type) and issubclass(given, msgspec.Struct):
        omits = given.__struct_config__.omit_defaults
        fields = [
            (
                each.encode_name,
                _with_floats(each.type),
                msgspec.UNSET if omits and not each.required else msgspec.NODEFAULT,
            )
            for each in msgspec.structs.fields(given)
        ]
        # Structs of different modules may share a name.
        name = given.__name__
        if _NAMED.setdefault(name, given) is not given:
            name = given.__module__.rpartition(".")[2].title() + name
        return msgspec.defstruct(name, fields, kw_only=True, array_like=given.__struct_config__.array_like)
    if parts := tuple(map(_with_floats, get_args(given))):
        origin = get_origin(given)
        return reduce(or_, parts) if origin in (Union, UnionType) else origin[parts]
    return given


def responses_of(*results: Any) -> dict[int | str, dict[str, Any]]:
    """Describes an answer that is one of `results`."""
    types = [*map(_with_floats, results)]
    schemas, components = msgspec.json.schema_components(types, ref_template="#/components/schemas/{name}")
    SCHEMAS.update(components)
    return {200: {"content": {"application/json": {"schema": {"anyOf": schemas} if schemas[1:] else schemas[0]}}}}
