"""What follows from the state: ratings with their bonuses, Life-Quality, income and expenses."""

from decimal import Decimal

from turnledger.domain import kit
from turnledger.domain.kit import PUBLIC, Amount, amount
from turnledger.domain.rules.provinces import tables as t
from turnledger.domain.rules.provinces.model import (
    Business,
    Espionage,
    Force,
    Goal,
    Hero,
    Institute,
    Province,
    Realm,
    Recipe,
    Ship,
    Unit,
    World,
)

formula = kit.Formulas()
Standing = list[tuple[str, Recipe]]
_PARTNERS = {"guard posts": "messenger service", "messenger service": "guard posts"}


def standing(world: World, province: Province) -> Standing:
    """All that its owner keeps up in a province, by name."""
    goals = world.tables.goals
    found: Standing = [(name, goals[t.IMPROVEMENTS[name]]) for name in province.improvements]
    for work in province.works:
        if goal := world.find(Goal, work):
            found.append((goal.name, goal))
    for institute in world.all(Institute, province=province.id):
        found.append((f"{institute.focus} institute", goals[t.INSTITUTE]))
    for spies in world.all(Espionage, province=province.id):
        if spies.owner == province.owner:
            found.append((f"espionage {spies.level}", goals[t.ESPIONAGE[spies.level]]))
    return found


def bonuses(world: World, province: Province, effect: str, works: Standing | None = None) -> dict[str, int]:
    """What each improvement adds to one lasting effect."""
    terms: dict[str, int] = {}
    for name, recipe in standing(world, province) if works is None else works:
        if effect in recipe.effects:
            factor = world.tables.posts_with_messengers if _PARTNERS.get(name) in province.improvements else 1
            terms[name] = terms.get(name, 0) + recipe.effects[effect] * factor
    return terms


def ceiling(world: World, province: Province) -> int:
    """The highest that any rating may be."""
    top = world.tables.top_rating
    for name in province.qualities:
        top = min(top, world.tables.qualities[name].cap or top)
    return top


def with_bonuses(world: World, province: Province, rating: str, works: Standing | None = None) -> Amount:
    bare = province.bare(rating)
    total = amount(**{rating if bare == getattr(province, rating) else f"borrowed {rating}": bare})
    if terms := bonuses(world, province, f"{rating}_bonus", works):
        total = total.plus(**terms).at_least(nothing=0)
    return total.at_most(cap=ceiling(world, province)) if terms or province.colony else total


@formula(Province, "effective_administration")
def effective_administration(world: World, province: Province) -> Amount:
    return with_bonuses(world, province, "administration")


@formula(Province, "effective_law")
def effective_law(world: World, province: Province) -> Amount:
    return with_bonuses(world, province, "law")


def _order(world: World, province: Province, works: Standing) -> dict[str, int]:
    return {rating: with_bonuses(world, province, rating, works).whole for rating in ("administration", "law")}


@formula(Province, "effective_wealth")
def effective_wealth(world: World, province: Province, works: Standing | None = None) -> Amount:
    works = standing(world, province) if works is None else works
    return amount(wealth=province.wealth).at_most(**_order(world, province, works))


def parent_of(world: World, colony: Province) -> Province | Hero | None:
    """Who supports a colony, if anyone still can."""
    parent = world.find(Province, colony.parent) or world.find(Hero, colony.parent)
    if parent is None or not colony.owner or parent.owner != colony.owner:
        return None
    able = parent.settled if isinstance(parent, Province) else "colonization" in hero_actions(world, parent)
    return parent if able else None


def hero_actions(world: World, hero: Hero) -> set[str]:
    gifts = (action for quality in hero.qualities for action in world.tables.hero_qualities[quality])
    return {*t.HERO_ACTIONS, *hero.actions, *gifts, *(["colonization"] if "yeoman" in hero.qualities else [])}


@formula(Province, "life_quality")
def life_quality(world: World, province: Province) -> Amount:
    tables = world.tables
    if province.colony:
        parent = parent_of(world, province)
        theirs = life_quality(world, parent).whole if isinstance(parent, Province) else tables.yeoman_statistics
        share = tables.colonies[province.colony].life_quality
        total = amount(parent=theirs if parent else 0).percent(colony=share - 100).down()
    elif province.settled:
        works = standing(world, province)
        ratings = _order(world, province, works)
        total = (
            amount(wealth=province.wealth, infrastructure=province.infrastructure, **ratings)
            .over(divisor=tables.life_quality_divisor)
            .down()
            .plus(**bonuses(world, province, "life_quality", works))
            .plus(**{name: tables.qualities[name].life_quality for name in province.qualities})
        )
    else:
        return amount(uninhabited=0)
    total = total.minus(martial_law=province.martial_law_penalty)
    return total.at_least(lowest=1).at_most(cap=ceiling(world, province))


def appeal(world: World, province: Province) -> int:
    """Life-Quality for the purpose of migration."""
    qualities = world.tables.qualities
    return life_quality(world, province).whole + sum(qualities[name].appeal for name in province.qualities)


@formula(Province, "tax")
def tax(world: World, province: Province, works: Standing | None = None) -> Amount:
    if not province.settled:
        return amount(untaxed=0)
    tables, works = world.tables, standing(world, province) if works is None else works
    qualities = {name: tables.qualities[name].tax for name in province.qualities}
    return (
        amount(population=province.population)
        .minus(manpower=province.manpower)
        .times(effective_wealth=effective_wealth(world, province, works).whole, tax_rate=tables.tax_rate)
        .percent(**qualities | bonuses(world, province, "tax_percent", works))
        .down()
        .at_least(nothing=0)
    )


def upkeep_of(recipe: Recipe, province: Province) -> Amount | int:
    if recipe.per == "project":
        return recipe.upkeep
    return amount(**{recipe.per: province.bare(recipe.per)}).times(rate=recipe.upkeep)


def four_expenses(world: World, province: Province) -> dict[str, Amount]:
    tables, people, administration = (
        world.tables,
        amount(population=province.population),
        province.bare("administration"),
    )
    return {
        "military": amount(manpower=province.manpower).times(rate=tables.military_expenses),
        "administration": people.times(administration=administration, rate=tables.administration_expenses),
        "law_enforcement": people.times(law=province.bare("law"), rate=tables.law_expenses),
        "infrastructure": people.times(infrastructure=province.infrastructure, rate=tables.infrastructure_expenses),
    }


@formula(Province, "expenses")
def expenses(world: World, province: Province, works: Standing | None = None) -> Amount:
    total = amount(**four_expenses(world, province))
    if province.colony:
        rate = world.tables.colonies[province.colony].cost
        total = total.plus(colony=amount(population=province.population).times(rate=rate))
    upkeep: dict[str, Amount | int] = {}
    for name, recipe in standing(world, province) if works is None else works:
        each = upkeep_of(recipe, province)
        upkeep[name] = (
            amount(each=each).times(number=province.improvements.count(name) or 1) if name in upkeep else each
        )
    return total.plus(**upkeep)


@formula(Province, "other_income")
def other_income(world: World, province: Province, works: Standing | None = None) -> Amount:
    holy = province.holy_income or 0 if "holy site" in province.qualities else 0
    total = amount(holy_site=holy).plus(**bonuses(world, province, "income", works))
    for business in world.all(Business, province=province.id):
        size = amount(size=business.size)
        income = size.times(profitability=business.profitability or 0, rate=world.tables.business_income).down()
        total = total.plus(**{business.name: income})
    return total


def forces(world: World, **where: str) -> list[Unit | Ship]:
    return [*world.all(Unit, **where), *world.all(Ship, **where)]


def men_in_use(world: World, province: Province) -> int:
    """Those who serve its present owner. What a former owner raised here is that owner's secret."""
    return sum(force.men for force in forces(world, home=province.id) if force.owner == province.owner)


def men_free(world: World, province: Province) -> int:
    return province.manpower * world.tables.men_per_manpower - province.fallen - men_in_use(world, province)


@formula(Province, "manpower_in_use", Decimal)
def manpower_in_use(world: World, province: Province) -> Amount:
    men = amount(men=men_in_use(world, province))
    return men.over(men_per_manpower=world.tables.men_per_manpower).up(Decimal("0.001")) if men.value else men


def figures_of(world: World, force: Unit | Ship) -> tuple[t.Soldier | t.Hull, int]:
    """A force's row of the tables, and how many times it counts."""
    if isinstance(force, Unit):
        return world.tables.soldiers[force.type], force.men
    return world.tables.ships[force.type], 0 if force.turns_left else 1


def garrison(world: World, province: Province) -> list[Force]:
    return [unit for unit in world.all(Unit, location=province.id) if unit.owner == province.owner]


@formula(Realm, "upkeep")
def realm_upkeep(world: World, realm: Realm) -> Amount:
    """What no province's expenses cover."""
    terms: dict[str, Amount | int] = {}
    for spies in world.all(Espionage, owner=realm.id):
        province = world.get(Province, spies.province)
        if province.owner != realm.id:
            terms[f"{spies.level} in {province.name}"] = upkeep_of(
                world.tables.goals[t.ESPIONAGE[spies.level]], province
            )
    for force in forces(world, owner=realm.id):
        row, number = figures_of(world, force)
        if row.upkeep:
            terms[force.name] = amount(number=number).times(rate=row.upkeep)
    return amount(**terms or {"nothing": 0})


@formula(Realm, "income")
def income(world: World, realm: Realm) -> Amount:
    taxes = other = spent = 0
    for province in world.all(Province, owner=realm.id):
        works = standing(world, province)
        taxes += tax(world, province, works).whole
        other += other_income(world, province, works).whole
        spent += expenses(world, province, works).whole
    return amount(tax=taxes, other_income=other).minus(expenses=spent, upkeep=realm_upkeep(world, realm).whole)


@formula(Realm, "population", seen=PUBLIC, working=PUBLIC)
def population(world: World, realm: Realm) -> Amount:
    return amount(**{each.id: each.population for each in world.all(Province, owner=realm.id)} or {"nothing": 0})


@formula(Realm, "provinces", seen=PUBLIC)
def provinces(world: World, realm: Realm) -> int:
    return len(world.all(Province, owner=realm.id))
