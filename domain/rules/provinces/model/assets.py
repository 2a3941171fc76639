"""Projects, spies, institutes, businesses, units and ships."""

from collections.abc import Collection, Mapping
from decimal import Decimal
from typing import Annotated, Any, Literal, Self, TypeAlias

from msgspec import field

from turnledger.domain import kit
from turnledger.domain.kit import GM, ActorId, Count, Illegal, Mark, Positive, Range, Ref, replace, slug

from .. import tables as t
from .. import words
from .basics import NameOf, ProvinceId, World, id_and_name
from .lands import Hero, Province, progress_needed, spec_of

WorkerId: TypeAlias = Annotated[str, Ref("province", "hero", "institute", "espionage")]


class RealmAsset(kit.Entity, frozen=True, kw_only=True):
    """Something that only its owner knows of."""

    recurs = True
    owner: ActorId

    def keepers(self) -> str:
        return self.owner


class Project(RealmAsset, frozen=True, kw_only=True, tag="project"):
    goal: str
    """The name of a standard goal, or the id of one of the GM's."""
    province: ProvinceId | None = None
    subject: str = ""
    """An institute's focus, a new business's name, or the id of the business to expand."""
    studied_in: Annotated[ProvinceId | None, Mark.INERT] = None
    """Where a hero last did research that belongs to no province."""
    progress: Annotated[Count, Mark.INERT] = 0
    needed: Count = 0
    paid: bool = True
    """False for one that only martial law has worked on."""
    workers: Annotated[dict[WorkerId, int], Mark.INERT] = field(default_factory=dict)
    """The turn in which each was last ordered to work on it."""

    @classmethod
    def derive_name(cls, values: Mapping[str, Any], name_of: NameOf) -> tuple[str, str]:
        place = f" in {name_of(values['province'])}" if values.get("province") else ""
        return id_and_name(f"{values['goal']} {values.get('subject', '')}{place}", values["owner"])

    def fill_in(self, world: World, given: Collection[str]) -> Self:
        goal = world.words(words.STANDARD_GOALS).get(slug(self.goal)) or world.identify(self.goal, "goal")
        province = world.find(Province, self.province)
        if goal in world.tables.goals and (province is None or goal == words.MARTIAL_LAW):
            raise Illegal(f'A project to "{goal}" needs a province.' if province is None else "That is no project.")
        if province and province.owner != self.owner and spec_of(world, goal).action in words.PROVINCE_ACTIONS:
            raise Illegal(f"{province.name} does not belong to the owner of this project.")
        if goal in (words.INSTITUTE, words.MORE_BUSINESS) and not slug(self.subject):
            raise Illegal("This project needs a subject: the institute's focus, or the business to expand.")
        subject = world.identify(self.subject, "business") if goal == words.MORE_BUSINESS else self.subject
        needed = self.needed if "needed" in given else progress_needed(spec_of(world, goal), province).whole
        workers = self.workers if "workers" in given or province is None else {province.id: 0}
        return replace(self, goal=goal, subject=subject, needed=needed, workers=workers)

    def check(self, world: World) -> None:
        alike = [each for each in world.all(Project, owner=self.owner) if each.goal == self.goal]
        if sum((each.province, slug(each.subject)) == (self.province, slug(self.subject)) for each in alike) > 1:
            raise Illegal("A realm has one such project in a place at a time.")


class Espionage(RealmAsset, frozen=True, kw_only=True, tag="espionage"):
    province: ProvinceId
    level: Literal["outpost", "base"] = "outpost"

    @property
    def seat(self) -> str:
        return self.province

    @classmethod
    def derive_name(cls, values: Mapping[str, Any], name_of: NameOf) -> tuple[str, str]:
        return id_and_name(f"{name_of(values['owner'])} spies in {name_of(values['province'])}")

    def check(self, world: World) -> None:
        if sum(other.owner == self.owner for other in world.all(Espionage, province=self.province)) > 1:
            raise Illegal("A realm has one espionage outpost or base in a province.")


class Institute(kit.Entity, frozen=True, kw_only=True, tag="institute"):
    """A higher learning institution. It serves whoever owns its province."""

    recurs = True
    province: Annotated[ProvinceId, Mark.PUBLIC]
    focus: Annotated[str, Mark.PUBLIC]

    @property
    def seat(self) -> str:
        return self.province

    @classmethod
    def derive_name(cls, values: Mapping[str, Any], name_of: NameOf) -> tuple[str, str]:
        return id_and_name(f"{values['focus']} institute in {name_of(values['province'])}")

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


class Force(RealmAsset, frozen=True, kw_only=True):
    home: ProvinceId
    """The province whose manpower it uses."""
    location: Annotated[ProvinceId | None, Mark.INERT] = None
    men: Positive
    march_route: Annotated[tuple[ProvinceId, ...] | None, Mark.INERT] = None
    """The provinces that it has still to enter, in order."""
    march_points: Annotated[Count | None, Mark.INERT] = None
    """Movement points saved toward the first of them."""
    led_by: Annotated[Annotated[str, Ref("hero")] | None, Mark.INERT] = None

    @property
    def whereabouts(self) -> str:
        """Its location, or its home if a ruling has taken that province off the map."""
        return self.location or self.home

    @property
    def destination(self) -> str:
        return self.march_route[-1] if self.march_route else self.whereabouts

    def fill_in(self, world: World, given: Collection[str]) -> Self:
        return replace(self, location=self.location or self.home)


class Unit(Force, frozen=True, kw_only=True, tag="unit"):
    type: words.SoldierType


class Ship(Force, frozen=True, kw_only=True, tag="ship"):
    type: t.ShipType
    men: Positive = 1
    turns_left: Annotated[Decimal, Range(0)] = Decimal(0)

    def fill_in(self, world: World, given: Collection[str]) -> Self:
        men = self.men if "men" in given else world.tables.ships[self.type].crew
        return replace(self, location=self.location or self.home, men=men)


Worker: TypeAlias = Province | Hero | Institute | Espionage
