"""The orders of the phase that is running."""

from collections.abc import Container, Iterable

from turnledger.domain.engine.recorder import Because
from turnledger.domain.schema.forms import Order


class Agenda:
    """Holds a phase's orders by actor, and knows which have been taken up. A subclass adds `if` and `else`."""

    def __init__(self, orders: Iterable[Order] = ()) -> None:
        self.by_actor: dict[str, list[Order]] = {}
        self.handled: set[str] = set()
        """The ids of the orders that have been taken up, or have failed."""
        self.succeeding: dict[str, Order] = {}
        """The orders that have been taken up and have not failed, by id."""
        self.watched: Container[str] = ()
        """The actors whose orders `permits` is asked about."""
        for order in orders:
            self.by_actor.setdefault(order.giver, []).append(order)

    def due(self, actor_ids: Iterable[str]) -> list[Order]:
        """The orders of some actors that have not been handled, as listed."""
        return [order for each in actor_ids for order in self.by_actor.get(each, ()) if order.id not in self.handled]

    def take_up(self, order: Order, runs: bool) -> bool:
        """Says whether a rule may act on an order. `runs` is set if `Order.run` will do all of it."""
        if order.giver in self.watched and not self.permits(order, runs):
            return False
        self.handled.add(order.id)
        self.succeeding[order.id] = order
        return True

    def permits(self, order: Order, runs: bool) -> bool:
        return True

    def fail(self, order: Order, reason: str, because: Because) -> bool:
        """Notes that an order has failed. Returns whether the failure is still to be recorded."""
        self.handled.add(order.id)
        self.succeeding.pop(order.id, None)
        return True
