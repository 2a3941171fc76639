"""`same as last turn`: writes last turn's orders into a block."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from turnledger.domain.engine.view import View
from turnledger.domain.errors import Illegal, Problem
from turnledger.domain.events import OrderGiven, standing_prefix
from turnledger.domain.orders.alternatives import options_of
from turnledger.domain.orders.blocks import Line, OrderBlock
from turnledger.domain.orders.comments import strip_comment
from turnledger.domain.orders.rewording import reworded

LastOrders = Callable[[str], Sequence[OrderGiven]]
"""Gives the orders that were in force for an actor when the last turn was resolved."""

_SAME = re.compile(r"same(?: orders)? as (?:the )?last (?:turn|time|round)[.!]?", re.I)


def is_repeat(text: str) -> bool:
    """Whether a line says `same as last turn`."""
    return bool(_SAME.fullmatch(text))


def with_repeats(view: View, block: OrderBlock, actor: str, last_orders: LastOrders) -> OrderBlock:
    """The block, with last turn's orders in place of `same as last turn`. A secret block repeats the secret ones."""
    if not any(is_repeat(line.text) for line in block.lines):
        return block
    lines: list[Line] = []
    problems = list(block.problems)
    # Standing orders are in force already, and a block that adds to them would file them twice.
    last = [each for each in last_orders(actor) if each.secret == block.secret and not (block.more and each.standing)]
    not_repeated = [each.text for each in last if not is_repeatable(view, each)]
    last = [each for each in last if is_repeatable(view, each)]
    for line in block.lines:
        if not is_repeat(line.text):
            lines.append(line)
        elif line.standing:
            problems.append(Problem("Put `every turn:` before each order that is to stand.", line.where))
        elif not last:
            problems.append(Problem("There are no orders from last turn to repeat.", line.where))
        else:
            lines += [repeated_line(view, each, line) for each in last]
            last = []
    return replace(block, lines=lines, problems=problems, not_repeated=not_repeated)


def is_repeatable(view: View, given: OrderGiven) -> bool:
    """Whether `same as last turn` repeats an order. It does not repeat one whose `for N turns` are over."""
    try:
        options = options_of(view, view.index.load_order(given))
    except Illegal:
        options = []  # The rules have been amended. Reading the order again says what is wrong with it.
    return given.turns != 1 and all(option.repeatable for option in options)


def repeated_line(view: View, given: OrderGiven, line: Line) -> Line:
    text = given.text
    with suppress(Illegal):  # Reading the line then says what has become of it.
        text = reworded(view, given)[1]
    where = f'{line.where} ("{strip_comment(text)[:40]}", from last turn)'
    if given.turns:
        return Line(standing_prefix(True, given.turns - 1) + text, where, False)
    return Line(text, where, given.standing)
