"""The static types of formulas.

At run time a number is an int or a Fraction, an entity is its id, a word or a table's row is its name, and
`none` is None.
"""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct


class Type(Struct, frozen=True):
    """The static type of a formula. `sort` is one of: number truth text word entity list map record none check.

    `name` is an entity's kind or a word's table, where that is known. `words` are a word's values by slug.
    """

    sort: str
    name: str = ""
    words: Mapping[str, str] | None = None
    item: "Type | None" = None
    key: "Type | None" = None
    struct: Any = None

    def __str__(self) -> str:
        if self.sort in ("entity", "word") and self.name:
            name = self.name.replace("_", " ")
            return f"{'an' if name[0] in 'aeiou' else 'a'} {name}"
        return _DESCRIPTIONS[self.sort]

    @property
    def element(self) -> "Type":
        """The type of a list's items or a map's values. That of a single value is its own."""
        return self.item or self

    def fits(self, wanted: "Type") -> bool:
        """Whether a value of this type may stand where `wanted` is asked for."""
        if self.sort == "none":
            return wanted.sort in ("entity", "word", "text", "none")
        if self.sort != wanted.sort:
            return self.sort == "word" and wanted.sort == "text"
        if self.item and wanted.item:
            return self.item.sort == "none" or self.item.fits(wanted.item)
        return self.name == wanted.name or not (self.name and wanted.name)


_DESCRIPTIONS = {
    "number": "a number",
    "truth": "yes or no",
    "text": "text",
    "word": "a word",
    "entity": "an entity",
    "list": "a list",
    "map": "a number for each of several things",
    "record": "a row of values",
    "none": "nothing",
    "check": "a check",
}
NUMBER, TRUTH, TEXT, NONE, CHECK = Type("number"), Type("truth"), Type("text"), Type("none"), Type("check")
ENTITY = Type("entity")


def list_of(item: Type) -> Type:
    return Type("list", item=item)


def empty_value(type_: Type) -> Any:
    """What a missing value of a type counts as."""
    return {"number": 0, "truth": False, "text": "", "list": (), "map": {}}.get(type_.sort)
