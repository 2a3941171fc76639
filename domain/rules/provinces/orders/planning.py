"""Makes a realm's orders into a turn's work. Vetting and the actions phase both go by this one plan."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct

from turnledger.domain import kit
from turnledger.domain.kit import Illegal, NotNow, counted

from .. import words
from ..formulas import goals
from ..formulas.goals import ProjectKey, Task
from ..formulas.slots import ADVICE, ActionSlots, Job
from ..model import Hero, Project, Province, Realm, Worker, World
from .military import Hasten
from .people import Colonize, Immigrate
from .work import Advise, Aid, Cancel, Work, job_for, worker_of

ASSIGNMENTS = (Work, Aid, Advise, Immigrate, Colonize, Hasten)
_IDLE = "No action is spent on that goal there this turn, so there is nothing to help."


class Team(Struct):
    """All who work on one goal this turn, and the schools and institutes that help."""

    task: Task
    jobs: list[Job]
    helpers: list[Job]

    @property
    def orders(self) -> list[kit.Order]:
        return [job.order for job in self.jobs + self.helpers if job.order]


class JobAssignment:
    """Jobs fitted to actions. `teams` work on goals, `other_jobs` are other actions, and `objections` cannot run.

    Of the `others` among the orders, only `action:` and `cancel` matter. `done` are jobs that have used their
    actions earlier in the turn.
    """

    def __init__(
        self, world: World, realm: Realm, jobs: Sequence[Job], others: Sequence[kit.Order], done: Sequence[Job] = ()
    ) -> None:
        self.world, self.realm = world, realm
        self.teams: dict[ProjectKey, Team] = {}
        self.other_jobs: list[Job] = []
        self.objections: list[kit.Objection] = []
        self._advice: list[Job] = []
        self._lessons: list[Job] = []
        self._slots: dict[str, ActionSlots] = {}
        self._first_jobs: dict[str, Job] = {}
        self._parents = {province.parent for province in world.all(Province, owner=realm.id)}
        self._spare: int | None = None
        """The actions of provinces and heroes that `action:` orders have left, if there are any such orders."""
        for job in done:
            self._fits(job)
        for job in jobs:
            self._assign(job)
        self._ordered = {*self._first_jobs, *self._slots}
        self._free_actions([order for order in others if isinstance(order, kit.Action)])

    def slots(self, worker: Worker) -> ActionSlots:
        if worker.id not in self._slots:
            slots = self._slots[worker.id] = ActionSlots(self.world, worker)
            if first := self._first_jobs.get(worker.id):
                slots.take(first.types)
        return self._slots[worker.id]

    def _fits(self, job: Job) -> bool:
        """Takes an action for a job. A worker's first always fits, unless a colony holds the action."""
        who = job.worker.id
        if who in self._first_jobs or who in self._slots or who in self._parents:
            return self.slots(job.worker).take(job.types)
        self._first_jobs[who] = job
        return True

    def _assign(self, job: Job) -> None:
        assert job.order is not None
        if not job.order.actions:
            self._lessons.append(job)
        elif not self._fits(job):
            self.objections.append((job.order, Illegal(self._overworked(job))))
        elif job.task is None or (isinstance(job.order, Aid) and goals.is_abroad(self.realm, job.task)):
            self.other_jobs.append(job)
        elif ADVICE in job.types:
            self._advice.append(job)
        else:
            self._join(job.task, job)

    def _join(self, task: Task, job: Job) -> None:
        if team := self.teams.get(task.key):
            team.jobs.append(job)
        else:
            self.teams[task.key] = Team(task, [job], [])

    def _overworked(self, job: Job) -> str:
        slots, name, kind = self.slots(job.worker), job.worker.name, job.kind
        locked = "".join(f" One is locked in support of {colony.name}." for colony in slots.colonies)
        has = counted(len(slots.slots), "action")
        return f"{name} has {has} a turn, and none is left for this{f' {kind} order' if kind else ''}.{locked}"

    def _free_actions(self, orders: list[kit.Action]) -> None:
        """Counts `action:` orders against what is left, since any province's or hero's action will do."""
        if orders:
            workers: list[Worker] = [*self.world.all(Province, owner=self.realm.id)]
            workers += self.world.all(Hero, owner=self.realm.id)
            spare = sum(self.slots(worker).spare for worker in workers)
            problem = Illegal(f"No province or hero of {self.realm.name} has an action left for this.")
            self.objections += [(order, problem) for order in orders[spare:]]
            self._spare = max(spare - len(orders), 0)


class WorkPlan(JobAssignment):
    """An assignment of jobs, with the projects that carry on by themselves and the help that each gets.

    All orders have passed their own checks. `busy` are workers whose orders did not, and who stay idle.
    """

    def __init__(
        self,
        world: World,
        realm: Realm,
        jobs: Sequence[Job],
        others: Sequence[kit.Order],
        busy: Sequence[str] = (),
        done: Sequence[Job] = (),
        carry_on: bool = True,
    ) -> None:
        super().__init__(world, realm, jobs, others, done)
        if carry_on:
            cancelled = {order.project(world, realm).id for order in others if isinstance(order, Cancel)}
            self._carry_on({*busy, *self._ordered}, cancelled)
        self._require_hosts()
        self._add_helpers()

    def _carry_on(self, ordered: set[str], cancelled: set[str]) -> None:
        """Sends the workers who have no order back to their unfinished projects, the latest first."""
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
                worker = worker_of(world, realm, worker_id)
                task = goals.task_for(world, goals.key_of(project), worker.seat or project.studied_in)
                goals.check_place(world, realm, task)
                job = job_for(world, realm, worker, task)
                if self._spare is None or not isinstance(worker, Province | Hero):
                    if self._fits(job):
                        self._join(task, job)
                elif self._spare and self._fits(job):
                    self._spare -= 1
                    self._join(task, job)

    def _require_hosts(self) -> None:
        """Objects to aid for work that the province is not doing itself."""
        for key, team in list(self.teams.items()):
            host = team.task.province
            if host is None or not host.settled or team.task.spec.action not in words.PROVINCE_ACTIONS:
                continue
            if host.id not in [job.worker.id for job in team.jobs]:
                problem = NotNow(f"{host.name} is not working on that itself this turn, so nobody can aid it.")
                self.objections += [(order, problem) for order in self.teams.pop(key).orders]

    def _add_helpers(self) -> None:
        """Adds institutes to any team, and schools to a team that works in or for their province."""
        for helper in self._advice + self._lessons:
            assert helper.task and helper.order
            team = self.teams.get(helper.task.key)
            if team and (ADVICE in helper.types or _near(team, helper.worker.id)):
                team.helpers.append(helper)
            else:
                self.objections.append((helper.order, NotNow(_IDLE)))


def _near(team: Team, province_id: str) -> bool:
    return any(province_id in (job.site, job.worker.seat) for job in team.jobs)
