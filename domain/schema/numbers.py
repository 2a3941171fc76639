"""Numbers as people and spreadsheets write them, in any country."""

import re
import unicodedata
from decimal import Decimal

from turnledger.domain import limits
from turnledger.domain.errors import Illegal

_SPACES = " \u00a0\u1680\u2000-\u200a\u202f\u205f\u3000"
_PLACES = 30

NUMBER = re.compile(
    rf"""[-+−–＋－]?
    (?: \d{{1,3}} (?:[{_SPACES}]\d{{3}}(?!\d))+ (?:[.,٫]\d+)?
      | \d+ (?:[.,'’_٫٬．，]\d+)*
      | \.\d+ )
    (?:[eE][-+−]?\d+)?""",
    re.VERBOSE,
)
"""One number in a line of text. It finds the extent; `read_number` says what it means, if anything."""

_SIGNS = str.maketrans("−–＋－’٬．，", "--+-''.,")
_SHAPE = re.compile(r"([-+]?) ?([\d.,٫'_ ]*\d)\.?(?:[eE]([-+]?\d+))?", re.ASCII)
# Groups of three, or India's twos before a last three, all parted by the same mark.
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,'_ ])\d{3}(?:\1\d{3})*|[1-9]\d?([,' ])(?:\d\d\2)+\d{3}")


def read_number(text: str, whole: bool) -> int | Decimal:
    """An int if `whole`, else a Decimal. Raises Illegal for what is no number or has two readings."""
    typed = text.strip()
    if len(typed) > limits.NUMBER_LENGTH:
        raise Illegal(f'"{typed[:20]}…" is too long for a number. The largest is {limits.NUMBER:,}.')
    value = Decimal(typed) if typed.isascii() and typed.isdigit() else _value(typed, whole)
    if value.copy_abs() > limits.NUMBER:
        raise Illegal(f"{typed} is too large. The largest number is {limits.NUMBER:,}.")
    if not whole:
        return value or value.copy_abs()
    if value != value.to_integral_value():
        raise Illegal(f"{typed} is not a whole number.")
    return int(value)


def strip_money_format(text: str) -> str:
    """A sum as a spreadsheet formats it, made plain: `$96,500` loses its sign, and `(4,500)` is negative."""
    plain = "".join(char for char in text if unicodedata.category(char) != "Sc").strip()
    if plain != text.strip() and plain in ("-", "–"):
        return "0"
    return f"-{plain[1:-1].strip()}" if plain.startswith("(") and plain.endswith(")") else plain


def _value(typed: str, whole: bool) -> Decimal:
    shape = _SHAPE.fullmatch("".join(map(_plain, typed.translate(_SIGNS))).strip())
    if not shape:
        raise Illegal(f'"{typed}" is not a number.')
    sign, body, exponent = shape.groups("")
    grouped, fractional = _as_grouped(body), _as_fraction(body)
    if grouped and fractional and not whole and not exponent:
        fraction = fractional.rstrip("0").rstrip(".") if fractional.endswith("0") else fractional + "0"
        raise Illegal(f"{typed} can be read in two ways. Write {sign}{grouped} or {sign}{fraction}.")
    digits = (fractional or grouped) if exponent else (grouped or fractional)
    if not digits:
        raise Illegal(f'"{typed}" is not a number: its separators are out of place. Write it like 35000 or 8.5.')
    power = int(exponent or 0)
    if power > _PLACES:
        raise Illegal(f"{typed} is too large. The largest number is {limits.NUMBER:,}.")
    if power < -_PLACES:
        raise Illegal(f"{typed} has too many decimal places.")
    return Decimal(f"{Decimal(f'{sign}{digits}E{power}'):f}")


def _plain(char: str) -> str:
    category = unicodedata.category(char)
    if category == "Nd":
        return str(int(char))
    return {"Zs": " ", "Cf": ""}.get(category, char)


def _as_grouped(body: str) -> str | None:
    """The digits, if every mark parts thousands."""
    return re.sub(r"\D", "", body) if body.isdigit() or _GROUPED.fullmatch(body) else None


def _as_fraction(body: str) -> str | None:
    """The number with a plain point, if its last mark is a decimal mark."""
    parts = re.fullmatch(r"(.*)([.,٫])(\d+)", body)
    if not parts or parts[2] in parts[1]:
        return None
    units = _as_grouped(parts[1] or "0")
    return units and f"{units}.{parts[3]}"
