"""Amounts that remember their arithmetic, so that any number can be shown with its working."""

from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from msgspec import Struct

Exact: TypeAlias = int | Decimal | Fraction
Term: TypeAlias = "Exact | Amount"


def tidy(number: Exact) -> Decimal:
    """The one Decimal spelling of a number: no exponent and no trailing zeros."""
    if isinstance(number, Fraction):
        decimal = Decimal(number.numerator) / number.denominator
        if decimal != number:
            raise ValueError(f"{number} has no exact decimal; round it first")
        number = decimal
    return Decimal(format(Decimal(number).normalize() + 0, "f"))


def value_of(term: Term) -> Any:
    """The bare number of a term."""
    return term.value if isinstance(term, Amount) else term


def _exact(term: Term) -> int | Fraction:
    value: Exact = term.value if isinstance(term, Amount) else term
    return Fraction(value) if isinstance(value, Decimal) else value


def _sum(terms: dict[str, Term]) -> tuple[int | Fraction, dict[str, Term]]:
    """The total of some terms, and those of them that are not zero."""
    total: int | Fraction = 0
    kept = {}
    for name, term in terms.items():
        if value := term if type(term) is int else _exact(term):
            total += value
            kept[name] = term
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
        return Amount(value, (*self.steps, (operator, terms)))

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
            value = Fraction(value, _exact(term))
        return self._then(value, "/", terms)

    def percent(self, /, **terms: Term) -> "Amount":
        """Adds the percentages up and applies them once, exactly; follow it with `down` or `up`."""
        total, kept = _sum(terms)
        return self._then(Fraction(self.value * (100 + total), 100), "%", kept) if kept else self

    def down(self, to: Exact = 1) -> "Amount":
        """Rounds down to a multiple of `to`."""
        step = to if type(to) is int else _exact(to)
        value = self.value // step * step
        return self if value == self.value else self._then(value, "down", {"to": to})

    def up(self, to: Exact = 1) -> "Amount":
        """Rounds up to a multiple of `to`."""
        step = to if type(to) is int else _exact(to)
        value = -(-self.value // step) * step
        return self if value == self.value else self._then(value, "up", {"to": to})

    def at_most(self, /, **caps: Term) -> "Amount":
        """Applies each cap in turn. Only one that bites is remembered."""
        result = self
        for name, cap in caps.items():
            if (value := _exact(cap)) < result.value:
                result = result._then(value, "max", {name: cap})
        return result

    def at_least(self, /, **floors: Term) -> "Amount":
        """Applies each floor in turn. Only one that bites is remembered."""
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
