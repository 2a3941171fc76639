"""Units, ships, heroes and provinces, as the shared rules of battle and siege see them."""

from collections.abc import Sequence

from turnledger.domain import warfare
from turnledger.domain.kit import Amount, Roll, amount, replace

from .. import facts
from .. import formulas as f
from ..formulas import routes
from ..model import Force, Hero, Province, Ship, Turn, Unit
from . import settling

Forces = warfare.Army[Unit | Ship]


def lose_men(turn: Turn, force: Force, men: int | Amount, because: Sequence[Roll] = ()) -> None:
    """Kills men of a force. Each full thousand costs their home a point of manpower and of population."""
    dead = men if isinstance(men, int) else men.whole
    home, left = turn.get(Province, force.home), force.men - dead
    points, fallen = divmod(home.fallen + dead, turn.tables.men_per_manpower)
    manpower = max(home.manpower - points, 0)
    fact = facts.MEN_LOST if left else facts.DESTROYED
    with turn.outcome(fact, force.owner, because=because, unit=force, men=men, left=left):
        if left:
            turn.put(replace(force, men=left))
        else:
            turn.remove(force)
        if home.owner == force.owner:
            home = turn.put(replace(home, manpower=manpower, fallen=fallen if manpower else 0))
    if home.owner == force.owner:
        settling.repopulate(turn, home, -points)


class ProvincesTheatre(warfare.Theatre[Province, Unit | Ship]):
    turn: Turn
    province_kind = Province

    def owner_of(self, force: Unit | Ship) -> str:
        return force.owner

    def forces_in(self, province: Province) -> list[Unit | Ship]:
        """The forces that can fight. Soldiers at sea are passengers, and share the fate of their ships."""
        ships = [ship for ship in self.turn.all(Ship, location=province.id) if not ship.turns_left]
        units = [] if province.sea else self.turn.all(Unit, location=province.id)
        return [*units, *ships]

    def is_ship(self, force: Unit | Ship) -> bool:
        return isinstance(force, Ship)

    def strength_of(self, force: Unit | Ship) -> Amount:
        return f.battle_strength(self.turn, force)

    def battle_modifiers(self, army: Forces) -> dict[str, int]:
        tactics = {
            each.type: routes.ship_role(self.turn, each).tactics for each in army.forces if isinstance(each, Ship)
        }
        return _best(self._leaders(army)) | _best(tactics)

    def siege_modifiers(self, army: Forces) -> dict[str, int]:
        return _best(self._leaders(army)) | self._specialists(army)

    def loss_reductions(self, army: Forces) -> dict[str, int]:
        return self._specialists(army)

    def _leaders(self, army: Forces) -> dict[str, int]:
        tables, leaders = self.turn.tables, {}
        for force in army.forces:
            hero = self.turn.find(Hero, force.led_by)
            if hero and hero.owner == army.owner:
                leaders[hero.name] = tables.famous_command if "famous leader" in hero.qualities else tables.hero_command
        return leaders

    def _specialists(self, army: Forces) -> dict[str, int]:
        tables = self.turn.tables
        men = sum(force.men for force in army.forces if force.type == "specialists")
        return {"specialists": min(men // tables.specialists_per_point, tables.most_specialist_points)}

    def terrain_modifiers(self, province: Province) -> dict[str, int]:
        tables = self.turn.tables
        features = {
            "river": province.river,
            "guard posts": "guard posts" in province.improvements,
            "wilderness": province.infrastructure < tables.wilderness_below,
        }
        return {name: tables.defence_bonuses[name] for name, present in features.items() if present}

    def resistance_of(self, province: Province) -> Amount:
        return amount(population=province.population).times(each=self.turn.tables.resistance_per_population)

    def reachable_from(self, province: Province, force: Unit | Ship) -> list[Province]:
        return [
            each for each in self.turn.linked(province, "neighbours") if routes.can_enter(each, self.is_ship(force))
        ]

    def relocate(self, force: Unit | Ship, province: Province) -> None:
        for each in (force, *self._passengers(force)):
            self.turn.put(replace(each, location=province.id, march_route=None, march_points=None))

    def _passengers(self, ship: Unit | Ship) -> list[Unit]:
        """The units of a ship's realm that are at sea with it."""
        if not self.province(ship.whereabouts).sea:
            return []
        return [unit for unit in self.turn.all(Unit, location=ship.location) if unit.owner == ship.owner]

    def take_losses(self, force: Unit | Ship, percent: Amount, because: Sequence[Roll]) -> None:
        turn = self.turn
        men = amount(men=force.men).times(percent=percent.whole).over(hundred=100).up()
        if isinstance(force, Ship):
            full_crew = turn.tables.ships[force.type].crew
            if 100 * (force.men - men.whole) < turn.tables.least_crew * full_crew:
                men = men.at_least(whole_crew=force.men)
        lose_men(turn, force, men, because)
        for unit in self._passengers(force):
            afloat = [each for each in f.forces(turn, location=force.whereabouts) if each.owner == force.owner]
            if drowned := min(f.men_without_berths(turn, afloat), unit.men):
                lose_men(turn, unit, amount(without_a_ship=drowned), because)


def _best(modifiers: dict[str, int]) -> dict[str, int]:
    """The one highest of some modifiers that do not stack."""
    return dict(sorted(modifiers.items(), key=lambda pair: pair[1])[-1:])
