"""The actions phase. Every realm works before anything is completed, so that no realm goes first."""

from turnledger.domain import kit
from turnledger.domain.kit import Illegal, replace

from .. import facts
from .. import tables as t
from ..formulas.slots import Job
from ..model import Project, Province, Realm, Turn
from ..orders.military import Hasten, Move
from ..orders.people import Colonize, Immigrate
from ..orders.planning import Plan
from ..orders.work import Aid, Cancel, Duty, Fight
from . import colonies, completion, migration, progress, settling


def run(turn: Turn) -> None:
    errands: list[Job] = []
    rolled: progress.Rolled = {}
    occupied: set[str | None] = set()
    for realm in turn.all(Realm):
        errands += _act(turn, realm, rolled, occupied)
    for job in errands:
        if isinstance(job.order, Hasten):
            turn.carry_out(job.order)
        elif isinstance(job.order, Aid):
            progress.aid_abroad(turn, job, rolled)
    _complete(turn, rolled)
    for province in turn.all(Province):
        if province.martial_law_penalty and province.id not in occupied:
            _recover(turn, province)
    colonies.found(turn, [job.order for job in errands if isinstance(job.order, Colonize)])
    for colony in settling.colonies(turn):
        settling.borrow(turn, colony)
    migration.immigrate(turn, [job for job in errands if isinstance(job.order, Immigrate)])


def _act(turn: Turn, realm: Realm, rolled: progress.Rolled, occupied: set[str | None]) -> list[Job]:
    """Does a realm's work on goals, and returns its other actions."""
    duties: list[Duty] = []
    others: list[kit.Order] = []
    for order in turn.due(realm):
        if isinstance(order, Duty):
            duties.append(order)
        elif isinstance(order, Cancel | Move):
            turn.carry_out(order)
        else:
            others.append(order)
    plan = _plan(turn, realm, duties, others)
    scholars: set[str] = set()
    # Martial law comes last, so that it adds to a project that is started and paid for in the same turn.
    for team in sorted(plan.teams.values(), key=lambda team: team.task.aim.goal == t.MARTIAL_LAW):
        try:
            if team.task.aim.goal == t.MARTIAL_LAW:
                progress.enforce(turn, realm, team, rolled)
                occupied.add(team.task.aim.province)
            else:
                progress.work(turn, realm, team, rolled, scholars)
        except Illegal as error:
            for order in team.orders:
                turn.fail(order, str(error))
    for order in others:
        if isinstance(order, Fight):
            turn.carry_out(order)
    return plan.errands


def _plan(turn: Turn, realm: Realm, duties: list[Duty], others: list[kit.Order]) -> Plan:
    """Checks the duties itself, so that the plan can go on from the jobs that were checked."""
    jobs: list[Job] = []
    busy: list[str] = []
    for duty in duties:
        turn.take_up(duty)
        try:
            job = duty.job(turn, realm)
            duty.check_job(turn, realm, job)
            jobs.append(job)
        except Illegal as error:
            turn.fail(duty, str(error))
            busy.append(getattr(duty, "who", ""))
    plan = Plan(turn, realm, jobs, others, busy)
    for order, objection in plan.objections:
        turn.fail(order, str(objection))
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
