"""Computed fields, and the other reckonings that the phases and orders share."""

from decimal import Decimal
from functools import lru_cache

from turnledger.domain import kit
from turnledger.domain.kit import PUBLIC, Amount, amount

from .model import Character, Domain, Holding, Household, Province, Regiment, View, World, holding_of, regent_of
from .tables import Tables
from .tables.seasons import Rate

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
    return _wage(person.row(world.tables).pay[person.prowess], person.extra_pay)


@lru_cache(maxsize=256)
def _wage(usual: Decimal, extra: Decimal) -> Amount:
    return amount(level_and_prowess=usual, extra=extra)


class Estate:
    """What a domain holds: its levels of province and of each species."""

    def __init__(self, world: World, domain: Domain) -> None:
        provinces, holdings = world.all(Province, owner=domain.id), world.all(Holding, domain=domain.id)
        self.tables = world.tables
        self.provinces = sum([province.level(world.tables) for province in provinces])
        self.holdings: dict[str, int] = {}
        for holding in holdings:
            if holding.level:
                self.holdings[holding.species] = self.holdings.get(holding.species, 0) + holding.level

    def gold(self) -> Amount:
        levels = (("province", self.provinces), *self.holdings.items())
        return _gold(tuple([(kind, n, self.tables.income[kind]) for kind, n in levels]), self.tables.income_step)

    def regency(self, regent: Character | None) -> Amount:
        halves = regent.halves(self.tables) if regent else list[str](self.tables.common_halves)
        income = _regency(self.provinces, tuple([(kind, n, halves.count(kind)) for kind, n in self.holdings.items()]))
        return income if regent is None or regent.bloodline is None else income.at_most(bloodline=regent.bloodline)


# Exact fractions are slow, and a domain's income is reckoned several times before it changes.
@lru_cache(maxsize=8192)
def _gold(estate: tuple[tuple[str, int, Rate], ...], step: Decimal) -> Amount:
    return amount(**{kind: _yield(levels, rate) for kind, levels, rate in estate}).down(step or 1)


@lru_cache(maxsize=1024)
def _yield(levels: int, rate: Rate) -> Amount:
    gold = amount(levels=levels).times(GB=rate.gold)
    return gold if rate.levels == 1 else gold.over(levels=rate.levels)


@lru_cache(maxsize=8192)
def _regency(provinces: int, holdings: tuple[tuple[str, int, int], ...]) -> Amount:
    """One half gives half a species' levels, and two or more give them all."""
    shares = {
        species: levels if halves > 1 else amount(levels=levels).over(half_share=2)
        for species, levels, halves in holdings
        if halves
    }
    return amount(provinces=provinces, **shares).down()


@formula(Domain, "power", seen=PUBLIC)
def power(world: World, domain: Domain) -> Amount:
    estate = Estate(world, domain)
    return amount(provinces=estate.provinces, **estate.holdings)


@formula(Domain, "max_hirelings")
def max_hirelings(world: World, domain: Domain) -> Amount:
    return Household(world.tables, domain, []).max_hirelings()


@formula(Domain, "regency_income")
def regency_income(world: World, domain: Domain) -> Amount:
    return Estate(world, domain).regency(regent_of(world, domain))


@formula(Domain, "gold_income", Decimal)
def gold_income(world: World, domain: Domain) -> Amount:
    return Estate(world, domain).gold()


def regency_gain(tables: Tables, domain: Domain, regent: Character | None, income: Amount) -> Amount:
    """As much of the season's regency as the reserve has room for."""
    if regent is None or regent.bloodline is None:
        return income
    return income.at_most(room_in_the_reserve=max(regent.bloodline * tables.reserve_per_bloodline - domain.regency, 0))


def expenses(world: World, domain: Domain) -> dict[str, Amount]:
    """The lines of a season's upkeep."""
    tables = world.tables
    people = world.all(Character, domain=domain.id)
    arms: list[str] = [regiment.arm for regiment in world.all(Regiment, domain=domain.id)]
    size = len(world.all(Province, owner=domain.id)) + len(world.all(Holding, domain=domain.id))
    _, for_size = max([row for row in tables.size_upkeep if row[0] <= size], default=(0, Decimal(0)))
    wages = {person.label: pay(world, person) for person in people if person.role == "hireling"}
    army = {
        arm: amount(mustered=count).times(GB=gold)
        for arm, gold in tables.regiment_upkeep.items()
        if (count := arms.count(arm))
    }
    return {
        "court": amount(court=domain.court),
        "hirelings": amount(**wages),
        "regiments": amount(**army),
        "lands": amount(**{f"for {size} provinces and holdings": for_size}),
    }


def season_balance(view: View, domain: Domain) -> Decimal:
    """What the income and upkeep still to come this season will do to the treasury, as things stand."""
    recorded, done = view.values(domain.id), view.state.done
    income, costs = Decimal(recorded["gold_income"]), Decimal(recorded["upkeep"])
    return income * ("income" not in done) - costs * ("upkeep" not in done)


@formula(Domain, "upkeep", Decimal)
def upkeep(world: World, domain: Domain) -> Amount:
    return amount(**expenses(world, domain))


def influence_cost(tables: Tables, points: int) -> Amount:
    """Each band of points is dearer than the one before, and the last has no end."""
    if points <= tables.influence_band:
        return amount(influence=points).times(regency=tables.influence_prices[0])
    bands, last = {}, len(tables.influence_prices) - 1
    for band, price in enumerate(tables.influence_prices):
        before = band * tables.influence_band
        if (count := points - before if band == last else min(points - before, tables.influence_band)) > 0:
            bands[f"from point {before + 1}"] = amount(points=count).times(regency=price)
    return amount(**bands)


def has_foothold(world: World, domain: str, province: Province) -> bool:
    return province.owner == domain or domain in [each.domain for each in world.all(Holding, province=province.id)]


def law_bonus(world: World, domain: Domain, province: Province) -> int:
    """How much a domain's own law lowers a DC in a province."""
    law, level = holding_of(world, domain.id, "law", province.id), province.level(world.tables)
    if law is None or not law.level or 2 * law.level < level:
        return 0
    return world.tables.full_law if law.level >= level else world.tables.half_law
