"""Takes a player's block from its text to the record, and writes the receipt."""

from typing import Any

from msgspec import Struct

from turnledger.domain import events as ev
from turnledger.domain import limits
from turnledger.domain.audience import PUBLIC
from turnledger.domain.engine.turn import Turn
from turnledger.domain.engine.view import View
from turnledger.domain.errors import Illegal, Problem, Refusal
from turnledger.domain.ids import slug
from turnledger.domain.orders.blocks import Block, Line
from turnledger.domain.orders.comments import strip_comment
from turnledger.domain.orders.filing import PLAYER, block_id, record_block, stamped
from turnledger.domain.orders.grammar import Unreadable, read_line
from turnledger.domain.orders.review import advise, is_refusal, staying
from turnledger.domain.orders.syntax import spell
from turnledger.domain.schema.entities import Actor
from turnledger.domain.schema.forms import Order
from turnledger.domain.schema.shapes import Ref
from turnledger.domain.schema.values import unknown

FREE_FORM_HINT = "For something that the rules do not cover, write `action: TEXT` or `ask: TEXT`."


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


def submit(
    turn: Turn[Any, Any], block: Block, only: str | None = None, sender: str | None = None, problems: int = 0
) -> Receipt:
    """Records a block, or raises `Refusal` with all its problems and records nothing.

    `only` is the one actor that may be ordered for, and `sender` the address that a mail came from.
    `problems` counts those of earlier blocks.
    """
    try:
        actor_id = _author(turn, block, only, sender, problems < limits.SUGGESTIONS)
    except Illegal as error:
        raise Refusal([Problem(str(error), block.where), *block.problems]) from None
    if f"{turn.number}/{actor_id}/orders#{limits.BLOCKS_PER_ACTOR}" in turn.state.used:
        raise Refusal(Problem(f"An actor sends at most {limits.BLOCKS_PER_ACTOR:,} blocks a turn.", block.where))
    view, new_id = View(turn, actor_id), block_id(turn, actor_id)
    actor, earlier = view.get(Actor, actor_id), staying(view, view.get(Actor, actor_id), block.more)
    if len(earlier) + len(block.lines) > limits.ORDERS_PER_ACTOR:
        raise Refusal(Problem(f"An actor gives at most {limits.ORDERS_PER_ACTOR} orders a turn.", block.where))
    orders: list[Order] = []
    lines: dict[str, Line] = {}
    errors: list[tuple[Line, Illegal]] = []
    for number, line in enumerate(block.lines, start=1):
        try:
            suggest = problems + len(errors) < limits.SUGGESTIONS
            order = read_line(view, view.index.forms.values(), line.text, suggest=suggest)
            orders.append(stamped(order, new_id, number, actor, strip_comment(line.text)))
            lines[orders[-1].id] = line
        except Illegal as error:
            errors.append((line, error))
    errors += [(lines[order.id], error) for order, error in advise(view, actor, earlier, orders)]
    places = {line: place for place, line in enumerate(block.lines)}
    errors.sort(key=lambda pair: places[pair[0]])
    if refused := [*block.problems, *(Problem(str(e), line.where) for line, e in errors if is_refusal(e))]:
        raise Refusal(refused, FREE_FORM_HINT if any(isinstance(e, Unreadable) for _, e in errors) else "")
    old = [] if block.more else turn.state.orders.get(actor_id, [])
    standing = [lines[order.id].standing for order in orders]
    renewed = [(type(o), o.typed.casefold()) for o, stands in zip(orders, standing, strict=True) if stands]
    receipt = Receipt(
        *(actor_id, actor.name, turn.number, block.more),
        understood=["every turn: " * stands + spell(o, view) for o, stands in zip(orders, standing, strict=True)],
        warnings=[Problem(str(error), line.where) for line, error in errors],
        ignored=list(block.ignored),
        replaced=[given.text for given in old if not given.standing and given.phase not in turn.state.done],
        ended=[g.text for g in old if g.standing and (view.index.forms[g.form], g.text.casefold()) not in renewed],
    )
    record_block(turn, ev.BlockFiled(new_id, actor_id, PLAYER, block.more, block.typed), actor, orders, standing)
    return receipt


def _author(turn: Turn[Any, Any], block: Block, only: str | None, sender: str | None, suggest: bool) -> str:
    view = View(turn, only or PUBLIC)
    if not suggest and view.lookup(slug(block.actor), Ref.ACTOR) is None:
        raise unknown(view.index.label(Ref.ACTOR), block.actor, ())
    actor = turn.get(Actor, view.identify(block.actor, Ref.ACTOR))
    if only is not None and actor.id != only:
        raise Illegal(
            f"These orders are for {actor.name}, and only {turn.state.name_of(only)} may be ordered for here."
        )
    if sender is not None and actor.email and sender.casefold() != actor.email.strip().casefold():
        raise Illegal(
            f"This mail is from {sender or 'no address'}, which is not the address on record for {actor.name}."
        )
    if block.turn not in (None, turn.number):
        raise Illegal(f"These orders are for turn {block.turn}, and the open turn is {turn.number}.")
    return actor.id
