"""Compiles calls, and the functions on numbers: `min`, `floor`, `if` and the like."""

import math
from collections.abc import Callable
from fractions import Fraction

from turnledger.domain.amounts import Amount
from turnledger.domain.formulas.errors import SyntaxNode
from turnledger.domain.formulas.frame import Frame
from turnledger.domain.formulas.names import use_definition
from turnledger.domain.formulas.operators import signs_of
from turnledger.domain.formulas.scope import Handler, Scope, compiles
from turnledger.domain.formulas.terms import (
    CompiledTerm,
    Number,
    Reads,
    Run,
    as_operand,
    bounded,
    constant,
    exact,
    outlined,
)
from turnledger.domain.formulas.types import ENTITY, NONE, NUMBER, TRUTH, Type, empty_value
from turnledger.domain.ids import field_name
from turnledger.domain.schema.values import unknown

FUNCTIONS: dict[str, tuple[Handler, str, range]] = {}


def function(usage: str, least: int, most: int, *names: str) -> Callable[[Handler], Handler]:
    """Registers the handler of some functions, which take from `least` to `most` arguments."""

    def register(handler: Handler) -> Handler:
        for name in names:
            FUNCTIONS[name] = handler, f"{name}({usage})", range(least, most + 1)
        return handler

    return register


def function_name(node: SyntaxNode) -> str:
    return field_name(node.tokens[0])


@compiles("call")
def _call(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    name, definitions = function_name(node), scope.library.definitions
    if name in definitions:
        return use_definition(scope, definitions[name], None, node.parts, node)
    if name not in FUNCTIONS:
        raise node.error(unknown("function", node.tokens[0], [*FUNCTIONS, *definitions]))
    handler, usage, counts = FUNCTIONS[name]
    if len(node.parts) not in counts:
        raise node.error(f"Write {usage}.{_comma_advice(node)}")
    return handler(scope, node, expected)


def _comma_advice(node: SyntaxNode) -> str:
    grouped = any(part.kind == "number" and "," in part.text for part in node.parts)
    return " A comma before three digits groups thousands, so put a space after it." if grouped else ""


@compiles("method")
def _method(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    name, definitions = function_name(node), scope.library.definitions
    if name not in definitions:
        raise node.error(unknown("named formula", name, definitions))
    return use_definition(scope, definitions[name], scope.typed(node.parts[0], ENTITY), node.parts[1:], node)


def _round_half_away(number: Number) -> int:
    """Rounds as a spreadsheet does."""
    rounded = math.floor(abs(Fraction(number)) + Fraction(1, 2))
    return rounded if number >= 0 else -rounded


ROUNDINGS: dict[str, tuple[Callable[[Number], int], str]] = {
    "floor": (math.floor, "down"),
    "ceil": (math.ceil, "up"),
    "round": (_round_half_away, "nearest"),
}


def rounded(amount: Amount, name: str = "floor") -> Amount:
    """A whole amount. The rounding is shown only if it changes something."""
    if type(amount.value) is int:
        return amount
    apply, step = ROUNDINGS[name]
    return Amount(apply(amount.value), (*amount.steps, (step, {"to": 1})))


@function("NUMBER", 1, 1, *ROUNDINGS)
def _round(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    name, inner = function_name(node), node.parts[0]
    if name == "floor" and inner.kind == "product" and signs_of(inner) == ["/"]:
        return _whole_share(scope, inner)
    term = scope.number(inner)
    apply, run, explain = ROUNDINGS[name][0], term.run, term.explain
    outline = outlined(f"{name}({{}})", term)
    return CompiledTerm(NUMBER, lambda f: apply(run(f)), term.label, lambda f: rounded(explain(f), name), outline)


def _whole_share(scope: Scope, node: SyntaxNode) -> CompiledTerm:
    """Compiles `floor(a / b)`, the commonest rounding, without making a fraction, which is slow."""
    top, bottom = (scope.number(part) for part in node.parts)
    explain_top, explain_bottom = top.explain, bottom.explain

    def working(frame: Frame) -> Amount:
        number, divisor = explain_top(frame), explain_bottom(frame)
        if not divisor.value:
            raise node.parts[1].error("This is 0, and nothing can be divided by 0.")
        share, left = divmod(number.value, divisor.value)
        steps = (*number.steps, ("/", as_operand(divisor)))
        return Amount(bounded(share, node), (*steps, ("down", {"to": 1})) if left else steps)

    return CompiledTerm(NUMBER, lambda f: working(f).value, top.label, working, outlined("floor({} / {})", top, bottom))


@function("NUMBER", 1, 1, "abs")
def _abs(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    term = scope.number(node.parts[0])
    return CompiledTerm(NUMBER, lambda frame: abs(term.run(frame)), f"({node.text})", outline=outlined("abs({})", term))


@function("NUMBER, DIVISOR", 2, 2, "mod")
def _mod(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    number, divisor = (scope.number(part) for part in node.parts)

    def run(frame: Frame) -> Number:
        value, by = number.run(frame), divisor.run(frame)
        if not by:
            raise node.parts[1].error("This is 0, and nothing can be divided by 0.")
        return exact(value % by)

    return CompiledTerm(NUMBER, run, f"({node.text})")


def numbers_in(term: CompiledTerm, node: SyntaxNode) -> Run:
    """A function that gives the numbers in a list, the values of a map, or one number, as a list."""
    run = term.run
    if term.type is NUMBER:
        return lambda frame: [run(frame)]
    if term.type.item not in (NUMBER, NONE):
        raise node.error(f"This is {term.type}, and numbers are needed here. Name a field, as in hex.population.")
    return run if term.type.sort == "list" else lambda frame: [exact(each) for each in run(frame).values()]


@function("NUMBER, NUMBER...", 1, 100, "min", "max")
def _extreme(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    """Compiles `min` or `max` of numbers and lists of them. With no number at all it gives 0."""
    name, terms = function_name(node), [scope.compile(part, NUMBER) for part in node.parts]
    if len(terms) == 1 and terms[0].type is NUMBER:
        raise node.error(f"{name} takes two or more numbers, or a list.{_comma_advice(node)}")
    choose, groups = min if name == "min" else max, [numbers_in(*pair) for pair in zip(terms, node.parts, strict=True)]

    def run(frame: Frame) -> Number:
        numbers: list[Number] = [number for group in groups for number in group(frame)]
        frame.spend(len(numbers), node)
        return choose(numbers, default=0)

    if any(term.type is not NUMBER for term in terms):
        return CompiledTerm(NUMBER, run, f"{'lowest' if name == 'min' else 'highest'} {terms[-1].label}")
    # The working starts from the part that varies, and shows the others as its bounds.
    first, *bounds = (term.explain for term in sorted(terms, key=lambda term: term.constant))
    step, rolls = "max" if name == "min" else "min", any(term.rolls for term in terms)

    def working(frame: Frame) -> Amount:
        amount = first(frame)
        for bound in (each(frame) for each in bounds):
            value = choose(amount.value, bound.value)
            if value != amount.value or rolls:
                shown = step if value != amount.value else f"within {step}"
                amount = Amount(value, (*amount.steps, (shown, as_operand(bound))))
        return amount

    return CompiledTerm(NUMBER, run, name, working, outlined(f"{name}({', '.join(['{}'] * len(terms))})", *terms))


@function("CONDITION, VALUE, OTHERWISE", 2, 101, "if")
def _if(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    """Compiles `if`, with any number of conditions and values. The last value may be left out, for 0, no or none."""
    conditions = [scope.typed(part, TRUTH) for part in node.parts[:-1:2]]
    value_nodes = [*node.parts[1::2], *node.parts[len(conditions) * 2 :]]
    values = [scope.compile(value_nodes[0], expected)]
    for part in value_nodes[1:]:
        type_ = next((value.type for value in values if value.type is not NONE), None)
        values.append(scope.typed(part, type_) if type_ else scope.compile(part, expected))
    type_ = next((value.type for value in values if value.type is not NONE), NONE)
    if len(values) == len(conditions):
        values.append(constant(type_, empty_value(type_)))
    if any(value.rolls for value in values) and any(each.reads & Reads.PRIVATE_FIELD for each in conditions):
        scope.note(Reads.TELLING_DICE)
    tests = [condition.run for condition in conditions]
    runs, explains = [value.run for value in values], [value.explain for value in values]

    def branch(frame: Frame) -> int:
        for number, test in enumerate(tests):
            if test(frame):
                return number
        return -1

    parts = [*(part for pair in zip(conditions, values, strict=False) for part in pair), values[-1]]
    outline = outlined(f"if({', '.join(['{}'] * len(parts))})", *parts)
    mine = all(value.mine for value in values)
    return CompiledTerm(type_, lambda f: runs[branch(f)](f), "", lambda f: explains[branch(f)](f), outline, mine=mine)


@function("VALUE", 1, 1, "reveal")
def _reveal(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    """A value that may be shown although it comes from something private. Its arithmetic stays hidden."""
    if scope.world and scope.world is not scope.world.whole:
        raise node.error("Only the GM and the rules can reveal something.")
    term = scope.compile(node.parts[0], expected)
    scope.shared.reads &= ~(Reads.PRIVATE | Reads.TELLING_DICE)
    run = term.run
    return CompiledTerm(term.type, lambda frame: frame.unmasked(run), term.label, mine=term.mine)
