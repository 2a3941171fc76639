"""A form's syntax, compiled once into steps, and written out again as help or as a line."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Any, TypeAlias

from msgspec import Struct

from turnledger.domain.engine.world import World
from turnledger.domain.ids import slug
from turnledger.domain.orders.comments import escape_comment_marks
from turnledger.domain.schema.conditional import Conditional
from turnledger.domain.schema.entities import Entity
from turnledger.domain.schema.forms import ORDER_FIELDS, Form
from turnledger.domain.schema.shapes import Shape, shapes_of


class Word(Struct, frozen=True):
    """A keyword of a syntax, with the slugs of its spellings."""

    shown: str
    spellings: tuple[str, ...]

    @property
    def singular(self) -> str:
        """Its spelling after the number 1, such as `army` for `armies|army`."""
        plural = self.shown
        return next((word for word in self.spellings if plural in (f"{word}s", f"{word[:-1]}ies")), plural)


class Colon(Struct, frozen=True):
    """A colon. It is `needed` before free text, so that a typo is never taken for text; elsewhere it is optional."""

    needed: bool


class Slot(Struct, frozen=True):
    """The place in a syntax for the value of one of the form's fields."""

    name: str
    shape: Shape


class Maybe(Struct, frozen=True):
    """The start of an optional part: the steps from here up to `end` may be skipped."""

    end: int


Step: TypeAlias = Word | Colon | Slot | Maybe


@lru_cache(maxsize=1024)
def steps_of(form: type[Form]) -> list[list[Step]]:
    """The steps of each of a form's syntaxes."""
    return [compile_syntax(form, text) for text in ((form.syntax,) if isinstance(form.syntax, str) else form.syntax)]


@lru_cache(maxsize=1024)
def keywords_of(form: type[Form]) -> list[list[tuple[str, ...]]]:
    """For each of a form's syntaxes, the spellings of each keyword that cannot be left out."""
    return [[step.spellings for step in required_steps(steps) if isinstance(step, Word)] for steps in steps_of(form)]


def required_steps(steps: list[Step]) -> Iterator[Step]:
    """The steps of a syntax, less those inside its optional parts."""
    at = 0
    while at < len(steps):
        step = steps[at]
        yield step
        at = step.end if isinstance(step, Maybe) else at + 1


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


def spell(form: Form, world: World) -> str:
    """The line that reads back as this form."""
    if isinstance(form, Conditional):
        return _spell_conditional(form, world)
    if (text := form.spell(world)) is not None:
        return escape_comment_marks(text)
    given = form.args().keys() - ORDER_FIELDS
    for steps in steps_of(type(form)):
        if given <= {step.name for step in steps if isinstance(step, Slot)}:
            pieces = _spell(form, world, given, steps, 0, len(steps))
            if pieces is not None:
                return escape_comment_marks("".join(piece if piece == ":" else " " + piece for piece in pieces)[1:])
    raise ValueError(f"No syntax spells {form!r}")


def _spell_conditional(line: Conditional, world: World) -> str:
    parts = []
    for alternative, order in zip(line.alternatives, world.index.alternatives(line), strict=True):
        condition = f'"{alternative.words}"' if alternative.words else with_names(world, alternative.formula)
        parts.append((f"if {condition}: " if condition else "") + spell(order.bare(), world))
        parts.append("\nelse " if has_free_text(order) else " else ")
    return "".join(parts[:-1])


def with_names(world: World, formula: str) -> str:
    """A stored formula, which quotes the ids of its entities, with their present names."""

    def name(found: re.Match[str]) -> str:
        if not world.find(Entity, found[1]):
            return found[0]
        text = spell_name(world, found[1])
        is_plain = text.isalnum() and formula[found.end() :].startswith(".")
        return text if is_plain else found[0] if '"' in text else f'"{text}"'

    return re.sub(r'"([^"]*)"', name, formula)


def spell_name(world: World, entity_id: str, *kinds: str) -> str:
    """An entity's name, or its id if the name would not read back as it."""
    name = world.state.name_of(entity_id)
    if slug(name) != entity_id and world.lookup(slug(name), *kinds) != entity_id:
        return entity_id
    return f'"{name}"' if ":" in name and '"' not in name else name


def has_free_text(form: Form) -> bool:
    """Whether a form ends in text that runs to the end of its line."""
    slots = (step for steps in steps_of(type(form)) for step in steps if isinstance(step, Slot))
    return any(slot.shape.sort == "text" and not slot.shape.marks and getattr(form, slot.name) for slot in slots)


def _spell(form: Form, world: World, given: set[str], steps: list[Step], at: int, end: int) -> list[str] | None:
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
        elif isinstance(step, Word):
            pieces.append(step.singular if pieces[-1:] == ["1"] else step.shown)
        else:
            pieces.append(":")
    return pieces


def _spell_value(shape: Shape, value: Any, world: World) -> str:
    if shape.sort == "list":
        return ", ".join(_spell_value(shape.parts[0], item, world) for item in value)
    if shape.sort == "ref":
        return spell_name(world, value, *shape.kinds)
    if shape.sort == "whole":
        return f"{value:,}"
    return f"{Decimal(value):f}" if shape.sort == "decimal" else str(value)
