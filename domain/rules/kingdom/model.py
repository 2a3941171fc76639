"""Characters and their party, the policies that they take on, and their powers."""

from collections.abc import Callable, Collection, Mapping
from typing import Annotated, Any, ClassVar, Self, TypeAlias

from turnledger.domain import kit
from turnledger.domain.kit import PUBLIC, ActorId, Count, Illegal, Mark, Positive, Ref, among, replace, slug

from .tables import FREE, MINOR, ActionType, Duration, Level, Options, Skill, SustainAction, Tables, Target, Usage

World: TypeAlias = kit.World[Options, Tables]
Turn: TypeAlias = kit.Turn[Options, Tables]
View: TypeAlias = kit.View[Options, Tables]

PARTY = "party"

PolicyId: TypeAlias = Annotated[str, Ref("policy")]
PowerId: TypeAlias = Annotated[str, Ref("power")]
NamedPolicy: TypeAlias = Annotated[PolicyId, Mark.UNLISTED]
"""Whoever can name a secret policy has been told of it, so an order may name any. Read it from `world.whole`."""

_EFFECT = (
    'A power\'s effect is bonus = 2, reroll = true or aid_bonus = 4, with skills = ["diplomacy"] and '
    'target = "self", "ally" or "all", all written beside its name. With none, the GM is asked when it is used.'
)


def _check_id_is_not_the_partys(entity: kit.Entity) -> None:
    if entity.id == PARTY:
        raise Illegal(f'The name "{entity.name}" belongs to the party itself. Choose another.')


class Character(kit.Actor, frozen=True, tag="character"):
    """A member of the party. `spent` lists the powers that wait for a reset."""

    hints: ClassVar[Mapping[str, str]] = {
        "powers": 'Write a power in full, as in powers = [{ name = "Rally", usage = "daily", bonus = 2 }], '
        "or name one that has a [[power]] table of its own. In play, rule `grant CHARACTER Rally usage=daily bonus=2`.",
        "archetype": 'Give its name, and its ability among the powers, with usage = "action-point".',
    }

    level: Annotated[Level, Mark.PUBLIC, Mark.INERT] = 1
    skills: Annotated[dict[Skill, int], Mark.PUBLIC, Mark.INERT] = {}  # noqa: RUF012 - msgspec copies it
    powers: Annotated[tuple[PowerId, ...], Mark.PUBLIC, Mark.INERT] = ()
    archetype: Annotated[str | None, Mark.PUBLIC, Mark.INERT] = None
    action_points: Annotated[Count, Mark.PUBLIC, Mark.INERT] = 0
    spent: Annotated[tuple[PowerId, ...], Mark.PUBLIC, Mark.INERT] = ()
    aided: Annotated[dict[str, int], Mark.SCRATCH, Mark.INERT] = {}  # noqa: RUF012
    """This round's aid, by `POLICY/SKILL/HELPER`. It is private, since the policy may be secret."""
    points_lacking: Annotated[Count, Mark.PUBLIC, Mark.SCRATCH, Mark.INERT] = 0
    """Action points that this round's orders counted on, and that were gone when it was resolved."""

    def fill_in(self, world: World, given: Collection[str]) -> Self:
        return self if "action_points" in given else replace(self, action_points=world.tables.starting_action_points)

    def check(self, world: World) -> None:
        _check_id_is_not_the_partys(self)


class Party(kit.Entity, frozen=True, tag="party"):
    """The counts of the present building phase."""

    encounters: Annotated[Count, Mark.PUBLIC, Mark.INERT] = 0
    milestones: Annotated[Count, Mark.PUBLIC, Mark.INERT] = 0
    banked: Annotated[Count, Mark.GM_ONLY, Mark.INERT] = 0
    """Complexity or XP towards the next encounter. Its steps would tell which secret policy was completed."""

    @classmethod
    def derive_name(cls, values: Mapping[str, Any], name_of: Callable[[str], str]) -> tuple[str, str]:
        return PARTY, "the party"

    def check(self, world: World) -> None:
        if self.id != PARTY:
            raise Illegal(f'There is one party, and its id is "{PARTY}".')


class Policy(kit.Entity, frozen=True, tag="policy"):
    """A skill challenge on offer. One that `repeats` opens afresh whenever it is completed.

    A secret one is known to the `confidants` whom the GM lists, and to whoever has become `involved` in it.
    """

    level: Annotated[Level, Mark.PUBLIC]
    complexity: Annotated[Positive, Mark.PUBLIC] = 1
    key_skills: Annotated[tuple[Skill, ...], Mark.PUBLIC] = ()
    benefit: Annotated[str, Mark.PUBLIC] = ""
    requires: Annotated[tuple[PolicyId, ...], Mark.PUBLIC] = ()
    unique: Annotated[bool, Mark.PUBLIC] = False
    secret: Annotated[bool, Mark.PUBLIC] = False
    repeats: Annotated[bool, Mark.PUBLIC] = False
    dc: Annotated[int | None, Mark.PUBLIC] = None
    hard: Annotated[Count, Mark.PUBLIC] = 0
    xp: Annotated[Count, Mark.PUBLIC] = 0
    confidants: Annotated[tuple[ActorId, ...], Mark.PUBLIC] = ()
    involved: Annotated[tuple[ActorId, ...], Mark.GM_ONLY, Mark.INERT] = ()

    def known_to(self, character: str) -> bool:
        return not self.secret or character in self.confidants or character in self.involved

    def witnesses(self) -> str:
        return among(*self.confidants, *self.involved) if self.secret else PUBLIC

    def prerequisites(self, world: World) -> list["Policy"]:
        """What it requires, what those require, and so on."""
        found: dict[str, Policy] = {}
        waiting = list(self.requires)
        while waiting:
            if (earlier := waiting.pop()) not in found:
                found[earlier] = world.get(Policy, earlier)
                waiting += found[earlier].requires
        return list(found.values())

    def fill_in(self, world: World, given: Collection[str]) -> Self:
        """Makes a policy secret by default if a prerequisite is, since it would otherwise name that one."""
        if "secret" in given:
            return self
        return replace(self, secret=any(earlier.secret for earlier in self.prerequisites(world)))

    def successes_needed(self, tables: Tables) -> kit.Amount:
        per_complexity = tables.successes_per_complexity
        return kit.amount(complexity=self.complexity).times(each=per_complexity).plus(base=tables.base_successes)

    def check(self, world: World) -> None:
        _check_id_is_not_the_partys(self)
        if self.hard > (needed := self.successes_needed(world.tables).whole):
            raise Illegal(f"{self.name} needs {needed} successes, so {self.hard} of them cannot be hard.")
        if self.unique and len(world.all(Undertaking, policy=self.id)) > 1:
            raise Illegal(f"{self.name} is unique, so only one character can own it.")
        if any(earlier.id == self.id for earlier in self.prerequisites(world)):
            raise Illegal(f"{self.name} is among its own prerequisites, so nobody could begin it.")


class Undertaking(kit.Entity, frozen=True, tag="undertaking"):
    """A policy that someone has begun. A secret one is known to its owner and its `confidants`."""

    policy: Annotated[PolicyId, Mark.PUBLIC]
    owner: Annotated[ActorId, Mark.PUBLIC]
    successes: Annotated[Count, Mark.PUBLIC, Mark.INERT] = 0
    hard_successes: Annotated[Count, Mark.PUBLIC, Mark.INERT] = 0
    failures: Annotated[Count, Mark.PUBLIC, Mark.INERT] = 0
    complete: Annotated[bool, Mark.PUBLIC] = False
    repetitions: Annotated[Count, Mark.PUBLIC] = 0
    """How often a policy that repeats has been completed."""
    barred: Annotated[dict[ActorId, tuple[Skill, ...]], Mark.PUBLIC, Mark.INERT] = {}  # noqa: RUF012
    secret: Annotated[bool, Mark.PUBLIC] = False
    """Follows the policy's."""
    confidants: Annotated[tuple[ActorId, ...], Mark.PUBLIC, Mark.INERT] = ()

    @property
    def holding(self) -> str:
        """The key by which an owner's undertaking is looked up. Its id will not do, as a transfer keeps that."""
        return f"{self.policy}/{self.owner}"

    @property
    def joinable(self) -> tuple[str, ...]:
        """The keys by which unfinished work is looked up: its policy with each audience that knows of it."""
        if self.complete:
            return ()
        if not self.secret:
            return (f"{self.policy}/{PUBLIC}",)
        return tuple(f"{self.policy}/{knower}" for knower in self.witnesses().split(","))

    @property
    def achieved(self) -> bool:
        return self.complete or self.repetitions > 0

    def known_to(self, character: str) -> bool:
        return not self.secret or character == self.owner or character in self.confidants

    def witnesses(self) -> str:
        return among(self.owner, *self.confidants) if self.secret else PUBLIC

    @classmethod
    def derive_name(cls, values: Mapping[str, Any], name_of: Callable[[str], str]) -> tuple[str, str]:
        policy, owner = values["policy"], values["owner"]
        return f"{policy}-for-{owner}", f"{name_of(policy)} for {name_of(owner)}"

    def fill_in(self, world: World, given: Collection[str]) -> Self:
        return replace(self, secret=world.get(Policy, self.policy).secret)

    def check(self, world: World) -> None:
        _check_id_is_not_the_partys(self)
        policy = world.get(Policy, self.policy)
        if len(world.all(Undertaking, holding=self.holding)) > 1:
            raise Illegal(f"{world.get(Character, self.owner).name} cannot own {policy.name} twice.")
        if policy.unique:
            policy.check(world)


class Power(kit.Entity, frozen=True, tag="power"):
    """Its `bonus`, `reroll` and `aid_bonus` hold for its `skills`, or for all if it lists none."""

    hints: ClassVar[Mapping[str, str]] = dict.fromkeys(
        ("effect", "effects", "bonus", "reroll", "aid", "aid_bonus"), _EFFECT
    ) | {"sustain": "Leave it out if the power cannot be sustained."}

    action: Annotated[ActionType, Mark.PUBLIC] = MINOR
    usage: Annotated[Usage, Mark.PUBLIC] = "encounter"
    duration: Annotated[Duration, Mark.PUBLIC] = "end-of-turn"
    sustain: Annotated[SustainAction | None, Mark.PUBLIC] = None
    target: Annotated[Target, Mark.PUBLIC] = "self"
    skills: Annotated[tuple[Skill, ...], Mark.PUBLIC] = ()
    bonus: Annotated[int, Mark.PUBLIC] = 0
    reroll: Annotated[bool, Mark.PUBLIC] = False
    aid_bonus: Annotated[Count, Mark.PUBLIC] = 0
    archetype: Annotated[str | None, Mark.PUBLIC] = None
    """Every character of this archetype has the power."""

    @property
    def granted_to(self) -> str | None:
        return slug(self.archetype) if self.archetype else None

    @property
    def has_effect(self) -> bool:
        return bool(self.bonus or self.reroll or self.aid_bonus)

    @property
    def sustained_by(self) -> str | None:
        return self.sustain or (MINOR if self.duration == "sustained" else None)

    def covers(self, skill: str) -> bool:
        return not self.skills or skill in self.skills

    def fill_in(self, world: World, given: Collection[str]) -> Self:
        usage = "action-point" if self.archetype and "usage" not in given else self.usage
        return replace(
            self,
            usage=usage,
            action=FREE if usage == "action-point" and "action" not in given else self.action,
            duration="sustained" if self.sustain and "duration" not in given else self.duration,
        )

    def check(self, world: World) -> None:
        _check_id_is_not_the_partys(self)
        if self.sustain and self.duration not in ("sustained", "end-of-next-turn"):
            raise Illegal(f'{self.name} can be sustained, so its duration is "sustained", not "{self.duration}".')


class Effect(kit.Entity, frozen=True, tag="effect"):
    """A power in force, `since` it was used or last sustained. One that is for all is borne by its user."""

    recurs = True

    power: Annotated[PowerId, Mark.PUBLIC]
    user: Annotated[ActorId, Mark.PUBLIC]
    bearer: Annotated[ActorId, Mark.PUBLIC]
    since: Annotated[Count, Mark.PUBLIC, Mark.INERT] = 0

    @classmethod
    def derive_name(cls, values: Mapping[str, Any], name_of: Callable[[str], str]) -> tuple[str, str]:
        power, user, bearer = values["power"], values["user"], values["bearer"]
        if bearer == user:
            return f"{power}-by-{user}", f"{name_of(power)} by {name_of(user)}"
        return f"{power}-by-{user}-on-{bearer}", f"{name_of(power)} by {name_of(user)} on {name_of(bearer)}"

    def fill_in(self, world: World, given: Collection[str]) -> Self:
        return self if "since" in given else replace(self, since=world.number)

    def check(self, world: World) -> None:
        _check_id_is_not_the_partys(self)


def new_name(turn: Turn, kind: type[kit.Entity], **values: str) -> dict[str, Any]:
    """The `id` and `name` of a new undertaking or effect, with the fields that they come from."""
    named = kind.derive_name(values, turn.state.name_of)
    assert named
    return {"id": turn.unused(named[0])[0], "name": named[1], **values}
