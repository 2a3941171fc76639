"""The GM's rulings, and the rules that take hold at once after any ruling."""

from typing import Annotated, Self

from turnledger.domain import kit
from turnledger.domain.kit import ActorId, Illegal, Positive, Ref, replace, slug

from . import facts
from . import tables as t
from .formulas import goals
from .model import (
    Business,
    Force,
    Goal,
    GoalId,
    Institute,
    Project,
    Province,
    ProvinceId,
    Realm,
    Turn,
    World,
)
from .orders import phrases
from .phases import completion, settling


class Losses(kit.Ruling, frozen=True, tag="losses"):
    """Kills men of a unit or ship. Each full thousand costs their home a point of manpower and of population."""

    syntax = "losses {unit} {men}"
    unit: Annotated[str, Ref("unit", "ship")]
    men: Positive

    def run(self, turn: Turn) -> None:
        force = turn.get(Force, self.unit)
        home, left = turn.get(Province, force.home), force.men - self.men
        if left < 0:
            raise Illegal(f"{force.name} has only {force.men:,} men.")
        points, fallen = divmod(home.fallen + self.men, turn.tables.men_per_manpower)
        manpower = max(home.manpower - points, 0)
        with turn.outcome(facts.BLED if left else facts.DESTROYED, force.owner, unit=force, men=self.men, left=left):
            if left:
                turn.put(replace(force, men=left))
            else:
                turn.remove(force)
            if home.owner == force.owner:
                home = turn.put(replace(home, manpower=manpower, fallen=fallen if manpower else 0))
        if home.owner == force.owner:
            settling.repopulate(turn, home, -points)


class Complete(kit.Ruling, frozen=True, kw_only=True, tag="complete"):
    """Finishes a project that is under way. Name the realm if several have the same one."""

    syntax = phrases.with_goal("complete GOAL [by {realm}]")
    usage = "complete GOAL [in PROVINCE] [by REALM]"
    goal: phrases.StandardGoal = ""
    custom: GoalId = ""
    business: phrases.BusinessId = ""
    subject: phrases.Subject = ""
    place: ProvinceId = ""
    realm: ActorId = ""

    def refine(self, world: World) -> Self:
        phrases.check_subject(world, self)
        return self

    def run(self, turn: Turn) -> None:
        aim = phrases.read_task(turn, self, self.realm or None, None).aim
        found = [each for each in turn.all(Project, goal=aim.goal) if goals.aim_of(each) == aim]
        found = [each for each in found if self.realm in ("", each.owner)]
        if len(found) > 1:
            raise Illegal('Several realms have that project. Say whose, with "by REALM".')
        if not found:
            raise Illegal(f'No project "{goals.title(turn, aim)}" is under way there.')
        completion.finish(turn, found[0])


def tidy(turn: Turn) -> None:
    for province in turn.all(Province):
        settling.apply_caps(turn, _unpack(turn, province) if province.listed else province)
    for colony in settling.colonies(turn):
        settling.borrow(turn, colony)
    for business in turn.all(Business):
        province = turn.get(Province, business.province)
        if business.owner != province.owner:
            with turn.outcome(facts.HANDED_OVER, province.owner, business=business, province=province):
                turn.put(replace(business, owner=province.owner))
    for project in turn.all(Project):
        if _hopeless(turn, project):
            with turn.outcome(facts.LAPSED, project.owner, work=project.name):
                turn.remove(project)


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
    """None if the province has it already."""
    if thing == "business":
        return completion.new_business(turn, province)
    if thing == "institute":
        there = any(slug(each.focus) == slug(focus) for each in turn.all(Institute, province=province.id))
        return None if there else completion.new_institute(turn, province, focus)
    realm = turn.find(Realm, province.owner)
    if realm and not goals.spies_in(turn, realm.id, province.id):
        return completion.new_spies(turn, realm, province, thing)
    return None


def _hopeless(world: World, project: Project) -> bool:
    """Whether a project's goal, province or business is gone, or what it would build is there already."""
    if project.goal not in world.tables.goals and not world.find(Goal, project.goal):
        return True
    if project.goal == t.MORE_BUSINESS and not world.find(Business, project.subject):
        return True
    task = goals.task_for(world, goals.aim_of(project))
    recipe, province = task.recipe, task.province
    if province is None and goals.needs_place(recipe):
        return True
    if province and province.owner != project.owner and not goals.may_be_abroad(recipe):
        return True
    return goals.already(world, world.get(Realm, project.owner), task)
