"""A form's syntax, compiled once into steps, and written out again as help or as a line."""

import re
from decimal import Decimal
from functools import cache
from typing import Any, TypeAlias

from msgspec import Struct

from turnledger.domain.engine.world import World
from turnledger.domain.ids import slug
from turnledger.domain.orders.comments import escape_comment_marks
from turnledger.domain.schema.forms import ORDER_FIELDS, Form
from turnledger.domain.schema.shapes import Shape, shapes_of


class Word(Struct, frozen=True):
    shown: str
    spellings: tuple[str, ...]


class Colon(Struct, frozen=True):
    """Needed before free text, so that a typo is never taken for some; elsewhere it may be left out."""

    needed: bool


class Slot(Struct, frozen=True):
    name: str
    shape: Shape


class Maybe(Struct, frozen=True):
    """The steps from here up to `end` may be skipped."""

    end: int


Step: TypeAlias = Word | Colon | Slot | Maybe


@cache
def steps_of(form: type[Form]) -> list[list[Step]]:
    """The steps of each of a form's syntaxes."""
    return [compile_syntax(form, text) for text in ((form.syntax,) if isinstance(form.syntax, str) else form.syntax)]


def compile_syntax(form: type[Form], syntax: str) -> list[Step]:
    """The steps of one syntax of a form."""
    steps: list[Step] = []
    opened: list[int] = []
    for piece in re.findall(r"\{\w+\}|[\[\]:]|[^\s\[\]{}:]+", syntax):
        if piece == "[":
            opened.append(len(steps))
            steps.append(Maybe(0))
        elif piece == "]":
            steps[opened.pop()] = Maybe(len(steps))
        elif piece == ":":
            steps.append(Colon(needed=False))
        elif piece[0] == "{":
            shape = shapes_of(form)[piece[1:-1]]
            if shape.sort == "text" and not shape.marks and steps and isinstance(steps[-1], Colon):
                steps[-1] = Colon(needed=True)
            steps.append(Slot(piece[1:-1], shape))
        else:
            steps.append(Word(piece.partition("|")[0], tuple(map(slug, piece.split("|")))))
    return steps


def _joined(pieces: list[str]) -> str:
    return re.sub(r"(?<=\[) | (?=\]|\[?:)", "", " ".join(pieces).replace("[ ", "["))


def usages(form: type[Form], tables: Any) -> list[str]:
    """How the form is written, such as `build STRUCTURE [in HEX]`."""
    if form.usage:
        return [form.usage]
    lines = []
    for steps in steps_of(form):
        pieces: list[str] = []
        ends = [step.end for step in steps if isinstance(step, Maybe)]
        for number, step in enumerate(steps, start=1):
            if isinstance(step, Slot):
                pieces.append(_placeholder(step, tables))
            else:
                pieces.append(step.shown if isinstance(step, Word) else ":" if isinstance(step, Colon) else "[")
            pieces += "]" * ends.count(number)
        lines.append(_joined(pieces))
    return lines


def _placeholder(slot: Slot, tables: Any) -> str:
    if slot.shape.sort == "bool":
        return slot.name.replace("_", " ")
    if slot.shape.choice and len(words := "|".join(slot.shape.choice.words(tables))) <= 40:
        return words
    return slot.name.upper() + "..." * (slot.shape.sort == "list")


def spell(form: Form, world: World[Any, Any]) -> str:
    """The line that reads back as this form."""
    if (text := form.spell(world)) is not None:
        return escape_comment_marks(text)
    given = form.args().keys() - ORDER_FIELDS
    for steps in steps_of(type(form)):
        if given <= {step.name for step in steps if isinstance(step, Slot)}:
            pieces = _spell(form, world, given, steps, 0, len(steps))
            if pieces is not None:
                return escape_comment_marks("".join(piece if piece == ":" else " " + piece for piece in pieces)[1:])
    raise ValueError(f"No syntax spells {form!r}")


def _spell(
    form: Form, world: World[Any, Any], given: set[str], steps: list[Step], at: int, end: int
) -> list[str] | None:
    pieces: list[str] = []
    while at < end:
        step = steps[at]
        at += 1
        if isinstance(step, Maybe):
            if any(isinstance(inner, Slot) and inner.name in given for inner in steps[at : step.end]):
                inside = _spell(form, world, given, steps, at, step.end)
                if inside is None:
                    return None
                pieces += inside
            at = step.end
        elif isinstance(step, Slot):
            value = getattr(form, step.name)
            if value is None or value is False or value in ("", ()):
                return None
            pieces.append(step.name.replace("_", " ") if value is True else _spell_value(step.shape, value, world))
        else:
            pieces.append(step.shown if isinstance(step, Word) else ":")
    return pieces


def _spell_value(shape: Shape, value: Any, world: World[Any, Any]) -> str:
    if shape.sort == "list":
        return ", ".join(_spell_value(shape.parts[0], item, world) for item in value)
    if shape.sort == "ref":
        name = world.state.name_of(value)
        if slug(name) != value and world.lookup(slug(name), *shape.kinds) != value:
            return str(value)
        return f'"{name}"' if ":" in name and '"' not in name else name
    if shape.sort == "whole":
        return f"{value:,}"
    return f"{Decimal(value):f}" if shape.sort == "decimal" else str(value)
