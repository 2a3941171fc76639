"""The block of orders that ends an actor's report. Sent back untouched, it changes nothing."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from turnledger.domain.engine.view import View
from turnledger.domain.errors import Illegal
from turnledger.domain.events import OrderGiven
from turnledger.domain.lazy import LazyModule
from turnledger.domain.orders.filing import AUTOPLAYER
from turnledger.domain.orders.review import review
from turnledger.domain.orders.rewording import orders_code, reworded
from turnledger.domain.orders.syntax import usages
from turnledger.domain.schema.entities import Actor
from turnledger.domain.schema.forms import Order
from turnledger.domain.words import counted
from turnledger.projections.orders import OrderFate

if TYPE_CHECKING:
    from turnledger.domain.orders import blocks
else:
    blocks = LazyModule("turnledger.domain.orders.blocks")

_PLAIN_NAME = re.compile(r"(?!(?:the )?(?:this|next|last|turn)\b)[a-z]+(?: [a-z]+)*", re.I | re.A)
"""A name that is sure to read back from a header. For most names, that spares loading the reader of posts."""


def reminders(view: View) -> list[str]:
    """How each order is written, as comments."""
    lines = [
        "# Write one order a line, without the #.",
        "# Put `every turn:` or `for 3 turns:` before one to make it stand.",
    ]
    for form in view.index.forms.values():
        lines.append(f"#   {usages(form, view.tables)[0]}{'' if form.actions else '  (free)'}")
    return [*lines, "#   ORDER else ORDER", '#   if FORMULA: ORDER, or if "WORDS FOR THE GM": ORDER']


def order_form(view: View, actor: Actor, fates: dict[str, OrderFate], forms: Sequence[str]) -> str:
    """The block of orders that ends an actor's report.

    `view` is the actor's own, of the open turn, and `fates` are that turn's.
    """
    state, rules = view.state, view.rules
    # The form may be posted in public, and sending it leaves secret orders alone.
    held = [each for each in state.orders.get(actor.id, []) if fates[each.id].source != AUTOPLAYER and not each.secret]
    # Once a phase has run, a block that replaced the old one would end the standing orders of that phase.
    adding = bool(state.done)
    lines = [_header(actor, state.turn, adding)]
    if rules.actions:
        actions = rules.actions(view, actor)
        lines.append(f"# You have {counted(actions, 'action')} this turn.")
    if adding:
        lines += [f"# Already given: {given.prefix}{given.text}".replace("\n", " ") for given in held]
    else:
        lines += _kept(view, actor, held)
    if forms:
        # By this code, a form that comes back in a quoted or attached report is known not to have been filled in.
        code = orders_code((line, False) for line in lines[1:] if not line.startswith("#"))
        forms = [*forms, f"# Form {code}"]
    return "\n".join([*lines, "", *forms, "End"])


def _header(actor: Actor, turn: int, adding: bool) -> str:
    """The block's header.

    It has the actor's id in place of a name that would not read back, such as one with a colon.
    """
    opening = "More orders for" if adding else "Orders for"
    named = f"{opening} {actor.name}, turn {turn}"
    if _PLAIN_NAME.fullmatch(actor.name):
        return named
    read = [(block.actor, block.turn, block.lines, block.problems) for block in blocks.find_blocks(named, "").blocks]
    return named if read == [(actor.name, turn, [], [])] else f"{opening} {actor.id}, turn {turn}"


def _kept(view: View, actor: Actor, held: list[OrderGiven]) -> Iterator[str]:
    """The orders in force. One that would now be refused becomes a comment."""
    refused: dict[str, str] = {}
    live: dict[str, Order] = {}
    for given in held:
        try:
            order, text = reworded(view, given)
            live[given.id] = replace(order, id=given.id, giver=actor.id, typed=text)
        except Illegal as error:
            refused[given.id] = str(error)
    while more := review(view, actor, [], [order for key, order in live.items() if key not in refused]).refusals():
        refused |= more
    for given in held:
        if given.id in refused:
            yield f"# No longer possible: {given.text}. {refused[given.id]}".replace("\n", " ")
        else:
            yield given.prefix + live[given.id].typed
