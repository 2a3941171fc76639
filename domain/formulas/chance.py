"""The exact chance of a formula, from its outline."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

from turnledger.domain import limits
from turnledger.domain.dice import ways_to_keep
from turnledger.domain.dice_pools import Pool, read_pool
from turnledger.domain.formulas.errors import FormulaError, Source, SyntaxNode
from turnledger.domain.formulas.functions import ROUNDINGS, function_name
from turnledger.domain.formulas.operators import OPERATORS, number_of, signs_of
from turnledger.domain.formulas.syntax import formula_parser

Ways = dict[Any, int]
"""How many equally likely throws give each value."""
_MOST_WAYS = 10**1_000
_COMBINE: dict[str, Callable[[Any, Any], Any]] = {
    **OPERATORS,
    "min": min,
    "max": max,
    "both": lambda left, right: left and right,
    "either": lambda left, right: left or right,
}
_APPLY: dict[str, Callable[[Any], Any]] = {
    **{name: rounding for name, (rounding, _) in ROUNDINGS.items()},
    "abs": abs,
    "sign": lambda value: -value,
    "negate": lambda value: not value,
    "group": lambda value: value,
}


class _TooMany(Exception):
    """Counting the throws would take more work than the limit allows."""


@lru_cache(maxsize=4096)
def chance_of_outline(outline: str) -> Fraction | None:
    """The chance that a roll's outline comes to 0 or more. None if that would take too long, or could divide by 0."""
    try:
        ways = _ThrowCounter().ways(formula_parser().parse(Source(outline)))
    except (_TooMany, FormulaError, ZeroDivisionError):
        return None
    return Fraction(sum(number for value, number in ways.items() if value >= 0), sum(ways.values()))


class _ThrowCounter:
    """Counts the throws of an outline. Each lot of dice stands in it once, so its parts are independent."""

    def __init__(self) -> None:
        self.steps = limits.CHANCE_STEPS

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise _TooMany

    def ways(self, node: SyntaxNode) -> Ways:
        if node.kind == "dice":
            return self.pool(read_pool(node.text))
        if node.kind in ("number", "name"):
            return {number_of(node) if node.kind == "number" else node.text == "yes": 1}
        name = function_name(node) if node.kind == "call" else node.kind
        parts = [self.ways(part) for part in node.parts]
        if name == "if":
            return self.choice(parts)
        if name in _APPLY:
            return self.combined(lambda value, _: _APPLY[name](value), parts[0], {0: 1})
        signs, result = [name] * len(parts) if name in _COMBINE else signs_of(node), parts[0]
        for sign, part in zip(signs, parts[1:], strict=False):
            result = self.combined(_COMBINE[sign], result, part)
        return result

    def combined(self, apply: Callable[[Any, Any], Any], left: Ways, right: Ways) -> Ways:
        self.spend(len(left) * len(right) * (1 if apply is OPERATORS["+"] and type(min(left)) is int else 3))
        if sum(left.values()) * sum(right.values()) > _MOST_WAYS:
            raise _TooMany
        result: Counter[Any] = Counter()
        for first, first_ways in left.items():
            for second, second_ways in right.items():
                result[apply(first, second)] += first_ways * second_ways
        return result

    def choice(self, parts: list[Ways]) -> Ways:
        if len(parts) == 1:
            return parts[0]
        condition, chosen, other = parts[0], parts[1], self.choice(parts[2:])
        result: Counter[Any] = Counter()
        for holds, values, others in ((True, chosen, other), (False, other, chosen)):
            scale = condition.get(holds, 0) * sum(others.values())
            result.update({value: ways * scale for value, ways in values.items() if scale})
        return result

    def pool(self, pool: Pool) -> Ways:
        self.spend(pool.sides)
        faces = _face_ways(pool)
        if pool.keep:
            if pool.explode:
                raise _TooMany
            self.spend((pool.sides * pool.count) ** 2 * abs(pool.keep))
            dealt = tuple((pool.face_worth(face), ways) for face, ways in faces.items())
            return ways_to_keep(dealt, pool.count, pool.keep)
        die = self.combined(lambda face, _: pool.face_worth(face), faces, {0: 1})
        exploding = {face: ways for face, ways in faces.items() if face >= pool.explode}
        stopping = {face: ways for face, ways in faces.items() if face < pool.explode}
        for _ in range(limits.EXPLOSIONS if pool.explode else 0):
            further = self.combined(lambda face, worth: pool.face_worth(face) + worth, exploding, die)
            stopped = self.combined(lambda face, _: pool.face_worth(face), stopping, {0: sum(die.values())})
            die = Counter(further) + Counter(stopped)
        return reduce(lambda total, _: self.combined(OPERATORS["+"], total, die), range(pool.count - 1), die)


def _face_ways(pool: Pool) -> Ways:
    """The ways in which one die ends on each face, after any rerolls."""
    faces = range(1, pool.sides + 1)
    if not pool.reroll_once:
        return {face: 1 for face in faces if face not in pool.reroll}
    after_reroll = len(pool.reroll)
    return {face: after_reroll if face in pool.reroll else after_reroll + pool.sides for face in faces}
