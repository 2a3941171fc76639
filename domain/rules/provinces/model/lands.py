"""Realms, provinces, heroes and the GM's own goals."""

from collections.abc import Collection, Mapping
from typing import Annotated, Any, ClassVar, Literal, Self, TypeAlias

from msgspec import field

from turnledger.domain import kit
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
    replace,
    slug,
)

from .. import tables as t
from .. import words
from .basics import GoalId, ProvinceId, World, product

Rating: TypeAlias = Annotated[int, Range(0, 100)]
People: TypeAlias = Annotated[int, Range(0, 1_000_000)]
Talent: TypeAlias = Annotated[str, Choice(lambda tables: tables.hero_qualities, {"organiser": "organizer"})]
Tool: TypeAlias = Annotated[str, Choice(lambda _: ("lyre of building", "titan tools"), {"lyre": "lyre of building"})]


class Realm(kit.Actor, frozen=True, kw_only=True, tag="realm"):
    treasury: Annotated[int, Mark.INERT] = 0
    achieved: Annotated[tuple[GoalId, ...], Mark.INERT] = ()


class Province(kit.Entity, frozen=True, kw_only=True, tag="province"):
    hints: ClassVar[Mapping[str, str]] = {
        "improvements": "An institute of another focus is an `institute`, and a goal of your own goes in `works`."
    }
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
    qualities: Annotated[tuple[words.QualityName, ...], Mark.PUBLIC] = ()
    improvements: Annotated[tuple[words.Improvement, ...], Mark.PUBLIC] = ()
    works: Annotated[tuple[GoalId, ...], Mark.PUBLIC] = ()
    """The GM's own goals that stand here."""
    secret_works: tuple[GoalId, ...] = ()
    listed: Annotated[tuple[words.Listed, ...], Mark.SCRATCH, Mark.INERT] = ()
    """Those of a setup's improvements that are about to become entities."""
    holy_income: Count | None = None
    martial_law_penalty: Count = 0
    fallen: Annotated[Count, Mark.INERT] = 0
    """Men lost who do not yet make up a whole point of manpower."""
    expected_wealth: Annotated[Count | None, Mark.GM_ONLY, Mark.INERT] = None
    colony: Annotated[words.ColonyType | None, Mark.PUBLIC] = None
    parent: Annotated[Annotated[str, Ref("province", "hero")] | None, Mark.PUBLIC] = None
    borrowed: dict[Annotated[str, Choice(lambda _: words.EXPANSIONS)], Count] = field(default_factory=dict)
    hastened: Annotated[tuple[words.Facility, ...], Mark.SCRATCH, Mark.INERT] = ()

    def keepers(self) -> str:
        return self.owner or GM

    @property
    def settled(self) -> bool:
        """Whether it is inhabited or owned land, and no colony."""
        return not (self.sea or self.colony) and bool(self.owner or self.population)

    @property
    def seat(self) -> str:
        """Where a worker is, and so where it works unless told otherwise."""
        return self.id

    def base_statistic(self, statistic: str) -> int:
        """A statistic without bonuses. A colony goes by a borrowed rating until its own is higher."""
        own: int = getattr(self, statistic)
        return max(own, self.borrowed.get(statistic, 0)) if self.colony else own

    def fill_in(self, world: World, given: Collection[str]) -> Self:
        if self.colony and not (self.owner and self.parent):
            raise Illegal(f"{self.name} is a colony, and needs an owner and a parent.")
        ones: dict[str, Any] = {rating: 1 for rating in words.RATINGS if self.settled and rating not in given}
        listed = self._listed_entities()
        secret = tuple(each for each in self.works if world.get(Goal, each).secret)
        return replace(
            self,
            improvements=tuple(each for each in self.improvements if each in words.IMPROVEMENTS),
            listed=listed,
            works=tuple(each for each in self.works if each not in secret),
            secret_works=self.secret_works + secret,
            **ones,
        )

    def _listed_entities(self) -> tuple[str, ...]:
        """The improvements that are entities of their own. A base comes first, as it replaces an outpost."""
        listed = sorted(each for each in self.improvements if each not in words.IMPROVEMENTS)
        if words.ANY_INSTITUTE in listed:
            how = 'List it as "law institute", say, or add an `institute` with a province and any focus.'
            raise Illegal(f"The institute of {self.name} needs its focus. {how}")
        if not self.owner and any(each.startswith("espionage") for each in listed):
            raise Illegal(f"{self.name} has no owner. Add an `espionage` with the spies' owner and province instead.")
        return tuple(listed)

    def check(self, world: World) -> None:
        if self.sea and (self.population or self.colony):
            raise Illegal(f"{self.name} is sea, where nobody lives.")
        for each in self.improvements:
            if each not in words.IMPROVEMENTS:
                how = "`create institute`, `create business` or `create espionage`"
                raise Illegal(f'Once a province is in play, its "{each}" is added with {how}.')
        if any(world.get(Goal, work).secret for work in self.works):
            raise Illegal(f"Everyone sees the works of {self.name}. A secret one goes in its secret_works.")
        single = [each for each in self.improvements if each not in words.FACILITIES]
        for listed in (self.qualities, self.works + self.secret_works, single):
            if len(set(listed)) < len(listed):
                raise Illegal(f"{self.name} has {max(listed, key=listed.count)} twice.")
        parent = world.find(Province, self.parent)
        if self.colony and parent and (parent.colony or parent.sea):
            raise Illegal(f"{parent.name} takes no actions, so it cannot be the parent of {self.name}.")


class Hero(kit.Entity, frozen=True, kw_only=True, tag="hero"):
    owner: Annotated[ActorId | None, Mark.PUBLIC] = None
    qualities: Annotated[tuple[Talent, ...], Mark.PUBLIC] = ()
    equipment: tuple[Tool, ...] = ()
    actions: tuple[words.ActionType, ...] = ()
    seat: ClassVar[None] = None

    def keepers(self) -> str:
        return self.owner or GM


class Goal(kit.Entity, frozen=True, kw_only=True, tag="goal"):
    """A project of the GM's own making. It is read as a `StandardGoal` is."""

    action: Annotated[words.ActionType, Mark.PUBLIC]
    progress: Annotated[Count, Mark.PUBLIC]
    cost: Annotated[Count, Mark.PUBLIC] = 0
    construction: Annotated[Count, Mark.PUBLIC] = 0
    upkeep: Annotated[Count, Mark.PUBLIC] = 0
    per: Annotated[Literal["project", "population"], Mark.PUBLIC] = "project"
    divisor: Annotated[Positive, Mark.PUBLIC] = 1
    requires: Annotated[dict[words.Requirement, Count], Mark.PUBLIC] = field(default_factory=dict)
    effects: Annotated[dict[words.Effect, int], Mark.PUBLIC] = field(default_factory=dict)
    after: Annotated[tuple[GoalId, ...], Mark.PUBLIC] = ()
    topics: Annotated[tuple[str, ...], Mark.PUBLIC] = ()
    known_to: Annotated[tuple[ActorId, ...] | None, Mark.GM_ONLY] = None
    """None is everyone. An empty list is nobody, so a secret outlives the last realm that knew it."""

    def witnesses(self) -> str:
        return PUBLIC if self.known_to is None else kit.among(*self.known_to)

    @property
    def secret(self) -> bool:
        return self.known_to is not None or self.action == "intrigue"

    @property
    def stands(self) -> bool:
        """Whether it leaves a lasting work in a province."""
        return bool(self.upkeep) or not words.LASTING.isdisjoint(self.effects)

    def check(self, world: World) -> None:
        if slug(self.name) in world.words(words.STANDARD_GOALS):
            raise Illegal(f'"{self.name}" is a standard goal. Change it under tables.goals, or choose another name.')
        if self.secret and (places := world.all(Province, works=self.id)):
            raise Illegal(f'"{self.name}" stands openly in {places[0].name}. Move it from works to secret_works.')


GoalSpec: TypeAlias = t.StandardGoal | Goal


def spec_of(world: World, goal: str) -> GoalSpec:
    return world.tables.goals.get(goal) or world.get(Goal, goal)


def scaled(spec: GoalSpec, province: Province | None, **terms: int) -> Amount:
    """One of a goal's figures, for the size of the province. A colony's goes by its own ratings."""
    if spec.per == "project" or province is None:
        return product(**terms)
    return product(**terms, **{spec.per: getattr(province, spec.per)})


def progress_needed(spec: GoalSpec, province: Province | None) -> Amount:
    needed = scaled(spec, province, progress=spec.progress)
    return needed.over(divisor=spec.divisor).up() if spec.divisor > 1 else needed


def owned(world: World, realm: Realm, province_id: str) -> Province:
    province = world.get(Province, province_id)
    if province.owner != realm.id:
        raise Illegal(f"{province.name} does not belong to {realm.name}.")
    return province
