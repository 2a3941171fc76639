"""The fields that a GM adds to a kind, in a setup or by ruling."""

from collections.abc import Collection

from turnledger.domain import limits
from turnledger.domain.errors import Illegal
from turnledger.domain.schema.entities import CUSTOM_AUDIENCES, CUSTOM_TYPES, HANDLES
from turnledger.domain.schema.shapes import Choice
from turnledger.domain.schema.values import quoted

TYPE_CHOICE = Choice(
    lambda _: CUSTOM_TYPES, {"string": "text", "str": "text", "int": "integer", "decimal": "number", "boolean": "bool"}
)
AUDIENCE_CHOICE = Choice(lambda _: CUSTOM_AUDIENCES, {"private": "owner", "own": "owner", "actor": "owner"})
RESERVED_FIELDS = ("id", "kind", "rev", "turn", "branch")
TOO_MANY = f"A kind has at most {limits.CUSTOM_FIELDS} fields of the GM's own."


def check_free(name: str, kind: str, fields: Collection[str]) -> None:
    """Raises `Illegal` if a kind has a field of this name."""
    if name != HANDLES and (name in RESERVED_FIELDS or name in fields):
        raise Illegal(f"A {kind} has a field {quoted(name)} already.")
