"""The actions phase. Every realm works before anything is completed, so that no realm goes first."""

from turnledger.domain import kit
from turnledger.domain.kit import Illegal, replace

from .. import facts
from .. import tables as t
from ..formulas.slots import Job
from ..model import Project, Province, Realm, Turn
from ..orders.military import Hasten, Move
from ..orders.people import Colonize, Immigrate
from ..orders.planning import ASSIGNMENTS, Plan
from ..orders.work import Aid, Cancel, Fight, Teach
from . import colonies, completion, migration, progress, settling


def run(turn: Turn) -> None:
    errands: list[Job] = []
    rolled: progress.Rolled = {}
    occupied: set[str | None] = set()
    for realm in turn.all(Realm):
        plan = _plan(turn, realm)
        errands += plan.errands
        scholars: set[str] = set()
        # Martial law comes last, so that it adds to a project that is started and paid for in the same turn.
        for aim, team in sorted(plan.teams.items(), key=lambda item: item[0].goal == t.MARTIAL_LAW):
            try:
                if aim.goal == t.MARTIAL_LAW:
                    progress.enforce(turn, realm, aim, team, rolled)
                    occupied.add(aim.province)
                else:
                    progress.work(turn, realm, aim, team, rolled, scholars)
            except Illegal as error:
                for order in team.orders:
                    turn.fail(order, str(error))
        for order in turn.due(realm):
            if isinstance(order, Fight):
                turn.carry_out(order)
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


def _plan(turn: Turn, realm: Realm) -> Plan:
    due = turn.due(realm)
    for order in due:
        if isinstance(order, Cancel | Move):
            turn.carry_out(order)
    sound: list[kit.Order] = []
    busy: list[str] = []
    for order in due:
        if isinstance(order, kit.Action):
            sound.append(order)
        elif isinstance(order, (*ASSIGNMENTS, Teach)):
            if turn.carry_out(order, run=False):
                sound.append(order)
            else:
                busy.append(getattr(order, "who", ""))
    plan = Plan(turn, realm, sound, busy)
    for order, error in plan.objections:
        turn.fail(order, str(error))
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
