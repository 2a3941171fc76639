"""Where forces can go, how fast, and what ships can carry."""

from collections.abc import Iterable
from heapq import heappop, heappush

from turnledger.domain import warfare
from turnledger.domain.kit import Amount, amount

from .. import tables as t
from ..model import Province, Ship, World


def ship_role(world: World, ship: Ship) -> t.ShipRole:
    """A type of the GM's own that has no row in `ship_roles` gets the plainest one."""
    return world.tables.ship_roles.get(ship.type) or t.ShipRole()


def berths(world: World, ships: Iterable[Ship]) -> int:
    """How many soldiers some ships can carry."""
    return sum(ship_role(world, ship).berths for ship in ships if not ship.turns_left)


def can_enter(province: Province, by_ship: bool) -> bool:
    if by_ship:
        return province.sea or province.coastal or province.river
    return not province.sea


def marching_cost(world: World, province: Province) -> Amount:
    """The movement points that it takes to enter a province on foot."""
    roads = amount(infrastructure=province.infrastructure, tracks=1)
    return amount(march=world.tables.march_cost).over(roads=roads).up()


def quickest_route(world: World, realm: str, start: Province, goal: Province, by_ship: bool) -> tuple[str, ...] | None:
    """The ids of the provinces to enter, in order, or None if there is no way. Only the last may be an enemy's."""
    queue: list[tuple[int, tuple[str, ...], str]] = [(0, (), start.id)]
    seen = {start.id}
    while queue:
        spent, route, here = heappop(queue)
        if here == goal.id:
            return route
        # A step costs the same from every side, so the first route to reach a province is its quickest.
        for ahead in world.linked(world.get(Province, here), "neighbours"):
            barred = ahead.id != goal.id and warfare.at_war(world, realm, ahead.owner)
            if ahead.id not in seen and can_enter(ahead, by_ship) and not barred:
                seen.add(ahead.id)
                cost = 1 if by_ship else marching_cost(world, ahead).whole
                heappush(queue, (spent + cost, (*route, ahead.id), ahead.id))
    return None
