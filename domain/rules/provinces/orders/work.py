"""Orders that put a province, a hero or an improvement to work on a goal."""

from typing import Annotated, ClassVar, Literal, Self

from turnledger.domain import kit
from turnledger.domain.kit import Illegal, NotNow, Ref

from .. import facts, words
from ..formulas import goals
from ..formulas.slots import ADVICE, BUILDING, LOCAL_INTRIGUE, Job, Types, require_slot
from ..model import (
    Espionage,
    Goal,
    GoalId,
    Hero,
    Institute,
    Project,
    Province,
    ProvinceId,
    Realm,
    Turn,
    Worker,
    World,
    owned,
)
from . import phrases

ProvinceOrHeroId = Annotated[str, Ref("province", "hero")]


def worker_of(world: World, realm: Realm, worker_id: str) -> Worker:
    """The worker with this id, if it is the realm's own and can act."""
    worker = world.get(kit.Entity, worker_id)
    assert isinstance(worker, Worker)
    holder = world.get(Province, worker.province) if isinstance(worker, Institute) else worker
    if holder.owner != realm.id:
        raise Illegal(f"{worker.name} does not belong to {realm.name}.")
    if isinstance(holder, Province) and not holder.settled:
        raise Illegal(f"{holder.name} is {'a colony' if holder.colony else 'sea'}, and takes no actions.")
    return worker


def job_for(world: World, realm: Realm, worker: Worker, task: goals.Task, order: kit.Order | None = None) -> Job:
    """A worker's job on a task. Raises `Illegal` if the goal is not for this worker."""
    action = task.spec.action
    types: Types = (action,)
    if task.province and task.province.colony and action in words.PROVINCE_ACTIONS:
        types += ("colonization",)
    if isinstance(worker, Hero) and goals.can_aid_construction(worker, task.spec):
        types += (BUILDING,)
    elif action == "intrigue" and isinstance(worker, Espionage):
        if task.site == worker.province:
            types += (LOCAL_INTRIGUE,)
        elif worker.level == "outpost":
            raise Illegal("An outpost works only in its own province.")
    elif action == "research" and isinstance(worker, Institute):
        _check_focus(world, worker, task)
    return require_slot(world, Job(worker, types, task.site, task, order, goals.project_for(world, realm, task.key)))


def _check_focus(world: World, institute: Institute, task: goals.Task) -> None:
    if not goals.matches_focus(world, institute, task.key.goal):
        raise Illegal(f'"{goals.title(world, task.key)}" does not match the focus on {institute.focus}.')


def _check_goal(world: World, realm: Realm, job: Job) -> None:
    assert job.task
    goals.check_place(world, realm, job.task)
    if not job.project:
        goals.check_start(world, realm, job.task)


class JobOrder(kit.Order, frozen=True):
    """An order that gives a worker a job, which the actions phase fits together with the realm's others."""

    own_slots = ("who", "province")

    def job(self, world: World, realm: Realm) -> Job:
        """Raises `Illegal` if there can be no such job."""
        raise NotImplementedError

    def check_job(self, world: World, realm: Realm, job: Job) -> None:
        """What else must hold for the job to be done."""

    def check(self, world: World, realm: Realm) -> None:
        self.check_job(world, realm, self.job(world, realm))


class _GoalOrder(kit.Order, frozen=True, kw_only=True):
    slot_labels: ClassVar = {
        "who": "worker",
        "goal": "standard goal",
        "custom": "goal of the GM's",
        "business": "business to expand",
        "subject": "institute's focus or business's name",
        "place": "place",
        "post": "espionage post",
        "at": "its province",
    }
    goal: phrases.StandardGoalName = ""
    custom: GoalId = ""
    business: phrases.BusinessId = ""
    subject: phrases.Subject = ""
    place: ProvinceId = ""

    def refine(self, world: World) -> Self:
        phrases.check_subject(world, self)
        return self


class Work(_GoalOrder, JobOrder, frozen=True, kw_only=True, tag="work"):
    """Spends an action on a goal: it starts the project, goes on with it, or aids it.

    A province or hero can be WHO, as can `FOCUS institute in P` and `outpost|base in P`. GOAL is one in the table
    of goals, or one of the GM's. Write `establish institute for FOCUS`, `create business [called NAME]`
    and `expand BUSINESS`.
    """

    syntax = phrases.with_goal("{who}: GOAL", "[espionage] {post} in {at}: GOAL")
    wordings = phrases.with_goal("{who}: helps|assists [with] GOAL")  # Within a realm, to help is to work.
    usage = "WHO: GOAL [in PROVINCE]"
    who: Annotated[str, Ref("province", "hero", "institute")] = ""
    post: Literal["outpost", "base"] | None = None
    at: ProvinceId = ""

    def job(self, world: World, realm: Realm) -> Job:
        worker = goals.spies_in(world, realm.id, self.at) if self.post else worker_of(world, realm, self.who)
        if worker is None or (self.post == "base" and isinstance(worker, Espionage) and worker.level != "base"):
            raise Illegal(f"{realm.name} has no espionage {self.post} in {world.get(Province, self.at).name}.")
        return job_for(world, realm, worker, phrases.read_task(world, self, realm.id, worker.seat), self)

    def check_job(self, world: World, realm: Realm, job: Job) -> None:
        _check_goal(world, realm, job)

    def estimate(self, world: World, realm: Realm) -> kit.Estimate:
        """A project is paid for once, when it starts."""
        job = self.job(world, realm)
        if job.task is None or (job.project and job.project.paid):
            return kit.Estimate(0)
        return kit.Estimate(goals.price(world, job.task, [job.worker]))


class Aid(_GoalOrder, JobOrder, frozen=True, kw_only=True, tag="aid"):
    """Adds an action's dice to a goal, even in another realm's province. There you do not learn if they were used."""

    syntax = phrases.with_goal("{who}: aid|aids|help|helps [with|to] GOAL")
    usage = "WHO: aid GOAL in PROVINCE"
    who: ProvinceOrHeroId

    def job(self, world: World, realm: Realm) -> Job:
        worker = worker_of(world, realm, self.who)
        return job_for(world, realm, worker, phrases.read_task(world, self, realm.id, worker.seat), self)

    def check_job(self, world: World, realm: Realm, job: Job) -> None:
        if not (job.task and goals.is_abroad(realm, job.task)):
            _check_goal(world, realm, job)


class Advise(_GoalOrder, JobOrder, frozen=True, kw_only=True, tag="advise"):
    """In place of its research, an institute adds bonus dice to work that matches its focus."""

    syntax = phrases.with_goal("{who}: helps|help|aids|aid [with|to] GOAL")
    usage = "FOCUS institute in P: helps GOAL [in PROVINCE]"
    who: Annotated[str, Ref("institute")]

    def job(self, world: World, realm: Realm) -> Job:
        institute = worker_of(world, realm, self.who)
        assert isinstance(institute, Institute)
        task = phrases.read_task(world, self, realm.id, institute.province)
        _check_focus(world, institute, task)
        return Job(institute, (ADVICE,), task.site, task, self)


class Teach(_GoalOrder, JobOrder, frozen=True, kw_only=True, tag="school"):
    """Public schools add bonus dice to one action a turn that is performed in or by their province."""

    syntax = phrases.with_goal("{province}: [public] school|schools helps|help|aids|aid [with|to] GOAL")
    usage = "PROVINCE: school helps GOAL [in PROVINCE]"
    actions = 0
    province: ProvinceId

    def job(self, world: World, realm: Realm) -> Job:
        province = owned(world, realm, self.province)
        if "public schools" not in province.improvements:
            raise Illegal(f"{province.name} has no public schools.")
        task = phrases.read_task(world, self, realm.id, province.id)
        return Job(province, (), task.site, task, self)


class Cancel(_GoalOrder, frozen=True, kw_only=True, tag="cancel"):
    """Gives a project up before the turn's work is done. Nothing is refunded."""

    syntax = phrases.with_goal("cancel GOAL")
    usage = "cancel GOAL [in PROVINCE]"
    actions = 0

    def project(self, world: World, realm: Realm) -> Project:
        key = phrases.read_task(world, self, realm.id, None).key
        if project := goals.project_for(world, realm, key):
            return project
        raise Illegal(f'{realm.name} has no project "{goals.title(world, key)}" there.')

    def check(self, world: World, realm: Realm) -> None:
        self.project(world, realm)

    def run(self, turn: Turn, realm: Realm) -> None:
        project = self.project(turn, realm)
        work, province = goals.title(turn, goals.key_of(project)), turn.find(Province, project.province)
        with turn.outcome(facts.CANCELLED, realm, work=work, province=province):
            turn.remove(project)


class Fight(kit.Order, frozen=True, tag="fight"):
    """Beside its own action, a hero joins one combat of an expedition that it is not part of. The GM settles it."""

    syntax = "{hero}: fight|fights in|for|on {expedition}"
    actions = 0
    own_slots = ("hero",)
    hero: Annotated[str, Ref("hero")]
    expedition: GoalId

    def check(self, world: World, realm: Realm) -> None:
        hero, goal = worker_of(world, realm, self.hero), world.get(Goal, self.expedition)
        if goal.action != "expedition":
            raise Illegal(f'"{goal.name}" is not an expedition.')
        if any(each.goal == goal.id and hero.id in each.workers for each in world.all(Project, owner=realm.id)):
            raise NotNow(f"{hero.name} is part of that expedition.")

    def run(self, turn: Turn, realm: Realm) -> None:
        hero = turn.get(Hero, self.hero)
        turn.ask(facts.FOUGHT, realm, hero.id, hero=hero, work=turn.get(Goal, self.expedition).name)
