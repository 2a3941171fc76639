"""The training phase: what training centers and shipyards turn out."""

from decimal import Decimal
from fractions import Fraction

from turnledger.domain.kit import Illegal, NotNow, amount, replace, tidy

from .. import facts
from ..model import Province, Realm, Ship, Turn, World, id_and_name, unused_names
from ..orders.military import Build, Train


def speeds(world: World, province: Province, facility: str, ordered: int = 0) -> list[int]:
    """The turns of work that each such facility does. `ordered` counts haste that is still to come."""
    hastened = province.hastened.count(facility) + ordered
    return [world.tables.haste if n < hastened else 1 for n in range(province.improvements.count(facility))]


def check_places(world: World, order: Train, free: Fraction) -> None:
    if (load := order.load(world)) > free:
        name, most = world.get(Province, order.province).name, int(order.men * free / load)
        raise NotNow(f"The training centers of {name} have room for {most:,} more {order.type} this turn.")


class Shipyards:
    """A province's shipyards for one turn. Ships on the slips come first, and each is worked on in one yard."""

    def __init__(self, world: World, province: Province, speeds: list[int]) -> None:
        self.world, self.province, self.free = world, province, [Decimal(speed) for speed in speeds]
        ships = [s for s in world.all(Ship, location=province.id) if s.turns_left and s.owner == province.owner]
        self.slips = [(ship, self._work(ship.turns_left)) for ship in sorted(ships, key=lambda s: s.turns_left)]

    def _work(self, needed: Decimal) -> Decimal:
        """Uses the busiest yard that can finish the job, or else the least busy. Returns the turns then left."""
        if not self.free:
            return needed
        yard = self.free.index(min((free for free in self.free if free >= needed), default=max(self.free)))
        done = min(needed, self.free[yard])
        self.free[yard] -= done
        return needed - done

    def book(self, order: Build) -> list[Decimal]:
        """The turns left on each ship of an order, after this one."""
        before, left = self.free[:], []
        for number in range(order.number):
            if not any(self.free):
                self.free = before
                raise NotNow(f"The shipyards of {self.province.name} have room for {number} more of those this turn.")
            left.append(self._work(self.world.tables.ships[order.ship].turns))
        return left


def run(turn: Turn) -> None:
    for realm in turn.all(Realm):
        yards: dict[str, Shipyards] = {}
        for ship in turn.all(Ship, owner=realm.id):
            province = turn.find(Province, ship.location) if ship.turns_left else None
            if province and province.owner == realm.id:
                _yards(turn, province, yards)
        booked: dict[str, Fraction] = {}
        for order in turn.due(realm):
            if isinstance(order, Train | Build) and turn.carry_out(order, run=False):
                province = turn.get(Province, order.province)
                try:
                    if isinstance(order, Build):
                        _lay_down(turn, realm, order, _yards(turn, province, yards))
                    else:
                        used = booked.get(province.id, Fraction(0))
                        check_places(turn, order, sum(speeds(turn, province, "training center")) - used)
                        booked[province.id] = used + order.load(turn)
                        turn.carry_out(order)
                except Illegal as error:
                    turn.fail(order, str(error))
    for facility in ("shipyard", "training center"):
        for province in turn.all(Province, hastened=facility):
            with turn.outcome(facts.RESTED, province.owner, province=province):
                turn.put(replace(province, hastened=()))


def _yards(turn: Turn, province: Province, yards: dict[str, Shipyards]) -> Shipyards:
    if province.id not in yards:
        yards[province.id] = Shipyards(turn, province, speeds(turn, province, "shipyard"))
        for ship, left in yards[province.id].slips:
            if left != ship.turns_left:
                _report(turn, province, ship, left)
    return yards[province.id]


def _report(turn: Turn, province: Province, ship: Ship, left: Decimal, order: Build | None = None) -> None:
    fact = facts.WORKED_ON if left else facts.LAUNCHED
    turns = amount(needed=ship.turns_left).minus(worked=ship.turns_left - left)
    with turn.outcome(fact, ship.owner, because=order, ship=ship, province=province, left=turns):
        turn.put(replace(ship, turns_left=tidy(left)))


def _lay_down(turn: Turn, realm: Realm, order: Build, yards: Shipyards) -> None:
    """Pays for the ships of an order, and starts building them."""
    hull, province = turn.tables.ships[order.ship], yards.province
    for left in yards.book(order):
        ship = Ship(
            **unused_names(turn, id_and_name(f"{realm.name} {order.ship.title()}")),
            owner=realm.id,
            type=order.ship,
            men=hull.crew,
            home=order.home or province.id,
            location=province.id,
            turns_left=hull.turns,
        )
        cost = amount(price=hull.cost)
        with turn.outcome(facts.LAID_DOWN, realm, because=order, province=province, ship=ship, cost=cost):
            turn.pay(realm, cost)
            ship = turn.create(ship)
        _report(turn, province, ship, left, order)
