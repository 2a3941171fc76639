"""Amounts that remember their arithmetic, so that any number can be shown with its working."""

from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from msgspec import Struct

Exact: TypeAlias = int | Decimal | Fraction
Term: TypeAlias = "Exact | Amount"


@lru_cache(maxsize=4096)
def tidy(number: Exact) -> Decimal:
    """A number as a Decimal in its one spelling, with no exponent and no trailing zeros."""
    if isinstance(number, Fraction):
        decimal = Decimal(number.numerator) / number.denominator
        if decimal != number:
            raise ValueError(f"{number} has no exact decimal; round it first")
        number = decimal
    return Decimal(format(Decimal(number).normalize() + 0, "f"))


def value_of(term: Term) -> Any:
    """The bare number of a term."""
    return term.value if type(term) is Amount else term


@lru_cache(maxsize=4096)
def _rational(number: Decimal) -> int | Fraction:
    return _ratio(*number.as_integer_ratio())


def _ratio(top: int, bottom: int) -> int | Fraction:
    """A quotient, as an int if it is whole, since fractions are slow."""
    return Fraction(top, bottom) if top % bottom else top // bottom


def _exact(term: Term) -> int | Fraction:
    if type(term) is Amount:
        return term.value
    return _rational(term) if type(term) is Decimal else term  # type: ignore[return-value]


def _sum(terms: dict[str, Any]) -> tuple[int | Fraction, dict[str, Term]]:
    """The total of some terms, and those of them that are not zero."""
    total: int | Fraction = 0
    kept = terms
    for name, term in terms.items():
        if value := term if type(term) is int else term.value if type(term) is Amount else _exact(term):
            total += value
        else:
            kept = terms.copy() if kept is terms else kept
            del kept[name]
    return total, kept


class Amount(Struct, frozen=True, gc=False, rename={"value": "="}):
    """A number and the steps that made it, read from left to right. Terms are named by keyword.

    amount(population=49).times(tax_rate=2000).percent(palaces=10).down()
    """

    value: int | Fraction
    steps: tuple[tuple[str, dict[str, Term]], ...]

    def _then(self, value: int | Fraction, operator: str, terms: dict[str, Term]) -> "Amount":
        if type(value) is not int and value.denominator == 1:
            value = value.numerator
        return Amount(value, self.steps + ((operator, terms),))  # noqa: RUF005

    def plus(self, /, **terms: Term) -> "Amount":
        total, kept = _sum(terms)
        return self._then(self.value + total, "+", kept) if kept else self

    def minus(self, /, **terms: Term) -> "Amount":
        total, kept = _sum(terms)
        return self._then(self.value - total, "-", kept) if kept else self

    def times(self, /, **terms: Term) -> "Amount":
        value = self.value
        for term in terms.values():
            value *= term if type(term) is int else _exact(term)
        return self._then(value, "*", terms)

    def over(self, /, **terms: Term) -> "Amount":
        """Divides exactly; follow it with `down` or `up`."""
        value = self.value
        for term in terms.values():
            by = _exact(term)
            value = _ratio(value.numerator * by.denominator, value.denominator * by.numerator)
        return self._then(value, "/", terms)

    def percent(self, /, **terms: Term) -> "Amount":
        """Adds the percentages up and applies them once, exactly; follow it with `down` or `up`."""
        total, kept = _sum(terms)
        hundredths = self.value * (100 + total)
        return self._then(_ratio(hundredths.numerator, hundredths.denominator * 100), "%", kept) if kept else self

    def down(self, to: Exact = 1) -> "Amount":
        """Rounds down to a multiple of `to`."""
        steps, left, step = self._in_steps_of(to)
        return self._then(steps * step, "down", {"to": to}) if left else self

    def up(self, to: Exact = 1) -> "Amount":
        """Rounds up to a multiple of `to`."""
        steps, left, step = self._in_steps_of(to)
        return self._then((steps + 1) * step, "up", {"to": to}) if left else self

    def _in_steps_of(self, size: Exact) -> tuple[int, int, int | Fraction]:
        """How many whole steps fit, whether anything is left over, and the step."""
        value, step = self.value, size if type(size) is int else _exact(size)
        steps, left = divmod(value.numerator * step.denominator, value.denominator * step.numerator)
        return steps, left, step

    def at_most(self, /, **caps: Term) -> "Amount":
        """Applies each cap in turn. A cap appears in the working only if it lowers the value."""
        result = self
        for name, cap in caps.items():
            if (value := _exact(cap)) < result.value:
                result = result._then(value, "max", {name: cap})
        return result

    def at_least(self, /, **floors: Term) -> "Amount":
        """Applies each floor in turn. A floor appears in the working only if it raises the value."""
        result = self
        for name, floor in floors.items():
            if (value := _exact(floor)) > result.value:
                result = result._then(value, "min", {name: floor})
        return result

    @property
    def whole(self) -> int:
        if isinstance(self.value, int):
            return self.value
        raise ValueError(f"{self.value} is not whole; round it first")

    @property
    def decimal(self) -> Decimal:
        return tidy(self.value)


def amount(**terms: Term) -> Amount:
    """The sum of named terms. Zeros are left out of the working, unless there is nothing else."""
    total, kept = _sum(terms)
    if type(total) is not int and total.denominator == 1:
        total = total.numerator
    return Amount(total, (("+", kept or terms),))
