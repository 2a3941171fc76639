"""The exact chance that a roll had."""

from fractions import Fraction
from functools import lru_cache
from math import comb, log10
from typing import TYPE_CHECKING

from turnledger.domain import limits
from turnledger.domain.dice import ways_to_keep
from turnledger.domain.events import Roll
from turnledger.domain.lazy import LazyModule

if TYPE_CHECKING:
    from turnledger.domain.formulas import chance as formula_chance
else:
    formula_chance = LazyModule("turnledger.domain.formulas.chance")

MOST_DIGITS = 1_000
Naturals = tuple[tuple[int, int], ...]


def chance_of_success(roll: Roll) -> Fraction | None:
    """A roll's chance of success. None if it has no target, or its chance is not known."""
    return None if roll.target is None else chance_of_roll(roll)


def chance_of_roll(roll: Roll) -> Fraction | None:
    """The chance of success or, with no target, of this total or more.

    None if the dice are too many to work out, or the chance would give away something hidden from the viewer.
    """
    formula = roll.formula
    if formula and {"total", "target"} & set(formula.hidden):
        return None
    if formula and (formula.working or formula.dice):
        return formula_chance.chance_of_outline(formula.outline) if formula.outline else None
    return chance_of_total(roll, roll.total if roll.target is None else roll.target, roll.under)


def chance_of_total(roll: Roll, total: int, under: bool = False) -> Fraction | None:
    """The chance that these dice and modifiers come to `total` or more; with `under`, to `total` or less."""
    dice = roll.sides, len(roll.faces), roll.keep, tuple(roll.naturals.items()) if roll.naturals else ()
    worth = (total - sum(roll.modifiers.values())) * roll.sign
    if under == (roll.sign > 0):
        return _at_most(worth, *dice)
    short = _at_most(worth - 1, *dice)
    return None if short is None else 1 - short


@lru_cache(maxsize=4096)
def _at_most(worth: int, sides: int, count: int, keep: int, naturals: Naturals) -> Fraction | None:
    if count * log10(sides) > MOST_DIGITS:
        return None
    if not (keep or naturals):
        # The convolution of like dice has a closed form, by inclusion and exclusion of those that overshoot.
        overshooting = range(min(count, (worth - count) // sides) + 1)
        return Fraction(
            sum((-1) ** k * comb(count, k) * comb(worth - k * sides, count) for k in overshooting), sides**count
        )
    if (sides * count) ** 2 * abs(keep or count) > limits.CHANCE_STEPS:
        return None
    worth_of = dict(naturals)
    ways = ways_to_keep(tuple((worth_of.get(face, face), 1) for face in range(1, sides + 1)), count, keep or count)
    return Fraction(sum(n for total, n in ways.items() if total <= worth), sides**count)
