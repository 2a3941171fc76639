"""What may be aimed at, where, by whom, and at what price."""

from collections.abc import Iterable

from msgspec import Struct

from turnledger.domain.kit import Amount, Illegal, NotNow, View, amount, slug

from .. import formulas as f
from .. import tables as t
from ..model import (
    Business,
    Espionage,
    Goal,
    Hero,
    Institute,
    Project,
    Province,
    Realm,
    Recipe,
    Worker,
    World,
    recipe_of,
    scaled,
)


class Aim(Struct, frozen=True):
    """What tells one of a realm's projects from another."""

    goal: str
    province: str | None
    subject: str = ""


class Task(Struct, frozen=True):
    """An aim with its recipe and province looked up, and the `site` at which the work is done."""

    aim: Aim
    recipe: Recipe
    province: Province | None
    site: str | None


def task_for(world: World, aim: Aim, site: str | None = None) -> Task:
    """`site` is for work that belongs to no province."""
    return Task(aim, recipe_of(world, aim.goal), world.find(Province, aim.province), aim.province or site)


def _subject(project: Project) -> str:
    return slug(project.subject) if project.goal in (t.INSTITUTE, t.MORE_BUSINESS) else ""


def aim_of(project: Project) -> Aim:
    return Aim(project.goal, project.province, _subject(project))


def project_for(world: World, realm: Realm, aim: Aim) -> Project | None:
    for project in world.all(Project, province=aim.province) if aim.province else world.all(Project, owner=realm.id):
        same = project.goal == aim.goal and project.province == aim.province and project.owner == realm.id
        if same and _subject(project) == aim.subject:
            return project
    return None


def title(world: World, aim: Aim) -> str:
    """A goal in words, without its place."""
    if aim.goal not in world.tables.goals:
        return world.get(Goal, aim.goal).name
    if aim.goal == t.MORE_BUSINESS and (business := world.find(Business, aim.subject)):
        return f"expand {business.name}"
    return f"{aim.goal} for {aim.subject.replace('-', ' ')}" if aim.subject else aim.goal


def needs_place(recipe: Recipe) -> bool:
    if recipe.action in t.PROVINCE_ACTIONS or recipe.per != "project":
        return True
    return bool(recipe.upkeep or recipe.requires or recipe.effects.keys() - {"treasury"})


def may_be_abroad(recipe: Recipe) -> bool:
    return recipe.action in t.HERO_ACTIONS and not (isinstance(recipe, Goal) and recipe.stands)


def only_construction(recipe: Recipe) -> bool:
    return bool(recipe.construction and not recipe.cost)


def lists(names: Iterable[str], task: Task) -> bool:
    """Whether a table's list of goals and types of action takes in this goal."""
    return not {slug(task.aim.goal), slug(task.recipe.action)}.isdisjoint(map(slug, names))


def matches_focus(world: World, institute: Institute, task: Task) -> bool:
    recipe, focus = task.recipe, slug(institute.focus)
    if isinstance(recipe, Goal) and recipe.topics:
        if focus in map(slug, recipe.topics):
            return True
    elif recipe.action == "research":
        return True
    for key, names in world.tables.focuses.items():
        if slug(key) == focus and lists(names, task):
            return True
    return lists([focus], task)


def plays_lyre(hero: Hero) -> bool:
    return "bard" in hero.qualities and "lyre of building" in hero.equipment


def wields_tools(hero: Hero, recipe: Recipe) -> bool:
    return "titan tools" in hero.equipment and only_construction(recipe)


def builds(hero: Hero, recipe: Recipe) -> bool:
    """Whether a hero's craft or equipment lets it aid a goal of any type."""
    architect = "architect" in hero.qualities and only_construction(recipe)
    return architect or wields_tools(hero, recipe) or bool(plays_lyre(hero) and recipe.construction)


def price(world: World, task: Task, team: list[Worker]) -> Amount:
    """What it costs to start, with the better of the tools that the team brings."""
    recipe, province, tables = task.recipe, task.province, world.tables
    construction = scaled(recipe, province, rate=recipe.construction)
    if heroes := [worker for worker in team if isinstance(worker, Hero)]:
        tools = {
            "lyre of building": tables.lyre_discount * any(map(plays_lyre, heroes)),
            "titan tools": tables.titan_discount * any(wields_tools(hero, recipe) for hero in heroes),
        }
        best = max(tools, key=tools.__getitem__)
        construction = construction.percent(**{best: -tools[best]}).down()
    return amount(cost=scaled(recipe, province, rate=recipe.cost), construction=construction)


def spies_in(world: World, realm_id: str, province_id: str | None) -> Espionage | None:
    return next((spies for spies in world.all(Espionage, province=province_id) if spies.owner == realm_id), None)


def is_abroad(realm: Realm, task: Task) -> bool:
    """Whether this is work that another realm's province does for itself, and that anyone may aid."""
    host = task.province
    if host is None or host.owner in (None, realm.id) or not host.settled:
        return False
    return task.recipe.action in t.PROVINCE_ACTIONS and task.aim.goal != t.MARTIAL_LAW


def check_place(world: World, realm: Realm, task: Task) -> None:
    """What must hold in every turn of the work."""
    aim, recipe, province = task.aim, task.recipe, task.province
    if province is None or may_be_abroad(recipe):
        return
    if province.owner != realm.id:
        hint = f' To help its owner, write "aid {title(world, aim)} in {province.name}".' * is_abroad(realm, task)
        raise Illegal(f"{province.name} does not belong to {realm.name}.{hint}")
    if province.colony:
        allowed = (*world.tables.colony_aid, *world.tables.colonies[province.colony].aid, "colonization")
        if recipe.action in t.PROVINCE_ACTIONS and not lists(allowed, task):
            raise Illegal(f'{province.name} is a {province.colony} colony, where "{title(world, aim)}" is not open.')
    elif province.sea and aim.goal in world.tables.goals:
        raise Illegal(f"{province.name} is sea.")


def already(world: World, realm: Realm, task: Task) -> bool:
    """Whether the goal can be reached only once, and has been."""
    aim, recipe, province = task.aim, task.recipe, task.province
    if province is None:
        return recipe.action == "research" and aim.goal in realm.achieved
    if aim.goal == t.INSTITUTE:
        return any(slug(each.focus) == aim.subject for each in world.all(Institute, province=province.id))
    if aim.goal in t.ESPIONAGE.values():
        spies = spies_in(world, realm.id, province.id)
        return spies is not None and (spies.level == "base" or aim.goal == t.ESPIONAGE["outpost"])
    built = t.BUILDS.get(aim.goal)
    stands = isinstance(recipe, Goal) and recipe.stands and aim.goal in province.works + province.secret_works
    return stands or (built in province.improvements and built not in t.FACILITIES)


def check_start(world: World, realm: Realm, task: Task) -> None:
    """What must hold in the turn that a project starts. Projects start before anything else in a turn can change it."""
    aim, recipe, province = task.aim, task.recipe, task.province
    if already(world, realm, task):
        raise Illegal(f'"{title(world, aim)}" has been completed{f" in {province.name}" if province else ""} already.')
    for earlier in recipe.after if isinstance(recipe, Goal) else ():
        if earlier not in realm.achieved:
            raise Illegal(f'{realm.name} must first complete "{world.state.name_of(earlier)}".')
    if province is None:
        return
    if aim.goal == t.ESPIONAGE["base"] and not spies_in(world, realm.id, province.id):
        raise Illegal(f"An espionage base needs an outpost in {province.name} first.")
    if recipe.per in t.RATINGS and province.bare(recipe.per) >= f.ceiling(world, province):
        raise Illegal(f"The {recipe.per} of {province.name} cannot rise beyond {f.ceiling(world, province)}.")
    if province.owner != realm.id and isinstance(world, View):
        return  # A rival's ratings are blanks here, so only the turn can tell.
    for need, least in recipe.requires.items():
        waived = aim.goal == t.IMPROVEMENTS["training center"] and not world.options.training_needs_water
        if _measure(world, province, need) < least and not (waived and need == "water"):
            wanted = _NEEDS.get(need) or (f"{need.replace('_', ' ')} {least}" if least > 1 else need)
            raise Illegal(f'"{title(world, aim)}" needs {wanted}, which {province.name} does not have.')


_NEEDS = {"coastal": "a coast", "river": "a river", "water": "a coast or a river"}


def _measure(world: World, province: Province, need: str) -> int:
    if need in t.EXPANSIONS:
        return int(getattr(f.ratings(world, province), need).whole)
    if need == "life_quality":
        return f.life_quality(world, province).whole
    if need == "water":
        return province.coastal or province.river
    if need in (*t.STATISTICS, "coastal", "river"):
        return int(getattr(province, need))
    return (province.improvements + province.qualities).count(need)


def check_garrison(world: World, province: Province, actions: int, soldiers: int) -> None:
    """Martial law needs soldiers on the spot, and fewer for more actions."""
    tables = world.tables
    relief = max((divisor for least, divisor in tables.martial_law_relief if actions >= least), default=1)
    needed = -(-province.population * tables.martial_law_soldiers // relief)
    if soldiers < needed:
        raise NotNow(f"Martial law in {province.name} needs {needed:,} soldiers there, and it has {soldiers:,}.")
