"""Where forces can go, how fast, and what ships can carry."""

from collections.abc import Iterable
from functools import lru_cache
from heapq import heappop, heappush

from turnledger.domain import warfare
from turnledger.domain.kit import Amount, amount

from .. import tables as t
from ..model import Province, Ship, World


def ship_role(world: World, ship: Ship) -> t.ShipRole:
    """A ship's figures for war. A type of the GM's own with no row in `ship_roles` gets the plainest."""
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
    return _marching_cost(world.tables.march_cost, province.infrastructure)


@lru_cache(maxsize=256)
def _marching_cost(march: int, infrastructure: int) -> Amount:
    return amount(march=march).over(roads=amount(infrastructure=infrastructure, tracks=1)).up()


def quickest_route(world: World, realm: str, start: Province, goal: Province, by_ship: bool) -> tuple[str, ...] | None:
    """The ids of the provinces to enter, in order, or None if there is no way. Only the last may be an enemy's."""
    if start.id == goal.id:
        return ()
    if goal.id in start.neighbours and can_enter(goal, by_ship):
        return (goal.id,)
    queue: list[tuple[int, tuple[str, ...], str]] = [(0, (), start.id)]
    seen = {start.id}
    while queue:
        spent, route, here = heappop(queue)
        # A step costs the same from every side, so the first route to reach a province is its quickest.
        for ahead in world.linked(world.get(Province, here), "neighbours"):
            if ahead.id in seen or not can_enter(ahead, by_ship):
                continue
            if ahead.id == goal.id:
                return (*route, ahead.id)
            seen.add(ahead.id)
            if not warfare.at_war(world, realm, ahead.owner):
                cost = 1 if by_ship else marching_cost(world, ahead).whole
                heappush(queue, (spent + cost, (*route, ahead.id), ahead.id))
    return None
