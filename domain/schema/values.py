"""Turns what a user gave for a field, option or table into the JSON value that its shape calls for."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Protocol

from turnledger.domain import limits
from turnledger.domain.amounts import tidy
from turnledger.domain.errors import Illegal, did_you_mean
from turnledger.domain.ids import field_name, slug
from turnledger.domain.lazy import LazyModule
from turnledger.domain.schema.numbers import read_number
from turnledger.domain.schema.shapes import Choice, Mark, Shape, required_of, shapes_of
from turnledger.domain.words import excerpt

if TYPE_CHECKING:
    import tomllib
else:
    tomllib = LazyModule("tomllib")

_TRUTHS = dict.fromkeys(("true", "yes", "y", "x", "on", "1"), True) | dict.fromkeys(
    ("false", "no", "n", "off", "0"), False
)
_NOTHING = ("", "none", "nobody", "null", "-", "–", "—")


class Names(Protocol):
    """Where words and entities are looked up: a world, or a setup that is being read."""

    def words(self, choice: Choice) -> Mapping[str, str]: ...
    def identify(self, name: str, *kinds: str) -> str: ...


def quoted(value: Any) -> str:
    text = str(value)
    return f'"{excerpt(text, 60)}"'


def unknown(what: str, typed: Any, known: Iterable[str]) -> Illegal:
    """The error for a word that is not known, with the nearest one or else the choices."""
    known = list(dict.fromkeys(known))
    listed = f" The choices: {', '.join(known)}." if 0 < len(known) <= 20 else ""
    near = did_you_mean(str(typed), known)
    return Illegal(f"{quoted(typed)} is not a known {what}.{near or listed}", misspelt=bool(near))


def vocabulary(choice: Choice, tables: Any) -> dict[str, str]:
    """The words of a choice, by the id of each of their spellings."""
    words = {slug(word): word for word in choice.words(tables)}
    return words | {slug(other): word for other, word in choice.also.items() if slug(word) in words}


def read_value(shape: Shape, given: Any, label: str, names: Names, base: Any = None) -> Any:
    """The stored form of a value that a user gave.

    `given` may be text, as in a cell or a ruling. With a `base`, a map or Struct is laid over it.
    """
    if isinstance(given, str):
        given = given.strip()
        if len(given) > limits.TEXT_LENGTH:
            raise Illegal(f"{label} is longer than {limits.TEXT_LENGTH:,} characters.")
    if shape.sort in ("list", "tuple", "map", "struct"):
        return _read_many(shape, given, label, names, base)
    if isinstance(given, list | tuple | dict):
        raise Illegal(f"{label} takes one value, not a list or table.")
    try:
        if given is not None or not shape.optional:
            return _read_one(shape, given, label, names)
    except Illegal:
        if not (shape.optional and str(given).casefold() in _NOTHING):
            raise
    return None


def _read_one(shape: Shape, given: Any, label: str, names: Names) -> Any:
    text = str(given)
    if shape.sort == "text":
        return _unquoted(text) or (None if shape.optional else "")
    if shape.sort == "ref":
        return names.identify(text, *shape.kinds)
    if shape.choice:
        words = names.words(shape.choice)
        if slug(text) not in words:
            raise unknown(label.rpartition(".")[2], text, words.values())
        return words[slug(text)]
    if shape.sort == "bool":
        if text.casefold() not in _TRUTHS:
            raise Illegal(f"{label} is yes or no, not {quoted(text)}.")
        return _TRUTHS[text.casefold()]
    if isinstance(given, bool) or not isinstance(given, int | Decimal):
        try:
            given = read_number(text, whole=shape.sort == "whole")
        except Illegal as error:
            raise Illegal(f"{label}: {error}") from None
    return checked_number(shape, given, label)


def is_nothing(text: str) -> bool:
    """Whether a word stands for no value, as `none` does."""
    return text.casefold() in _NOTHING


def within_range(shape: Shape, number: Decimal) -> Decimal:
    """The nearest number that a shape's range allows."""
    low, high = shape.range.low, shape.range.high
    number = number if low is None else max(number, Decimal(low))
    return number if high is None else min(number, Decimal(high))


def checked_number(shape: Shape, number: int | Decimal, label: str) -> int | str:
    """A number in its stored form, if its shape allows it."""
    if not Decimal(number).is_finite() or not -limits.NUMBER <= number <= limits.NUMBER:
        raise Illegal(f"{label} must lie within {limits.NUMBER:,} of zero.")
    low, high = shape.range.low, shape.range.high
    if (low is not None and number < low) or (high is not None and number > high):
        span = f"at least {low}" if high is None else f"at most {high}" if low is None else f"{low} to {high}"
        raise Illegal(f"{label} must be {span}, not {number:,}.")
    if number != round(number, 6 if shape.sort == "decimal" else 0):
        kind = "have at most six decimal places" if shape.sort == "decimal" else "be a whole number"
        raise Illegal(f"{label} must {kind}, not {number}.")
    return format(tidy(number), "f") if shape.sort == "decimal" else int(number)


def _unquoted(text: str) -> str:
    found = re.fullmatch(r'["“]([^"“”]*)["”]', text)
    return found[1] if found else text


def _read_many(shape: Shape, given: Any, label: str, names: Names, base: Any) -> Any:
    if isinstance(given, str):
        given = _unpack(shape, given, label)
    if given is None and shape.optional:
        return None
    if shape.sort in ("map", "struct"):
        if not isinstance(given, dict):
            raise Illegal(f"{label} takes names and values, as in `a=1; b=2`.")
        return _read_table(shape, given, label, names, base)
    if isinstance(given, dict) and base:
        places = {str(number): item for number, item in enumerate(base, start=1)}
        if stray := given.keys() - places.keys():
            raise Illegal(f"{label} is a list of {len(base)}, and has no item {quoted(min(stray))}.")
        parts = shape.parts if shape.sort == "tuple" else shape.parts * len(base)
        return [
            read_value(part, given[place], f"{label}.{place}", names, item) if place in given else item
            for part, (place, item) in zip(parts, places.items(), strict=True)
        ]
    items = list(given) if isinstance(given, list | tuple) else [given]
    parts = shape.parts if shape.sort == "tuple" else shape.parts * len(items)
    if len(items) != len(parts) or len(items) > limits.LIST_ITEMS:
        most = len(parts) if shape.sort == "tuple" else f"at most {limits.LIST_ITEMS:,}"
        raise Illegal(f"{label} takes {most} values, not {len(items):,}.")
    if shape.parts[0].choice:
        label = f"item of {label.rpartition('.')[2]}"
    return [read_value(part, item, label, names) for part, item in zip(parts, items, strict=True)]


def _unpack(shape: Shape, text: str, label: str) -> Any:
    """A list is `a; b`, a map `a=1; b=2`, and a Struct `a=1, b=2`. Anything may be spelled as inline TOML."""
    if text[:1] in ("[", "{"):
        try:
            return tomllib.loads(f"value = {text}", parse_float=Decimal)["value"]
        except (ValueError, RecursionError):
            raise Illegal(f'{label} starts like TOML, such as ["a", "b"] or {{a = 1}}, and is not.') from None
    if text.casefold() in _NOTHING:
        return None if shape.optional else {} if shape.sort in ("map", "struct") else []
    if shape.sort in ("list", "tuple"):
        # Commas part words and names too, but may stand inside a number, a text or a Struct.
        commas = shape.parts[0].sort in ("word", "ref") and ";" not in text
        return [item for item in re.split(r"[,\n]" if commas else r"[;\n]", text) if item.strip()]
    pairs = [re.split("[=:]", pair, maxsplit=1) for pair in re.split(r"[;\n]|,(?=[^,;=]+=)", text) if pair.strip()]
    if any(len(pair) != 2 for pair in pairs):
        raise Illegal(f"{label} takes names and values, as in `a=1; b=2`, not {quoted(text)}.")
    if len({slug(key) for key, _ in pairs}) < len(pairs):
        raise Illegal(f"{label} names something twice in {quoted(text)}.")
    return {key.strip(): value for key, value in pairs}


def _lacking(shape: Shape, given: Any) -> bool:
    """Whether a new row of a table is incomplete, and so more likely a slip in the name of an old one."""
    return bool(shape.struct and isinstance(given, dict) and len(given) < len(required_of(shape.struct)))


def _read_table(shape: Shape, given: dict[str, Any], label: str, names: Names, base: Any) -> dict[str, Any]:
    if len(given) > limits.LIST_ITEMS and not (shape.parts and shape.parts[0].sort == "ref"):
        raise Illegal(f"{label} takes at most {limits.LIST_ITEMS:,} names, not {len(given):,}.")
    result = dict(base or {})
    known = {field_name(key): key for key in (shapes_of(shape.struct) if shape.struct else result)}
    for typed_key, value in given.items():
        key = known.get(field_name(str(typed_key)))
        if key is None:
            if shape.struct or (base and Mark.OPEN not in shape.marks):
                raise unknown(f"key of {label}", typed_key, known.values())
            key = str(read_value(shape.parts[0], typed_key, f"key of {label}", names))
            if base and _lacking(shape.parts[1], value) and did_you_mean(key, known.values()):
                raise unknown(f"key of {label}", typed_key, known.values())
        part = shapes_of(shape.struct)[key] if shape.struct else shape.parts[1]
        result[key] = read_value(part, value, f"{label}.{key}", names, result.get(key) if base else None)
    if shape.struct and (missing := [key for key in required_of(shape.struct) if key not in result]):
        if any(not shapes_of(shape.struct)[key].optional for key in missing):
            raise Illegal(f"{label} needs {', '.join(missing)}.")
        result |= dict.fromkeys(missing)
    return result
