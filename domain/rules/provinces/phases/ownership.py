"""What follows when a province changes hands, by conquest, treaty or ruling."""

from turnledger.domain.kit import amount, replace

from .. import facts, words
from .. import formulas as f
from ..formulas import goals
from ..model import Business, Force, Goal, Project, Province, Realm, Ship, Turn, World


def settle_ownership(turn: Turn) -> None:
    """Businesses follow their province, hopeless projects lapse, and forces leave a home that their realm has lost."""
    for business in turn.all(Business):
        province = turn.get(Province, business.province)
        if business.owner != province.owner:
            with turn.outcome(facts.HANDED_OVER, province.owner, business=business, province=province):
                turn.put(replace(business, owner=province.owner))
    for project in turn.all(Project):
        if _can_never_finish(turn, project):
            with turn.outcome(facts.LAPSED, project.owner, work=project.name):
                turn.remove(project)
    for force in f.forces(turn):
        home = turn.get(Province, force.home)
        # A home that never had an owner is the GM's way to give a realm mercenaries.
        if home.owner != force.owner and (home.owner or turn.as_it_was(home).owner):
            _find_new_home(turn, force, home)


def _can_never_finish(world: World, project: Project) -> bool:
    """Whether a project's goal, province or business is gone, or what it would build is there already."""
    if project.goal not in world.tables.goals and not world.find(Goal, project.goal):
        return True
    if project.goal == words.MORE_BUSINESS and not world.find(Business, project.subject):
        return True
    task = goals.task_for(world, goals.key_of(project))
    spec, province = task.spec, task.province
    if province is None and goals.needs_place(spec):
        return True
    if province and province.owner != project.owner and not goals.may_be_abroad(spec):
        return True
    return goals.is_already_done(world, world.get(Realm, project.owner), task)


def _room_in(world: World, province: Province) -> int:
    """The men that a province could keep if its manpower rose to the cap."""
    tables = world.tables
    below_cap = province.population // tables.population_per_manpower - province.manpower
    return f.men_free(world, province) + below_cap * tables.men_per_manpower


def _find_new_home(turn: Turn, force: Force, old: Province) -> None:
    """Moves a force's manpower to the province of its realm with most room. Men who do not fit are released."""
    new = max(turn.all(Province, owner=force.owner), key=lambda each: _room_in(turn, each), default=None)
    men = min(force.men, _room_in(turn, new)) if new else 0
    if new is None or men <= 0 or (isinstance(force, Ship) and men < force.men):
        with turn.outcome(facts.DISBANDED, force.owner, unit=force, province=old):
            turn.remove(force)
        return
    per_point = turn.tables.men_per_manpower
    needed = amount(men=men).minus(idle_there=f.men_free(turn, new)).at_least(none=0)
    points = needed.over(men_per_manpower=per_point).up()
    with turn.outcome(facts.REHOMED, force.owner, unit=force, province=new, points=points, released=force.men - men):
        turn.put(replace(force, home=new.id, men=men))
        turn.put(replace(new, manpower=new.manpower + points.whole))
    if gone := min(points.whole, old.manpower):
        with turn.outcome(facts.MANPOWER_LEFT, old.owner, province=old, points=gone):
            turn.put(replace(old, manpower=old.manpower - gone))
