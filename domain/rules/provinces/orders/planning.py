"""Makes a realm's orders into a turn's work. Vetting and the actions phase both go by this one plan."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct

from turnledger.domain import kit
from turnledger.domain.kit import Illegal, NotNow, counted

from .. import tables as t
from ..formulas import goals
from ..formulas.goals import Aim
from ..formulas.slots import ADVICE, Desk, Job
from ..model import Hero, Project, Province, Realm, Worker, World, recipe_of
from .military import Hasten
from .people import Colonize, Immigrate
from .work import Advise, Aid, Cancel, Teach, Work, job_for, seat_of, worker_of

ASSIGNMENTS = (Work, Aid, Advise, Immigrate, Colonize, Hasten)
_IDLE = "No action is spent on that goal there this turn, so there is nothing to help."


class Team(Struct):
    """All who work on one goal this turn, and the schools and institutes that help."""

    jobs: list[Job]
    helpers: list[Teach | Advise]

    @property
    def orders(self) -> list[kit.Order]:
        return [*(job.order for job in self.jobs if job.order), *self.helpers]


class Fitting:
    """Orders fitted to actions. `teams` work on goals, `errands` are other actions, and `objections` cannot run."""

    def __init__(self, world: World, realm: Realm, orders: Sequence[kit.Order]) -> None:
        self.world, self.realm = world, realm
        self.teams: dict[Aim, Team] = {}
        self.errands: list[Job] = []
        self.objections: list[kit.Objection] = []
        self.desks: dict[str, Desk] = {}
        self._spare: int | None = None
        for order in orders:
            if isinstance(order, ASSIGNMENTS):
                self._assign(order.job(world, realm))
        self._ordered = set(self.desks)
        self._free_actions([order for order in orders if isinstance(order, kit.Action)])

    def desk(self, worker: Worker) -> Desk:
        if worker.id not in self.desks:
            self.desks[worker.id] = Desk(self.world, worker)
        return self.desks[worker.id]

    def _assign(self, job: Job) -> None:
        assert job.order is not None
        if not self.desk(job.worker).take(job.types):
            self.objections.append((job.order, Illegal(self._overworked(job))))
        elif isinstance(job.order, Aid) and job.aim and goals.is_abroad(self.world, self.realm, job.aim):
            self.errands.append(job)
        elif job.aim and ADVICE not in job.types:
            self.teams.setdefault(job.aim, Team([], [])).jobs.append(job)
        else:
            self.errands.append(job)

    def _overworked(self, job: Job) -> str:
        desk, name, kind = self.desk(job.worker), job.worker.name, job.kind
        locked = "".join(f" One is locked in support of {colony.name}." for colony in desk.colonies)
        has = counted(len(desk.slots), "action")
        return f"{name} has {has} a turn, and none is left for this{f' {kind} order' if kind else ''}.{locked}"

    def _free_actions(self, orders: list[kit.Action]) -> None:
        """An `action:` takes any action that a province or hero has left, so it is only counted."""
        if orders:
            doers: list[Worker] = [*self.world.all(Province, owner=self.realm.id)]
            doers += self.world.all(Hero, owner=self.realm.id)
            spare = sum(self.desk(doer).spare for doer in doers)
            problem = Illegal(f"No province or hero of {self.realm.name} has an action left for this.")
            self.objections += [(order, problem) for order in orders[spare:]]
            self._spare = max(spare - len(orders), 0)


class Plan(Fitting):
    """A fitting, with the projects that carry on by themselves and the help that each gets.

    `orders` are those that passed their own checks. `busy` are workers whose orders did not, and who stay idle.
    """

    def __init__(self, world: World, realm: Realm, orders: Sequence[kit.Order], busy: Sequence[str] = ()) -> None:
        super().__init__(world, realm, orders)
        cancelled = {order.project(world, realm).id for order in orders if isinstance(order, Cancel)}
        self._carry_on({*busy, *self._ordered}, cancelled)
        self._need_hosts()
        self._add_helpers([order for order in orders if isinstance(order, Teach)])

    def _carry_on(self, ordered: set[str], cancelled: set[str]) -> None:
        """Those with no order go back to their unfinished projects, the latest first."""
        world, realm = self.world, self.realm
        unfinished = [
            (-since, project.needed - project.progress, project.id, worker_id, project)
            for project in world.all(Project, owner=realm.id)
            if project.paid and project.id not in cancelled
            for worker_id, since in project.workers.items()
            if worker_id not in ordered
        ]
        for *_, worker_id, project in sorted(unfinished, key=lambda row: row[:4]):
            with suppress(Illegal):
                worker, aim = worker_of(world, realm, worker_id), goals.aim_of(project)
                goals.check_place(world, realm, aim)
                job = job_for(world, worker, aim, aim.province or seat_of(worker) or project.studied_in)
                counted = self._spare is not None and isinstance(worker, Province | Hero)
                if (self._spare or not counted) and self.desk(worker).take(job.types):
                    self._spare = self._spare and self._spare - counted
                    self.teams.setdefault(aim, Team([], [])).jobs.append(job)

    def _need_hosts(self) -> None:
        """Others can only aid what a province does itself."""
        for aim, team in list(self.teams.items()):
            if not any(job.worker.id == aim.province for job in team.jobs):
                host = self.world.find(Province, aim.province)
                if host and host.settled and recipe_of(self.world, aim.goal).action in t.PROVINCE_ACTIONS:
                    problem = NotNow(f"{host.name} is not working on that itself this turn, so nobody can aid it.")
                    self.objections += [(order, problem) for order in self.teams.pop(aim).orders]

    def _add_helpers(self, lessons: list[Teach]) -> None:
        for job in self.errands:
            if isinstance(job.order, Advise):
                if job.aim in self.teams:
                    self.teams[job.aim].helpers.append(job.order)
                else:
                    self.objections.append((job.order, NotNow(_IDLE)))
        for order in lessons:
            team = self.teams.get(order.aim(self.world, self.realm))
            if team and any(order.province in (job.site, seat_of(job.worker)) for job in team.jobs):
                team.helpers.append(order)
            else:
                self.objections.append((order, NotNow(_IDLE)))
