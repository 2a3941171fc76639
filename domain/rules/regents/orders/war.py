"""Orders about regiments: raising them, disbanding them, and sending them to war."""

from itertools import count, pairwise
from typing import Annotated

from turnledger.domain import kit
from turnledger.domain.kit import Illegal, Ref, replace

from .. import facts
from ..model import Arm, Character, Domain, Household, Province, ProvinceId, Regiment, Turn, World
from ..tables.characters import WARCRAFT
from .deeds import BY, TAIL, Attempt, Deed, check_owner
from .experience import award

RegimentId = Annotated[str, Ref("regiment")]


def _own(world: World, domain: Domain, regiment_id: str) -> Regiment:
    regiment = world.get(Regiment, regiment_id)
    if regiment.domain != domain.id:
        raise Illegal(f"{regiment.name} is not a regiment of {domain.name}.")
    return regiment


class Muster(Attempt, frozen=True, kw_only=True, tag="muster"):
    """Raises a regiment in a province of your own."""

    syntax = f"{BY} muster {{arm}} in {{province}} {TAIL}"
    action, purpose = "muster", facts.MUSTER
    arm: Arm
    province: ProvinceId

    def targets(self) -> tuple[str, ...]:
        return (self.province,)

    def check_in(self, world: World, domain: Domain, province: Province) -> None:
        check_owner(domain, province)

    def perform(self, turn: Turn, domain: Domain, house: Household) -> None:
        province = turn.get(Province, self.province)
        roll = self.attempt(turn, domain, house, f"muster {self.arm} in {province.name}", self.arm, province=province)
        if roll.success:
            number = next(n for n in count(1) if not turn.taken(f"{domain.id}-{self.arm}-{n}"))
            key, name = f"{domain.id}-{self.arm}-{number}", f"{domain.name} {self.arm} {number}"
            with turn.outcome(facts.MUSTERED, domain, because=roll, name=name, province=province):
                turn.create(Regiment(id=key, name=name, domain=domain.id, province=province.id, arm=self.arm))


class Disband(kit.Order, frozen=True, kw_only=True, tag="disband"):
    """Sends a regiment home, before the season's pay."""

    syntax = "disband {regiment}"
    actions, early, phase = 0, True, "upkeep"
    regiment: RegimentId

    def check(self, world: World, domain: Domain) -> None:
        _own(world, domain, self.regiment)

    def run(self, turn: Turn, domain: Domain) -> None:
        regiment = _own(turn, domain, self.regiment)
        with turn.outcome(facts.DISBANDED, domain, regiment=regiment):
            turn.remove(regiment)


class War(Deed, frozen=True, kw_only=True, tag="war"):
    """Sends regiments through the provinces named. They march on each round until they arrive or meet another army."""

    syntax = (
        f"{BY} war: move|march {{regiments}} to {{provinces}} [with {{helpers}}]",
        f"{BY} move|march {{regiments}} to {{provinces}} [with {{helpers}}]",
    )
    usage = "[ASSISTANT:] war: move REGIMENTS... to PROVINCES... [with HELPERS...]"
    action, duties = "war", ("martial",)
    regiments: tuple[RegimentId, ...]
    provinces: tuple[ProvinceId, ...]

    def route(self, regiment: Regiment) -> tuple[str, ...]:
        """What is left of the way. To name only where a regiment stands is to halt it."""
        return self.provinces[self.provinces[0] == regiment.province :]

    def check(self, world: World, domain: Domain) -> None:
        if len(set(self.regiments)) < len(self.regiments):
            raise Illegal("An order names each regiment once.")
        for regiment in [_own(world, domain, each) for each in self.regiments]:
            for start, end in pairwise(
                world.get(Province, each) for each in (regiment.province, *self.route(regiment))
            ):
                regiment.step_cost(world.tables, start, end)

    def check_helper(self, world: World, helper: Character) -> None:
        tables = world.tables
        if not helper.has_duty(tables, "martial"):
            raise Illegal(f"Martial service needs a martial title, and {helper.name} has none.")
        if not any(n and tables.proficiencies[name] == "martial" for name, n in helper.proficiencies.items()):
            raise Illegal(f"Nobody helps untrained, and {helper.name} has no point in a martial proficiency.")

    def perform(self, turn: Turn, domain: Domain, house: Household) -> None:
        party, cost = self.party(turn, house), self.cost(turn, house)
        officers = [person for person in party if person.may_command(turn.tables)]
        commander = max(officers, key=lambda person: person.proficiencies.get(WARCRAFT, 0), default=None)
        regiments, goal = [turn.get(Regiment, each) for each in self.regiments], turn.get(Province, self.provinces[-1])
        with turn.outcome(facts.SET_OUT, domain, regiments=regiments, province=goal, commander=commander, cost=cost):
            turn.pay(domain, cost)
            for regiment in regiments:
                route = self.route(regiment)
                points = regiment.points if route[:1] == regiment.march[:1] else 0
                turn.put(replace(regiment, march=route, points=points, commander=commander.id if commander else None))
        for officer in officers:
            if officer.role != "regent":
                award(turn, officer, turn.tables.risks["minimal"].award, "martial service")
