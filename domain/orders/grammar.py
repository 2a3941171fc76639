"""Reads one line as one of some forms, by trying every way through their syntaxes."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, Generic, TypeAlias, TypeVar

import msgspec

from turnledger.domain import limits
from turnledger.domain.engine.world import World
from turnledger.domain.errors import Illegal
from turnledger.domain.ids import slug
from turnledger.domain.orders.comments import unescape_comment_marks
from turnledger.domain.orders.dead_ends import DeadEnds
from turnledger.domain.orders.scanner import Scanner, boundaries
from turnledger.domain.orders.syntax import Colon, Maybe, Slot, Step, Word, keywords_of, spell, steps_of
from turnledger.domain.schema.forms import Form
from turnledger.domain.schema.numbers import NUMBER, read_number
from turnledger.domain.schema.shapes import Mark, Shape
from turnledger.domain.schema.values import checked_number

F = TypeVar("F", bound=Form)
Match: TypeAlias = tuple[Any, int, int]
"""A slot's value, where it ends, and how many boundaries it spans."""
_RANGE = re.compile(r" ?(?:[-−–—－‐‑‒~…]+|\.{2,}) ?")
_SCALE = re.compile(r"(?: ?k|m| million| thousand)\b", re.IGNORECASE)
_DASHES = tuple("-−–－‐‑‒")


def read_line(world: World, forms: Iterable[type[F]], text: str, noun: str = "an order", suggest: bool = True) -> F:
    """Reads a line as one of some forms, or raises `Illegal`. Names are matched against those that the world knows.

    Without `suggest`, an error offers no nearest name, and so costs no search of them all.
    """
    if len(text) > limits.LINE_LENGTH:
        raise Illegal(f"The line is over {limits.LINE_LENGTH:,} characters.")
    line, forms = Scanner(text), list(forms)
    # Only a syntax whose keywords are all there can fit. The others are tried only to say what is wrong.
    readings = list(_Reader[F](world, line, suggest).readings(_with_keywords_in(line, forms)))
    if not readings:
        reader = _Reader[F](world, line, suggest)
        list(reader.readings((form, steps) for form in forms for steps in steps_of(form)))
        raise reader.dead_ends.best_error(noun)
    fewest = min(crossed for _, crossed in readings)
    first, *rest = (form for form, crossed in readings if crossed == fewest)
    if other := next((form for form in rest if form != first), None):
        raise Illegal(
            f"That can be read in two ways: {_shown(first, world)}, or {_shown(other, world)}. Put each name in quotes."
        )
    return first


def _with_keywords_in(line: Scanner, forms: list[type[F]]) -> Iterator[tuple[type[F], list[Step]]]:
    """The syntaxes that might fit a line, each with its form."""
    is_in_line = "-".join(line.words).__contains__
    for form in forms:
        for steps, keywords in zip(steps_of(form), keywords_of(form), strict=True):
            if all(any(map(is_in_line, spellings)) for spellings in keywords):
                yield form, steps


def _shown(form: Form, world: World) -> str:
    slots = ", ".join(f"{name} = {value}" for name, value in form.args().items())
    return f'"{spell(form, world)}" ({slots})'


def _name_has_overrun(steps: list[Step], at: int, values: dict[str, Any]) -> bool:
    """Whether a freely chosen name has taken in the word or colon that should end it.

    Such a reading gets further than the one that was meant, so its failure would hide the real mistake.
    """
    step = steps[at]
    for slot in steps[:at]:
        if isinstance(slot, Slot) and Mark.NAME in slot.shape.marks and (name := values.get(slot.name)):
            if ":" in name and any(isinstance(each, Colon) and each.needed for each in steps[at:]):
                return True
            if isinstance(step, Word) and any(word in step.spellings for word in slug(name).split("-")[1:]):
                return True
    return False


class _Reader(Generic[F]):
    """Tries every way through every syntax, and notes where each one that fails comes to a dead end."""

    def __init__(self, world: World, line: Scanner, suggest: bool) -> None:
        self.world, self.line = world, line
        self.dead_ends = DeadEnds(world, line, suggest)
        self.budget = limits.READING_STEPS
        self.names_at: dict[tuple[tuple[str, ...], frozenset[Mark], int], list[Match]] = {}

    def readings(self, syntaxes: Iterable[tuple[type[F], list[Step]]]) -> Iterator[tuple[F, int]]:
        for form, steps in syntaxes:
            for values, crossed in self.walk(form, steps):
                try:
                    yield msgspec.convert(values, form).refine(self.world), crossed
                except Illegal as error:
                    self.dead_ends.add(self.line.end, form, error, [])

    def walk(self, form: type[F], steps: list[Step]) -> Iterator[tuple[dict[str, Any], int]]:
        """Each way in which the line fits one syntax: the slots' values, and how many boundaries their names span."""
        line = self.line
        stack: list[tuple[int, int, int, dict[str, Any]]] = [(0, 0, 0, {})]
        while stack:
            self.budget -= 1
            if self.budget < 0:
                raise Illegal("The line can be read in too many ways. Part its names with commas.")
            at, position, crossed, values = stack.pop()
            if at == len(steps):
                if line.start(position) < line.end:
                    self.dead_ends.add(position, form, None, [])
                else:
                    yield values, crossed
                continue
            step, before = steps[at], len(stack)
            if isinstance(step, Maybe):
                stack += [(step.end, position, crossed, values), (at + 1, position, crossed, values)]
            elif isinstance(step, Colon):
                colon = re.search("[:：]", line.gap(position))
                if colon or not step.needed:
                    stack.append((at + 1, position + colon.end() if colon else position, crossed, values))
            elif isinstance(step, Word):
                ends = (end for key, end, _ in line.phrases(position, 3) if key in step.spellings)
                stack += [(at + 1, end, crossed, values) for end in ends]
            else:
                try:
                    self.fill(step, (at, position, crossed, values), stack)
                except Illegal as error:
                    self.dead_ends.add(position, form, error, [])
            if len(stack) == before and not _name_has_overrun(steps, at, values):
                self.dead_ends.add(position, form, step, steps[at + 1 :])

    def fill(self, slot: Slot, place: tuple[int, int, int, dict[str, Any]], stack: list[Any]) -> None:
        at, position, crossed, values = place
        if slot.shape.sort != "list":
            for value, end, more in self.match(slot.name, slot.shape, position):
                stack.append((at + 1, end, crossed + more, values | {slot.name: value}))
            return
        items = values.get(slot.name, [])
        starts = [
            position,
            *(end for key, end, _ in self.line.phrases(position, 1) if items and key in ("and", "then")),
        ]
        for start in starts:
            for value, end, more in self.match(slot.name, slot.shape.parts[0], start):
                if items:
                    self.refuse_range(str(items[-1]), str(value), position)
                longer = values | {slot.name: [*items, value]}
                stack += [(at, end, crossed + more, longer), (at + 1, end, crossed + more, longer)]

    def refuse_range(self, first: str, last: str, position: int) -> None:
        """`0101–0103` may mean the two ends or everything between them."""
        is_range = first.isdecimal() and last.isdecimal() and _RANGE.fullmatch(self.line.gap(position))
        if is_range and abs(int(last) - int(first)) > 1:
            raise Illegal(f"{first}–{last} may be a range. Name each one, with commas between them.")

    def match(self, name: str, shape: Shape, position: int) -> list[Match]:
        """The values that a slot could have from a position on. Many syntaxes look for a name in the same place."""
        if shape.sort != "ref":
            return self.find_matches(name, shape, position)
        key = shape.kinds, shape.marks, position
        if key not in self.names_at:
            self.names_at[key] = self.find_matches(name, shape, position)
        return self.names_at[key]

    def find_matches(self, name: str, shape: Shape, position: int) -> list[Match]:
        line, world = self.line, self.world
        if shape.sort in ("whole", "decimal"):
            return self.number(name, shape, position)
        if shape.sort == "text" and Mark.NAME not in shape.marks:
            pattern = r"\s*(\S+)" if Mark.CHUNK in shape.marks else r"\s*(\S.*)"
            found = re.compile(pattern, re.DOTALL).match(line.text, position)
            return [(unescape_comment_marks(found[1].rstrip()), found.end(), 0)] if found else []
        matches: list[Match] = []
        for key, end, crossed in line.phrases(position):
            value: Any
            if shape.choice:
                value = world.words(shape.choice).get(key)
            elif shape.sort == "ref":
                value = (world.whole if Mark.UNLISTED in shape.marks else world).lookup(key, *shape.kinds)
                typed = line.text[line.start(position) : end].rstrip('"”')
                if value and crossed and boundaries(typed) == boundaries(world.state.name_of(value)):
                    # The name has these marks itself, as in "Aurel: the Golden", so they part nothing.
                    crossed = max(crossed - len(boundaries(typed)), 0)
            elif shape.sort == "bool":
                value = key == slug(name)
            else:
                value = unescape_comment_marks(line.text[line.start(position) : end].rstrip('"”'))
                value = value if len(value) <= limits.NAME_LENGTH else None
            if value:
                matches.append((value, end, crossed))
        return matches

    def number(self, name: str, shape: Shape, position: int) -> list[Match]:
        line = self.line
        gap, start = line.gap(position), line.start(position)
        start -= len(gap) > 1 and gap[-1] == "." and gap[-2] in " $€£+-−–"
        found = NUMBER.match(line.text, start, line.end)
        if not found:
            return []
        # A dash is a minus where the number may be negative, or where it clings to the number alone.
        lead = line.text[position:start].rstrip("$€£")
        signed = shape.range.low is None or shape.range.low < 0
        minus = len(lead) > 1 and lead.endswith(_DASHES)
        if signed:
            minus = lead.rstrip().endswith(_DASHES) or lead.endswith(" —")
        scale = _SCALE.match(line.text, found.end())
        if scale and scale[0] == "m" and Mark.MONEY not in shape.marks:
            scale = None
        number = read_number("-" * minus + found[0], shape.sort == "whole" and not scale)
        factor = (1_000_000 if "m" in scale[0].casefold() else 1_000) if scale else 1
        value, end = checked_number(shape, number * factor, name.capitalize()), (scale or found).end()
        rest, treasury = line.text[end : line.end], self.world.rules.treasury
        units = (treasury.unit, *treasury.also) if treasury and Mark.MONEY in shape.marks else ()
        if unit := units and re.match(rf"\s*(?:{'|'.join(map(re.escape, units))})\b", rest, re.IGNORECASE):
            return [(value, end + unit.end(), 0)]
        return [] if re.match(r"\w|\s*%", rest) else [(value, end, 0)]
