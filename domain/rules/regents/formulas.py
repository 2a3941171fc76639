"""Computed fields, and the other calculations that the phases and orders share."""

from decimal import Decimal
from functools import cached_property

from turnledger.domain import kit, warfare
from turnledger.domain.kit import PUBLIC, Amount, amount

from .model import Character, Domain, Holding, Province, Regiment, View, World, hirelings_for, holding_of, regent_of
from .tables import Tables, cached_by_tables

formula = kit.Formulas()

formula(Character, "level")(lambda world, person: person.level(world.tables))
formula(Character, "class_ranks")(lambda world, person: person.row(world.tables).ranks[person.prowess])
formula(Character, "general_points")(lambda world, person: person.general_points(world.tables))
formula(Character, "basic_points")(lambda world, person: person.basic_points(world.tables))
formula(Character, "mastery")(lambda world, person: person.mastery(world.tables))
formula(Character, "divine_mastery")(lambda world, person: person.mastery(world.tables, "divine"))
formula(Character, "primordial_mastery")(lambda world, person: person.mastery(world.tables, "primordial"))
formula(Character, "max_henchmen")(lambda world, person: person.max_henchmen(world.tables))

formula(Province, "level", seen=PUBLIC)(lambda world, land: land.level(world.tables))
formula(Province, "max_level", seen=PUBLIC)(lambda world, land: land.max_level(world.tables))
formula(Province, "growth_multiplier", seen=PUBLIC)(lambda world, land: land.growth_multiplier(world.tables))
formula(Province, "source_potential", seen=PUBLIC)(lambda world, land: land.source_potential(world.tables))


@formula(Province, "civilisation", str, seen=PUBLIC)
def civilisation(world: World, province: Province) -> str:
    return world.tables.province_levels[str(province.level(world.tables))].civilisation


@formula(Character, "pay", Decimal)
def pay(world: World, person: Character) -> Amount:
    if person.role != "hireling" or person.idle:
        return amount(unpaid=0)
    return _wage(world.tables, person.exp, person.prowess, person.extra_pay)


@cached_by_tables
def _wage(tables: Tables, exp: int, prowess: str, extra: Decimal) -> Amount:
    return amount(level_and_prowess=tables.row_at(exp).pay[prowess], extra=extra)


class Estate:
    """What a domain holds: its levels of province and of each species, and its number of provinces and holdings."""

    def __init__(self, world: World, domain: str) -> None:
        provinces, holdings = world.all(Province, owner=domain), world.all(Holding, domain=domain)
        self.tables, self.size = world.tables, len(provinces) + len(holdings)
        self.provinces = sum([province.level(world.tables) for province in provinces])
        occupied = warfare.occupied_from(world, domain)
        self.taxed = self.provinces - sum(each.level(world.tables) for each in provinces if each.id in occupied)
        """The levels of its provinces that no enemy occupies."""
        levels: dict[str, int] = {}
        for holding in holdings:
            if holding.level:
                levels[holding.species] = levels.get(holding.species, 0) + holding.level
        self.holdings = tuple(levels.items())

    @cached_property
    def gold(self) -> Amount:
        return _gold(self.tables, ("province", self.taxed), *self.holdings)

    def regency(self, regent: Character | None) -> Amount:
        if regent is None:
            return _regency(self.taxed, self.holdings, self.tables.common_halves, None)
        return _regency(self.taxed, self.holdings, regent.halves(self.tables), regent.bloodline)


def estate_of(world: World, domain: Domain) -> Estate:
    return world.recall(("estate", domain.id), lambda world: Estate(world, domain.id))


@cached_by_tables
def _gold(tables: Tables, *estate: tuple[str, int]) -> Amount:
    return amount(**{kind: _yield(tables, kind, levels) for kind, levels in estate}).down(tables.income_step or 1)


@cached_by_tables
def _yield(tables: Tables, kind: str, levels: int) -> Amount:
    rate = tables.income[kind]
    gold = amount(levels=levels).times(GB=rate.gold)
    return gold if rate.levels == 1 else gold.over(levels=rate.levels)


@cached_by_tables
def _regency(
    provinces: int, holdings: tuple[tuple[str, int], ...], halves: tuple[str, ...], bloodline: int | None
) -> Amount:
    """A season's regency. One half in a species gives half of its levels, and two or more give them all."""
    shares = {
        species: levels if halves.count(species) > 1 else amount(levels=levels).over(half_share=2)
        for species, levels in holdings
        if species in halves
    }
    income = amount(provinces=provinces, **shares).down()
    return income if bloodline is None else income.at_most(bloodline=bloodline)


@formula(Domain, "power", seen=PUBLIC)
def power(world: World, domain: Domain) -> Amount:
    estate = estate_of(world, domain)
    return amount(provinces=estate.provinces, **dict(estate.holdings))


@formula(Domain, "max_hirelings")
def max_hirelings(world: World, domain: Domain) -> Amount:
    return hirelings_for(world.tables, domain.court)


@formula(Domain, "regency_income")
def regency_income(world: World, domain: Domain) -> Amount:
    return estate_of(world, domain).regency(regent_of(world, domain))


@formula(Domain, "gold_income", Decimal)
def gold_income(world: World, domain: Domain) -> Amount:
    return estate_of(world, domain).gold


def regency_gain(tables: Tables, domain: Domain, regent: Character | None, income: Amount) -> Amount:
    """As much of the season's regency as the reserve has room for."""
    if regent is None or regent.bloodline is None:
        return income
    return income.at_most(room_in_the_reserve=max(regent.bloodline * tables.reserve_per_bloodline - domain.regency, 0))


def expenses(world: World, domain: Domain) -> dict[str, Amount]:
    """The lines of a season's upkeep."""
    people, regiments = world.all(Character, domain=domain.id), world.all(Regiment, domain=domain.id)
    return {
        "court": amount(court=domain.court),
        "hirelings": amount(**{person.label: pay(world, person) for person in people if person.role == "hireling"}),
        "regiments": _army_upkeep(world.tables, *[regiment.arm for regiment in regiments]),
        "lands": _land_upkeep(world.tables, estate_of(world, domain).size),
    }


@cached_by_tables
def _army_upkeep(tables: Tables, *arms: str) -> Amount:
    rates = {**tables.regiment_upkeep, "fleet": tables.fleet_upkeep}
    return amount(**{arm: amount(mustered=arms.count(arm)).times(GB=rates[arm]) for arm in rates if arm in arms})


@cached_by_tables
def _land_upkeep(tables: Tables, size: int) -> Amount:
    _, gold = max([row for row in tables.size_upkeep if row[0] <= size], default=(0, Decimal(0)))
    return amount(**{f"for {size} provinces and holdings": gold})


def season_balance(view: View, domain: Domain) -> Decimal:
    """What the income and upkeep still to come this season will do to the treasury, as things stand."""
    recorded, done = view.values(domain.id), view.state.done
    balance = Decimal(0)
    if "income" not in done:
        balance += Decimal(recorded["gold_income"])
    if "upkeep" not in done:
        balance -= Decimal(recorded["upkeep"])
    return balance


@formula(Domain, "upkeep", Decimal)
def upkeep(world: World, domain: Domain) -> Amount:
    return amount(**expenses(world, domain))


@cached_by_tables
def action_cost(tables: Tables, action: str, **units: int) -> Amount:
    """The GB that an action costs: once or, if it is paid for by the unit, for so many."""
    cost = tables.actions[action].cost
    return amount(**units).times(GB=cost) if units else amount(**{action: cost})


@cached_by_tables
def influence_cost(tables: Tables, points: int) -> Amount:
    """The regency that influence costs. Each band of points is dearer than the last, and the top one has no end."""
    if points <= tables.influence_band:
        return amount(influence=points).times(regency=tables.influence_prices[0])
    bands, last = {}, len(tables.influence_prices) - 1
    for band, price in enumerate(tables.influence_prices):
        before = band * tables.influence_band
        count = points - before if band == last else min(points - before, tables.influence_band)
        if count > 0:
            bands[f"from point {before + 1}"] = amount(points=count).times(regency=price)
    return amount(**bands)


def has_foothold(world: World, domain: str, province: Province) -> bool:
    return province.owner == domain or domain in [each.domain for each in world.all(Holding, province=province.id)]


def law_bonus(world: World, domain: Domain, province: Province) -> int:
    """How much a domain's own law lowers a DC in a province."""
    law = holding_of(world, domain.id, "law", province.id)
    level = province.level(world.tables)
    if law is None or not law.level or 2 * law.level < level:
        return 0
    return world.tables.full_law if law.level >= level else world.tables.half_law
