"""Every number of the rules, as data that a GM can override."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, TypeAlias, get_args

from msgspec import Struct

from turnledger.domain import kit
from turnledger.domain.kit import Count, Positive, Range

Stat: TypeAlias = Literal["resources", "influence", "military", "chi"]
TurnType: TypeAlias = Literal["offensive", "defensive"]
STATS: tuple[Stat, ...] = get_args(Stat)
TURN_TYPES: tuple[TurnType, ...] = get_args(TurnType)

_MONTHS = "Bear Dog Crane Tiger Tortoise Monkey Butterfly Phoenix Serpent Fox Spider Magpie"


class Month(Struct, frozen=True):
    name: str
    favours: tuple[Stat, ...] = ()
    opposes: tuple[Stat, ...] = ()


class Options(kit.BaseOptions, frozen=True, kw_only=True):
    weeks: Annotated[int, Range(2, 12)] = 2
    """The weeks of a month, of which a house acts in two. The phase week-2 also runs any later ones."""
    months: tuple[Month, ...] = tuple(map(Month, _MONTHS.split()))
    """The calendar, with the stats that each month favours and opposes."""
    must_exceed: bool = False
    """Whether an intent needs more successes than its number, rather than as many."""
    attack_damage: Count = 1
    """What a successful attack takes from the stat. At 0 the GM decides what comes of it."""
    plan_chance: Count = 0
    """A plan succeeds on a die that shows this or less. At 0 the GM gives the verdict."""
    defence_effect: bool = True
    """Whether the bank of a defensive turn makes attacks on its house harder. If not, the GM says what it does."""

    if_unrecorded: ClassVar[Mapping[str, Any]] = {"defence_effect": False}


class Bonuses(Struct, frozen=True):
    """What each circumstance adds to the stat in one type of turn."""

    targeted: int
    not_targeted: int
    inward: int
    static: int
    dynamic: int
    corresponds: int
    opposes: int


class Tables(Struct, frozen=True):
    offensive: Bonuses = Bonuses(
        targeted=-1, not_targeted=2, inward=-1, static=-1, dynamic=1, corresponds=1, opposes=-1
    )
    defensive: Bonuses = Bonuses(targeted=2, not_targeted=-1, inward=1, static=2, dynamic=-1, corresponds=1, opposes=-1)
    die: Annotated[int, Range(1, 1000)] = 10
    """The sides of the die that is taken from a stat."""
    highest_stat: Positive = 9
    least_needed: Positive = 1
    """What an attack needs however low the stat is."""
    total_multiple: Positive = 2
    """A house brings at most this many times its stat to one intent."""
    least_share: Count = 1
    """What an ally with any successes adds, however far down it ranks."""
    use_needs: Positive = 1
    """The successes that an intra-turn roll needs."""
    use_debt: Count = 1
    """The debt that an intra-turn roll adds."""
    recovery: Count = 1
    """The debt that a full turn with the stat clears."""
    plan_gain: Positive = 1
    """What a successful plan adds to a stat."""
    defence_divisor: Positive = 2
    """Ours: so many successes of a defensive turn add 1 to what an attack needs."""
