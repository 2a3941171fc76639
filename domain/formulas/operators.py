"""Compiles numbers, dice, arithmetic, comparisons and logic."""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from turnledger.domain import limits
from turnledger.domain.amounts import Amount
from turnledger.domain.dice_pools import read_pool
from turnledger.domain.errors import Illegal
from turnledger.domain.formulas.errors import FormulaError, SyntaxNode
from turnledger.domain.formulas.frame import Frame
from turnledger.domain.formulas.scope import Scope, compiles
from turnledger.domain.formulas.terms import CompiledTerm, Number, Reads, as_operand, bounded, constant, exact, outlined
from turnledger.domain.formulas.types import CHECK, NUMBER, TRUTH, Type
from turnledger.domain.ids import slug

_SPELLINGS = {"−": "-", "–": "-", "×": "*", "÷": "/", "==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">="}


def _divide(top: Number, bottom: Number) -> Number:
    return Fraction(top, bottom) if top % bottom else top // bottom


OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def signs_of(node: SyntaxNode) -> list[str]:
    return [_SPELLINGS.get(token, token) for token in node.tokens]


def number_of(node: SyntaxNode) -> Number:
    if len(node.text) > limits.NUMBER_LENGTH:
        raise node.error("This number is too long.")
    return bounded(exact(node.text.replace(",", "")), node)


@compiles("number")
def _number(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    return constant(NUMBER, number_of(node))


@compiles("dice")
def _dice(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    try:
        pool = read_pool(node.text)
    except Illegal as error:
        raise node.error(str(error)) from None
    scope.note(Reads.DICE)
    return CompiledTerm(
        NUMBER, lambda frame: frame.throw(pool, node), f"on {pool.notation}", outline=outlined(pool.notation)
    )


@compiles("group")
def _group(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    return replace(scope.compile(node.parts[0], expected))


@compiles("sum", "product")
def _chain(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    """Compiles a run of operators of equal precedence, such as `a + b - c`."""
    first, *rest = terms = [scope.number(part) for part in node.parts]
    signs = signs_of(node)
    links = list(zip(signs, (OPERATORS[sign] for sign in signs), rest, node.parts[1:], strict=True))
    start, explain_start = first.run, first.explain
    plain = [(apply, term.run, part) for _, apply, term, part in links]
    explained = [(sign, apply, term.explain, part) for sign, apply, term, part in links]

    def run(frame: Frame) -> Number:
        value: Number = start(frame)
        for apply, operand, part in plain:
            value = _applied(apply, value, operand(frame), part)
        return value

    def working(frame: Frame) -> Amount:
        amount = explain_start(frame)
        value, steps = amount.value, amount.steps
        for sign, apply, explain, part in explained:
            operand = explain(frame)
            value = _applied(apply, value, operand.value, part)
            if sign == "+" and (operand.steps[0][0] == "+" if len(operand.steps) == 1 else _is_sum(operand)):
                steps += operand.steps
            else:
                steps += ((sign, as_operand(operand)),)
        return Amount(value, steps)

    template = "({}" + "".join(f" {sign} {{}}" for sign in signs) + ")"
    return CompiledTerm(NUMBER, run, working=working, outline=outlined(template, *terms))


def _is_sum(amount: Amount) -> bool:
    return all(sign == "+" for sign, _ in amount.steps)


def _applied(apply: Callable[[Any, Any], Any], left: Number, right: Number, node: SyntaxNode) -> Number:
    try:
        value: Number = apply(left, right)
    except ZeroDivisionError:
        raise node.error("This is 0, and nothing can be divided by 0.") from None
    return value if type(value) is int and -limits.NUMBER < value < limits.NUMBER else bounded(value, node)


@compiles("sign")
def _sign(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    term = scope.number(node.parts[0])
    if node.tokens[0] == "+":
        return replace(term, place=None)
    run, explain = term.run, term.explain

    def working(frame: Frame) -> Amount:
        amount = explain(frame)
        return Amount(-amount.value, (("-", as_operand(amount)),))

    negated = CompiledTerm(NUMBER, lambda frame: -run(frame), outline=outlined("(-{})", term), constant=term.constant)
    return negated if term.constant else replace(negated, working=working)


@compiles("percent")
def _percent(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    term = scope.number(node.parts[0])
    run, explain = term.run, term.explain

    def working(frame: Frame) -> Amount:
        amount = explain(frame)
        return Amount(exact(Fraction(amount.value, 100)), (*amount.steps, ("/", {"": 100})))

    share = CompiledTerm(NUMBER, lambda frame: exact(Fraction(run(frame), 100)), outline=outlined("({} / 100)", term))
    return share if term.constant else replace(share, working=working)


@compiles("power")
def _power(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    base, exponent = (scope.number(part).run for part in node.parts)

    def run(frame: Frame) -> Number:
        number, times = base(frame), exponent(frame)
        if type(times) is not int or not 0 <= times <= limits.POWER:
            raise node.parts[1].error(f"A power is a whole number from 0 to {limits.POWER}.")
        return bounded(number**times, node)

    return CompiledTerm(NUMBER, run, f"({node.text})")


def compile_pair(scope: Scope, left: SyntaxNode, right: SyntaxNode) -> tuple[CompiledTerm, CompiledTerm]:
    """Compiles two sides that should be of one type. A bare word takes its meaning from the other side."""
    if left.kind in ("name", "string"):
        try:
            first = scope.compile(left)
            if not first.constant:
                return first, scope.compile(right, first.type)
        except FormulaError as error:
            if error.source is not left.source or error.start != left.start:
                raise
        second = scope.compile(right)
        return scope.compile(left, second.type), second
    first = scope.compile(left)
    return first, scope.compile(right, first.type)


@compiles("compare")
def _compare(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    (sign,), (first, second) = signs_of(node), compile_pair(scope, *node.parts)
    if not (first.type.fits(second.type) or second.type.fits(first.type)) or first.type.sort in ("list", "map"):
        raise node.error(f"This compares {first.type} with {second.type}.")
    apply, left, right, sorts = OPERATORS[sign], first.run, second.run, {first.type.sort, second.type.sort}
    key: Callable[[Any], Any] | None = None
    if sign not in ("=", "!=") and sorts != {"number"}:
        catalogue = scope.library.catalogues.get(first.type.name) if sorts == {"word"} else None
        if catalogue is None:
            raise node.error(f'"{sign}" compares numbers, or the rows of a table, and this is {first.type}.')
        key = ({None: -1} | {row: place for place, row in enumerate(catalogue.rows)}).__getitem__
    elif "text" in sorts:
        key = _text_key
    outline = outlined(f"({{}} {sign} {{}})", first, second)
    if key:
        return CompiledTerm(TRUTH, lambda frame: apply(key(left(frame)), key(right(frame))))
    return CompiledTerm(TRUTH, lambda frame: apply(left(frame), right(frame)), outline=outline)


def _text_key(text: str | None) -> str:
    return slug(text or "")


@compiles("both", "either")
def _logic(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    terms = [scope.typed(part, TRUTH) for part in node.parts]
    runs, decisive = [term.run for term in terms], node.kind == "either"

    def run(frame: Frame) -> bool:
        for each in runs:
            if each(frame) is decisive:
                return bool(decisive)
        return not decisive

    template = (" or " if decisive else " and ").join(["{}"] * len(terms))
    return CompiledTerm(TRUTH, run, outline=outlined(f"({template})", *terms))


@compiles("negate")
def _negate(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    term = scope.typed(node.parts[0], TRUTH)
    run = term.run
    return CompiledTerm(TRUTH, lambda frame: not run(frame), outline=outlined("(not {})", term))


Side = tuple[Amount, str]
"""One side of a check, and who may see it."""


class Contest(Struct, frozen=True, gc=False):
    """The value of a check: its two sides. It succeeds when `left` meets `right`."""

    left: Side
    right: Side
    left_rolls: bool


@compiles("check")
def _check(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    first, second = (scope.number(part) for part in node.parts)
    explain_left, explain_right, left_rolls = first.explain, second.explain, first.rolls

    def run(frame: Frame) -> Contest:
        given = frame.audience  # The arguments of a named check may have gone into either side.
        left = explain_left(frame), frame.audience
        frame.audience = given
        return Contest(left, (explain_right(frame), frame.audience), left_rolls)

    return CompiledTerm(CHECK, run, outline=outlined("({} - {})", first, second))
