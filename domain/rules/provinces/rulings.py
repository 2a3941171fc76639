"""The GM's rulings, and the rules that take hold at once after any ruling."""

from typing import Annotated, Self

from turnledger.domain import kit
from turnledger.domain.kit import ActorId, Illegal, Positive, Ref, replace, slug

from . import facts
from .formulas import goals
from .model import Force, GoalId, Institute, Project, Province, ProvinceId, Realm, Turn, World
from .orders import phrases
from .phases import completion, settling
from .phases.ownership import settle_ownership
from .phases.war import lose_men


class Losses(kit.Ruling, frozen=True, tag="losses"):
    """Kills men of a unit or ship. Each full thousand costs their home a point of manpower and of population."""

    syntax = "losses {unit} {men}"
    unit: Annotated[str, Ref("unit", "ship")]
    men: Positive

    def run(self, turn: Turn) -> None:
        force = turn.get(Force, self.unit)
        if self.men > force.men:
            raise Illegal(f"{force.name} has only {force.men:,} men.")
        lose_men(turn, force, self.men)


class Complete(kit.Ruling, frozen=True, kw_only=True, tag="complete"):
    """Finishes a project that is under way. Name the realm if several have the same one."""

    syntax = phrases.with_goal("complete GOAL [by {realm}]")
    usage = "complete GOAL [in PROVINCE] [by REALM]"
    goal: phrases.StandardGoalName = ""
    custom: GoalId = ""
    business: phrases.BusinessId = ""
    subject: phrases.Subject = ""
    place: ProvinceId = ""
    realm: ActorId = ""

    def refine(self, world: World) -> Self:
        phrases.check_subject(world, self)
        return self

    def run(self, turn: Turn) -> None:
        key = phrases.read_task(turn, self, self.realm or None, None).key
        found = [each for each in turn.all(Project, goal=key.goal) if goals.key_of(each) == key]
        found = [each for each in found if self.realm in ("", each.owner)]
        if len(found) > 1:
            raise Illegal('Several realms have that project. Say whose, with "by REALM".')
        if not found:
            raise Illegal(f'No project "{goals.title(turn, key)}" is under way there.')
        completion.finish(turn, found[0])


def tidy(turn: Turn) -> None:
    for province in turn.all(Province):
        settling.apply_caps(turn, _unpack(turn, province) if province.listed else province)
    for colony in settling.colonies(turn):
        settling.borrow_ratings(turn, colony)
    settle_ownership(turn)


def _unpack(turn: Turn, province: Province) -> Province:
    """Makes entities of the institutes, businesses and spies that a setup lists among a province's improvements."""
    for word in province.listed:
        made = _entity_for(turn, province, *word.rsplit(" ", 1))
        with turn.outcome(facts.LISTED, province.owner, province=province, work=word):
            if made:
                turn.create(made)
            province = turn.put(replace(province, listed=province.listed[1:]))
    return province


def _entity_for(turn: Turn, province: Province, focus: str, thing: str) -> kit.Entity | None:
    """The business, institute or spies that a listed improvement stands for, or None if the province has it."""
    if thing == "business":
        return completion.new_business(turn, province)
    if thing == "institute":
        there = any(slug(each.focus) == slug(focus) for each in turn.all(Institute, province=province.id))
        return None if there else completion.new_institute(turn, province, focus)
    realm = turn.find(Realm, province.owner)
    if realm and not goals.spies_in(turn, realm.id, province.id):
        return completion.new_spies(turn, realm, province, thing)
    return None
