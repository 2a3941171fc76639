"""What a finished project brings about. The caps are applied afterwards, once everything has been completed."""

from collections.abc import Sequence
from typing import Any

from turnledger.domain.kit import PUBLIC, Order, Roll, amount, replace, slug

from .. import facts, words
from ..formulas import goals
from ..model import (
    Business,
    Espionage,
    Goal,
    GoalSpec,
    Institute,
    Project,
    Province,
    Realm,
    Turn,
    id_and_name,
    spec_of,
    unused_names,
)
from . import settling

Causes = Sequence[Order | Roll]


def finish(turn: Turn, project: Project, causes: Causes = ()) -> None:
    """Removes a completed project, and applies its goal's effects."""
    realm, province = turn.get(Realm, project.owner), turn.find(Province, project.province)
    spec, work = spec_of(turn, project.goal), goals.title(turn, goals.key_of(project))
    once = {name: step for name, step in spec.effects.items() if step and name not in words.LASTING}
    effects = [f"{name} {step:+,}" for name, step in once.items() if name not in turn.tables.qualities]
    people = once.pop("population", 0)
    # Where what was built gets a sentence of its own, the end of the work is no news.
    fact = facts.FINISHED if effects or (isinstance(spec, Goal) and not spec.stands) else facts.CLOSED
    with turn.outcome(fact, realm, because=causes, work=work, province=province, effects=effects):
        turn.remove(project)
        if "treasury" in once:
            turn.earn(realm, once.pop("treasury"))
        if isinstance(spec, Goal) and spec.id not in realm.achieved:
            turn.put(replace(turn.get(Realm, realm.id), achieved=(*realm.achieved, spec.id)))
        if province and province.owner == realm.id and once:
            _change(turn, province, once)
    if isinstance(spec, Goal) and not (spec.effects or spec.stands):
        turn.ask(facts.UNDECIDED, realm, spec.id, because=causes, work=work, province=province)
    if province is None:
        return
    felt = [f"{name} {step:+,}" for name, step in once.items() if name in words.STATISTICS]
    if province.owner != realm.id and felt:
        with turn.outcome(facts.SABOTAGED, province.owner, because=causes, province=province, effects=felt):
            _change(turn, province, once)
    settling.repopulate(turn, turn.get(Province, province.id), people, causes)
    for name, step in once.items():
        if name in turn.tables.qualities:
            _set_quality(turn, turn.get(Province, province.id), name, step > 0)
    _create_result(turn, realm, turn.get(Province, province.id), project, spec, causes)


def _change(turn: Turn, province: Province, effects: dict[str, int]) -> None:
    changed: dict[str, Any] = {
        name: getattr(province, name) + effects[name] for name in effects if name in words.STATISTICS
    }
    if province.colony and "wealth" in changed and province.expected_wealth is not None:
        changed["expected_wealth"] = max(province.expected_wealth + changed.pop("wealth") - province.wealth, 0)
    turn.put(replace(province, **changed))


def _set_quality(turn: Turn, province: Province, quality: str, gained: bool) -> None:
    if gained != (quality in province.qualities):
        others = tuple(each for each in province.qualities if each != quality)
        change = "gains" if gained else "loses"
        with turn.outcome(facts.QUALITY_CHANGED, province.owner, province=province, change=change, quality=quality):
            turn.put(replace(province, qualities=(*others, quality) if gained else others))


def _create_result(
    turn: Turn, realm: Realm, province: Province, project: Project, spec: GoalSpec, causes: Causes
) -> None:
    goal = project.goal
    if isinstance(spec, Goal):
        if spec.stands:
            to = realm.id if spec.secret else PUBLIC
            with turn.outcome(facts.RAISED, realm, because=causes, to=to, work=spec.name, province=province):
                if spec.secret:
                    turn.put(replace(province, secret_works=(*province.secret_works, goal)))
                else:
                    turn.put(replace(province, works=(*province.works, goal)))
    elif goal in words.BUILDS:
        with turn.outcome(facts.BUILT, realm, because=causes, work=words.BUILDS[goal], province=province):
            turn.put(replace(province, improvements=(*province.improvements, words.BUILDS[goal])))
    elif goal == words.RECRUIT:
        _recruit(turn, realm, province, causes)
    elif goal in words.ESPIONAGE.values():
        _establish_spies(turn, realm, province, goal, causes)
    elif goal == words.INSTITUTE:
        focus = slug(project.subject).replace("-", " ")
        with turn.outcome(facts.BUILT, realm, because=causes, work=f"{focus} institute", province=province):
            turn.create(new_institute(turn, province, focus))
    elif goal == words.NEW_BUSINESS:
        business = new_business(turn, province, project.subject)
        with turn.outcome(facts.OPENED, realm, because=causes, work=business, province=province):
            turn.create(business)
    elif goal == words.MORE_BUSINESS:
        business = turn.get(Business, project.subject)
        with turn.outcome(facts.EXPANDED, realm, because=causes, business=business, size=business.size + 1):
            turn.put(replace(business, size=business.size + 1))


def new_institute(turn: Turn, province: Province, focus: str) -> Institute:
    names = unused_names(turn, id_and_name(f"{focus} institute in {province.name}"))
    return Institute(**names, province=province.id, focus=focus)


def new_spies(turn: Turn, realm: Realm, province: Province, level: Any) -> Espionage:
    names = unused_names(turn, id_and_name(f"{realm.name} spies in {province.name}"))
    return Espionage(**names, owner=realm.id, province=province.id, level=level)


def new_business(turn: Turn, province: Province, chosen: str = "") -> Business:
    """A new business. Its id starts with the province's, so that a chosen name cannot probe for rivals' secrets."""
    wanted = chosen if slug(chosen) else f"{province.name} Works"
    name, number = wanted, 1
    while turn.lookup(slug(name), "business", "province", "realm", "hero"):
        number += 1
        name = f"{wanted} {number}"
    names = unused_names(turn, id_and_name(name, province.id if chosen else ""))
    return Business(**names, province=province.id, owner=province.owner)


def _recruit(turn: Turn, realm: Realm, province: Province, causes: Causes) -> None:
    tables, dice = turn.tables, turn.tables.manpower_dice
    count = dice.count * (1 + max(province.population, 0) // tables.population_per_manpower_die)
    roll = turn.roll(facts.MANPOWER, realm, province.id, count=count, sides=dice.sides)
    room = province.population // tables.population_per_manpower - province.manpower
    recruits = amount(roll=roll.total).at_most(room_under_the_cap=room).at_least(nothing=0)
    with turn.outcome(facts.RECRUITED, realm, because=[*causes, roll], province=province, recruits=recruits):
        turn.put(replace(province, manpower=province.manpower + recruits.whole))


def _establish_spies(turn: Turn, realm: Realm, province: Province, goal: str, causes: Causes) -> None:
    spies = goals.spies_in(turn, realm.id, province.id)
    level: Any = "base" if goal == words.ESPIONAGE["base"] else "outpost"
    with turn.outcome(facts.PLANTED, realm, because=causes, level=level, province=province):
        if spies:
            turn.put(replace(spies, level=level))
        else:
            turn.create(new_spies(turn, realm, province, level))
