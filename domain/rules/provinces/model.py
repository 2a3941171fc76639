"""The things of the game. Money is in IM; population and manpower are in thousands, and soldiers by head."""

from collections.abc import Callable, Collection, Mapping
from decimal import Decimal
from typing import Annotated, Any, Literal, Self, TypeAlias

from msgspec import field

from turnledger.domain import kit, limits
from turnledger.domain.kit import (
    GM,
    PUBLIC,
    ActorId,
    Amount,
    Choice,
    Count,
    Illegal,
    Mark,
    Positive,
    Range,
    Ref,
    amount,
    replace,
    slug,
)
from turnledger.domain.rules.provinces import tables as t

World: TypeAlias = kit.World[t.Options, t.Tables]
Turn: TypeAlias = kit.Turn[t.Options, t.Tables]
View: TypeAlias = kit.View[t.Options, t.Tables]
ProvinceId: TypeAlias = Annotated[str, Ref("province")]
GoalId: TypeAlias = Annotated[str, Ref("goal")]
Rating: TypeAlias = Annotated[int, Range(0, 100)]
People: TypeAlias = Annotated[int, Range(0, 1_000_000)]
Talent: TypeAlias = Annotated[str, Choice(lambda tables: tables.hero_qualities, {"organiser": "organizer"})]
Tool: TypeAlias = Annotated[str, Choice(lambda _: ("lyre of building", "titan tools"), {"lyre": "lyre of building"})]
NameOf: TypeAlias = Callable[[str], str]


def shortened(text: str) -> str:
    """A made-up name or id, cut so that it is still within the limits once a number is added."""
    kept: list[str] = []
    for word in text[: limits.NAME_LENGTH - 8].split():
        if slug(" ".join([*kept, word])).count("-") < limits.NAME_WORDS - 1:
            kept.append(word)
    return " ".join(kept) or text[: limits.NAME_WORDS]


def identity(name: str, owner: str = "") -> tuple[str, str]:
    """The id and name of a made-up name. A secret's id holds its owner's, so that it never meets a rival's."""
    return slug(shortened(f"{owner} {name}")), shortened(name[0].upper() + name[1:])


class Realm(kit.Actor, frozen=True, kw_only=True, tag="realm"):
    treasury: Annotated[int, Mark.INERT] = 0
    achieved: Annotated[tuple[GoalId, ...], Mark.INERT] = ()


class Province(kit.Entity, frozen=True, kw_only=True, tag="province"):
    owner: Annotated[ActorId | None, Mark.PUBLIC] = None
    population: Annotated[People, Mark.PUBLIC] = 0
    manpower: People = 0
    wealth: Rating = 0
    infrastructure: Rating = 0
    administration: Rating = 0
    law: Rating = 0
    coastal: Annotated[bool, Mark.PUBLIC] = False
    river: Annotated[bool, Mark.PUBLIC] = False
    sea: Annotated[bool, Mark.PUBLIC] = False
    neighbours: Annotated[tuple[ProvinceId, ...], Mark.PUBLIC, Mark.INERT] = ()
    qualities: Annotated[tuple[t.QualityName, ...], Mark.PUBLIC] = ()
    improvements: Annotated[tuple[t.Improvement, ...], Mark.PUBLIC] = ()
    works: tuple[GoalId, ...] = ()
    """The GM's own goals that stand here."""
    holy_income: Count | None = None
    martial_law_penalty: Count = 0
    fallen: Annotated[Count, Mark.INERT] = 0
    """Men lost who do not yet make up a whole point of manpower."""
    expected_wealth: Annotated[Count | None, Mark.GM_ONLY, Mark.INERT] = None
    colony: Annotated[t.ColonyType | None, Mark.PUBLIC] = None
    parent: Annotated[Annotated[str, Ref("province", "hero")] | None, Mark.PUBLIC] = None
    borrowed: dict[Annotated[str, Choice(lambda _: t.EXPANSIONS)], Count] = field(default_factory=dict)
    hastened: Annotated[tuple[t.Facility, ...], Mark.SCRATCH, Mark.INERT] = ()

    def keepers(self) -> str:
        return self.owner or GM

    @property
    def settled(self) -> bool:
        """Whether it is land that stands on its own feet."""
        return not (self.sea or self.colony) and bool(self.owner or self.population)

    def bare(self, statistic: str) -> int:
        """A statistic without bonuses. A colony goes by a borrowed rating until its own is higher."""
        own: int = getattr(self, statistic)
        return max(own, self.borrowed.get(statistic, 0)) if self.colony else own

    def fill_in(self, world: World, given: Collection[str]) -> Self:
        if self.colony and not (self.owner and self.parent):
            raise Illegal(f"{self.name} is a colony, and needs an owner and a parent.")
        ones: dict[str, Any] = {rating: 1 for rating in t.RATINGS if self.settled and rating not in given}
        return replace(self, **ones)

    def check(self, world: World) -> None:
        if self.sea and (self.population or self.colony):
            raise Illegal(f"{self.name} is sea, where nobody lives.")
        for listed in (self.qualities, self.works, [each for each in self.improvements if each not in t.FACILITIES]):
            if len(set(listed)) < len(listed):
                raise Illegal(f"{self.name} has {max(listed, key=listed.count)} twice.")
        parent = world.find(Province, self.parent)
        if self.colony and parent and (parent.colony or parent.sea):
            raise Illegal(f"{parent.name} takes no actions, so it cannot be the parent of {self.name}.")


class Hero(kit.Entity, frozen=True, kw_only=True, tag="hero"):
    owner: Annotated[ActorId | None, Mark.PUBLIC] = None
    qualities: Annotated[tuple[Talent, ...], Mark.PUBLIC] = ()
    equipment: tuple[Tool, ...] = ()
    actions: tuple[t.ActionType, ...] = ()

    def keepers(self) -> str:
        return self.owner or GM


class Goal(kit.Entity, frozen=True, kw_only=True, tag="goal"):
    """A project of the GM's own making. It is read as a `Blueprint` is."""

    action: Annotated[t.ActionType, Mark.PUBLIC]
    progress: Annotated[Count, Mark.PUBLIC]
    cost: Annotated[Count, Mark.PUBLIC] = 0
    construction: Annotated[Count, Mark.PUBLIC] = 0
    upkeep: Annotated[Count, Mark.PUBLIC] = 0
    per: Annotated[Literal["project", "population"], Mark.PUBLIC] = "project"
    divisor: Annotated[Positive, Mark.PUBLIC] = 1
    requires: Annotated[dict[t.Requirement, Count], Mark.PUBLIC] = field(default_factory=dict)
    effects: Annotated[dict[t.Effect, int], Mark.PUBLIC] = field(default_factory=dict)
    after: Annotated[tuple[GoalId, ...], Mark.PUBLIC] = ()
    topics: Annotated[tuple[str, ...], Mark.PUBLIC] = ()
    known_to: Annotated[tuple[ActorId, ...] | None, Mark.GM_ONLY] = None
    """None is everyone. An empty list is nobody, so a secret outlives the last realm that knew it."""

    def witnesses(self) -> str:
        return PUBLIC if self.known_to is None else kit.among(*self.known_to)

    @property
    def stands(self) -> bool:
        """Whether it leaves a lasting work in a province."""
        return bool(self.upkeep) or not t.LASTING.isdisjoint(self.effects)

    def check(self, world: World) -> None:
        if slug(self.name) in world.words(t.STANDARD_GOALS):
            raise Illegal(f'"{self.name}" is a standard goal. Change it under tables.goals, or choose another name.')


Recipe: TypeAlias = t.Blueprint | Goal


def recipe_of(world: World, goal: str) -> Recipe:
    return world.tables.goals.get(goal) or world.get(Goal, goal)


def scaled(recipe: Recipe, province: Province | None, **terms: int) -> Amount:
    """One of a goal's figures, for the size of the province."""
    if recipe.per == "project" or province is None:
        return amount(**terms)
    return amount(**terms).times(**{recipe.per: province.bare(recipe.per)})


def progress_needed(recipe: Recipe, province: Province | None) -> Amount:
    needed = scaled(recipe, province, progress=recipe.progress)
    return needed.over(divisor=recipe.divisor).up() if recipe.divisor > 1 else needed


class Holding(kit.Entity, frozen=True, kw_only=True):
    """Something that only its owner knows of."""

    recurs = True
    owner: ActorId

    def keepers(self) -> str:
        return self.owner


class Project(Holding, frozen=True, kw_only=True, tag="project"):
    goal: str
    """The name of a standard goal, or the id of one of the GM's."""
    province: ProvinceId | None = None
    subject: str = ""
    """An institute's focus, a new business's name, or the id of the business to expand."""
    studied_in: ProvinceId | None = None
    """Where a hero last did research that belongs to no province."""
    progress: Count = 0
    needed: Count = 0
    paid: bool = True
    """False for one that only martial law has worked on."""
    workers: dict[Annotated[str, Ref("province", "hero", "institute", "espionage")], int] = field(default_factory=dict)
    """The turn in which each was last ordered to work on it."""

    @classmethod
    def derive_name(cls, values: Mapping[str, Any], name_of: NameOf) -> tuple[str, str]:
        place = f" in {name_of(values['province'])}" if values.get("province") else ""
        return identity(f"{values['goal']} {values.get('subject', '')}{place}", values["owner"])

    def fill_in(self, world: World, given: Collection[str]) -> Self:
        goal = world.words(t.STANDARD_GOALS).get(slug(self.goal)) or world.identify(self.goal, "goal")
        province = world.find(Province, self.province)
        if goal in world.tables.goals and (province is None or goal == t.MARTIAL_LAW):
            raise Illegal(f'A project to "{goal}" needs a province.' if province is None else "That is no project.")
        if province and province.owner != self.owner and recipe_of(world, goal).action in t.PROVINCE_ACTIONS:
            raise Illegal(f"{province.name} does not belong to the owner of this project.")
        if goal in (t.INSTITUTE, t.MORE_BUSINESS) and not slug(self.subject):
            raise Illegal("This project needs a subject: the institute's focus, or the business to expand.")
        subject = world.identify(self.subject, "business") if goal == t.MORE_BUSINESS else self.subject
        needed = self.needed if "needed" in given else progress_needed(recipe_of(world, goal), province).whole
        workers = self.workers if "workers" in given or province is None else {province.id: 0}
        return replace(self, goal=goal, subject=subject, needed=needed, workers=workers)

    def check(self, world: World) -> None:
        alike = [each for each in world.all(Project, owner=self.owner) if each.goal == self.goal]
        if sum((each.province, slug(each.subject)) == (self.province, slug(self.subject)) for each in alike) > 1:
            raise Illegal("A realm has one such project in a place at a time.")


class Espionage(Holding, frozen=True, kw_only=True, tag="espionage"):
    province: ProvinceId
    level: Literal["outpost", "base"] = "outpost"

    @classmethod
    def derive_name(cls, values: Mapping[str, Any], name_of: NameOf) -> tuple[str, str]:
        return identity(f"{name_of(values['owner'])} spies in {name_of(values['province'])}")

    def check(self, world: World) -> None:
        if sum(other.owner == self.owner for other in world.all(Espionage, province=self.province)) > 1:
            raise Illegal("A realm has one espionage outpost or base in a province.")


class Institute(kit.Entity, frozen=True, kw_only=True, tag="institute"):
    """A higher learning institution. It serves whoever owns its province."""

    recurs = True
    province: Annotated[ProvinceId, Mark.PUBLIC]
    focus: Annotated[str, Mark.PUBLIC]

    @classmethod
    def derive_name(cls, values: Mapping[str, Any], name_of: NameOf) -> tuple[str, str]:
        return identity(f"{values['focus']} institute in {name_of(values['province'])}")

    def check(self, world: World) -> None:
        if sum(slug(other.focus) == slug(self.focus) for other in world.all(Institute, province=self.province)) > 1:
            raise Illegal(f"A province has one institute of {self.focus} at most.")


class Business(kit.Entity, frozen=True, kw_only=True, tag="business"):
    """A manufacturing business. Its owner is always its province's."""

    province: Annotated[ProvinceId, Mark.PUBLIC]
    owner: Annotated[ActorId | None, Mark.PUBLIC] = None
    size: Positive = 1
    profitability: Decimal | None = None

    def keepers(self) -> str:
        return self.owner or GM

    def fill_in(self, world: World, given: Collection[str]) -> Self:
        return replace(self, owner=world.get(Province, self.province).owner)


class Force(Holding, frozen=True, kw_only=True):
    home: ProvinceId
    """The province whose manpower it uses."""
    location: ProvinceId | None = None
    men: Positive

    def fill_in(self, world: World, given: Collection[str]) -> Self:
        return replace(self, location=self.location or self.home)


class Unit(Force, frozen=True, kw_only=True, tag="unit"):
    type: t.SoldierType


class Ship(Force, frozen=True, kw_only=True, tag="ship"):
    type: t.ShipType
    men: Positive = 1
    turns_left: Annotated[Decimal, Range(0)] = Decimal(0)

    def fill_in(self, world: World, given: Collection[str]) -> Self:
        men = self.men if "men" in given else world.tables.ships[self.type].crew
        return replace(self, location=self.location or self.home, men=men)


Worker: TypeAlias = Province | Hero | Institute | Espionage


def owned(world: World, realm: Realm, province_id: str) -> Province:
    province = world.get(Province, province_id)
    if province.owner != realm.id:
        raise Illegal(f"{province.name} does not belong to {realm.name}.")
    return province


def unused(turn: Turn, wanted: tuple[str, str]) -> dict[str, Any]:
    """The `id` and `name` of a new entity, numbered if they are taken."""
    (entity_id, name), number = wanted, 1
    while turn.taken(entity_id) or entity_id in (GM, PUBLIC):
        number += 1
        entity_id, name = f"{wanted[0]}-{number}", f"{wanted[1]} {number}"
    return {"id": entity_id, "name": name}
