"""Dice thrown at a table, and the patterns by which they and the GM's modifiers name rolls."""

import re
from fnmatch import fnmatchcase

from msgspec import Struct

from turnledger.domain import hints, limits
from turnledger.domain.dice_pools import Pool
from turnledger.domain.errors import Problem, Refusal, did_you_mean
from turnledger.domain.ids import slug


def read_pattern(text: str) -> str:
    """A pattern as ids are spelled: `Enticing Vintage/*` is `enticing-vintage/*`."""
    pieces = re.split(r"([/*#])", text.strip())
    for index in range(0, len(pieces), 2):
        piece = pieces[index]
        dash_before = piece.startswith("-") and index > 0 and pieces[index - 1] == "*"
        dash_after = piece.endswith("-") and pieces[index + 1 : index + 2] == ["*"]
        pieces[index] = "-" * dash_before + slug(piece) + "-" * dash_after
    return "".join(pieces)


def matches(pattern: str, roll_id: str) -> bool:
    """Whether a pattern names a roll, or a repeat of it. A pattern may leave out the turn, or start with its number."""
    turn, _, name = roll_id.partition("/")
    names = {name, name.partition("#")[0]}
    return any(fnmatchcase(each, pattern) or fnmatchcase(each, pattern.removeprefix(f"{turn}/")) for each in names)


def can_show(faces: list[int], sides: int, count: int, pool: Pool | None = None) -> bool:
    """Whether these are all the faces of a roll, with those that a pool's explosions and rerolls call for."""
    return len(faces) == (pool.faces_used(faces) if pool else count) and all(1 <= face <= sides for face in faces)


class TableRoll(Struct):
    """One line of a dice file: the faces for the rolls that match a pattern."""

    pattern: str
    faces: list[int]
    where: str
    matched: bool = False


class TableRolls:
    """The lines of a dice file, which are matched to rolls as those are made.

    With `overrule`, as in a what-if, they replace dice that were rolled before.
    """

    def __init__(self, text: str, source: str = "dice", overrule: bool = False) -> None:
        self.overrule = overrule
        self.lines: list[TableRoll] = []
        self.bound: dict[str, list[int]] = {}
        self.problems: list[Problem] = []
        self._seen: list[str] = []
        lines = text.replace("\ufeff", "").splitlines()
        if len(lines) > limits.DICE_LINES:
            raise Refusal(Problem(f"A dice file has at most {limits.DICE_LINES:,} lines.", source))
        for number, line in enumerate(lines, start=1):
            if line := re.split(r"(?:^|\s)#", line.strip(), maxsplit=1)[0]:
                self._read(line, f"{source}:{number}")
        if text.strip() and not (self.lines or self.problems):
            self.problems.append(Problem("There are no dice in this file.", source))
        if self.problems:
            raise Refusal(self.problems, "A line reads `aurel/discontent = 15`, or `*/progress/* = 3 4`.")
        self._wild = [(n, line) for n, line in enumerate(self.lines) if "*" in line.pattern]
        if len(self._wild) > limits.DICE_PATTERNS:
            raise Refusal(Problem(f"A dice file has at most {limits.DICE_PATTERNS:,} lines with a * in them.", source))
        self._exact: dict[str, list[tuple[int, TableRoll]]] = {}
        for number, throw in enumerate(self.lines):
            self._exact.setdefault(throw.pattern, []).append((number, throw))

    def _read(self, line: str, where: str) -> None:
        name, _, given = line.partition("=")
        faces = re.split(r"[\s,;]+", given.strip())
        if len(line) > limits.LINE_LENGTH:
            self.problems.append(Problem(f"The line is over {limits.LINE_LENGTH:,} characters.", where))
        elif not name.strip() or not all(face.isdecimal() and len(face) < 10 for face in faces):
            self.problems.append(Problem(f'"{line[:60]}" is not a roll\'s id, "=" and its faces.', where))
        else:
            self.lines.append(TableRoll(read_pattern(name), [int(face) for face in faces], where))

    def take(self, roll_id: str, sides: int, count: int, pool: Pool | None = None) -> TableRoll | None:
        """The last line that matches a roll, if its faces are possible."""
        name = roll_id.partition("/")[2]
        self._seen.append(name)
        found = [pair for pair in self._wild if matches(pair[1].pattern, roll_id)]
        for spelling in {name, name.partition("#")[0], roll_id, roll_id.partition("#")[0]}:
            found += self._exact.get(spelling, [])
        for _, line in found:
            line.matched = True
        if not found:
            return None
        throw = max(found, key=lambda pair: pair[0])[1]
        if not can_show(throw.faces, sides, count, pool):
            shown = " ".join(map(str, throw.faces))
            self.problems.append(
                Problem(
                    f"{name} is {pool.notation if pool else f'{count}d{sides}'}, which cannot show {shown}.",
                    throw.where,
                )
            )
            return None
        return throw

    def settle(self) -> None:
        """Refuses if any line was impossible or matched no roll."""
        idle = [line for line in self.lines if not line.matched]
        for number, line in enumerate(idle):
            nearest = did_you_mean(line.pattern, self._seen[:2_000]) if number < limits.SUGGESTIONS else ""
            self.problems.append(Problem(f'"{line.pattern[:200]}" matches no roll that was made.{nearest}', line.where))
        if self.problems:
            raise Refusal(self.problems, "An id starts with this turn, or leaves the turn out.", hints.PREVIEW_ROLLS)
