"""What may be aimed at, where, by whom, and at what price."""

from functools import lru_cache

from msgspec import Struct

from turnledger.domain.kit import Amount, Illegal, NotNow, View, amount, slug

from .. import formulas as f
from .. import words
from ..model import (
    Business,
    Espionage,
    Goal,
    GoalSpec,
    Hero,
    Institute,
    Project,
    Province,
    Realm,
    Worker,
    World,
    scaled,
    spec_of,
)


class ProjectKey(Struct, frozen=True):
    """Identifies one of a realm's projects."""

    goal: str
    province: str | None
    subject: str = ""


class Task(Struct, frozen=True):
    """A project key with its goal's figures and its province looked up, and the `site` at which the work is done."""

    key: ProjectKey
    spec: GoalSpec
    province: Province | None
    site: str | None


def task_for(world: World, key: ProjectKey, site: str | None = None) -> Task:
    """Looks up a project's goal and province. `site` is for work that belongs to no province."""
    return Task(key, spec_of(world, key.goal), world.find(Province, key.province), key.province or site)


def _subject(project: Project) -> str:
    return slug(project.subject) if project.goal in (words.INSTITUTE, words.MORE_BUSINESS) else ""


def key_of(project: Project) -> ProjectKey:
    return ProjectKey(project.goal, project.province, _subject(project))


def project_for(world: World, realm: Realm, key: ProjectKey) -> Project | None:
    for project in world.all(Project, province=key.province) if key.province else world.all(Project, owner=realm.id):
        same = project.goal == key.goal and project.province == key.province and project.owner == realm.id
        if same and _subject(project) == key.subject:
            return project
    return None


def title(world: World, key: ProjectKey) -> str:
    """A goal in words, without its place."""
    if key.goal not in world.tables.goals:
        return world.get(Goal, key.goal).name
    if key.goal == words.MORE_BUSINESS and (business := world.find(Business, key.subject)):
        return f"expand {business.name}"
    return f"{key.goal} for {key.subject.replace('-', ' ')}" if key.subject else key.goal


def needs_place(spec: GoalSpec) -> bool:
    if spec.action in words.PROVINCE_ACTIONS or spec.per != "project":
        return True
    return bool(spec.upkeep or spec.requires or spec.effects.keys() - {"treasury"})


def may_be_abroad(spec: GoalSpec) -> bool:
    return spec.action in words.HERO_ACTIONS and not (isinstance(spec, Goal) and spec.stands)


def only_construction(spec: GoalSpec) -> bool:
    return bool(spec.construction and not spec.cost)


@lru_cache(maxsize=4096)
def is_listed(names: tuple[str, ...], goal: str, action: str) -> bool:
    """Whether a table's list of goals and types of action takes in a goal of some type."""
    return not {slug(goal), slug(action)}.isdisjoint(map(slug, names))


def matches_focus(world: World, institute: Institute, goal: str) -> bool:
    spec, focus = spec_of(world, goal), slug(institute.focus)
    if isinstance(spec, Goal) and spec.topics:
        if focus in map(slug, spec.topics):
            return True
    elif spec.action == "research":
        return True
    for key, names in world.tables.focuses.items():
        if slug(key) == focus and is_listed(names, goal, spec.action):
            return True
    return is_listed((focus,), goal, spec.action)


def plays_lyre(hero: Hero) -> bool:
    return "bard" in hero.qualities and "lyre of building" in hero.equipment


def wields_tools(hero: Hero, spec: GoalSpec) -> bool:
    return "titan tools" in hero.equipment and only_construction(spec)


def can_aid_construction(hero: Hero, spec: GoalSpec) -> bool:
    """Whether a hero's craft or equipment lets it aid a goal of any type."""
    architect = "architect" in hero.qualities and only_construction(spec)
    return architect or wields_tools(hero, spec) or bool(plays_lyre(hero) and spec.construction)


def price(world: World, task: Task, team: list[Worker]) -> Amount:
    """What it costs to start, with the better of the tools that the team brings."""
    spec, province, tables = task.spec, task.province, world.tables
    construction = scaled(spec, province, rate=spec.construction)
    heroes = [worker for worker in team if isinstance(worker, Hero)]
    if heroes:
        tools = {
            "lyre of building": tables.lyre_discount if any(map(plays_lyre, heroes)) else 0,
            "titan tools": tables.titan_discount if any(wields_tools(hero, spec) for hero in heroes) else 0,
        }
        best = max(tools, key=tools.__getitem__)
        construction = construction.percent(**{best: -tools[best]}).down()
    return amount(cost=scaled(spec, province, rate=spec.cost), construction=construction)


def spies_in(world: World, realm_id: str, province_id: str | None) -> Espionage | None:
    return next((spies for spies in world.all(Espionage, province=province_id) if spies.owner == realm_id), None)


def is_abroad(realm: Realm, task: Task) -> bool:
    """Whether this is work that another realm's province does for itself, and that anyone may aid."""
    host = task.province
    if host is None or host.owner in (None, realm.id) or not host.settled:
        return False
    return task.spec.action in words.PROVINCE_ACTIONS and task.key.goal != words.MARTIAL_LAW


def check_place(world: World, realm: Realm, task: Task) -> None:
    """Raises `Illegal` if the work cannot be done in its province. This is checked in every turn of it."""
    key, spec, province = task.key, task.spec, task.province
    if province is None or may_be_abroad(spec):
        return
    if province.owner != realm.id:
        hint = ""
        if is_abroad(realm, task):
            hint = f' To help its owner, write "aid {title(world, key)} in {province.name}".'
        raise Illegal(f"{province.name} does not belong to {realm.name}.{hint}")
    if province.colony:
        allowed = (*world.tables.colony_aid, *world.tables.colonies[province.colony].aid, "colonization")
        if spec.action in words.PROVINCE_ACTIONS and not is_listed(allowed, key.goal, spec.action):
            raise Illegal(f'{province.name} is a {province.colony} colony, where "{title(world, key)}" is not open.')
    elif province.sea and key.goal in world.tables.goals:
        raise Illegal(f"{province.name} is sea.")


def is_already_done(world: World, realm: Realm, task: Task) -> bool:
    """Whether the goal can be reached only once, and has been."""
    key, spec, province = task.key, task.spec, task.province
    if province is None:
        return spec.action == "research" and key.goal in realm.achieved
    if key.goal == words.INSTITUTE:
        return any(slug(each.focus) == key.subject for each in world.all(Institute, province=province.id))
    if key.goal in words.ESPIONAGE.values():
        spies = spies_in(world, realm.id, province.id)
        return spies is not None and (spies.level == "base" or key.goal == words.ESPIONAGE["outpost"])
    built = words.BUILDS.get(key.goal)
    stands = isinstance(spec, Goal) and spec.stands and key.goal in province.works + province.secret_works
    return stands or (built in province.improvements and built not in words.FACILITIES)


def check_start(world: World, realm: Realm, task: Task) -> None:
    """Raises `Illegal` if a project cannot start. It starts before anything else in the turn can change that."""
    key, spec, province = task.key, task.spec, task.province
    if is_already_done(world, realm, task):
        where = f" in {province.name}" if province else ""
        raise Illegal(f'"{title(world, key)}" has been completed{where} already.')
    for earlier in spec.after if isinstance(spec, Goal) else ():
        if earlier not in realm.achieved:
            raise Illegal(f'{realm.name} must first complete "{world.state.name_of(earlier)}".')
    if province is None:
        return
    if key.goal == words.ESPIONAGE["base"] and not spies_in(world, realm.id, province.id):
        raise Illegal(f"An espionage base needs an outpost in {province.name} first.")
    if spec.per in words.RATINGS and getattr(province, spec.per) >= f.ceiling(world, province):
        raise Illegal(f"The {spec.per} of {province.name} cannot rise beyond {f.ceiling(world, province)}.")
    if province.owner != realm.id and isinstance(world, View):
        return  # A view hides a rival's ratings, so they are checked only when the order runs.
    for need, least in spec.requires.items():
        waived = key.goal == words.IMPROVEMENTS["training center"] and not world.options.training_needs_water
        if _measure(world, province, need) < least and not (waived and need == "water"):
            wanted = _NEEDS.get(need) or (f"{need.replace('_', ' ')} {least}" if least > 1 else need)
            raise Illegal(f'"{title(world, key)}" needs {wanted}, which {province.name} does not have.')


_NEEDS = {"coastal": "a coast", "river": "a river", "water": "a coast or a river"}


def _measure(world: World, province: Province, need: str) -> int:
    if need in words.EXPANSIONS:
        return int(getattr(f.ratings(world, province), need).whole)
    if need == "life_quality":
        return f.life_quality(world, province).whole
    if need == "water":
        return province.coastal or province.river
    if need in (*words.STATISTICS, "coastal", "river"):
        return int(getattr(province, need))
    return (province.improvements + province.qualities).count(need)


def check_garrison(world: World, province: Province, actions: int, soldiers: int) -> None:
    """Raises `NotNow` if a province has too few soldiers for martial law. More actions need fewer."""
    tables = world.tables
    relief = max((divisor for least, divisor in tables.martial_law_relief if actions >= least), default=1)
    needed = -(-province.population * tables.martial_law_soldiers // relief)
    if soldiers < needed:
        raise NotNow(f"Martial law in {province.name} needs {needed:,} soldiers there, and it has {soldiers:,}.")
