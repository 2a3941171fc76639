"""The actions phase. Every realm works before anything is completed, so that no realm goes first."""

from turnledger.domain import kit, warfare
from turnledger.domain.kit import Illegal, replace

from .. import facts
from .. import tables as t
from ..formulas.slots import Job
from ..model import Project, Province, Realm, Turn
from ..orders.military import Hasten
from ..orders.movement import MoveForce
from ..orders.people import Colonize, Immigrate
from ..orders.planning import WorkPlan
from ..orders.work import Aid, Cancel, Fight, JobOrder
from . import colonies, completion, marching, migration, progress, settling
from .war import ProvincesTheatre


def run(turn: Turn) -> None:
    if turn.options.battles:
        _wage_war(turn)
    errands: list[Job] = []
    rolled: progress.Rolled = {}
    under_martial_law: set[str | None] = set()
    for realm in turn.all(Realm):
        seen: list[kit.Order] = []
        # Work that fails may have an `else`, which then falls due.
        while orders := [order for order in turn.due(realm) if order not in seen]:
            errands += _act(turn, realm, orders, rolled, under_martial_law)
            seen += orders
    for job in errands:
        if isinstance(job.order, Hasten):
            turn.carry_out(job.order)
        elif isinstance(job.order, Aid):
            progress.aid_abroad(turn, job, rolled)
    _complete(turn, rolled)
    for province in turn.all(Province):
        if province.martial_law_penalty and province.id not in under_martial_law:
            _recover(turn, province)
    colonies.found(turn, [job.order for job in errands if isinstance(job.order, Colonize)])
    for colony in settling.colonies(turn):
        settling.borrow(turn, colony)
    migration.immigrate(turn, [job for job in errands if isinstance(job.order, Immigrate)])


def _wage_war(turn: Turn) -> None:
    for order in turn.due():
        if isinstance(order, MoveForce):
            turn.carry_out(order)
    warfare.fight_round(ProvincesTheatre(turn), marching.march(turn))


def _act(
    turn: Turn, realm: Realm, orders: list[kit.Order], rolled: progress.Rolled, under_martial_law: set[str | None]
) -> list[Job]:
    """Does a realm's work on goals, and returns its other actions."""
    job_orders: list[JobOrder] = []
    others: list[kit.Order] = []
    for order in orders:
        if isinstance(order, JobOrder):
            job_orders.append(order)
        elif isinstance(order, Cancel | MoveForce):
            turn.carry_out(order)
        else:
            others.append(order)
    plan = _plan(turn, realm, job_orders, others)
    scholars: set[str] = set()
    # Martial law comes last, so that it adds to a project that is started and paid for in the same turn.
    for team in sorted(plan.teams.values(), key=lambda team: team.task.aim.goal == t.MARTIAL_LAW):
        try:
            if team.task.aim.goal == t.MARTIAL_LAW:
                progress.enforce(turn, realm, team, rolled)
                under_martial_law.add(team.task.aim.province)
            else:
                progress.work(turn, realm, team, rolled, scholars)
        except Illegal as error:
            for order in team.orders:
                turn.fail(order, str(error))
    for order in others:
        if isinstance(order, Fight):
            turn.carry_out(order)
    return plan.errands


def _plan(turn: Turn, realm: Realm, job_orders: list[JobOrder], others: list[kit.Order]) -> WorkPlan:
    """Checks the job_orders itself, so that the plan can go on from the jobs that were checked."""
    jobs: list[Job] = []
    busy: list[str] = []
    for order in job_orders:
        if not turn.take_up(order):
            continue
        try:
            job = order.job(turn, realm)
            order.check_job(turn, realm, job)
            jobs.append(job)
        except Illegal as error:
            turn.fail(order, str(error))
            busy.append(getattr(order, "who", ""))
    plan = WorkPlan(turn, realm, jobs, others, busy)
    for refused, objection in plan.objections:
        turn.fail(refused, str(objection))
    return plan


def _complete(turn: Turn, rolled: progress.Rolled) -> None:
    projects = [turn.get(Project, project_id) for project_id in rolled]
    finished = [project for project in projects if project.progress >= project.needed]
    for project in finished:
        completion.finish(turn, project, rolled[project.id])
    for place in sorted({project.province for project in finished if project.province}):
        settling.apply_caps(turn, turn.get(Province, place))


def _recover(turn: Turn, province: Province) -> None:
    penalty = max(province.martial_law_penalty - turn.tables.martial_law_recovery, 0)
    if penalty != province.martial_law_penalty:
        with turn.outcome(facts.RECOVERED, province.owner, province=province, penalty=penalty):
            turn.put(replace(province, martial_law_penalty=penalty))
