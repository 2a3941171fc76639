"""What became of each order in a turn."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from turnledger.domain import events as ev
from turnledger.domain.schema.conditional import phases_of
from turnledger.domain.schema.facts import CONDITION_FAILED, ORDER_FAILED
from turnledger.projections.history import History


class OrderFate(Struct):
    """What became of one order.

    `status` is `pending`, `done`, `failed`, `skipped` (by an `if`) or `replaced`. `source` is its block's.
    """

    order: ev.OrderGiven
    source: str
    status: str = "pending"
    reason: str = ""


def order_fates(events: Iterable[ev.Stored]) -> dict[str, OrderFate]:
    """The orders among one turn's events, by id and as filed. Give it the turn from its start."""
    fates: dict[str, OrderFate] = {}
    pending: dict[str, list[OrderFate]] = {}
    source = ""
    for event in events:
        if isinstance(event, ev.Outcome):
            if event.kind == ORDER_FAILED.kind and (fate := fates.get(event.figures["id"])):
                fate.status, fate.reason = "failed", event.figures["reason"]
            elif event.kind == CONDITION_FAILED.kind and (fate := fates.get(event.figures["id"])):
                fate.status, fate.reason = (
                    ("pending", "") if event.figures["instead"] else ("skipped", event.figures["reason"])
                )
        elif isinstance(event, ev.BlockFiled):
            source = event.restores.source if event.restores else event.source
            if not event.more:
                own = pending.get(event.actor, [])
                _settle((fate for fate in own if fate.order.secret == event.secret), "replaced")
                pending[event.actor] = [fate for fate in own if fate.status == "pending"]
        elif isinstance(event, ev.OrderGiven):
            fates[event.id] = OrderFate(event, source)
            pending.setdefault(event.actor, []).append(fates[event.id])
        elif isinstance(event, ev.Lapsed) and (fate := fates.get(event.input)):
            fate.status, fate.reason = "failed", event.reason
        elif isinstance(event, ev.PhaseResolved):
            _settle((fate for own in pending.values() for fate in own if event.phase in phases_of(fate.order)), "done")
    return fates


def fates_in_turn(history: History, turn: int) -> dict[str, OrderFate]:
    """One turn's orders by id. Only its inputs are read, which tell what was replaced but not what failed."""
    return order_fates(history.inputs(turn, turn))


def taken_back_ids(events: Sequence[ev.Stored]) -> set[str]:
    """The ids of the blocks and orders, among one turn's events, that came in a paste which the GM took back."""
    blocks = {each for e in events if isinstance(e, ev.BlockFiled) and e.restores for each in e.restores.blocks}
    return blocks and blocks | {e.id for e in events if isinstance(e, ev.OrderGiven) and e.block in blocks}


def _settle(fates: Iterable[OrderFate], status: str) -> None:
    for fate in fates:
        if fate.status == "pending":
            fate.status = status
