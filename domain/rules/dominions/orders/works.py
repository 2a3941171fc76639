"""The actions that build, and those that spend or raise gold at home."""

from turnledger.domain.kit import Estimate, Illegal, NotNow, Positive, amount, replace

from .. import facts
from ..formulas import benefits, discounted, people, resource_limit, structures
from ..formulas.reach import by_land, coasts, overseas, within
from ..model import Hex, HexId, Realm, Turn, World
from ..tables import FestivalName, StructureName
from .base import Bill, PaidAction, fixed_bill, listed_once, require_land
from .territory import require_held, who_took

_LANDMARK_BENEFITS = "taxes", "diplomacy"
"""The benefits of palaces and monuments, whose building the chronicle makes much of."""


def check_supply(world: World, realm: Realm, site: Hex) -> None:
    """Raises `NotNow` if a site lies overseas, and the realm's ships cannot reach it."""
    if site.id == realm.capital or not overseas(world, realm.capital, site):
        return
    reach = sum(benefits(world, realm, "reach").values())
    if not reach:
        raise NotNow(f"No land joins {site.name} to the capital, and {realm.name} has no shipyard.")
    if not within(reach, (port for port in coasts(world, realm) if by_land(world, realm.capital, port.id)), site):
        raise NotNow(f"{site.name} is overseas, and not within {reach} hexes of a home coast of {realm.name}.")


def building_bill(world: World, realm: Realm, gold: int, resources: int) -> Bill:
    return Bill(discounted(world, amount(price=gold), benefits(world, realm, "building")), resources)


class Build(PaidAction, frozen=True, tag="build"):
    """Builds a city structure in the capital or another hex that has a base, or a hex structure on its terrain."""

    syntax = "build [a|an|another] {structure} [in|at|on [hex] {hex}]", "build [a|an] {structure} in|at the capital"
    usage = "build STRUCTURE [in HEX]"
    structure: StructureName
    hex: HexId | None = None

    def bill(self, world: World, realm: Realm) -> Bill:
        plan = world.tables.structures[self.structure]
        return building_bill(world, realm, plan.gold, plan.resources)

    def check(self, world: World, realm: Realm) -> None:
        name, plan = self.structure, world.tables.structures[self.structure]
        if plan.terrain and not self.hex:
            raise Illegal(f"Say which {plan.terrain} hex gets the {name}: build {name} in HEX.")
        if self.hex:
            site = require_land(world, self.hex)
            if plan.terrain not in (None, site.terrain):
                raise Illegal(f"The {name} needs {plan.terrain}, and {site.name} is {site.terrain}.")
        where = self.hex or realm.capital
        if not where:
            raise NotNow(f"{realm.name} has no capital.")
        site = require_held(world, realm, where)
        check_supply(world, realm, site)
        if plan.terrain:
            if standing := site.improvement(world.tables):
                raise NotNow(f"{site.name} has its {standing} already, and a hex holds one hex structure.")
            return
        if not site.bases:
            causes = [who_took(world, realm, world.get(Hex, each)) for each in realm.lost if not self.hex]
            raise NotNow(" ".join([*causes, f"The {name} needs a base, and {site.name} has none."]))
        number = structures(world, realm).count(name) + 1
        if number > 1 and (limit := resource_limit(world, realm).whole) < number * plan.resources:
            needed = number * plan.resources
            raise NotNow(f"To have {number} of these takes a Resource Limit of {needed}, and {realm.name} has {limit}.")

    def run(self, turn: Turn, realm: Realm) -> None:
        site = turn.get(Hex, self.hex or realm.capital or "")
        fact = (
            facts.LANDMARK_BUILT
            if turn.tables.structures[self.structure].benefit in _LANDMARK_BENEFITS
            else facts.BUILT
        )
        with self.paying(turn, fact, realm, structure=self.structure, hex=site):
            turn.put(replace(site, structures=(*site.structures, self.structure)))


class BuildBase(PaidAction, frozen=True, tag="base"):
    """Founds a base in one of the realm's hexes."""

    syntax = "build base in|at|on [hex] {hex}", "build a|another base in|at|on [hex] {hex}"
    usage = "build base in HEX"
    hex: HexId

    def bill(self, world: World, realm: Realm) -> Bill:
        return building_bill(world, realm, world.tables.base.gold, world.tables.base.resources)

    def check(self, world: World, realm: Realm) -> None:
        site = require_held(world, realm, require_land(world, self.hex).id)
        if site.bases >= world.tables.most_bases:
            raise NotNow(f"{site.name} has {site.bases} bases, and holds no more.")
        check_supply(world, realm, site)

    def run(self, turn: Turn, realm: Realm) -> None:
        site = turn.get(Hex, self.hex)
        with self.paying(turn, facts.BASE_BUILT if site.bases else facts.TOWN_FOUNDED, realm, hex=site):
            turn.put(replace(site, bases=site.bases + 1))


class BuildRoads(PaidAction, frozen=True, tag="roads"):
    """Lays road in up to three hexes, the realm's own or unowned. A road between capitals doubles their trade."""

    syntax = "build [a] roads|road [in|on|through|at] [hex|hexes] {hexes}"
    wordings = ("pave [hex|hexes] {hexes}",)
    usage = "build roads HEX..."
    hexes: tuple[HexId, ...]

    def unpaved(self, world: World) -> list[Hex]:
        return [site for each in self.hexes if not (site := require_land(world, each)).road]

    def bill(self, world: World, realm: Realm) -> Bill:
        price, number = world.tables.road, len(self.unpaved(world))
        return Bill(amount(hexes=number).times(price=price.gold), number * price.resources)

    def check(self, world: World, realm: Realm) -> None:
        listed_once(self.hexes)
        if len(self.hexes) > (most := world.tables.roads_per_action):
            raise Illegal(f"One action lays road in at most {most} hexes, and this lists {len(self.hexes)}.")
        if not (sites := self.unpaved(world)):
            raise NotNow("The road is there already.")
        for site in sites:
            check_supply(world, realm, require_held(world, realm, site.id) if site.owner else site)

    def run(self, turn: Turn, realm: Realm) -> None:
        sites = self.unpaved(turn)
        with self.paying(turn, facts.ROADS, realm, hexes=sites):
            for site in sites:
                turn.put(replace(site, road=True))


class MoveCapital(PaidAction, frozen=True, tag="move_capital"):
    """Moves the capital to another of the realm's hexes that has a base."""

    syntax = "move [the] capital|capitol to [hex] {hex}"
    usage = "move capital to HEX"
    hex: HexId

    def bill(self, world: World, realm: Realm) -> Bill:
        return fixed_bill(world.tables.capital_move)

    def check(self, world: World, realm: Realm) -> None:
        site = require_held(world, realm, require_land(world, self.hex).id)
        if site.id == realm.capital:
            raise NotNow(f"{site.name} is the capital already.")
        if not site.bases:
            raise NotNow(f"A capital needs a base, and {site.name} has none.")

    def run(self, turn: Turn, realm: Realm) -> None:
        with self.paying(turn, facts.CAPITAL_MOVED, realm, hex=turn.get(Hex, self.hex)) as realm:
            turn.put(replace(realm, capital=self.hex))


class HoldFestival(PaidAction, frozen=True, tag="festival"):
    """Pays by the head for a bonus on next season's discontent roll."""

    syntax = "hold [a|an] {festival} festival|games"
    usage = "hold simple|impressive|elaborate festival"
    festival: FestivalName

    def bill(self, world: World, realm: Realm) -> Bill:
        return Bill(amount(population=people(world, realm)).times(price=world.tables.festivals[self.festival].gold))

    def run(self, turn: Turn, realm: Realm) -> None:
        with self.paying(turn, facts.FESTIVAL, realm, festival=self.festival) as realm:
            turn.put(replace(realm, feasting=realm.feasting + turn.tables.festivals[self.festival].mood))


class Buy(PaidAction, frozen=True, tag="buy"):
    """Buys resources, for the next action or the warehouse."""

    syntax = "buy {number} resources|resource"
    usage = "buy N resources"
    number: Positive

    def bill(self, world: World, realm: Realm) -> Bill:
        return Bill(amount(resources=self.number).times(price=world.tables.buying_price))

    def proceeds(self, world: World) -> tuple[int, int]:
        return 0, self.number

    def check(self, world: World, realm: Realm) -> None:
        """Before the realm's turn its stock is 0, so a receipt warns only of an order that cannot fit at all."""
        if world.options.limit_caps_purchases:
            limit = resource_limit(world, realm).whole
            if realm.stock + self.number > limit:
                in_hand = realm.stock + self.number
                raise NotNow(f"That would make {in_hand} resources, and the Resource Limit of {realm.name} is {limit}.")

    def run(self, turn: Turn, realm: Realm) -> None:
        with self.paying(turn, facts.BOUGHT, realm, number=self.number) as realm:
            turn.put(replace(realm, stock=realm.stock + self.number))


class Sell(PaidAction, frozen=True, tag="sell"):
    """Sells resources of this season's, or from store."""

    syntax = "sell {number} resources|resource"
    usage = "sell N resources"
    number: Positive

    def bill(self, world: World, realm: Realm) -> Bill:
        return Bill(amount(price=0), self.number)

    def proceeds(self, world: World) -> tuple[int, int]:
        return self.number * world.tables.selling_price, 0

    def estimate(self, world: World, realm: Realm) -> Estimate:
        return Estimate(-self.proceeds(world)[0])

    def run(self, turn: Turn, realm: Realm) -> None:
        self.affordable_bill(turn, realm)
        income = amount(resources=self.number).times(price=turn.tables.selling_price)
        with turn.outcome(facts.SOLD, realm, resources=self.number, income=income):
            turn.put(replace(realm, treasury=realm.treasury + income.whole, stock=realm.stock - self.number))
