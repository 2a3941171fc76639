"""Reads and reviews the orders in one block, records them, and writes the receipt."""

from msgspec import Struct

from turnledger.domain import events as ev
from turnledger.domain import limits
from turnledger.domain.engine.turn import Turn
from turnledger.domain.engine.view import View
from turnledger.domain.errors import Illegal, NotNow, Problem, Refusal
from turnledger.domain.orders.blocks import Line, OrderBlock
from turnledger.domain.orders.dead_ends import UnreadableLine
from turnledger.domain.orders.filing import PLAYER, as_filed, block_id, record_block
from turnledger.domain.orders.reading import read_order, split_duration, swallowed_order
from turnledger.domain.orders.review import is_refusal, orders_kept, review_with_warnings
from turnledger.domain.orders.syntax import spell
from turnledger.domain.schema.entities import Actor
from turnledger.domain.schema.forms import Order, form_name

FREE_FORM_HINT = "For something that the rules do not cover, write `action: TEXT` or `ask: TEXT`."
_SWALLOWED = '"else {}" is read as part of the text. To make it an order, start a line of its own with it.'


class Receipt(Struct):
    """What became of a block. `ended` lists the standing orders that it stopped."""

    actor: str
    name: str
    turn: int
    more: bool
    understood: list[str]
    warnings: list[Problem]
    ignored: list[str]
    replaced: list[str]
    ended: list[str]
    secret: bool = False
    not_repeated: list[str] = []


def submit(
    turn: Turn, actor_id: str, block: OrderBlock, message: str = "", sent: str = "", problems: int = 0
) -> Receipt:
    """Records an actor's block, or raises `Refusal` with all its problems and records nothing.

    `message` and `sent` are what the ledger remembers of where it came from. `problems` counts those of earlier blocks.
    """
    if block.turn not in (None, turn.number):
        wrong_turn = f"These orders are for turn {block.turn}, and the open turn is {turn.number}."
        raise Refusal([Problem(wrong_turn, block.where), *block.problems])
    if f"{turn.number}/{actor_id}/orders#{limits.BLOCKS_PER_ACTOR}" in turn.state.used:
        raise Refusal(Problem(f"An actor sends at most {limits.BLOCKS_PER_ACTOR:,} blocks a turn.", block.where))
    view, new_id = View(turn, actor_id), block_id(turn, actor_id)
    actor = view.get(Actor, actor_id)
    earlier = orders_kept(view, actor, block.more, block.secret)
    if len(earlier) + len(block.lines) > limits.ORDERS_PER_ACTOR:
        raise Refusal(Problem(f"An actor gives at most {limits.ORDERS_PER_ACTOR} orders a turn.", block.where))
    orders: list[Order] = []
    lines: dict[str, Line] = {}
    standing: dict[str, int] = {}
    errors: list[tuple[Line, Illegal]] = []
    for number, line in enumerate(block.lines, start=1):
        try:
            suggest = problems + len(errors) < limits.SUGGESTIONS
            turns, text = split_duration(view, line.text)
            order = as_filed(read_order(view, text, suggest), new_id, number, actor, text)
            orders.append(order)
            lines[order.id] = line
            if turns or line.standing:
                standing[order.id] = turns
            if swallowed := swallowed_order(view, order):
                errors.append((line, NotNow(_SWALLOWED.format(swallowed))))
        except Illegal as error:
            errors.append((line, error))
    reviewed = review_with_warnings(view, actor, earlier, orders)
    errors += [(lines[order.id], error) for order, error in reviewed.objections]
    places = {id(line): place for place, line in enumerate(block.lines)}
    errors.sort(key=lambda pair: places[id(pair[0])])
    if refused := [*block.problems, *(Problem(str(e), line.where) for line, e in errors if is_refusal(e))]:
        raise Refusal(refused, FREE_FORM_HINT if any(isinstance(e, UnreadableLine) for _, e in errors) else "")
    old = [] if block.more else [each for each in turn.state.orders.get(actor_id, []) if each.secret == block.secret]
    renewed = [(form_name(order), order.typed.casefold()) for order in orders if order.id in standing]
    receipt = Receipt(
        actor=actor_id,
        name=actor.name,
        turn=turn.number,
        more=block.more,
        understood=[ev.standing_prefix(o.id in standing, standing.get(o.id, 0)) + spell(o, view) for o in orders],
        warnings=[Problem(str(error), line.where) for line, error in errors],
        ignored=list(block.ignored),
        replaced=[given.text for given in old if not given.standing and given.phase not in turn.state.done],
        ended=[g.text for g in old if g.standing and (g.form, g.text.casefold()) not in renewed],
        secret=block.secret,
        not_repeated=list(block.not_repeated),
    )
    filed = ev.BlockFiled(new_id, actor_id, PLAYER, block.more, block.typed, block.secret, message, sent)
    record_block(turn, filed, actor, reviewed.orders, standing)
    return receipt
