"""The actions that provinces, heroes and improvements have, and the assignment of jobs to them."""

from msgspec import Struct

from turnledger.domain import kit

from .. import formulas as f
from .. import words
from ..model import Espionage, Hero, Institute, Project, Province, Worker, World
from .goals import Task

BUILDING, ADVICE, LOCAL_INTRIGUE = "building", "advice", "local intrigue"
"""What a job may count as, beside the nine types of action."""
Slot = frozenset[str]
Types = tuple[str, ...]
_MOST_EXTRA = 20
_PROVINCE_ACTION = frozenset(words.PROVINCE_ACTIONS)
_ADMINISTRATION_ACTION = frozenset(("economy", "government"))
_LAW_ACTION = frozenset(("law enforcement", "military"))
_INSTITUTE_ACTION = frozenset(("research", ADVICE))


class Job(Struct, frozen=True):
    """One action's worth of work. It fits a slot that takes any of its `types`. One with no order is carried on."""

    worker: Worker
    types: Types
    site: str | None = None
    task: Task | None = None
    order: kit.Order | None = None
    project: Project | None = None
    """The realm's own for the task, if it has one already."""

    @property
    def kind(self) -> str:
        return " or ".join(sorted(set(self.types).intersection(words.ACTIONS)))


def slots_of(world: World, worker: Worker) -> list[Slot]:
    if isinstance(worker, Hero):
        return [frozenset((*f.hero_actions(world, worker), BUILDING))]
    if isinstance(worker, Institute):
        return [_INSTITUTE_ACTION]
    if isinstance(worker, Espionage):
        local, anywhere = frozenset([LOCAL_INTRIGUE]), frozenset(["intrigue"])
        return [local, anywhere] if worker.level == "base" else [local]
    if not worker.settled:
        return []
    rated, slots = f.ratings(world, worker), [_PROVINCE_ACTION]
    if rated.administration.value >= world.tables.extra_action_rank:
        slots.append(_ADMINISTRATION_ACTION)
    if rated.law.value >= world.tables.extra_action_rank:
        slots.append(_LAW_ACTION)
    for effect, terms in rated.bonuses.items():
        if effect in words.EXTRA_ACTIONS:
            slots += [frozenset([words.EXTRA_ACTIONS[effect]])] * min(sum(terms.values()), _MOST_EXTRA)
    return slots


def require_slot(world: World, job: Job) -> Job:
    """Raises `Illegal` if the worker has no action of the job's type, even with nothing else to do."""
    if isinstance(job.worker, Province) and not _PROVINCE_ACTION.isdisjoint(job.types):
        return job
    for slot in slots_of(world, job.worker):
        if not slot.isdisjoint(job.types):
            return job
    raise kit.Illegal(f"{job.worker.name} cannot take {job.kind} actions.")


def colonies_of(world: World, worker: Worker) -> list[Province]:
    """The colonies that lock one of a worker's actions each."""
    return [each for each in world.all(Province, parent=worker.id) if each.colony and f.parent_of(world, each)]


class ActionSlots:
    """One worker's slots. A new job may shift earlier ones to other slots, so that as many as possible fit."""

    def __init__(self, world: World, worker: Worker) -> None:
        self.slots = slots_of(world, worker)
        self.held: dict[int, Types] = {}
        self.colonies = colonies_of(world, worker)
        self.unsupported = [colony for colony in self.colonies if not self.take(("colonization",))]

    @property
    def spare(self) -> int:
        return len(self.slots) - len(self.held)

    def take(self, types: Types, tried: set[int] | None = None) -> bool:
        tried = set() if tried is None else tried
        for number, slot in enumerate(self.slots):
            if number not in tried and not slot.isdisjoint(types):
                tried.add(number)
                if number not in self.held or self.take(self.held[number], tried):
                    self.held[number] = types
                    return True
        return False
