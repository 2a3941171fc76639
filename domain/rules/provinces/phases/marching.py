"""A turn's movement of units and ships. All realms move at once, so each goes by where the others started."""

from collections.abc import Sequence

from msgspec import Struct

from turnledger.domain import warfare
from turnledger.domain.kit import Amount, amount, replace

from .. import facts
from .. import formulas as f
from ..formulas import routes
from ..model import Force, Province, Ship, Turn, Unit


class MarchingColumn(Struct):
    """Forces of one realm that travel together: either units on foot, or ships and the units aboard them."""

    owner: str
    start: str
    route: tuple[str, ...]
    units: list[Unit]
    ships: list[Ship]

    @property
    def forces(self) -> list[Force]:
        return [*self.units, *self.ships]


def march(turn: Turn) -> warfare.Arrivals:
    forces = f.forces(turn)
    columns = _columns(turn, [force for force in forces if force.march_route is not None])
    present: dict[str, set[str]] = {}
    for force in forces if columns else ():
        present.setdefault(force.whereabouts, set()).add(force.owner)
    arrivals: dict[str, set[str]] = {}
    for column in columns:
        if end := _advance(turn, column, present):
            arrivals.setdefault(end, set()).add(column.owner)
    return arrivals


def _columns(turn: Turn, moving: Sequence[Unit | Ship]) -> list[MarchingColumn]:
    """Groups the moving forces. Ships carry the units that share their place and route, if they have room."""
    groups: dict[tuple[str, str, tuple[str, ...]], list[Unit | Ship]] = {}
    for force in moving:
        groups.setdefault((force.owner, force.whereabouts, force.march_route or ()), []).append(force)
    columns = []
    for (owner, start, route), group in sorted(groups.items()):
        afloat = MarchingColumn(owner, start, route, [], [force for force in group if isinstance(force, Ship)])
        on_foot = MarchingColumn(owner, start, route, [], [])
        room = routes.berths(turn, afloat.ships)
        for unit in group:
            if isinstance(unit, Unit) and unit.men <= room:
                afloat.units.append(unit)
                room -= unit.men
            elif isinstance(unit, Unit):
                on_foot.units.append(unit)
        columns += [column for column in (afloat, on_foot) if column.forces]
    return columns


def _advance(turn: Turn, column: MarchingColumn, present: dict[str, set[str]]) -> str | None:
    """Moves a column as far as its points go. Returns the province in which its march ends, if it does."""
    here, route = turn.get(Province, column.start), column.route
    points = min(force.march_points or 0 for force in column.forces) + turn.tables.movement_points
    if not route:
        _halt(turn, column, here, "")
        return here.id
    while True:
        ahead = turn.get(Province, route[0])
        if obstacle := _obstacle(turn, column, here, ahead):
            _halt(turn, column, here, obstacle)
            return None
        cost = _step_cost(turn, column, ahead)
        if points < cost.whole:
            with turn.outcome(facts.UNDER_WAY, column.owner, forces=column.forces, province=ahead, points=points):
                _place(turn, column, here, route, points)
            return None
        points -= cost.whole
        met = any(warfare.at_war(turn, column.owner, other) for other in (ahead.owner, *present.get(ahead.id, ())))
        here, route = ahead, () if met else route[1:]
        with turn.outcome(facts.ENTERED, column.owner, forces=column.forces, province=here, cost=cost):
            _place(turn, column, here, route, 0)
        if not route:
            return here.id


def _step_cost(turn: Turn, column: MarchingColumn, ahead: Province) -> Amount:
    if not column.ships:
        return routes.marching_cost(turn, ahead)
    speed = min(routes.ship_role(turn, ship).speed for ship in column.ships)
    return amount(movement_points=turn.tables.movement_points).over(speed=speed).up()


def _obstacle(turn: Turn, column: MarchingColumn, here: Province, ahead: Province) -> str:
    """Why a column cannot take its next step, if it cannot."""
    if ahead.id not in here.neighbours and here.id not in ahead.neighbours:
        return f"It does not border {ahead.name}."
    if not column.ships:
        return "No ship has room to carry it." if here.sea or ahead.sea else ""
    if not routes.can_enter(ahead, by_ship=True):
        return f"No ship can reach {ahead.name}."
    if here.sea:
        going = {force.id for force in column.forces}
        staying = [each for each in f.forces(turn, location=here.id) if each.owner == column.owner]
        if f.men_without_berths(turn, [each for each in staying if each.id not in going]):
            return "Soldiers would be left at sea with no ship. Order them to move aboard it."
    return ""


def _halt(turn: Turn, column: MarchingColumn, here: Province, reason: str) -> None:
    with turn.outcome(facts.HALTED, column.owner, forces=column.forces, province=here, reason=reason):
        _place(turn, column, here, (), 0)


def _place(turn: Turn, column: MarchingColumn, province: Province, route: tuple[str, ...], points: int) -> None:
    for force in column.forces:
        current = turn.get(Force, force.id)
        turn.put(replace(current, location=province.id, march_route=route or None, march_points=points or None))
