"""Dice notation, such as `4d6kh3` or `5d10>=7`: what it means, and what a list of faces is worth under it."""

import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from turnledger.domain import limits
from turnledger.domain.errors import Illegal

_COMPARISON = r"(?:[<>]=?|=)"
_MODIFIER = rf"\s*(?:kh|kl|dh|dl|k)(?:\s*\d+)?|d\d+|!(?!=)\d*|ro?{_COMPARISON}?\d+|{_COMPARISON}\d+(?![\d.,]\d|d)"
NOTATION = rf"(?:\d+\s*)?d\s*(?:\d+|%|f)(?:{_MODIFIER})*"
"""Matches dice in a formula, in either case."""

_HEAD = re.compile(r"(\d*)d(\d+|%|f)")
_TAIL = re.compile(rf"(kh|kl|dh|dl|k|d|!|ro|r|)({_COMPARISON}?)(\d*)")


class Pool(Struct, frozen=True):
    """Dice of one size, and the way in which they are read.

    `keep` is the number of highest dice that count: lowest if negative, all if 0. A face of `explode` or more adds
    a die. A face in `reroll` is thrown again. With `successes`, the worth is the number of dice that show one.
    """

    notation: str
    count: int
    sides: int
    keep: int = 0
    fudge: bool = False
    explode: int = 0
    reroll: range = range(0)
    reroll_once: bool = False
    successes: range | None = None

    @property
    def is_plain(self) -> bool:
        """Whether the worth is just the sum of the faces that are kept."""
        return not (self.fudge or self.explode or self.reroll) and self.successes is None

    def faces_used(self, faces: Sequence[int]) -> int | None:
        """How many of these faces the roll takes, or None if it needs more."""
        dealt = self._deal(faces)
        return dealt[1] if dealt else None

    def worth(self, faces: Sequence[int]) -> int:
        dealt = self._deal(faces)
        assert dealt is not None
        standing = dealt[0]
        if self.keep:
            standing = sorted(standing, reverse=self.keep > 0)[: abs(self.keep)]
        return sum(standing) if self.is_plain else sum(map(self.face_worth, standing))

    def face_worth(self, face: int) -> int:
        if self.successes is not None:
            return int(face in self.successes)
        return face - 2 if self.fudge else face

    def _deal(self, faces: Sequence[int]) -> tuple[Sequence[int], int] | None:
        """The dice that stand, and the number of faces used. Each die in turn takes the further faces that it needs."""
        if len(faces) < self.count:
            return None
        if not (self.explode or self.reroll):
            return faces[: self.count], self.count
        standing, used = [], self.count
        try:
            for face in faces[: self.count]:
                for explosions in range(limits.EXPLOSIONS + 1):
                    while face in self.reroll:
                        face, used = faces[used], used + 1
                        if self.reroll_once:
                            break
                    standing.append(face)
                    if not self.explode or face < self.explode or explosions == limits.EXPLOSIONS:
                        break
                    face, used = faces[used], used + 1
        except IndexError:
            return None
        return standing, used


def plain_pool(count: int, sides: int) -> Pool:
    if not (1 <= count <= limits.DICE and 1 <= sides <= limits.SIDES):
        raise Illegal(f"A roll has 1 to {limits.DICE:,} dice, of 1 to {limits.SIDES:,} sides.")
    return Pool(f"{count}d{sides}", count, sides)


@lru_cache(maxsize=1024)
def read_pool(text: str) -> Pool:
    """Reads text that matches `NOTATION`. Raises `Illegal` for dice that make no sense or pass a limit."""
    notation = "".join(text.lower().split())
    if re.search(r"\d{10}", notation):
        raise Illegal(f"A roll has 1 to {limits.DICE:,} dice, of 1 to {limits.SIDES:,} sides.")
    if re.search(r"![<>]", notation):
        raise Illegal(
            f"{notation} can be read in two ways. Write 5d10>=7! to count successes, or 5d10!7 to explode from 7 up."
        )
    head = _HEAD.match(notation)
    assert head is not None
    count, size = int(head[1] or 1), head[2]
    sides = plain_pool(count, {"%": 100, "f": 3}.get(size) or int(size)).sides
    given: dict[str, object] = {}
    for mode, comparison, digits in _TAIL.findall(notation, head.end()):
        if mode or comparison:
            settings = _modifier(mode, comparison, digits, count, sides)
            if settings.keys() & given.keys():
                raise Illegal(f"{notation} says the same kind of thing twice.")
            given |= settings
    pool = Pool(notation.replace("df", "dF"), count, sides, fudge=size == "f", **given)  # type: ignore[arg-type]
    _check(pool)
    return pool


def _modifier(mode: str, comparison: str, digits: str, count: int, sides: int) -> dict[str, object]:
    if mode == "!":
        return {"explode": max(int(digits or sides), 1)}
    if mode in ("r", "ro"):
        return {"reroll": _faces_that_are(comparison, int(digits), sides), "reroll_once": mode == "ro"}
    if not mode:
        return {"successes": _faces_that_are(comparison, int(digits), sides)}
    named = int(digits or 1)
    kept = named if mode[0] == "k" else count - named
    if not 1 <= kept <= count:
        raise Illegal(f"That would keep {kept} of {count} dice.")
    return {"keep": -kept if mode in ("kl", "dh") else kept}


def _faces_that_are(comparison: str, number: int, sides: int) -> range:
    low = {">": number + 1, "<": 1, "<=": 1}.get(comparison, number)
    high = {"<": number - 1, ">": sides, ">=": sides}.get(comparison, number)
    return range(max(low, 1), min(high, sides) + 1)


def _check(pool: Pool) -> None:
    if pool.fudge and (pool.explode or pool.reroll or pool.successes is not None):
        raise Illegal("Fudge dice can be kept or dropped, but not exploded, rerolled or counted.")
    if (pool.explode or pool.reroll) and pool.count > limits.OPEN_DICE:
        raise Illegal(f"At most {limits.OPEN_DICE} dice may explode or be rerolled in one roll.")
    ending = range(1, min(pool.explode or pool.sides + 1, pool.sides + 1))
    endless = 0 if pool.reroll_once else len(range(pool.reroll.start, min(pool.reroll.stop, ending.stop)))
    if (len(ending) - endless) * 5 < pool.sides:
        raise Illegal(f"{pool.notation} would go on too long. At least one face in five must end the throw.")
