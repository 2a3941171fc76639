"""Regiments: raising them, marching them, and what happens when they meet."""

from itertools import count, pairwise
from typing import Annotated

from turnledger.domain import kit
from turnledger.domain.kit import Illegal, NotNow, Ref, replace

from .. import facts
from ..model import Arm, Character, Domain, Household, Province, ProvinceId, Regiment, Turn, World
from .deeds import BY, TAIL, Attempt, Deed, check_owner
from .experience import award

RegimentId = Annotated[str, Ref("regiment")]
WARCRAFT = "terrestrial warcraft"


def _own(world: World, domain: Domain, regiment_id: str) -> Regiment:
    regiment = world.get(Regiment, regiment_id)
    if regiment.domain != domain.id:
        raise Illegal(f"{regiment.name} is not a regiment of {domain.name}.")
    return regiment


def _may_command(world: World, person: Character) -> bool:
    return not person.idle and (person.role == "regent" or person.has_duty(world.tables, "martial"))


def _entry_cost(world: World, arm: Arm, start: Province, end: Province) -> int:
    if not start.borders(end):
        raise NotNow(f"{start.name} does not border {end.name}.")
    cost = end.entry_cost(world.tables, arm)
    if cost is None:
        raise Illegal(f"No {arm} can enter the {end.terrain} of {end.name} by {end.route}.")
    return cost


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
                _entry_cost(world, regiment.arm, start, end)

    def fit(self, world: World, house: Household) -> None:
        super().fit(world, house)
        tables = world.tables
        for helper in self.party(world, house)[1:]:
            if not helper.has_duty(tables, "martial"):
                raise Illegal(f"Martial service needs a martial title, and {helper.name} has none.")
            if not any(n and tables.proficiencies[name] == "martial" for name, n in helper.proficiencies.items()):
                raise Illegal(f"Nobody helps untrained, and {helper.name} has no point in a martial proficiency.")

    def perform(self, turn: Turn, domain: Domain, house: Household) -> None:
        party, cost = self.party(turn, house), self.cost(turn, house)
        officers = [person for person in party if _may_command(turn, person)]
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


def march(turn: Turn, domain: Domain) -> None:
    """A round's movement for a domain's regiments, and then the armies that they have met."""
    fields = [_advance(turn, regiment) for regiment in turn.all(Regiment, domain=domain.id) if regiment.march]
    for province_id in dict.fromkeys(filter(None, fields)):
        province = turn.get(Province, province_id)
        ours = _warcraft(turn, domain.id, province)
        for other in _strangers(turn, domain.id, province):
            theirs = _warcraft(turn, other, province)
            figures = {
                "other": turn.get(Domain, other),
                "province": province,
                "ours": ours.total,
                "theirs": theirs.total,
            }
            turn.ask(facts.MET, domain, other, province.id, because=(ours, theirs), **figures)


def _advance(turn: Turn, regiment: Regiment) -> str | None:
    """Moves a regiment as far as its points go. Returns the province, if another's army stops it there."""
    points = regiment.points + turn.tables.movement_points
    while regiment.march:
        here, ahead = turn.get(Province, regiment.province), turn.get(Province, regiment.march[0])
        try:
            cost = _entry_cost(turn, regiment.arm, here, ahead)
        except Illegal as error:
            with turn.outcome(facts.HALTED, regiment.domain, regiment=regiment, province=here, reason=str(error)):
                turn.put(replace(regiment, march=(), points=0))
            break
        if points < cost:
            if points:
                with turn.outcome(
                    facts.MARCHED, regiment.domain, regiment=regiment, province=ahead, points=points, cost=cost
                ):
                    turn.put(replace(regiment, points=points))
            break
        points, met = points - cost, _strangers(turn, regiment.domain, ahead)
        with turn.outcome(facts.ENTERED, regiment.domain, regiment=regiment, province=ahead, cost=cost):
            regiment = turn.put(replace(regiment, province=ahead.id, march=() if met else regiment.march[1:], points=0))
        if met:
            return ahead.id
    return None


def _strangers(turn: Turn, domain: str, province: Province) -> list[str]:
    return sorted({regiment.domain for regiment in turn.all(Regiment, province=province.id)} - {domain})


def _warcraft(turn: Turn, domain: str, province: Province) -> kit.Roll:
    """Martial proficiencies do not stack: the best commander on the field counts."""
    army = [regiment for regiment in turn.all(Regiment, province=province.id) if regiment.domain == domain]
    named = filter(None, (turn.find(Character, regiment.commander) for regiment in army))
    skills = [
        (p.proficiencies.get(WARCRAFT, 0), p.label) for p in named if p.domain == domain and _may_command(turn, p)
    ]
    modifiers = {f"{name}'s {WARCRAFT}": points for points, name in sorted(skills)[-1:]}
    return turn.roll(facts.WARCRAFT, domain, province.id, modifiers=modifiers)
