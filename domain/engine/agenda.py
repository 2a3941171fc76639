"""The orders of the phase that is running."""

from collections.abc import Iterable

from turnledger.domain.schema.forms import Order


class Agenda:
    """Holds a phase's orders by actor, and the ids of those that have been `handled`: run, failed or taken up."""

    def __init__(self, orders: Iterable[Order] = ()) -> None:
        self.by_actor: dict[str, list[Order]] = {}
        self.handled: set[str] = set()
        for order in orders:
            self.by_actor.setdefault(order.giver, []).append(order)

    def due(self, actor_ids: Iterable[str]) -> list[Order]:
        """The orders of some actors that have not been handled, as listed."""
        return [order for each in actor_ids for order in self.by_actor.get(each, ()) if order.id not in self.handled]
