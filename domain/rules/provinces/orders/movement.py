"""The order that moves a unit or a ship."""

from typing import Annotated

from turnledger.domain import kit
from turnledger.domain.kit import Illegal, NotNow, Ref, replace

from .. import facts
from .. import formulas as f
from ..formulas import routes
from ..model import Force, Hero, Province, ProvinceId, Realm, Ship, Turn, World


class MoveForce(kit.Order, frozen=True, tag="move"):
    """Sends a unit or ship by the quickest route, before the turn's work is done. It goes on until it arrives."""

    syntax = (
        "move|march|sail {unit} to {province} [aboard {ships}] [under {hero}]",
        "move|march|sail {unit} to {province} under {hero} aboard {ships}",
    )
    wordings = ("attack|invade|besiege {province} with {unit} [under {hero}]", "{unit} to {province} [under {hero}]")
    usage = "move UNIT to PROVINCE [aboard SHIPS...] [under HERO]"
    actions = 0
    own_slots = ("unit", "ships", "hero")
    unit: Annotated[str, Ref("unit", "ship")]
    province: ProvinceId
    ships: tuple[Annotated[str, Ref("ship")], ...] = ()
    hero: Annotated[str, Ref("hero")] | None = None

    def check(self, world: World, realm: Realm) -> None:
        force, goal = world.get(Force, self.unit), world.get(Province, self.province)
        ships = [world.get(Ship, each) for each in self.ships]
        if any(each.owner != realm.id for each in (force, *ships)):
            raise Illegal(f"{realm.name} no longer has that force.")
        if (self.ships or self.hero) and not world.options.battles:
            raise Illegal('In this campaign the GM settles voyages and battles. Leave out "aboard" and "under".')
        if self.hero and (hero := world.get(Hero, self.hero)).owner != realm.id:
            raise Illegal(f"{hero.name} does not belong to {realm.name}.")
        if not routes.can_enter(goal, self.by_ship(force)):
            if goal.sea:
                raise Illegal(f"{goal.name} is sea, and {force.name} cannot march there.")
            raise Illegal(f"No ship can reach {goal.name}.")
        for each in (force, *ships):
            if isinstance(each, Ship) and each.turns_left:
                raise NotNow(f"{each.name} is still being built.")
        if ships:
            self._check_ships(world, force, ships)
        if world.options.battles:
            self._route(world, force, goal)

    def by_ship(self, force: Force) -> bool:
        return isinstance(force, Ship) or bool(self.ships)

    def _check_ships(self, world: World, force: Force, ships: list[Ship]) -> None:
        if isinstance(force, Ship):
            raise Illegal("Only soldiers go aboard ships.")
        if len(set(self.ships)) < len(ships):
            raise Illegal("An order names each ship once.")
        for ship in ships:
            if ship.whereabouts != force.whereabouts:
                raise Illegal(f"{ship.name} is not where {force.name} is.")
        if force.men > (room := routes.berths(world, ships)):
            raise Illegal(f"{force.name} has {force.men:,} men, and there is room aboard for {room:,}.")

    def _route(self, world: World, force: Force, goal: Province) -> tuple[str, ...] | None:
        """The quickest route, or None if the GM has given the start or the goal no neighbours."""
        start, by_ship = world.get(Province, force.whereabouts), self.by_ship(force)
        if start.sea and not by_ship:
            raise Illegal(f'{force.name} is at sea. Name its ships, with "aboard SHIP".')
        route = routes.quickest_route(world, force.owner, start, goal, by_ship)
        if route is None and world.linked(start, "neighbours") and world.linked(goal, "neighbours"):
            way, hint = ("by water", "") if by_ship else ("over land", ' To go by sea, add "aboard SHIP".')
            raise Illegal(f"No route {way} leads from {start.name} to {goal.name} without crossing enemy land.{hint}")
        return route

    def arrives_at_once(self, world: World) -> bool:
        """Whether a unit gets there this turn, for a warning. A voyage is taken on trust."""
        if self.ships or not world.options.battles:
            return True
        route = self._route(world, world.get(Force, self.unit), world.get(Province, self.province))
        if route is None:
            return False
        cost = sum(routes.marching_cost(world, world.get(Province, each)).whole for each in route)
        return cost <= world.tables.movement_points

    def run(self, turn: Turn, realm: Realm) -> None:
        force, goal = turn.get(Force, self.unit), turn.get(Province, self.province)
        route = self._route(turn, force, goal) if turn.options.battles else None
        at_home = goal.owner == realm.id or (goal.sea and not goal.owner)
        if route is not None:
            self._set_out(turn, realm, goal, route)
        elif at_home and not turn.options.battles:
            with turn.outcome(facts.MOVED, realm, unit=force, province=goal):
                turn.put(replace(force, location=goal.id, march_route=None, march_points=None))
        else:
            turn.ask(facts.OFF_THE_MAP if at_home else facts.MARCHED, realm, force.id, unit=force, province=goal)

    def _set_out(self, turn: Turn, realm: Realm, goal: Province, route: tuple[str, ...]) -> None:
        going = [turn.get(Force, each) for each in (self.unit, *self.ships)]
        hero = turn.find(Hero, self.hero)
        with turn.outcome(facts.SET_OUT, realm, forces=going, province=goal, hero=hero):
            for force in going:
                same_first_step = route[:1] == (force.march_route or ())[:1]
                points = force.march_points if same_first_step else None
                turn.put(replace(force, march_route=route, march_points=points, led_by=self.hero or force.led_by))
            # A hero is in one place, and so gives up any force that is bound elsewhere.
            for led in f.forces(turn, led_by=hero.id) if hero else ():
                if led.destination != goal.id:
                    turn.put(replace(led, led_by=None))
