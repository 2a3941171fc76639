"""Forces: the manpower that they use, and their strength."""

from collections.abc import Sequence
from decimal import Decimal

from turnledger.domain.kit import Amount, amount

from .. import tables as t
from ..model import Force, Province, Ship, Unit, World
from .routes import berths, ship_role
from .statistics import formula


def forces(world: World, **where: str) -> list[Unit | Ship]:
    return [*world.all(Unit, **where), *world.all(Ship, **where)]


def men_in_use(world: World, home: str, owner: str | None) -> int:
    """The men from a province who serve its present owner. A former owner's are that owner's secret."""
    return sum(force.men for force in forces(world, home=home) if force.owner == owner)


def men_free(world: World, province: Province) -> int:
    in_use = men_in_use(world, province.id, province.owner)
    return province.manpower * world.tables.men_per_manpower - province.fallen - in_use


@formula(Province, "manpower_in_use", Decimal)
def manpower_in_use(world: World, province: Province) -> Amount:
    """The men from a province who are under arms, in points of manpower. It is cached until forces change."""
    home, owner = province.id, province.owner
    return world.recall(("manpower", home, owner), lambda now: _as_manpower(now, men_in_use(now, home, owner)))


def _as_manpower(world: World, heads: int) -> Amount:
    men = amount(men=heads)
    return men.over(men_per_manpower=world.tables.men_per_manpower).up(Decimal("0.001")) if heads else men


def figures_of(world: World, force: Unit | Ship) -> tuple[t.SoldierClass | t.ShipClass, int]:
    """A force's row of the tables, and how many times it counts."""
    if isinstance(force, Unit):
        return world.tables.soldiers[force.type], force.men
    return world.tables.ships[force.type], 0 if force.turns_left else 1


def battle_strength(world: World, force: Unit | Ship) -> Amount:
    """A force's strength in battle. One that the GM gives in `soldiers` or `ships` replaces our default."""
    row = figures_of(world, force)[0]
    if isinstance(force, Unit):
        return amount(men=force.men).times(each=row.strength or world.tables.soldier_strength.get(force.type, 1))
    full, crew = row.strength or ship_role(world, force).strength, world.tables.ships[force.type].crew
    strength = amount(**{force.type: full})
    return strength.times(men=force.men).over(full_crew=crew).down() if force.men < crew else strength


def men_without_berths(world: World, afloat: Sequence[Unit | Ship]) -> int:
    """How many soldiers among some forces the ships among them cannot carry."""
    soldiers = sum(force.men for force in afloat if isinstance(force, Unit))
    return max(soldiers - berths(world, [force for force in afloat if isinstance(force, Ship)]), 0)


def garrison(world: World, province: Province) -> list[Force]:
    return [unit for unit in world.all(Unit, location=province.id) if unit.owner == province.owner]
