"""Computed fields, and the other calculations that change nothing."""

from collections.abc import Iterator
from functools import partial

from turnledger.domain import kit
from turnledger.domain.kit import PUBLIC, Amount, amount

from ..model import Favoured, Hex, Realm, Relation, Route, World, pair_between, paired_with
from ..tables import Benefit, Effect, RandomEvent
from .reach import RoadTest, by_road
from .survey import survey_of

formula = kit.Formulas()
_NO_EVENT = RandomEvent("nothing")


@formula(Realm, "hexes", seen=PUBLIC)
def hexes(world: World, realm: Realm) -> int:
    return survey_of(world, realm).hexes


@formula(Realm, "bases", seen=PUBLIC)
def bases(world: World, realm: Realm) -> int:
    return survey_of(world, realm).bases


@formula(Realm, "population")
def population(world: World, realm: Realm) -> Amount:
    held = survey_of(world, realm)
    return amount(**held.rural_people | {"bases": held.town_people})


def people(world: World, realm: Realm) -> int:
    """The population, without its arithmetic."""
    return survey_of(world, realm).people


@formula(Realm, "resources")
def resources(world: World, realm: Realm) -> Amount:
    """The yield of a normal season."""
    return amount(**survey_of(world, realm).yields or {"land": 0})


@formula(Realm, "resource_limit")
def resource_limit(world: World, realm: Realm) -> Amount:
    return amount(resources=survey_of(world, realm).normal_yield).plus(**benefits(world, realm, "storage"))


def structures(world: World, realm: Realm) -> list[str]:
    return survey_of(world, realm).structures


def benefits(world: World, realm: Realm, benefit: Benefit) -> dict[str, int]:
    """What the realm's structures give towards one thing, by structure. Duplicates stack."""
    return survey_of(world, realm).benefits.get(benefit, {})


def event_of(world: World, realm: Realm) -> RandomEvent:
    return world.tables.events[realm.event] if realm.event else _NO_EVENT


def from_event(world: World, realm: Realm, effect: Effect) -> dict[str, int]:
    """This season's event as a named term, if it has this effect."""
    if realm.event and (event := world.tables.events[realm.event]).effect == effect:
        return {realm.event: event.size}
    return {}


def from_ally(world: World, realm: Realm, roll: Favoured) -> dict[str, int]:
    return from_event(world, realm, "ally") if realm.favour == roll else {}


def hexes_affected(world: World, realm: Realm) -> list[Hex]:
    """The realm's hexes whose yield this season's event changes."""
    event, lands = event_of(world, realm), world.all(Hex, owner=realm.id)
    if event.effect == "coasts":
        return [each for each in lands if each.on_coast(world)]
    if event.effect == "harvest" and not realm.struck:
        return sorted(lands, key=lambda each: each.normal_yield(world.tables))[:1]
    if event.checks or event.effect in ("find", "harvest"):
        return [each for each in lands if each.id in realm.struck]
    return [each for each in lands if event.terrain in (None, each.terrain)]


def season_resources(world: World, realm: Realm) -> Amount:
    """What the realm has to spend this season, before it buys any."""
    total = amount(normal_yield=survey_of(world, realm).normal_yield)
    if realm.event:
        event = event_of(world, realm)
        yields = [each.normal_yield(world.tables) for each in hexes_affected(world, realm)]
        change = 0
        match event.effect:
            case "barren" | "drought":
                change = -sum(yields)
            case "extra" | "find":
                change = sum(max(event.size, -each) for each in yields)
            case "least" | "harvest":
                change = sum(max(event.size - each, 0) for each in yields)
            case "bumper" | "coasts":
                change = sum(yields) * event.size // 100
        total = total.minus(**{realm.event: -change}) if change < 0 else total.plus(**{realm.event: change})
    return total.plus(stored=realm.stored)


def strength(world: World, realm: Realm) -> int:
    """The realm's own troops and its mercenaries."""
    serving = [last for last in realm.mercenaries if last >= world.number]
    return realm.military + len(serving)


def army_cap(world: World, realm: Realm) -> int:
    return -(-people(world, realm) // world.tables.people_per_unit)


def crowding(world: World, realm: Realm) -> int:
    count = people(world, realm)
    reached = [(row.population, row.mood) for row in world.tables.crowding if count >= row.population]
    return max(reached)[1] if reached else 0


def discontent_modifiers(world: World, realm: Realm, quelling: int) -> dict[str, int]:
    """The modifiers of the discontent roll."""
    return {
        "population": crowding(world, realm),
        "tax rate": 0 if realm.anarchy else world.tables.tax[realm.tax].mood,
        "troops": quelling * world.tables.quelling_bonus,
        "festival": realm.festival,
        "boon" if realm.omen > 0 else "penalty": realm.omen,
        **benefits(world, realm, "discontent"),
        **from_event(world, realm, "discontent"),
        **from_ally(world, realm, "discontent"),
    }


def taxes(world: World, realm: Realm) -> Amount:
    extra = benefits(world, realm, "taxes") | dict.fromkeys(from_event(world, realm, "windfall"), realm.windfall)
    due = amount(population=people(world, realm)).times(tax_rate=world.tables.tax[realm.tax].gold)
    return due.percent(**extra).down().at_least(nothing=0)


def maintenance(world: World, realm: Realm) -> Amount:
    return amount(military=realm.military).times(maintenance=world.tables.maintenance)


def rating(world: World, realm: Realm, other: Realm) -> int:
    """What a diplomacy check between two realms must reach."""
    if relation := pair_between(world, Relation, realm, other.id):
        return relation.rating
    matrix, ours, theirs = world.tables.diplomacy, realm.alignment, other.alignment
    return max(matrix[ours][theirs] if theirs in matrix[ours] else matrix[theirs][ours], world.tables.best_rating)


def partners(world: World, realm: Realm) -> list[Realm]:
    return [world.get(Realm, other) for other in sorted(paired_with(world, Route, realm))]


def route_income(world: World, shared_rating: int, road: bool) -> Amount:
    tables = world.tables
    goodwill = amount(ceiling=tables.trade_ceiling).minus(rating=shared_rating)
    income = amount(goodwill=goodwill).times(trade_gold=tables.trade_gold)
    return income.times(road=tables.road_factor) if road else income


def trade(world: World, realm: Realm, paved: RoadTest) -> Iterator[tuple[Realm, Amount]]:
    """Each partner whose route pays the realm this season, and what it pays."""
    extra = benefits(world, realm, "trade") | from_event(world, realm, "trade")
    for partner in partners(world, realm):
        shared = rating(world, realm, partner)
        if not partner.anarchy and shared < world.tables.trade_ceiling:
            road = paved(realm.capital, partner.capital)
            income = world.recall(("income", shared, road), partial(route_income, shared_rating=shared, road=road))
            yield partner, income.percent(**extra).down() if extra else income


def treasury_forecast(world: World, realm: Realm, count_roads: bool = True) -> dict[str, int]:
    """What the treasury step would bring and take as things stand. Roads are the costly part to work out."""
    paved: RoadTest = partial(by_road, world) if count_roads else lambda start, end: False
    upkeep = sum(from_event(world, realm, "upkeep").values())
    lines = {"Upkeep of bases": -upkeep * bases(world, realm)} if upkeep > 0 else {}
    if realm.anarchy:
        return lines
    return {
        "Taxes": taxes(world, realm).whole,
        "Trade": sum(income.whole for _, income in trade(world, realm, paved)),
        "Maintenance": -realm.military * world.tables.maintenance,
        **lines,
    }


def discounted(world: World, price: Amount, discounts: dict[str, int]) -> Amount:
    """A price less some percentages, which add up to at most the greatest discount."""
    if sum(discounts.values()) > world.tables.most_discount:
        discounts = {"greatest discount": world.tables.most_discount}
    return price.percent(**{name: -size for name, size in discounts.items()}).down()


def defences(world: World, target: Hex) -> Amount:
    """What a hex costs to capture, whoever holds it."""
    tables = world.tables
    return amount(**{target.terrain: tables.terrains[target.terrain].capture}).plus(
        river=tables.capture_river if target.river else 0,
        base=tables.capture_base if target.bases else 0,
        guard=tables.capture_guard if target.guard else 0,
    )


def capture_cost(world: World, realm: Realm, target: Hex) -> Amount:
    cost = defences(world, target).plus(**from_event(world, realm, "capture"))
    if holder := world.find(Realm, target.owner):
        # The holder's event is its own affair, so the term does not name it.
        cost = cost.plus(rival=world.tables.capture_rival, defenders=event_of(world, holder).defence)
        cost = cost.plus(**from_event(world, realm, "conquest"))
    return cost.at_least(nothing=0)
