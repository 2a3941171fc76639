"""Orders about regiments: raising them, disbanding them, and sending them to war."""

from itertools import count, pairwise
from typing import Annotated

from turnledger.domain import kit, warfare
from turnledger.domain.kit import Illegal, NotNow, Ref, replace

from .. import facts
from ..model import Arm, Character, Domain, Household, Province, ProvinceId, Regiment, Turn, World, sea_neighbours
from ..tables.characters import LAND_SKILLS, NAVAL_SKILLS, SIEGECRAFT
from .base import BY, TAIL, DomainAction, RolledAction, check_owner
from .experience import award_experience

RegimentId = Annotated[str, Ref("regiment")]


def _own_regiment(world: World, domain: Domain, regiment_id: str) -> Regiment:
    regiment = world.get(Regiment, regiment_id)
    if regiment.domain != domain.id:
        raise Illegal(f"{regiment.name} is not a regiment of {domain.name}.")
    return regiment


class Muster(RolledAction, frozen=True, kw_only=True, tag="muster"):
    """Raises a regiment in a province of your own, or a fleet in one that has a sea lane."""

    syntax = f"{BY} muster {{arm}} in {{province}} {TAIL}"
    action, purpose = "muster", facts.MUSTER
    arm: Arm
    province: ProvinceId

    def targets(self) -> tuple[str, ...]:
        return (self.province,)

    def check_in(self, world: World, domain: Domain, province: Province) -> None:
        check_owner(domain, province)
        if province.id in warfare.occupied_from(world, domain.id):
            raise NotNow(f"{province.name} is occupied, so nothing can be mustered there.")
        if self.arm == "fleet" and not sea_neighbours(world, province):
            raise Illegal(f"A fleet needs a sea lane, and {province.name} has none.")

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
        _own_regiment(world, domain, self.regiment)

    def run(self, turn: Turn, domain: Domain) -> None:
        regiment = _own_regiment(turn, domain, self.regiment)
        with turn.outcome(facts.DISBANDED, domain, regiment=regiment):
            turn.remove(regiment)


class War(DomainAction, frozen=True, kw_only=True, tag="war"):
    """Sends regiments through the provinces named. They march until they arrive or meet an enemy. Fleets carry them."""

    syntax = (
        f"{BY} war: move|march {{regiments}} to {{provinces}} [with {{helpers}}]",
        f"{BY} move|march {{regiments}} to {{provinces}} [with {{helpers}}]",
    )
    wordings = (
        f"{BY} attack|invade|besiege {{provinces}} with {{regiments}} [under {{helpers}}]",
        "{regiments} to {provinces} [under {helpers}]",
    )
    usage = "[ASSISTANT:] war: move REGIMENTS... to PROVINCES... [with HELPERS...]"
    action, duties = "war", ("martial",)
    regiments: tuple[RegimentId, ...]
    provinces: tuple[ProvinceId, ...]

    def route(self, regiment: Regiment) -> tuple[str, ...]:
        """What is left of the way. To name only where a regiment stands is to halt it."""
        return self.provinces[1:] if self.provinces[0] == regiment.province else self.provinces

    def halts(self, world: World) -> bool:
        """Whether it sends a regiment to where it stands, which attacks any enemy that is there."""
        return any(not self.route(world.get(Regiment, each)) for each in self.regiments)

    def check(self, world: World, domain: Domain) -> None:
        if len(set(self.regiments)) < len(self.regiments):
            raise Illegal("An order names each regiment once.")
        regiments = [_own_regiment(world, domain, each) for each in self.regiments]
        fleets = sum(regiment.arm == "fleet" for regiment in regiments)
        for regiment in regiments:
            stops = [world.get(Province, each) for each in (regiment.province, *self.route(regiment))]
            for start, end in pairwise(stops):
                regiment.step_cost(world.tables, start, end, by_sea=fleets > 0)
        if fleets and any(map(self.route, regiments)):
            troops, room = len(regiments) - fleets, fleets * world.tables.fleet_capacity
            if troops > room:
                raise Illegal(f"Those fleets carry {kit.counted(room, 'regiment')}, and the order names {troops}.")
            if troops and len({regiment.province for regiment in regiments}) > 1:
                raise NotNow("Regiments and the fleets that carry them must start in the same province.")

    def check_helper(self, world: World, helper: Character) -> None:
        tables = world.tables
        if not helper.has_duty(tables, "martial"):
            raise Illegal(f"Martial service needs a martial title, and {helper.name} has none.")
        if not any(n and tables.proficiencies[name] == "martial" for name, n in helper.proficiencies.items()):
            raise Illegal(f"Nobody helps untrained, and {helper.name} has no point in a martial proficiency.")

    def perform(self, turn: Turn, domain: Domain, house: Household) -> None:
        party, cost = self.party(turn, house), self.cost(turn, house)
        officers = [person for person in party if person.may_command(turn.tables)]
        regiments, goal = [turn.get(Regiment, each) for each in self.regiments], turn.get(Province, self.provinces[-1])
        commander = _best_officer(officers, regiments[0])
        with turn.outcome(facts.SET_OUT, domain, regiments=regiments, province=goal, commander=commander, cost=cost):
            turn.pay(domain, cost)
            for regiment in regiments:
                route = self.route(regiment)
                points = regiment.points if route[:1] == regiment.march[:1] else 0
                leader = _best_officer(officers, regiment)
                turn.put(replace(regiment, march=route, points=points, commander=leader.id if leader else None))
        for officer in officers:
            if officer.role != "regent":
                award_experience(turn, officer, turn.tables.risks["minimal"].award, "martial service")


def _best_officer(officers: list[Character], regiment: Regiment) -> Character | None:
    """The officer with the most points in the proficiencies that serve this regiment."""
    if regiment.arm == "fleet":
        useful = [NAVAL_SKILLS.command, NAVAL_SKILLS.warcraft]
    else:
        useful = [LAND_SKILLS.command, LAND_SKILLS.warcraft, SIEGECRAFT]
    return max(officers, key=lambda person: sum(person.proficiencies.get(name, 0) for name in useful), default=None)
