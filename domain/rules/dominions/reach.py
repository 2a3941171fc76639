"""Where a realm can get to: over land, along roads, and by ship."""

from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush

from .grid import around, distance
from .model import Hex, Realm, World
from .tables import SEA


def _search(world: World, start: str, goal: str, passable: Callable[[Hex], bool]) -> Iterator[str]:
    """The hexes that can be reached from `start`, those nearest the goal first."""
    seen, frontier = {start}, [(0, start)]
    while frontier:
        _, here = heappop(frontier)
        yield here
        for there in around(here):
            if there not in seen and (found := world.find(Hex, there)) and passable(found):
                seen.add(there)
                heappush(frontier, (distance(there, goal), there))


def _joined(world: World, one: str | None, other: str | None, passable: Callable[[Hex], bool]) -> bool:
    ends = world.find(Hex, one), world.find(Hex, other)
    if not (one and other and all(end and passable(end) for end in ends)):
        return False
    # Searching from both ends stops when the smaller side runs out, however large the other is.
    steps = zip(_search(world, one, other, passable), _search(world, other, one, passable), strict=False)
    return any(here == other or there == one for here, there in steps)


def by_land(world: World, start: str | None, end: str | None) -> bool:
    """Whether land, whoever holds it, joins two hexes."""
    return _joined(world, start, end, lambda each: each.terrain != SEA)


def by_road(world: World, realm: Realm, other: Realm) -> bool:
    """Whether an unbroken road joins two capitals."""
    return _joined(world, realm.capital, other.capital, lambda each: each.road)


def coasts(world: World, realm: Realm) -> list[Hex]:
    return [each for each in world.all(Hex, owner=realm.id) if each.on_coast(world)]


def within(reach: int, ports: Iterable[Hex], target: Hex) -> bool:
    return any(distance(port.id, target.id) <= reach for port in ports)


def borders(world: World, realm: Realm, target: Hex) -> bool:
    return any((other := world.find(Hex, each)) and other.owner == realm.id for each in around(target.id))
