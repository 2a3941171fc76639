"""Income and expenses, and the figures by which realms are ranked."""

from msgspec import Struct

from turnledger.domain import warfare
from turnledger.domain.kit import PUBLIC, Amount, amount

from .. import words
from ..model import Business, Espionage, GoalSpec, Province, Realm, World, product
from .manpower import figures_of, forces
from .statistics import Ratings, cache_for, formula, ratings

_NOTHING = amount(nothing=0)


class ProvinceBudget(Struct, frozen=True):
    tax: Amount
    other_income: Amount
    expenses: Amount


def budget(world: World, province: Province) -> ProvinceBudget:
    """A province's tax, other income and expenses. They are cached until the province changes."""
    return cache_for(world, province).recall(
        ("budget", province.id), lambda now: _budget(now, now.get(Province, province.id))
    )


def _budget(world: World, province: Province) -> ProvinceBudget:
    rated = ratings(world, province)
    return ProvinceBudget(
        _tax(world, province, rated), _other_income(world, province, rated), _expenses(world, province, rated)
    )


def _tax(world: World, province: Province, rated: Ratings) -> Amount:
    if not province.settled and province.colony not in world.tables.tribute_colonies:
        return amount(untaxed=0)
    if province.id in warfare.occupied_from(world, province.owner):
        return amount(occupied=0)
    qualities = {name: world.tables.qualities[name].tax for name in province.qualities}
    return (
        amount(population=province.population)
        .minus(manpower=province.manpower)
        .times(effective_wealth=rated.wealth.whole, tax_rate=world.tables.tax_rate)
        .percent(**qualities | rated.bonus("tax_percent"))
        .down()
        .at_least(nothing=0)
    )


def _other_income(world: World, province: Province, rated: Ratings) -> Amount:
    terms: dict[str, Amount | int] = {**rated.bonus("income")}
    if "holy site" in province.qualities:
        terms["holy_site"] = province.holy_income or 0
    for business in world.all(Business, province=province.id):
        size, rate = amount(size=business.size), world.tables.business_income
        terms[business.name] = size.times(profitability=business.profitability or 0, rate=rate).down()
    return amount(**terms) if terms else _NOTHING


def four_expenses(world: World, province: Province) -> dict[str, Amount]:
    tables, people, roads = world.tables, province.population, province.infrastructure
    officials, law = province.base_statistic("administration"), province.base_statistic("law")
    return {
        "military": product(manpower=province.manpower, rate=tables.military_expenses),
        "administration": product(population=people, administration=officials, rate=tables.administration_expenses),
        "law_enforcement": product(population=people, law=law, rate=tables.law_expenses),
        "infrastructure": product(population=people, infrastructure=roads, rate=tables.infrastructure_expenses),
    }


def _expenses(world: World, province: Province, rated: Ratings) -> Amount:
    total = amount(**four_expenses(world, province))
    if province.colony:
        rate = world.tables.colonies[province.colony].cost
        total = total.plus(colony=product(population=province.population, rate=rate))
    upkeep: dict[str, Amount | int] = {}
    for name, spec in rated.standing:
        each = _upkeep_of(spec, province)
        if name in upkeep:
            each = amount(each=each).times(number=sum(name == other for other, _ in rated.standing))
        upkeep[name] = each
    return total.plus(**upkeep)


def _upkeep_of(spec: GoalSpec, province: Province) -> Amount | int:
    if spec.per == "project":
        return spec.upkeep
    return product(**{spec.per: province.base_statistic(spec.per), "rate": spec.upkeep})


@formula(Province, "tax")
def tax(world: World, province: Province) -> Amount:
    return budget(world, province).tax


@formula(Province, "expenses")
def expenses(world: World, province: Province) -> Amount:
    return budget(world, province).expenses


@formula(Province, "other_income")
def other_income(world: World, province: Province) -> Amount:
    return budget(world, province).other_income


@formula(Realm, "upkeep")
def realm_upkeep(world: World, realm: Realm) -> Amount:
    """What a realm pays for its forces and its spies abroad. It is cached until those change."""
    return world.recall(("upkeep", realm.id), lambda now: _realm_upkeep(now, realm.id))


def _realm_upkeep(world: World, owner: str) -> Amount:
    terms: dict[str, Amount | int] = {}
    for spies in world.all(Espionage, owner=owner):
        province = world.get(Province, spies.province)
        if province.owner != owner:
            spec = world.tables.goals[words.ESPIONAGE[spies.level]]
            terms[f"{spies.level} in {province.name}"] = _upkeep_of(spec, province)
    for force in forces(world, owner=owner):
        row, number = figures_of(world, force)
        if row.upkeep:
            terms[force.name] = product(number=number, rate=row.upkeep)
    return amount(**terms) if terms else _NOTHING


@formula(Realm, "income")
def income(world: World, realm: Realm) -> Amount:
    taxes = other = spent = 0
    for province in world.all(Province, owner=realm.id):
        books = budget(world, province)
        taxes += books.tax.whole
        other += books.other_income.whole
        spent += books.expenses.whole
    return amount(tax=taxes, other_income=other).minus(expenses=spent, upkeep=realm_upkeep(world, realm).whole)


@formula(Realm, "population", seen=PUBLIC, working=PUBLIC)
def population(world: World, realm: Realm) -> Amount:
    return amount(**{each.id: each.population for each in world.all(Province, owner=realm.id)} or {"nothing": 0})


@formula(Realm, "provinces", seen=PUBLIC)
def provinces(world: World, realm: Realm) -> int:
    return len(world.all(Province, owner=realm.id))
