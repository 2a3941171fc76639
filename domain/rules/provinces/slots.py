"""The actions that provinces, heroes and improvements have, and the fitting of jobs to them."""

from msgspec import Struct

from turnledger.domain import kit
from turnledger.domain.rules.provinces import formulas as f
from turnledger.domain.rules.provinces import tables as t
from turnledger.domain.rules.provinces.goals import Aim
from turnledger.domain.rules.provinces.model import Espionage, Hero, Institute, Province, Worker, World

BUILDING, ADVICE, LOCAL_INTRIGUE = "building", "advice", "local intrigue"
"""What a job may count as, beside the nine types of action."""
Slot = frozenset[str]
_MOST_EXTRA = 20
_PROVINCE_ACTION = frozenset(t.PROVINCE_ACTIONS)
_BY_RANK = {"administration": frozenset(("economy", "government")), "law": frozenset(("law enforcement", "military"))}


class Job(Struct, frozen=True):
    """One action's worth of work. It fits a slot that takes any of its `types`. One with no order is carried on."""

    worker: Worker
    types: frozenset[str]
    site: str | None = None
    aim: Aim | None = None
    order: kit.Order | None = None


def slots_of(world: World, worker: Worker) -> list[Slot]:
    if isinstance(worker, Hero):
        return [frozenset((*f.hero_actions(world, worker), BUILDING))]
    if isinstance(worker, Institute):
        return [frozenset(("research", ADVICE))]
    if isinstance(worker, Espionage):
        return [frozenset([LOCAL_INTRIGUE]), frozenset(["intrigue"])][: 1 + (worker.level == "base")]
    if not worker.settled:
        return []
    works, rank = f.standing(world, worker), world.tables.extra_action_rank
    slots = [_PROVINCE_ACTION]
    slots += [slot for name, slot in _BY_RANK.items() if f.with_bonuses(world, worker, name, works).whole >= rank]
    for _, recipe in works:
        for effect, number in recipe.effects.items():
            if effect in t.EXTRA_ACTIONS:
                slots += [frozenset([t.EXTRA_ACTIONS[effect]])] * min(number, _MOST_EXTRA)
    return slots


def colonies_of(world: World, worker: Worker) -> list[Province]:
    """The colonies that lock one of a worker's actions each."""
    return [each for each in world.all(Province, parent=worker.id) if each.colony and f.parent_of(world, each)]


class Desk:
    """One worker's slots. A new job may shift earlier ones to other slots, so that as many as possible fit."""

    def __init__(self, world: World, worker: Worker) -> None:
        self.slots = slots_of(world, worker)
        self.held: dict[int, frozenset[str]] = {}
        self.colonies = colonies_of(world, worker)
        self.unsupported = [colony for colony in self.colonies if not self.take(frozenset(["colonization"]))]

    @property
    def spare(self) -> int:
        return len(self.slots) - len(self.held)

    def take(self, types: frozenset[str], tried: set[int] | None = None) -> bool:
        tried = set() if tried is None else tried
        for number, slot in enumerate(self.slots):
            if number not in tried and not slot.isdisjoint(types):
                tried.add(number)
                if number not in self.held or self.take(self.held[number], tried):
                    self.held[number] = types
                    return True
        return False
