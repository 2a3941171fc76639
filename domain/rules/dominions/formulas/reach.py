"""Where a realm can get to: over land, along roads, and by ship."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from ..model import Hex, Realm, World
from ..model.grid import distance, neighbours_of, towards
from ..tables import SEA

RoadTest: TypeAlias = Callable[[str | None, str | None], bool]
"""Says whether an unbroken road joins two hexes."""


def _joined(world: World, one: str | None, other: str | None, passable: Callable[[Hex], bool]) -> bool:
    """Whether passable hexes join two. It searches from both ends by turns, and so stops with the smaller side."""
    find = world.find
    start, end = find(Hex, one), find(Hex, other)
    if not (start and end and passable(start) and passable(end)):
        return False
    trail, seen, goal = [start.id], {start.id}, end.id
    other_trail, other_seen, other_goal = [end.id], {end.id}, start.id
    while trail and start.id != end.id:
        for there in towards(trail[-1], goal):
            if there in other_seen:
                return True
            if there not in seen and (found := find(Hex, there)) and passable(found):
                seen.add(there)
                trail.append(there)
                break
        else:
            trail.pop()
        trail, seen, goal, other_trail, other_seen, other_goal = other_trail, other_seen, other_goal, trail, seen, goal
    return start.id == end.id


def by_land(world: World, start: str | None, end: str | None) -> bool:
    """Whether land, whoever holds it, joins two hexes."""
    return _joined(world, start, end, lambda each: each.terrain != SEA)


def overseas(world: World, capital: str | None, site: Hex) -> bool:
    """Whether sea parts a hex from a capital. A gap in the map is not sea."""
    if by_land(world, capital, site.id):
        return False
    reached, seen = [site], {site.id}
    for here in reached:
        if here.on_coast(world):
            return True
        onward = [found for each in neighbours_of(here.id) if each not in seen and (found := world.find(Hex, each))]
        seen.update(each.id for each in onward)
        reached += onward
    return False


def by_road(world: World, start: str | None, end: str | None) -> bool:
    """Whether an unbroken road joins two hexes. To ask it of every route, use `RoadNetworks`."""
    return _joined(world, start, end, lambda each: each.road)


class RoadNetworks:
    """The whole map's roads, sorted into unbroken networks."""

    def __init__(self, world: World) -> None:
        self._networks: dict[str | None, list[str]] = {}
        self.add(world.all(Hex, road=True))

    def add(self, hexes: Iterable[Hex]) -> None:
        """Takes in any new road in these hexes."""
        networks = self._networks
        for land in hexes:
            if land.road and land.id not in networks:
                ours = networks[land.id] = [land.id]
                for theirs in filter(None, map(networks.get, neighbours_of(land.id))):
                    if theirs is not ours:
                        if len(theirs) >= len(ours):
                            ours, theirs = theirs, ours
                        ours += theirs
                        for joined in theirs:
                            networks[joined] = ours

    def join(self, start: str | None, end: str | None) -> bool:
        return start in self._networks and self._networks[start] is self._networks.get(end)


def coasts(world: World, realm: Realm) -> list[Hex]:
    return [each for each in world.all(Hex, owner=realm.id) if each.on_coast(world)]


def within(reach: int, ports: Iterable[Hex], target: Hex) -> bool:
    return any(distance(port.id, target.id) <= reach for port in ports)


def borders(world: World, realm: Realm, target: Hex) -> bool:
    return any((other := world.find(Hex, each)) and other.owner == realm.id for each in neighbours_of(target.id))
