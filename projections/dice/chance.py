"""The exact chance that a roll had."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from math import comb, log10

from turnledger.domain.events import Roll

MOST_STEPS = 3_000_000
MOST_DIGITS = 1_000
Naturals = tuple[tuple[int, int], ...]


def chance_of_success(roll: Roll) -> Fraction | None:
    """None if the roll has no target, or too many dice to work out."""
    return None if roll.target is None else chance_of_total(roll, roll.target, roll.under)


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
    if (sides * count) ** 2 * abs(keep or count) > MOST_STEPS:
        return None
    ways = _ways(sides, count, keep or count, naturals)
    return Fraction(sum(n for total, n in ways.items() if total <= worth), sides**count)


@lru_cache(maxsize=64)
def _ways(sides: int, count: int, keep: int, naturals: Naturals) -> dict[int, int]:
    """How many throws give each worth. Faces are dealt in the order in which they are kept."""
    worth_of, ways = dict(naturals), Counter({(0, 0): 1})
    for face in range(sides, 0, -1) if keep > 0 else range(1, sides + 1):
        before, ways = ways, Counter()
        for (dealt, total), n in before.items():
            for showing in range(count - dealt + 1):
                kept = min(showing, max(abs(keep) - dealt, 0))
                ways[dealt + showing, total + kept * worth_of.get(face, face)] += n * comb(count - dealt, showing)
    return {total: n for (dealt, total), n in ways.items() if dealt == count}
