"""Puts blocks of orders on the record: new ones from players and the autoplayer, and recorded ones again."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from random import Random
from typing import Any

from msgspec.structs import replace

from turnledger.domain import events as ev
from turnledger.domain.codec import canonical
from turnledger.domain.engine.index import EntityIndex
from turnledger.domain.engine.turn import Turn
from turnledger.domain.engine.view import View
from turnledger.domain.engine.world import World
from turnledger.domain.errors import Illegal
from turnledger.domain.orders.diplomacy.autoplayer import proposals
from turnledger.domain.orders.diplomacy.demo import demo_diplomacy
from turnledger.domain.orders.review import orders_kept, review
from turnledger.domain.orders.syntax import spell
from turnledger.domain.schema.conditional import Conditional
from turnledger.domain.schema.entities import Actor
from turnledger.domain.schema.forms import Order, form_name

PLAYER, AUTOPLAYER, STANDING, RESTORED = "player", "autoplayer", "standing", "restored"
_MOST_PROPOSALS = 200


def block_id(world: World, actor: str) -> str:
    return world.state.next_id(f"{world.number}/{actor}/orders")


def as_filed(order: Order, block: str, number: int, actor: Actor, text: str) -> Order:
    return replace(order, id=f"{block}.{number}", giver=actor.id, typed=text)


def record_block(
    turn: Turn, block: ev.BlockFiled, actor: Actor, orders: Sequence[Order], standing: Mapping[str, int] | None = None
) -> None:
    """Records orders that have passed review. `standing` has the ids of those that stand, with their turns or 0."""
    standing = standing or {}
    given = [
        ev.OrderGiven(
            id=order.id,
            actor=actor.id,
            text=order.typed,
            form=form_name(order),
            args=_stored_args(order),
            phase=order.when,
            audience=order.audience(turn, actor),
            standing=order.id in standing,
            secret=block.secret,
            turns=standing.get(order.id, 0),
        )
        for order in orders
    ]
    turn.recorder.emit(block, *given)
    turn.index.orders |= {order.id: order for order in orders}


def _stored_args(order: Order) -> dict[str, Any]:
    return replace(order, id="", giver="", typed="", when="").args()


def refile(turn: Turn, block: ev.BlockFiled, given: Sequence[ev.OrderGiven]) -> None:
    """Files recorded orders again. Those that are no longer legal stay on the record, and lapse."""
    view = View(turn, block.actor)
    actor = view.find(turn.rules.actor, block.actor)
    if actor is None:
        lapsed = dict.fromkeys((each.id for each in given), f"{turn.state.name_of(block.actor)} is not in the game.")
    else:
        given, lapsed = _reviewed_again(turn, view, actor, orders_kept(view, actor, block.more, block.secret), given)
    turn.recorder.emit(block, *given)
    if lapsed:
        turn.recorder.emit(*(ev.Lapsed(e.id, e.actor, lapsed[e.id], e.actor) for e in given if e.id in lapsed))


def _reviewed_again(
    turn: Turn, view: View, actor: Actor, earlier: list[Order], given: Sequence[ev.OrderGiven]
) -> tuple[list[ev.OrderGiven], dict[str, str]]:
    """The orders as things now stand, and why any of them lapse."""
    index, live, lapsed = turn.index, [], {}
    for each in given:
        try:
            live.append(_loaded(index, each))
        except Illegal as error:
            lapsed[each.id] = str(error)
    reviewed = review(view, actor, earlier, live)
    filed = {order.id: order for order in reviewed.orders}
    while reviewed.objections and (refused := reviewed.refusals()):
        lapsed = refused | lapsed
        reviewed = review(view, actor, earlier, [order for order in reviewed.orders if order.id not in lapsed])
        filed |= {order.id: order for order in reviewed.orders}
    index.orders |= filed
    now = []
    for each in given:
        if (order := filed.get(each.id)) is None:
            now.append(each)
            continue
        # What an order names may have become a secret since it was first filed.
        audience = each.audience if each.id in lapsed else order.audience(turn, actor)
        args = _stored_args(order) if type(order) is Conditional else each.args
        is_same = order.when == each.phase and audience == each.audience and args is each.args
        now.append(each if is_same else replace(each, phase=order.when, audience=audience, args=args))
    return now, lapsed


def _loaded(index: EntityIndex, given: ev.OrderGiven) -> Order:
    """A recorded order. Raises `Illegal` if the rules or the tables no longer have its form, or one of its words."""
    order = index.load_order(given)
    if type(order) is Conditional:
        for option in index.alternatives(order):
            index.check_words(type(option), option.args())
    else:
        index.check_words(type(order), given.args)
    return order


def review_filed(turn: Turn[Any, Any]) -> tuple[list[ev.OrderGiven], list[ev.Lapsed]]:
    """Checks the filed orders under new rules. Returns those that have changed phase, and the lapses of others."""
    state, moved, lapses = turn.state, list[ev.OrderGiven](), list[ev.Lapsed]()
    for actor in turn.actors():
        given = [each for each in state.orders.get(actor.id, ()) if each.id not in state.lapsed]
        now, lapsed = _reviewed_again(turn, View(turn, actor.id), actor, [], given)
        changed = (each for each, was in zip(now, given, strict=True) if canonical(each) != canonical(was))
        moved += [each for each in changed if each.id not in lapsed]
        lapses += [ev.Lapsed(each.id, actor.id, lapsed[each.id], actor.id) for each in given if each.id in lapsed]
    return moved, lapses


def file_standing(turn: Turn) -> None:
    """Opens a turn with the standing orders of the last."""
    by_actor: dict[str, list[ev.OrderGiven]] = {}
    for order in turn.state.standing:
        by_actor.setdefault(order.actor, []).append(order)
    for actor, orders in by_actor.items():
        block = ev.BlockFiled(f"{turn.number}/{actor}/standing", actor, STANDING)
        numbered = enumerate(orders, start=1)
        refile(turn, block, [replace(each, id=f"{block.id}.{n}", turns=max(each.turns - 1, 0)) for n, each in numbered])


def suggest(world: World, actor_id: str, demo: bool = False, spelled: bool = True) -> list[Order]:
    """The block that the autoplayer would file: its proposals, less those that are refused.

    Unless `spelled`, the orders have no text, which only a game that nobody reads can do without.
    """
    view, campaign = View(world, actor_id), world.state.campaign
    actor, block = view.get(Actor, actor_id), block_id(world, actor_id)
    random = Random(f"{campaign['seed'] or campaign['name']}/{world.number}/{actor_id}")
    wanted: list[Order] = []
    # A ruling can take away something that the autoplayer counts on. It then stops at what it has.
    with suppress(Illegal):
        for proposal in islice(
            chain(demo_diplomacy(view, actor) if demo else (), proposals(view, actor, random)), _MOST_PROPOSALS
        ):
            wanted.append(proposal)
    orders = _without_refused(view, actor, orders_kept(view, actor, more=False), wanted, block)
    return [replace(order, typed=spell(order.bare(), view)) for order in orders] if spelled else orders


def _without_refused(view: View, actor: Actor, earlier: list[Order], wanted: list[Order], block: str) -> list[Order]:
    """The proposals that are legal beside those before them, numbered as a block.

    One review of them all is usually enough. After a refusal, the rest are tried one at a time.
    """
    orders = [as_filed(proposal, block, number, actor, "") for number, proposal in enumerate(wanted, start=1)]
    reviewed = review(view, actor, earlier, orders)
    if not (refused := reviewed.refusals()):
        return reviewed.orders
    first = next(place for place, order in enumerate(orders) if order.id in refused)
    kept = _without_refused(view, actor, earlier, wanted[:first], block)
    for proposal in wanted[first + 1 :]:
        reviewed = review(view, actor, [*earlier, *kept], [as_filed(proposal, block, len(kept) + 1, actor, "")])
        if not reviewed.refusals():
            kept += reviewed.orders
    return kept


def autofile(turn: Turn, everyone: bool, demo: bool = False, spelled: bool = True) -> None:
    """Files the autoplayer's orders for the actors that have none: all of them, or just those marked `npc`."""
    if turn.state.held:
        return
    for actor in turn.actors():
        if (everyone or actor.npc) and actor.id not in turn.state.filed:
            block = ev.BlockFiled(block_id(turn, actor.id), actor.id, AUTOPLAYER)
            record_block(turn, block, actor, suggest(turn, actor.id, demo, spelled))
