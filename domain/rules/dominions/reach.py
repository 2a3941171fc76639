"""Where a realm can get to: over land, along roads, and by ship."""

from collections.abc import Callable, Iterable

from .grid import around, distance, towards
from .model import Hex, Realm, World
from .tables import SEA


def _joined(world: World, one: str | None, other: str | None, passable: Callable[[Hex], bool]) -> bool:
    """Feels its way from both ends by turns, so it stops when the smaller side runs out, however large the other."""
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


def by_road(world: World, realm: Realm, other: Realm) -> bool:
    """Whether an unbroken road joins two capitals."""
    return _joined(world, realm.capital, other.capital, lambda each: each.road)


def coasts(world: World, realm: Realm) -> list[Hex]:
    return [each for each in world.all(Hex, owner=realm.id) if each.on_coast(world)]


def within(reach: int, ports: Iterable[Hex], target: Hex) -> bool:
    return any(distance(port.id, target.id) <= reach for port in ports)


def borders(world: World, realm: Realm, target: Hex) -> bool:
    return any((other := world.find(Hex, each)) and other.owner == realm.id for each in around(target.id))
