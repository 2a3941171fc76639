"""The actions phase. Every realm works before anything is completed, so that no realm goes first."""

from turnledger.domain import kit, warfare
from turnledger.domain.kit import Illegal, replace

from .. import facts, words
from ..formulas.slots import Job
from ..model import Project, Province, Realm, Turn
from ..orders.military import Hasten
from ..orders.movement import MoveForce
from ..orders.people import Colonize, Immigrate
from ..orders.planning import Team, WorkPlan
from ..orders.work import Aid, Cancel, Fight, JobOrder
from . import colonies, completion, marching, migration, progress, settling
from .war import ProvincesTheatre


def run(turn: Turn) -> None:
    if turn.options.battles:
        _wage_war(turn)
    other_jobs: list[Job] = []
    rolled: progress.CausesByProject = {}
    under_martial_law: set[str | None] = set()
    for realm in turn.all(Realm):
        other_jobs += _RealmTurn(turn, realm, rolled, under_martial_law).play()
    for job in other_jobs:
        if isinstance(job.order, Hasten):
            turn.carry_out(job.order)
        elif isinstance(job.order, Aid):
            progress.aid_abroad(turn, job, rolled)
    _complete(turn, rolled)
    for province in turn.all(Province):
        if province.martial_law_penalty and province.id not in under_martial_law:
            _recover(turn, province)
    colonies.found_colonies(turn, [job.order for job in other_jobs if isinstance(job.order, Colonize)])
    for colony in settling.colonies(turn):
        settling.borrow_ratings(turn, colony)
    migration.immigrate(turn, [job for job in other_jobs if isinstance(job.order, Immigrate)])


def _wage_war(turn: Turn) -> None:
    for order in turn.due():
        if isinstance(order, MoveForce):
            turn.carry_out(order)
    warfare.fight_round(ProvincesTheatre(turn), marching.march(turn))


class _RealmTurn:
    """One realm's work on goals."""

    def __init__(
        self, turn: Turn, realm: Realm, rolled: progress.CausesByProject, under_martial_law: set[str | None]
    ) -> None:
        self.turn, self.realm, self.rolled, self.under_martial_law = turn, realm, rolled, under_martial_law
        self.other_jobs: list[Job] = []
        self.worked: list[Job] = []
        """The jobs on goals that have used an action so far."""
        self.scholars: set[str] = set()

    def play(self) -> list[Job]:
        """Does the work, and returns the realm's other jobs, which wait until every realm has worked."""
        seen = self.turn.due(self.realm)
        self._carry_out(seen, carry_on=True)
        # Work that fails may have an `else`, which then falls due.
        while alternatives := [order for order in self.turn.due(self.realm) if order not in seen]:
            self._carry_out(alternatives, carry_on=False)
            seen += alternatives
        return self.other_jobs

    def _carry_out(self, orders: list[kit.Order], carry_on: bool) -> None:
        job_orders: list[JobOrder] = []
        others: list[kit.Order] = []
        for order in orders:
            if isinstance(order, JobOrder):
                job_orders.append(order)
            elif isinstance(order, Cancel | MoveForce):
                self.turn.carry_out(order)
            else:
                others.append(order)
        plan = self._plan(job_orders, others, carry_on)
        self.other_jobs += plan.other_jobs
        # Martial law comes last, so that it adds to a project that is started and paid for in the same turn.
        for team in sorted(plan.teams.values(), key=lambda team: team.task.key.goal == words.MARTIAL_LAW):
            self._work(team)
        for order in others:
            if isinstance(order, Fight):
                self.turn.carry_out(order)

    def _plan(self, job_orders: list[JobOrder], others: list[kit.Order], carry_on: bool) -> WorkPlan:
        """Checks the orders, and plans the work with the jobs that those checks have made."""
        turn, realm = self.turn, self.realm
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
        plan = WorkPlan(turn, realm, jobs, others, busy, done=self.worked + self.other_jobs, carry_on=carry_on)
        for refused, objection in plan.objections:
            turn.fail(refused, str(objection))
        return plan

    def _work(self, team: Team) -> None:
        try:
            if team.task.key.goal == words.MARTIAL_LAW:
                progress.enforce_martial_law(self.turn, self.realm, team, self.rolled)
                self.under_martial_law.add(team.task.key.province)
            else:
                progress.work(self.turn, self.realm, team, self.rolled, self.scholars)
        except Illegal as error:
            for order in team.orders:
                self.turn.fail(order, str(error))
        else:
            self.worked += team.jobs + [helper for helper in team.helpers if helper.types]


def _complete(turn: Turn, rolled: progress.CausesByProject) -> None:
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
