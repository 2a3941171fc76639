"""Pastes: the sets of orders that were recorded in the open turn, and taking one back when more has happened since.

A paste is the work of one `submit`, whoever made it. Later events may have been published or rolled, so they stay as
they are. The paste is cancelled by filing its actors' orders again as they would stand without it.
"""

from collections.abc import Callable, Collection, Iterator

from msgspec import Struct
from msgspec.structs import replace

from turnledger.domain import events as ev
from turnledger.domain import hints
from turnledger.domain.errors import Refusal
from turnledger.domain.game import Game
from turnledger.domain.game.readjudication import RecordedInput
from turnledger.domain.message_memory import MessageMemory, memory_key
from turnledger.domain.orders.filing import RESTORED, block_id, refile
from turnledger.domain.schema.conditional import phases_of
from turnledger.domain.state import State, apply
from turnledger.ledger_store import Entry
from turnledger.projections.history import History


class Paste(Struct):
    """One `submit`, with those of its blocks that no later block has replaced, and their orders."""

    entry: Entry
    blocks: list[ev.BlockFiled]
    orders: list[ev.OrderGiven]


def pastes_in_force(history: History) -> list[Paste]:
    """The open turn's pastes that still decide somebody's orders, newest first."""
    pastes, replaced, taken_back = [], set[tuple[str, bool]](), set[str]()
    for entry in reversed(list(history.entries(history.open_turn))):
        inputs, blocks = history.inputs_of(entry), list[ev.BlockFiled]()
        for block in reversed([event for event in inputs if isinstance(event, ev.BlockFiled)]):
            if block.restores:
                taken_back.update(block.restores.blocks)
            elif block.id not in taken_back and (block.actor, block.secret) not in replaced:
                blocks.insert(0, block)
                if not block.more:
                    replaced.add((block.actor, block.secret))
        if blocks and entry.label == "submit":
            pastes.append(Paste(entry, blocks, _orders_of(blocks, inputs)))
    return pastes


def _orders_of(blocks: list[ev.BlockFiled], inputs: Collection[ev.Stored]) -> list[ev.OrderGiven]:
    ids = {block.id for block in blocks}
    return [event for event in inputs if isinstance(event, ev.OrderGiven) and event.block in ids]


def restore_orders(game: Game, history: History, paste: Paste) -> None:
    """Files the orders of a paste's actors as they would stand if it had never been recorded."""
    state = game.state
    pasted = [event for event in history.inputs_of(paste.entry) if isinstance(event, ev.BlockFiled)]
    without = _state_without(history, {block.id for block in pasted})
    _refuse_if_too_late(state, paste)
    for actor, secret in dict.fromkeys((block.actor, block.secret) for block in paste.blocks):
        orders = [order for order in without.orders.get(actor, ()) if order.secret == secret]
        carried_out = {order.id: order for order in state.orders.get(actor, ()) if order.phase in state.done}
        standing, again = dict[str, int](), list[ev.OrderGiven]()
        for order in orders:
            # An order that an earlier restoration filed again has another id now.
            if twin := next((e for e in carried_out.values() if (e.text, e.secret) == (order.text, secret)), None):
                del carried_out[twin.id]
                standing |= {twin.id: order.turns} if order.standing else {}
            else:
                again.append(order)
        memory = without.messages.get(memory_key(actor, secret), MessageMemory())
        restoration = ev.Restoration(
            blocks=[block.id for block in pasted if (block.actor, block.secret) == (actor, secret)],
            source=without.filed.get(actor, ""),
            standing=standing,
            messages=memory.keys,
            latest=memory.latest,
            settled=memory.settled,
        )
        block = ev.BlockFiled(block_id(game.turn, actor), actor, RESTORED, secret=secret, restores=restoration)
        refile(game.turn, block, [replace(order, id=f"{block.id}.{n}") for n, order in enumerate(again, start=1)])


def without_taken_back(
    inputs: list[RecordedInput], for_actor: Callable[[str], bool] = lambda actor: True
) -> list[RecordedInput]:
    """A turn's inputs as if the pastes that were taken back had never been made, for some actors or for all.

    A restoration is a copy of the orders that stood before the paste, so it does not fit a history that had others.
    """
    gone = set[str]()
    for event, _ in inputs:
        if isinstance(event, ev.BlockFiled) and event.restores and for_actor(event.actor):
            gone |= {event.id, *event.restores.blocks}
    return [(event, orders) for event, orders in inputs if event.id not in gone] if gone else inputs


def _refuse_if_too_late(state: State, paste: Paste) -> None:
    for order in paste.orders:
        if order.id not in state.lapsed and not state.done.keys().isdisjoint(phases_of(order)):
            problem = f"The order “{order.text}” of {state.name_of(order.actor)} has been carried out."
            raise Refusal(problem, "Undo the resolve first, or correct the order in a what-if.")
    if state.held:
        raise Refusal(f"Turn {state.turn} has been resolved.", "Undo the resolve first.")
    if state.lock:
        raise Refusal(f"Orders for turn {state.turn} are locked, so none can be taken back.", hints.UNLOCK)


def _state_without(history: History, blocks: set[str]) -> State:
    """The open turn's orders and remembered messages, without some blocks.

    A later restoration may have copied their orders, so it is left out too, along with the paste that it took back.
    """
    inputs = list(history.inputs(history.open_turn))
    filed = [event for event in inputs if isinstance(event, ev.BlockFiled)]
    for place, later in reversed(list(enumerate(filed))):
        if later.restores and any(earlier.id in blocks for earlier in filed[:place]):
            blocks = blocks | {later.id, *later.restores.blocks}

    def filings() -> Iterator[ev.Foldable]:
        for event in inputs:
            if isinstance(event, ev.PhaseResolved):
                yield event
            elif isinstance(event, ev.BlockFiled | ev.OrderGiven):
                block = event.block if isinstance(event, ev.OrderGiven) else event.id
                if block not in blocks:
                    yield event

    state = history.state(history.open_turn - 1)
    apply(state, filings())
    return state
