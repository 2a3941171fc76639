"""A compiled piece of a formula: its type, and the closures that work it out."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias

from msgspec import Struct

from turnledger.domain import limits
from turnledger.domain.amounts import Amount
from turnledger.domain.formulas.errors import SyntaxNode
from turnledger.domain.formulas.frame import Frame
from turnledger.domain.formulas.types import Type
from turnledger.domain.schema.entities import Kind

Number: TypeAlias = int | Fraction
Run: TypeAlias = Callable[[Frame], Any]

_LARGEST = limits.NUMBER**2


class Reads:
    """The bits of `CompiledTerm.reads`, which say what a term may read. "Own" is what the keepers of `me` can see."""

    STATE = 1
    DICE = 2
    OWN_FIELD = 4
    OTHER_FIELD = 8
    OWN_HIDDEN_ENTITY = 16
    OTHER_HIDDEN_ENTITY = 32
    TELLING_DICE = 64
    """Which dice are thrown depends on something private, so their faces would give it away."""
    PRIVATE_FIELD = OWN_FIELD | OTHER_FIELD
    OTHERS = OTHER_FIELD | OTHER_HIDDEN_ENTITY
    PRIVATE = PRIVATE_FIELD | OWN_HIDDEN_ENTITY | OTHER_HIDDEN_ENTITY


class Variable(Struct):
    """A name for the value in one slot of a frame. `mine` is as for a term.

    A `tracked` variable has an audience of its own, and may hold an `Amount` in place of a number.
    """

    slot: int
    type: Type
    reads: int = 0
    mine: bool = False
    tracked: bool = False
    assignable: bool = False
    size: int = 1


class Place(Struct, frozen=True):
    """A field that a term names, and that an effect could change. `field` gives one of `fields`."""

    kind: Kind
    owner: "CompiledTerm"
    field: Callable[[Frame], str]
    fields: tuple[str, ...]
    key: "CompiledTerm | None" = None


class CompiledTerm(Struct):
    """A compiled piece of a formula. `run` gives its value. For a number, `explain` gives it with its arithmetic.

    `mine` says that the entities which it gives have the same keeper as `me`. A term with dice has an `outline`:
    its text with numbers in place of all but the dice, from which its chance can be worked out without the world.
    """

    type: Type
    run: Run
    label: str = ""
    working: Callable[[Frame], Amount] | None = None
    outline: Callable[[Frame], str] | None = None
    reads: int = 0
    size: int = 1
    mine: bool = False
    constant: bool = False
    place: Place | Variable | None = None
    index: Callable[[SyntaxNode], "CompiledTerm"] | None = None
    """Compiles `TERM[key]`, where that is no mere look-up in the term's value."""
    labelled: Callable[[Frame], list[tuple[str, Any]]] | None = None
    """For a list of numbers: each with the name of what it came from."""

    @property
    def rolls(self) -> bool:
        return bool(self.reads & Reads.DICE)

    @property
    def explain(self) -> Callable[[Frame], Amount]:
        if self.working:
            return self.working
        run, label = self.run, self.label
        if self.constant:
            fixed = single(label, run(None))  # type: ignore[arg-type]
            return lambda frame: fixed

        def explain(frame: Frame) -> Amount:
            value = run(frame)
            return Amount(value, (("+", {label: value}),))

        return explain


class NoOutline(Exception):
    """The chance of a term cannot be worked out, as where it rolls once for each of some entities."""


def outline_of(term: CompiledTerm, frame: Frame) -> str:
    if term.rolls:
        if term.outline is None:
            raise NoOutline
        return term.outline(frame)
    value = term.run(frame)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, int | Fraction):
        raise NoOutline
    return f"({value})"


def outlined(template: str, *terms: CompiledTerm) -> Callable[[Frame], str]:
    """The `outline` of a term that is written as `template`, with a `{}` for each of its parts."""
    return lambda frame: template.format(*(outline_of(term, frame) for term in terms))


def constant(type_: Type, value: Any, label: str = "") -> CompiledTerm:
    return CompiledTerm(type_, lambda frame: value, label, constant=True)


def single(label: str, value: Number | Amount) -> Amount:
    """An amount of one named term."""
    if not isinstance(value, Amount):
        return Amount(value, (("+", {label: value}),))
    return Amount(value.value, (("+", {label: value if has_arithmetic(value) else value.value}),))


def has_arithmetic(amount: Amount) -> bool:
    """Whether an amount is more than one plain term."""
    return len(amount.steps) > 1 or Amount in map(type, amount.steps[0][1].values())


def as_operand(amount: Amount, label: str = "") -> dict[str, Any]:
    """An amount as the terms of a step in a larger one."""
    if len(amount.steps) == 1 and len(amount.steps[0][1]) == 1:
        return amount.steps[0][1]
    return {label: amount}


def exact(value: Any) -> Number:
    """A stored number as an int or Fraction. One that is not set counts as 0."""
    if type(value) is int:
        return value
    number = Fraction(value.value if isinstance(value, Amount) else value or 0)
    return number.numerator if number.denominator == 1 else number


def bounded(value: Number, node: SyntaxNode) -> Number:
    """A result in its simplest form. Raises `FormulaError` if it is too large or too fine."""
    if abs(value.numerator) > _LARGEST or value.denominator > _LARGEST:
        raise node.error("This number is too large, or too fine a fraction.")
    return value.numerator if value.denominator == 1 else value
