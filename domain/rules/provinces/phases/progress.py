"""Starting projects, and rolling for their progress."""

from collections.abc import Iterator
from typing import Any

from turnledger.domain.kit import Amount, Order, Roll, amount, replace

from .. import facts, words
from .. import formulas as f
from .. import tables as t
from ..formulas import goals
from ..formulas.goals import ProjectKey, Task
from ..formulas.slots import ADVICE, Job
from ..model import (
    Espionage,
    GoalSpec,
    Hero,
    Project,
    Province,
    Realm,
    Turn,
    id_and_name,
    progress_needed,
    unused_names,
)
from ..orders.planning import Team
from ..orders.work import Aid, Work

CausesByProject = dict[str, list[Order | Roll]]
"""The orders and rolls that went into each project this turn, by its id."""


def work(turn: Turn, realm: Realm, team: Team, rolled: CausesByProject, scholars: set[str]) -> None:
    """Starts a team's project if need be, and rolls its progress. `scholars` have given their bonus this turn."""
    task, project = team.task, team.jobs[0].project
    if project is None or not project.paid:
        cost = goals.price(turn, task, [job.worker for job in team.jobs])
        turn.afford(realm, cost)
        if project is None:
            project = _start(turn, realm, task, team, cost)
        else:
            project = _take_over_from_army(turn, realm, project, team, cost)
    workers, studied_in = project.workers.copy(), project.studied_in
    for job in team.jobs:
        if job.order:
            workers[job.worker.id] = turn.number
            if task.key.province is None and isinstance(job.worker, Hero):
                studied_in = job.site
    project = replace(project, workers=workers, studied_in=studied_in)
    gain, rolls = _roll(turn, realm, team, scholars)
    _advance(turn, task, project, gain, [*team.orders, *rolls], rolled)


def aid_abroad(turn: Turn, job: Job, rolled: CausesByProject) -> None:
    """Adds aid to another realm's project. It is rolled even if there is none, since that is the host's secret."""
    assert job.order and job.task and job.site
    realm, province, key = turn.get(Realm, job.order.giver), turn.get(Province, job.site), job.task.key
    gain, rolls = _roll(turn, realm, Team(job.task, [job], []), set())
    causes: list[Order | Roll] = [job.order, *rolls]
    work = goals.title(turn, key)
    turn.tell(facts.AID_SENT, realm, because=causes, helper=job.worker, work=work, province=province, progress=gain)
    host = turn.get(Realm, province.owner or "")
    project = goals.project_for(turn, host, key)
    if project and project.paid and project.id in rolled:
        done = min(project.progress + gain.whole, project.needed)
        figures: dict[str, Any] = {"work": work, "province": province, "done": done, "needed": project.needed}
        with turn.outcome(facts.AIDED, host, because=causes, ally=realm, progress=gain.whole, **figures):
            turn.put(replace(project, progress=done))
        rolled[project.id] += causes


def enforce_martial_law(turn: Turn, realm: Realm, team: Team, rolled: CausesByProject) -> None:
    """Martial law: the same dice go to both Administration and Law, at no cost."""
    assert team.task.site
    tables, province = turn.tables, turn.get(Province, team.task.site)
    goals.check_garrison(turn, province, len(team.jobs), sum(unit.men for unit in f.garrison(turn, province)))
    penalty = amount(before=province.martial_law_penalty, this_turn=tables.martial_law_penalty)
    with turn.outcome(facts.UNDER_MARTIAL_LAW, realm, because=team.orders, province=province, penalty=penalty):
        turn.put(replace(province, martial_law_penalty=penalty.whole))
    most = min(tables.top_rating * tables.martial_law_cap_percent // 100, f.ceiling(turn, province))
    keys = [ProjectKey(goal, province.id) for name, goal in words.EXPANSIONS.items() if getattr(province, name) < most]
    if keys:
        gain, rolls = _roll(turn, realm, team, set())
        for key in keys:
            task = goals.task_for(turn, key)
            project = goals.project_for(turn, realm, key) or _start(turn, realm, task, team, None)
            _advance(turn, task, project, gain, [*team.orders, *rolls], rolled)


def _start(turn: Turn, realm: Realm, task: Task, team: Team, cost: Amount | None) -> Project:
    key, province, work = task.key, task.province, goals.title(turn, task.key)
    needed = progress_needed(task.spec, province)
    typed = (job.order.subject for job in team.jobs if isinstance(job.order, Work | Aid))
    project = Project(
        **unused_names(turn, id_and_name(f"{work} in {province.name}" if province else work, realm.id)),
        owner=realm.id,
        goal=key.goal,
        province=key.province,
        subject=next(filter(None, typed), key.subject),
        needed=needed.whole,
        paid=cost is not None,
    )
    with turn.outcome(
        facts.STARTED, realm, because=team.orders, work=work, province=province, cost=cost or 0, needed=needed
    ):
        turn.charge(realm, cost or 0)
        return turn.create(project)


def _take_over_from_army(turn: Turn, realm: Realm, project: Project, team: Team, cost: Amount) -> Project:
    province = team.task.province
    with turn.outcome(facts.TAKEN_UP, realm, because=team.orders, work=project.goal, province=province, cost=cost):
        turn.charge(realm, cost)
        return turn.put(replace(project, paid=True))


def _advance(
    turn: Turn, task: Task, project: Project, gain: Amount, causes: list[Order | Roll], rolled: CausesByProject
) -> None:
    done = min(project.progress + gain.whole, project.needed)
    with turn.outcome(
        facts.ADVANCED,
        project.owner,
        because=causes,
        work=goals.title(turn, task.key),
        province=task.province,
        progress=gain,
        done=done,
        needed=project.needed,
    ):
        turn.put(replace(project, progress=done))
    rolled.setdefault(project.id, []).extend(causes)


def _roll(turn: Turn, realm: Realm, team: Team, scholars: set[str]) -> tuple[Amount, list[Roll]]:
    """The progress that a team makes, with one roll for each action and one for each bonus."""
    goal, spec, tables = team.task.key.goal, team.task.spec, turn.tables
    terms: dict[str, int] = {}
    rolls: list[Roll] = []

    def throw(dice: t.DiceSpec, label: str, *subjects: str) -> None:
        roll = turn.roll(facts.PROGRESS, realm, *subjects, count=dice.count, sides=dice.sides)
        terms[label] = terms.get(label, 0) + roll.total
        rolls.append(roll)

    titan = False
    for job in team.jobs:
        worker = job.worker
        who = f"{worker.level} in {worker.province}" if isinstance(worker, Espionage) else worker.id
        throw(tables.progress_dice, worker.name, who, goal)
        bonuses: list[str] = []
        if isinstance(worker, Hero):
            bonuses += _talents(turn, worker, spec)
            titan = titan or goals.wields_tools(worker, spec)
        if spec.action == "research":
            bonuses += _scholarship(turn, job, scholars)
        for bonus in bonuses:
            throw(tables.bonus_dice, f"{worker.name} ({bonus})", who, goal, bonus)
    for job in team.helpers:
        bonus = "focus" if ADVICE in job.types else "school"
        throw(tables.bonus_dice, f"{job.worker.name} ({bonus})", job.worker.id, goal, bonus)
    gain = amount(**terms).at_least(nothing=0)
    return gain.times(titan_tools=tables.titan_progress) if titan else gain, rolls


def _talents(turn: Turn, hero: Hero, spec: GoalSpec) -> Iterator[str]:
    for quality in dict.fromkeys(hero.qualities):
        architect = quality == "architect" and goals.only_construction(spec)
        if architect or spec.action in turn.tables.hero_qualities[quality]:
            yield quality


def _scholarship(turn: Turn, job: Job, scholars: set[str]) -> Iterator[str]:
    place = turn.find(Province, job.worker.seat or job.site)
    if place is None or (isinstance(job.worker, Hero) and job.worker.owner != place.owner):
        return
    if "center of learning" in place.qualities and place.id not in scholars:
        scholars.add(place.id)
        yield "center of learning"
