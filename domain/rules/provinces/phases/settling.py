"""The limits on a province's statistics, and a colony's ties to its parent."""

from collections.abc import Iterator, Sequence
from typing import Any

from turnledger.domain.kit import Amount, Order, Roll, amount, replace

from .. import facts, words
from .. import formulas as f
from ..model import Business, Institute, Project, Province, Turn, World


def out_of_bounds(world: World, province: Province) -> Iterator[tuple[str, Amount]]:
    """Each statistic that is past a limit, and what it comes to."""
    tables, top, lowest = world.tables, f.ceiling(world, province), int(province.settled)
    people, roads = max(province.population, 0), min(max(province.infrastructure, lowest), top)
    if people != province.population:
        yield "population", amount(population=province.population).at_least(lowest=0)
    if not 0 <= province.manpower <= people // tables.population_per_manpower:
        most = amount(population=people).over(share=tables.population_per_manpower).down()
        yield "manpower", amount(manpower=province.manpower).at_most(cap=most).at_least(lowest=0)
    for rating in words.RATINGS:
        value = getattr(province, rating)
        if not lowest <= value <= min(top, roads * tables.rating_per_infrastructure):
            carried = amount(infrastructure=roads).times(factor=tables.rating_per_infrastructure)
            yield rating, amount(**{rating: value}).at_least(lowest=lowest).at_most(cap=top, infrastructure_cap=carried)


def apply_caps(turn: Turn, province: Province) -> None:
    for name, value in list(out_of_bounds(turn, province)):
        figures = {"field": name, "province": province, "before": getattr(province, name), "after": value}
        change: dict[str, Any] = {name: value.whole}
        with turn.outcome(facts.CAPPED, province.owner, **figures):
            province = turn.put(replace(province, **change))


def resettle(turn: Turn, source_id: str, province_id: str, people: int) -> None:
    for each, change in ((source_id, -people), (province_id, people)):
        province = turn.get(Province, each)
        turn.put(replace(province, population=province.population + change))


def repopulate(turn: Turn, province: Province, change: int, because: Sequence[Order | Roll] = ()) -> None:
    """Changes a province's population. That is public, so it is told apart from whatever brought it about."""
    change = max(change, -province.population)
    if change and not province.sea:
        way = "grows" if change > 0 else "falls"
        with turn.outcome(
            facts.REPOPULATED, province.owner, because=because, province=province, way=way, people=abs(change)
        ):
            turn.put(replace(province, population=province.population + change))


def colonies(world: World) -> list[Province]:
    return [colony for kind in world.tables.colonies for colony in world.all(Province, colony=kind)]


def borrow_ratings(turn: Turn, colony: Province) -> None:
    """Keeps the borrowed ratings up with the parent's. They stay as they were if the parent is lost."""
    if colony.colony and (parent := f.parent_of(turn, colony)):
        share = turn.tables.colonies[colony.colony].ratings
        lent: dict[str, Any] = {}
        for rating in words.EXPANSIONS:
            theirs = parent.base_statistic(rating) if isinstance(parent, Province) else turn.tables.yeoman_statistics
            lent[rating] = amount(parent=theirs).percent(colony=share - 100).down()
        borrowed = {rating: value.whole for rating, value in lent.items()}
        if borrowed != colony.borrowed:
            with turn.outcome(facts.RATINGS_BORROWED, colony.owner, province=colony, **lent):
                turn.put(replace(colony, borrowed=borrowed))


def missing_statistics(colony: Province) -> list[str]:
    """The statistics still at 0. Life-Quality never is, and an expected Wealth that is unknown is taken on trust."""
    values = {name: colony.base_statistic(name) for name in words.STATISTICS}
    values["wealth"] = 1 if colony.expected_wealth is None else colony.expected_wealth
    return [name for name, value in values.items() if not value]


def as_self_sufficient(colony: Province) -> Province:
    """A colony as it stands once self-sufficient, before the caps. It gives back the ratings that it borrowed."""
    kept: dict[str, Any] = {rating: max(getattr(colony, rating), 1) for rating in words.EXPANSIONS}
    wealth = max(colony.wealth, colony.expected_wealth or 0)
    return replace(colony, colony=None, parent=None, borrowed={}, expected_wealth=None, wealth=wealth, **kept)


def make_self_sufficient(turn: Turn, colony: Province, cause: str = "") -> None:
    with turn.outcome(facts.FREED, colony.owner, province=colony, cause=cause):
        province = turn.put(as_self_sufficient(colony))
    apply_caps(turn, province)


def collapse(turn: Turn, colony: Province, cause: str) -> None:
    """Empties a colony's land. Whatever was built or raised there is lost, but for the spies that watch it."""
    assert colony.colony
    expected = colony.expected_wealth and colony.expected_wealth // turn.tables.colonies[colony.colony].wealth
    nothing: dict[str, Any] = dict.fromkeys((*words.STATISTICS, "fallen", "martial_law_penalty"), 0)
    nothing |= dict.fromkeys(("improvements", "works", "secret_works", "hastened"), ())
    nothing |= dict.fromkeys(("owner", "colony", "parent"))
    projects = [each for each in turn.all(Project, province=colony.id) if each.owner == colony.owner]
    built = [*turn.all(Business, province=colony.id), *turn.all(Institute, province=colony.id)]
    with turn.outcome(facts.COLLAPSED, colony.owner, province=colony, cause=cause, lacking=missing_statistics(colony)):
        for lost in (*projects, *built, *f.forces(turn, home=colony.id)):
            turn.remove(lost)
        turn.put(replace(colony, borrowed={}, expected_wealth=expected, **nothing))
