"""Numbers, amounts and rolls in words that a player can check by hand."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any

from turnledger.domain.amounts import tidy
from turnledger.domain.codec import as_stored
from turnledger.domain.dice import face_total
from turnledger.domain.dice_pools import read_pool
from turnledger.domain.events import Roll

_ROUNDING = {"down": "rounded down", "up": "rounded up", "nearest": "rounded"}
_BOUNDS = {"max": "capped at", "min": "raised to", "within max": "at most", "within min": "at least"}


def is_amount(figure: Any) -> bool:
    return isinstance(figure, dict) and "=" in figure


def number(value: Any, sign: str = "") -> str:
    """A stored number or amount. Decimals and fractions are stored as text; thirds stay fractions."""
    value = value["="] if is_amount(value) else value
    if isinstance(value, int):
        return f"{value:{sign},}"
    return _exact_number(value, sign)


@lru_cache(maxsize=4096, typed=True)
def _exact_number(value: Any, sign: str) -> str:
    exact = Fraction(value)
    try:
        return f"{tidy(exact):{sign},f}"
    except ValueError:
        return f"{exact.numerator:{sign},}/{exact.denominator}"


def _label(name: str) -> str:
    return name.replace("_", " ")


def _term(name: str, term: Any, shown: str | None = None) -> str:
    inner = _steps(term) if is_amount(term) and not _is_bare(term) else ""
    if inner and not name and shown in (None, number(term)):
        return f"({inner})"
    return f"{shown or number(term)} {_label(name)}".rstrip() + (f" [{inner}]" if inner else "")


def _is_bare(amount: dict[str, Any]) -> bool:
    """Whether an amount is one plain term, and so has no arithmetic to show."""
    steps = amount["steps"]
    if len(steps) != 1:
        return not steps
    operator, terms = steps[0]
    return operator == "+" and len(terms) <= 1 and all(not is_amount(term) for term in terms.values())


def _signed(text: str, terms: dict[str, Any], flip: bool = False) -> str:
    for name, term in terms.items():
        shown = number(term)
        if text:
            text += f" {'-' if shown.startswith('-') != flip else '+'} {_term(name, term, shown.lstrip('-'))}"
        elif flip:
            text = f"-({_term(name, term)})" if name or shown.startswith("-") else f"-{_term(name, term)}"
        else:
            text = _term(name, term)
    return text


def _steps(amount: dict[str, Any]) -> str:
    text, binds = "", 2  # How tightly the text so far holds together: 2 a product, 1 a sum, 0 a clause.
    for operator, terms in amount["steps"]:
        if operator in ("+", "-"):
            text = f"({text})" if binds < 1 else text
            binds = 1 if text or len(terms) > 1 else 2
            text = _signed(text, terms, flip=operator == "-") or "0"
        elif operator in ("*", "/", "%"):
            text, binds = f"({text})" if binds < 2 else text, 2
            if operator == "%":
                shares = (f"{number(term, '+')}% {_label(name)}" for name, term in terms.items())
                text += f" × (100% {' '.join(f'{share[0]} {share[1:]}' for share in shares)})"
            else:
                text += "".join(f" {'×' if operator == '*' else '÷'} {_term(*pair)}" for pair in terms.items())
        else:
            ((name, term),) = terms.items()
            to = "" if term == 1 else f" to a multiple of {number(term)}"
            clause = _ROUNDING[operator] + to if operator in _ROUNDING else f"{_BOUNDS[operator]} {_term(name, term)}"
            text, binds = f"{text}, {clause}", 0
    return text


def working(amount: dict[str, Any]) -> str:
    """`49 population × 2,000 high tax = 98,000`; empty where there is no arithmetic, or it is hidden."""
    return "" if _is_bare(amount) else f"{_steps(amount)} = {number(amount)}"


def workings(figure: Any) -> Iterator[str]:
    """The arithmetic of each amount in a figure, which may be a list."""
    for each in figure if isinstance(figure, list) else [figure]:
        if is_amount(each) and (text := working(each)):
            yield text


def dice_of(roll: Roll) -> str:
    """`d20`, `2d6` or `4d6kh3`."""
    if roll.formula and roll.formula.dice:
        return roll.formula.dice
    keep = f"k{'h' if roll.keep > 0 else 'l'}{abs(roll.keep)}" if roll.keep else ""
    return f"{len(roll.faces) if len(roll.faces) > 1 else ''}d{roll.sides}{keep}"


def formula_of(roll: Roll) -> str:
    """What was rolled: the formula as it was typed, or else the dice."""
    return roll.formula.text if roll.formula and roll.formula.text else dice_of(roll)


def dice_worth(roll: Roll) -> int:
    """What a roll's own faces come to, before any sign."""
    if roll.formula and roll.formula.dice:
        return read_pool(roll.formula.dice).worth(roll.faces)
    return face_total(roll.faces, roll.keep, roll.naturals)


def hidden_parts(roll: Roll) -> list[str]:
    """Which of a roll's `text`, `total` and `target` the filter has kept from the viewer."""
    return roll.formula.hidden if roll.formula else []


def roll_sum(roll: Roll) -> str:
    """`8 + 3 temples - 5 tax rate = 6, needed 8: failure`, marked if the dice were thrown at a table."""
    hidden, text = hidden_parts(roll), _total_text(roll)
    if roll.success is not None:
        verdict = ("yes" if roll.success else "no") if roll.under else "success" if roll.success else "failure"
        if "target" in hidden:
            text += f", against a hidden number: {verdict}"
        else:
            target = number(as_stored(roll.target_terms) or roll.target)
            text += (
                f", {'on' if roll.under else 'needed'} {target.replace(',', '')}{' or less' * roll.under}: {verdict}"
            )
    return text + " (table dice)" * (roll.source == "table")


def _total_text(roll: Roll) -> str:
    worth, shown = dice_worth(roll), ", ".join(map(str, roll.faces))
    if "total" in hidden_parts(roll):
        return f"{shown}, with a hidden total"
    if roll.formula and roll.formula.working:
        arithmetic = as_stored(roll.formula.working)
        text = working(arithmetic) or f"total {number(arithmetic)}"
        return text if text.startswith(f"{shown} on ") else f"{shown}; {text}"
    faces = shown if roll.keep else " + ".join(map(str, roll.faces))
    if worth != sum(roll.faces):
        faces = f"{shown if roll.formula and roll.formula.dice else faces} (counts as {worth})"
    elif len(roll.faces) > 1 and (roll.modifiers or roll.sign < 0):
        faces = f"({faces})"
    text = f"{_signed('', roll.modifiers) or 0} - {faces} rolled" if roll.sign < 0 else _signed(faces, roll.modifiers)
    return text if text == str(roll.total) else f"{text} = {roll.total}"
