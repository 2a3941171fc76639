"""Compiles the functions on lists, rows and dice: `count`, `sum`, `first`, `shift`, `pick` and the like."""

from typing import Any

from turnledger.domain.amounts import Amount
from turnledger.domain.dice_pools import plain_pool
from turnledger.domain.errors import Illegal
from turnledger.domain.formulas.errors import SyntaxNode
from turnledger.domain.formulas.frame import Frame
from turnledger.domain.formulas.functions import function, function_name, numbers_in
from turnledger.domain.formulas.lists import compile_list
from turnledger.domain.formulas.scope import Scope
from turnledger.domain.formulas.terms import CompiledTerm, NoOutline, Number, Reads, bounded, single
from turnledger.domain.formulas.types import NONE, NUMBER, TRUTH, Type, empty_value, list_of

_LISTED_TERMS = 24
"""A sum over more things than this shows only its total."""


@function("LIST", 1, 1, "count")
def _count(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    items = compile_list(scope, node.parts[0])
    run = items.run
    return CompiledTerm(NUMBER, lambda frame: len(run(frame)), items.label)


@function("LIST", 1, 1, "sum")
def _sum(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    term = scope.compile(node.parts[0], list_of(NUMBER))
    numbers, labelled = numbers_in(term, node.parts[0]), term.labelled

    def total(frame: Frame, values: list[Number]) -> Number:
        frame.spend(len(values), node)
        result: Number = 0
        for value in values:
            result = result + value if type(value) is int else bounded(result + value, node)
        return bounded(result, node)

    def working(frame: Frame) -> Amount:
        assert labelled
        pairs = [pair for pair in labelled(frame) if pair[1]]
        value = total(frame, [number for _, number in pairs])
        if not 0 < len(pairs) <= _LISTED_TERMS:
            return single(term.label, value)
        return Amount(value, tuple(("+", {label: number}) for label, number in pairs))

    return CompiledTerm(NUMBER, lambda frame: total(frame, numbers(frame)), term.label, working if labelled else None)


@function("LIST", 1, 1, "any", "all")
def _any(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    """`any` holds if a list has an item, or a yes. `all` takes a list of yes and no."""
    items = compile_list(scope, node.parts[0])
    run, test = items.run, any if function_name(node) == "any" else all
    if items.type.item is TRUTH:
        return CompiledTerm(TRUTH, lambda frame: test(run(frame)))
    if test is all:
        raise node.error("Write all(CONDITION for LIST).")
    return CompiledTerm(TRUTH, lambda frame: bool(run(frame)))


@function("LIST", 1, 1, "first", "last")
def _first(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    items, place = compile_list(scope, node.parts[0]), 0 if function_name(node) == "first" else -1
    type_ = items.type.item or NONE
    run, empty = items.run, [empty_value(type_)]
    return CompiledTerm(type_, lambda frame: (run(frame) or empty)[place], items.label, mine=items.mine)


@function("LIST", 1, 1, "distinct")
def _distinct(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    items = compile_list(scope, node.parts[0])
    if items.type.item and items.type.item.sort in ("list", "map", "record"):
        raise node.error("distinct takes a list of numbers, words or entities.")

    def run(frame: Frame) -> list[Any]:
        values = items.run(frame)
        frame.spend(len(values), node)
        return [value for value in dict.fromkeys(values) if value is not None]

    return CompiledTerm(items.type, run, items.label, mine=items.mine)


@function("ROW, STEPS", 2, 2, "shift")
def _shift(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    """The row that lies some steps further down its table, or the last one that way."""
    row, steps = scope.compile(node.parts[0], expected), scope.number(node.parts[1])
    if row.type.sort != "word" or not row.type.name:
        raise node.parts[0].error(f"This is {row.type}, and a table's row is needed here.")
    rows = scope.library.catalogues[row.type.name].rows
    places = {name: place for place, name in enumerate(rows)}

    def run(frame: Frame) -> str | None:
        name: str | None = row.run(frame)
        return name and rows[max(0, min(len(rows) - 1, places[name] + steps.run(frame) // 1))]

    return CompiledTerm(row.type, run)


def _note_dice(scope: Scope, *deciding: CompiledTerm) -> None:
    """Notes that dice are thrown, and whether the terms `deciding` which dice read something private."""
    scope.note(Reads.DICE | Reads.TELLING_DICE if any(term.reads & Reads.PRIVATE for term in deciding) else Reads.DICE)


@function("COUNT, SIDES", 2, 2, "dice")
def _dice(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    """Dice whose number or size is worked out. No dice give 0."""
    count, sides = (scope.number(part) for part in node.parts)
    _note_dice(scope, count, sides)

    def pool_of(frame: Frame) -> Any:
        try:
            number = count.run(frame) // 1
            return plain_pool(number, sides.run(frame) // 1) if number > 0 else None
        except Illegal as error:
            raise (error if type(error) is not Illegal else node.error(str(error))) from None

    def working(frame: Frame) -> Amount:
        pool = pool_of(frame)
        return single(f"on {pool.notation}", frame.throw(pool, node)) if pool else single("dice", 0)

    def outline(frame: Frame) -> str:
        if count.rolls or sides.rolls:
            raise NoOutline
        pool = pool_of(frame)
        return pool.notation if pool else "0"

    return CompiledTerm(NUMBER, lambda frame: working(frame).value, working=working, outline=outline)


@function("LIST", 1, 1, "pick")
def _pick(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    """An item chosen by a die with a side for each."""
    items = compile_list(scope, node.parts[0])
    type_ = items.type.item or NONE
    _note_dice(scope, items)

    def run(frame: Frame) -> Any:
        values = items.run(frame)
        if len(values) < 2:
            return values[0] if values else empty_value(type_)
        return values[frame.throw(plain_pool(1, len(values)), node) - 1]

    return CompiledTerm(type_, run, items.label, mine=items.mine)
