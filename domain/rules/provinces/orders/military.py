"""Orders that raise soldiers and build ships."""

from fractions import Fraction
from typing import Annotated, ClassVar

from turnledger.domain import kit, warfare
from turnledger.domain.kit import Amount, Illegal, NotNow, Positive, Range, amount, replace

from .. import facts, words
from .. import formulas as f
from .. import tables as t
from ..formulas.slots import Job, require_slot
from ..model import Hero, Province, ProvinceId, Realm, Ship, Turn, Unit, World, id_and_name, owned, unused_names
from .work import JobOrder, ProvinceOrHeroId, worker_of


def _check_facility(province: Province, facility: str) -> None:
    """Raises `NotNow` if a province lacks a facility. One that this turn's actions complete works at once."""
    if facility not in province.improvements:
        raise NotNow(f"{province.name} has no {facility}.")


def _check_means(world: World, realm: Realm, province: Province, home: Province, men: int, cost: Amount) -> None:
    """Raises `NotNow` unless a realm can raise a force in `province`, with men from `home`."""
    for each in (province, home):
        if each.id in warfare.occupied_from(world, realm.id):
            raise NotNow(f"{each.name} is occupied, so no force can be raised there.")
    free = f.men_free(world, home)
    if men > free:
        raise NotNow(f"That takes {kit.counted(men, 'man', 'men')}, and {home.name} has {max(free, 0):,} to spare.")
    world.afford(realm, cost)


class Train(kit.Order, frozen=True, tag="train"):
    """Trains soldiers, counted by head, from the manpower of this or another province. Militia need no center."""

    syntax = "{province}: train|raise {men} {type} [from {home}]"
    facility: ClassVar[str] = "training center"
    phase = "training"
    actions = 0
    own_slots = ("province", "home")
    province: ProvinceId
    men: Positive
    type: words.SoldierType
    home: ProvinceId = ""

    def load(self, world: World) -> Fraction:
        """How many centers it keeps busy for the turn."""
        rate = min(world.tables.soldiers[self.type].trained, world.tables.training_places)
        return Fraction(self.men, rate) if rate else Fraction(0)

    def cost(self, world: World) -> Amount:
        return amount(men=self.men).times(price=world.tables.soldiers[self.type].cost)

    def estimate(self, world: World, realm: Realm) -> kit.Estimate:
        return kit.Estimate(self.cost(world))

    def check(self, world: World, realm: Realm) -> None:
        province, home = owned(world, realm, self.province), owned(world, realm, self.home or self.province)
        if province.sea:
            raise Illegal(f"{province.name} is sea.")
        if self.load(world):
            _check_facility(province, self.facility)
        _check_means(world, realm, province, home, self.men, self.cost(world))

    def run(self, turn: Turn, realm: Realm) -> None:
        province, home, cost = turn.get(Province, self.province), self.home or self.province, self.cost(turn)
        alike = [
            u for u in turn.all(Unit, home=home) if (u.owner, u.type, u.location) == (realm.id, self.type, province.id)
        ]
        if alike:
            unit = replace(alike[0], men=alike[0].men + self.men)
        else:
            names = unused_names(turn, id_and_name(f"{realm.name} {self.type.title()}"))
            unit = Unit(**names, owner=realm.id, type=self.type, men=self.men, home=home, location=province.id)
        with turn.outcome(facts.TRAINED, realm, men=self.men, type=self.type, unit=unit, province=province, cost=cost):
            turn.pay(realm, cost)
            if alike:
                turn.put(unit)
            else:
                turn.create(unit)


class Build(kit.Order, frozen=True, kw_only=True, tag="build"):
    """Lays down a ship, and sets its crew aside from the manpower of this or another province."""

    syntax = (
        "{province}: build|construct [{number}] {ship} [from {home}]",
        "{province}: build|construct a|an {ship} [from {home}]",
    )
    usage = "PROVINCE: build [NUMBER] SHIP [from PROVINCE]"
    facility: ClassVar[str] = "shipyard"
    phase = "training"
    actions = 0
    own_slots = ("province", "home")
    province: ProvinceId
    number: Annotated[int, Range(1, 100)] = 1
    ship: t.ShipType
    home: ProvinceId = ""

    def cost(self, world: World) -> Amount:
        return amount(ships=self.number).times(price=world.tables.ships[self.ship].cost)

    def estimate(self, world: World, realm: Realm) -> kit.Estimate:
        return kit.Estimate(self.cost(world))

    def check(self, world: World, realm: Realm) -> None:
        province, home = owned(world, realm, self.province), owned(world, realm, self.home or self.province)
        _check_facility(province, self.facility)
        yards = sum(each.improvements.count("shipyard") for each in world.all(Province, owner=realm.id))
        most, ships = yards * world.tables.ships_per_shipyard, len(world.all(Ship, owner=realm.id))
        if ships + self.number > most:
            raise NotNow(f"The shipyards of {realm.name} support {most:,} ships, and it has {ships:,}.")
        _check_means(world, realm, province, home, self.number * world.tables.ships[self.ship].crew, self.cost(world))


class Hasten(JobOrder, frozen=True, tag="hasten"):
    """Spends a Military action to double what one training center or shipyard does this turn."""

    syntax = "{who}: hasten [the] {facility} [in {place}]"
    slot_labels: ClassVar = {"who": "worker"}
    who: ProvinceOrHeroId
    facility: words.Facility
    place: ProvinceId = ""

    def job(self, world: World, realm: Realm) -> Job:
        worker = worker_of(world, realm, self.who)
        if isinstance(worker, Hero) and not self.place:
            raise Illegal(f'A hero needs a province that has a {self.facility}. Say where, with "in PROVINCE".')
        site = owned(world, realm, self.place or self.who).id
        return require_slot(world, Job(worker, ("military",), site, None, self))

    def check_job(self, world: World, realm: Realm, job: Job) -> None:
        province = world.get(Province, self.place or self.who)
        if self.facility not in province.improvements:
            raise Illegal(f"{province.name} has no {self.facility}.")
        if province.hastened.count(self.facility) >= province.improvements.count(self.facility):
            raise NotNow(f"Every {self.facility} in {province.name} is hastened already.")

    def run(self, turn: Turn, realm: Realm) -> None:
        province = turn.get(Province, self.place or self.who)
        with turn.outcome(facts.HASTENED, realm, facility=self.facility, province=province):
            turn.put(replace(province, hastened=(*province.hastened, self.facility)))
