"""Starting projects, and rolling for their progress."""

from collections.abc import Iterator
from typing import Any

from turnledger.domain.kit import Amount, Order, Roll, amount, replace

from .. import facts
from .. import formulas as f
from .. import tables as t
from ..formulas import goals
from ..formulas.goals import Aim
from ..formulas.slots import Job
from ..model import (
    Espionage,
    Hero,
    Institute,
    Project,
    Province,
    Realm,
    Recipe,
    Turn,
    identity,
    progress_needed,
    recipe_of,
    unused,
)
from ..orders.planning import Team
from ..orders.work import Aid, Teach, Work, seat_of

Rolled = dict[str, list[Order | Roll]]
"""The orders and rolls that went into each project this turn, by its id."""


def work(turn: Turn, realm: Realm, aim: Aim, team: Team, rolled: Rolled, scholars: set[str]) -> None:
    """`scholars` are the centers of learning that have given their bonus this turn."""
    project = goals.project_for(turn, realm, aim)
    if project is None or not project.paid:
        cost = goals.price(turn, aim, [job.worker for job in team.jobs])
        turn.afford(realm, cost)
        project = _take_up(turn, realm, project, team, cost) if project else _start(turn, realm, aim, team, cost)
    ordered = {job.worker.id: turn.number for job in team.jobs if job.order}
    if ordered:
        project = replace(project, workers=project.workers | ordered)
    for job in team.jobs:
        if job.order and aim.province is None and isinstance(job.worker, Hero):
            project = replace(project, studied_in=job.site)
    _advance(turn, project, team, *_roll(turn, realm, aim, team, scholars), rolled)


def aid_abroad(turn: Turn, job: Job, rolled: Rolled) -> None:
    """The helper rolls whether or not the host is at work on the goal, which is the host's secret."""
    assert job.order and job.aim and job.aim.province
    realm, province = turn.get(Realm, job.order.giver), turn.get(Province, job.aim.province)
    gain, rolls = _roll(turn, realm, job.aim, Team([job], []), set())
    causes: list[Order | Roll] = [job.order, *rolls]
    work = goals.title(turn, job.aim)
    turn.tell(facts.AID_SENT, realm, because=causes, helper=job.worker, work=work, province=province, progress=gain)
    host = turn.get(Realm, province.owner or "")
    project = goals.project_for(turn, host, job.aim)
    if project and project.paid and project.id in rolled:
        done = min(project.progress + gain.whole, project.needed)
        figures: dict[str, Any] = {"work": work, "province": province, "done": done, "needed": project.needed}
        with turn.outcome(facts.AIDED, host, because=causes, ally=realm, progress=gain.whole, **figures):
            turn.put(replace(project, progress=done))
        rolled[project.id] += causes


def enforce(turn: Turn, realm: Realm, aim: Aim, team: Team, rolled: Rolled) -> None:
    """Martial law: the same dice go to both Administration and Law, at no cost."""
    assert aim.province
    tables, province = turn.tables, turn.get(Province, aim.province)
    goals.check_garrison(turn, province, len(team.jobs), sum(unit.men for unit in f.garrison(turn, province)))
    penalty = amount(before=province.martial_law_penalty, this_turn=tables.martial_law_penalty)
    with turn.outcome(facts.OCCUPIED, realm, because=team.orders, province=province, penalty=penalty):
        turn.put(replace(province, martial_law_penalty=penalty.whole))
    most = min(tables.top_rating * tables.martial_law_cap_percent // 100, f.ceiling(turn, province))
    if aims := [Aim(goal, province.id) for rating, goal in t.EXPANSIONS.items() if province.bare(rating) < most]:
        gain, rolls = _roll(turn, realm, aim, team, set())
        for each in aims:
            project = goals.project_for(turn, realm, each) or _start(turn, realm, each, team, None)
            _advance(turn, project, team, gain, rolls, rolled)


def _start(turn: Turn, realm: Realm, aim: Aim, team: Team, cost: Amount | None) -> Project:
    province, work = turn.find(Province, aim.province), goals.title(turn, aim)
    needed = progress_needed(recipe_of(turn, aim.goal), province)
    typed = (job.order.subject for job in team.jobs if isinstance(job.order, Work | Aid))
    project = Project(
        **unused(turn, identity(f"{work} in {province.name}" if province else work, realm.id)),
        owner=realm.id,
        goal=aim.goal,
        province=aim.province,
        subject=next(filter(None, typed), aim.subject),
        needed=needed.whole,
        paid=cost is not None,
    )
    with turn.outcome(
        facts.STARTED, realm, because=team.orders, work=work, province=province, cost=cost or 0, needed=needed
    ):
        turn.pay(realm, cost or 0)
        return turn.create(project)


def _take_up(turn: Turn, realm: Realm, project: Project, team: Team, cost: Amount) -> Project:
    province = turn.find(Province, project.province)
    with turn.outcome(facts.TAKEN_UP, realm, because=team.orders, work=project.goal, province=province, cost=cost):
        turn.pay(realm, cost)
        return turn.put(replace(project, paid=True))


def _advance(turn: Turn, project: Project, team: Team, gain: Amount, rolls: list[Roll], rolled: Rolled) -> None:
    done = min(project.progress + gain.whole, project.needed)
    causes: list[Order | Roll] = [*team.orders, *rolls]
    with turn.outcome(
        facts.ADVANCED,
        project.owner,
        because=causes,
        work=goals.title(turn, goals.aim_of(project)),
        province=turn.find(Province, project.province),
        progress=gain,
        done=done,
        needed=project.needed,
    ):
        turn.put(replace(project, progress=done))
    rolled.setdefault(project.id, []).extend(causes)


def _roll(turn: Turn, realm: Realm, aim: Aim, team: Team, scholars: set[str]) -> tuple[Amount, list[Roll]]:
    """One roll for each action, and one for each bonus."""
    recipe, tables = recipe_of(turn, aim.goal), turn.tables
    throws: list[tuple[str, str, str]] = []
    for job in team.jobs:
        worker = job.worker
        who = f"{worker.level} in {worker.province}" if isinstance(worker, Espionage) else worker.id
        throws += [(who, worker.name, bonus) for bonus in ("", *_bonuses(turn, job, recipe, scholars))]
    for order in team.helpers:
        helper = turn.get(Province, order.province) if isinstance(order, Teach) else turn.get(Institute, order.who)
        throws.append((helper.id, helper.name, "school" if isinstance(order, Teach) else "focus"))
    terms: dict[str, int] = {}
    rolls = []
    for who, name, bonus in throws:
        dice, subjects = (tables.bonus_dice, [bonus]) if bonus else (tables.progress_dice, [])
        rolls.append(turn.roll(facts.PROGRESS, realm, who, aim.goal, *subjects, count=dice.count, sides=dice.sides))
        label = f"{name} ({bonus})" if bonus else name
        terms[label] = terms.get(label, 0) + rolls[-1].total
    gain = amount(**terms).at_least(nothing=0)
    if any(goals.wields_tools(job.worker, recipe) for job in team.jobs):
        gain = gain.times(titan_tools=tables.titan_progress)
    return gain, rolls


def _bonuses(turn: Turn, job: Job, recipe: Recipe, scholars: set[str]) -> Iterator[str]:
    if isinstance(job.worker, Hero):
        for quality in dict.fromkeys(job.worker.qualities):
            architect = quality == "architect" and goals.only_construction(recipe)
            if architect or recipe.action in turn.tables.hero_qualities[quality]:
                yield quality
    if recipe.action == "research":
        place = turn.find(Province, seat_of(job.worker) or job.site)
        host = job.worker.owner if isinstance(job.worker, Hero) else place and place.owner
        if place and place.owner == host and "center of learning" in place.qualities and place.id not in scholars:
            scholars.add(place.id)
            yield "center of learning"
