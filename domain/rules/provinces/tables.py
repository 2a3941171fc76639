"""Every number of the rules, as data that a GM can override."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, Any, ClassVar, Literal, TypeAlias

from msgspec import Struct, field

from turnledger.domain import kit, warfare
from turnledger.domain.kit import Choice, Count, Mark, Positive, Range

from .words import (
    EXPANSIONS,
    INSTITUTE,
    MARTIAL_LAW,
    MORE_BUSINESS,
    NEW_BUSINESS,
    RECRUIT,
    ActionType,
    Effect,
    Requirement,
)

Percent: TypeAlias = Annotated[int, Range(0, 100)]


class Options(kit.BaseOptions, frozen=True, kw_only=True):
    training_needs_water: bool = True
    """Whether a training center needs a coast or a river."""
    battles: bool = True
    """Whether the rules settle marches, battles and sieges. If not, a move out of the realm is put to the GM."""

    if_unrecorded: ClassVar[Mapping[str, Any]] = {"battles": False}


class DiceSpec(Struct, frozen=True):
    count: Annotated[int, Range(1, 100)]
    sides: Annotated[int, Range(1, 1000)]


class StandardGoal(Struct, frozen=True):
    """A standard goal. Its figures are for each point of the statistic `per`; progress is then divided by `divisor`."""

    action: ActionType
    progress: Count = 0
    cost: Count = 0
    construction: Count = 0
    upkeep: Count = 0
    per: Literal["project", "population", "infrastructure", "administration", "law"] = "project"
    divisor: Positive = 1
    requires: Annotated[dict[Requirement, Count], Mark.OPEN] = field(default_factory=dict)
    effects: Annotated[dict[Effect, int], Mark.OPEN] = field(default_factory=dict)


def _goals() -> dict[str, StandardGoal]:
    def raising(rating: Literal["infrastructure", "administration", "law"], action: str, *costs: int) -> StandardGoal:
        return StandardGoal(action, 5, costs[0], costs[1], per=rating, effects={rating: 1})

    def by_head(action: str, divisor: int, costs: tuple[int, int, int], **effects: int) -> StandardGoal:
        return StandardGoal(action, 1, *costs, per="population", divisor=divisor, effects=effects)

    schools = by_head("government", 10, (20, 50, 10), life_quality=1)
    return {
        RECRUIT: StandardGoal("military", 10, 20_000),
        "improve infrastructure": raising("infrastructure", "economy", 0, 50_000),
        "expand administration": raising("administration", "government", 5_000, 10_000),
        "expand law enforcement": raising("law", "law enforcement", 5_000, 10_000),
        NEW_BUSINESS: StandardGoal("economy", 10, 100_000, 50_000),
        MORE_BUSINESS: StandardGoal("economy", 10, 100_000, 50_000),
        "establish espionage outpost": by_head("intrigue", 50, (20, 0, 3)),
        "establish espionage base": by_head("intrigue", 50, (20, 0, 6), administration_bonus=1, law_bonus=1),
        "establish orphanages": by_head("government", 10, (10, 50, 5), life_quality=1),
        "establish public schools": kit.replace(schools, requires={"population": 50, "administration": 10, "law": 10}),
        INSTITUTE: StandardGoal(
            "government", 20, 20_000, 100_000, 2_000, requires={"population": 25, "administration": 5, "law": 5}
        ),
        "establish healthcare services": by_head("government", 10, (20, 50, 10), life_quality=2),
        "construct sanitation systems": by_head("government", 20, (0, 50, 2), life_quality=1),
        "construct guard posts": by_head("military", 20, (0, 50, 5), law_bonus=1),
        "establish messenger service": by_head("government", 20, (0, 50, 5), administration_bonus=1),
        "construct shipyard": StandardGoal("economy", 20, 20_000, 100_000, 1_000, requires={"coastal": 1}),
        "construct training center": StandardGoal("military", 20, 10_000, 50_000, 500, requires={"water": 1}),
        MARTIAL_LAW: StandardGoal("military"),
    }


class Quality(Struct, frozen=True):
    """`tax` is a percentage, and `appeal` is added to Life-Quality for migration only."""

    tax: int = 0
    appeal: int = 0
    life_quality: int = 0
    cap: Annotated[int, Range(1, 100)] | None = None


def _qualities() -> dict[str, Quality]:
    return {
        "poor region": Quality(tax=-50),
        "trade center": Quality(tax=50),
        "major trade center": Quality(tax=100),
        "backwater": Quality(appeal=-5),
        "cultural center": Quality(appeal=5),
        "major cultural center": Quality(appeal=10),
        "primitive": Quality(cap=5),
        "barbaric": Quality(cap=10),
        "center of learning": Quality(),
        "holy site": Quality(),
        "slavery": Quality(life_quality=-2),
    }


def _talents() -> dict[str, tuple[str, ...]]:
    return {
        "bard": (),
        "architect": (),
        "researcher": ("research",),
        "famous leader": ("military",),
        "organizer": ("government",),
        "business prodigy": ("economy",),
        "lawgiver": ("law enforcement",),
        "elusive shadow": ("intrigue",),
        "diplomat": ("diplomacy",),
        "yeoman": (),
    }


class ColonyRules(Struct, frozen=True):
    """The numbers of a colony.

    `ratings` and `life_quality` are percentages of the parent's. `aid` lists further goals and types of action.
    """

    cost: Count
    ratings: Count = 50
    life_quality: Count = 50
    wealth: Positive = 1
    immigration: Count = 1
    settlers: bool = False
    aid: tuple[str, ...] = ()


def _colonies() -> dict[str, ColonyRules]:
    return {
        "trade": ColonyRules(100, wealth=2, aid=("economy",)),
        "yeoman": ColonyRules(100, immigration=2, settlers=True),
        "military": ColonyRules(50, ratings=100, aid=("military", "construct shipyard")),
    }


class SoldierClass(Struct, frozen=True):
    """`trained` is by one center in a turn, and 0 needs no training. The rest is by head, for the GM to fill in."""

    trained: Count
    cost: Count = 0
    upkeep: Count = 0
    strength: Count = 0


def _soldiers() -> dict[str, SoldierClass]:
    rates = {"militia": 0, "levies": 1_000, "men-at-arms": 500, "elite soldiers": 200, "specialists": 50}
    return {name: SoldierClass(rate) for name, rate in rates.items()}


class ShipClass(Struct, frozen=True):
    crew: Positive
    turns: Annotated[Decimal, Range(0)]
    cost: Count = 0
    upkeep: Count = 0
    strength: Count = 0


def _ships() -> dict[str, ShipClass]:
    return {
        "small galley": ShipClass(200, Decimal(1)),
        "medium galley": ShipClass(400, Decimal(1)),
        "large galley": ShipClass(600, Decimal(2)),
        "small galleon": ShipClass(50, Decimal(1)),
        "medium galleon": ShipClass(200, Decimal(2)),
        "large galleon": ShipClass(500, Decimal(3)),
        "sloop": ShipClass(25, Decimal("0.5")),
    }


class ShipRole(Struct, frozen=True):
    """What a type of ship is worth in war. `berths` are for soldiers, and `speed` is in provinces a turn."""

    strength: Count = 100
    berths: Count = 0
    speed: Positive = 2
    tactics: int = 0


def _ship_roles() -> dict[str, ShipRole]:
    return {
        "small galley": ShipRole(300, 200, 2, 2),
        "medium galley": ShipRole(600, 400, 2, 2),
        "large galley": ShipRole(1_100, 600, 2, 2),
        "small galleon": ShipRole(200, 500, 3),
        "medium galleon": ShipRole(800, 1_500, 3),
        "large galleon": ShipRole(2_000, 3_000, 2),
        "sloop": ShipRole(60, 50, 4, 1),
    }


def _soldier_strength() -> dict[str, int]:
    return {"militia": 1, "levies": 2, "men-at-arms": 3, "elite soldiers": 6, "specialists": 2}


ShipType: TypeAlias = Annotated[str, Choice(lambda tables: tables.ships, {f"{name}s": name for name in _ships()})]


class Tables(Struct, frozen=True):
    top_rating: Annotated[int, Range(1, 100)] = 20
    population_per_manpower: Positive = 10
    rating_per_infrastructure: Positive = 2
    life_quality_divisor: Positive = 5
    tax_rate: Count = 25
    military_expenses: Count = 3_000
    administration_expenses: Count = 2
    law_expenses: Count = 2
    infrastructure_expenses: Count = 1
    business_income: Count = 1_000
    extra_action_rank: Positive = 15
    progress_dice: DiceSpec = DiceSpec(2, 6)
    bonus_dice: DiceSpec = DiceSpec(2, 6)
    goals: dict[str, StandardGoal] = field(default_factory=_goals)
    posts_with_messengers: Count = 2
    manpower_dice: DiceSpec = DiceSpec(1, 4)
    population_per_manpower_die: Annotated[int, Range(10)] = 500
    immigration_dice: DiceSpec = DiceSpec(2, 6)
    immigration_cost: Count = 5_000
    immigration_construction: Count = 50_000
    martial_law_soldiers: Count = 10
    martial_law_relief: tuple[tuple[Positive, Positive], ...] = ((2, 2), (4, 4))
    """So many actions in all divide the soldiers needed by so much."""
    martial_law_cap_percent: Percent = 50
    martial_law_penalty: Count = 1
    martial_law_recovery: Count = 1
    focuses: Annotated[dict[str, tuple[str, ...]], Mark.OPEN] = field(
        default_factory=lambda: {
            "economics": ("economy",),
            "law": ("law enforcement",),
            "magic": (),
            "natural science": (),
        }
    )
    """The goals and types of action that an institute's focus matches."""
    qualities: Annotated[dict[str, Quality], Mark.OPEN] = field(default_factory=_qualities)
    hero_qualities: Annotated[dict[str, tuple[ActionType, ...]], Mark.OPEN] = field(default_factory=_talents)
    """The types of action in which each gives bonus dice."""
    lyre_discount: Percent = 90
    titan_discount: Percent = 99
    titan_progress: Positive = 2
    yeoman_statistics: Count = 10
    colonies: Annotated[dict[str, ColonyRules], Mark.OPEN] = field(default_factory=_colonies)
    colony_aid: tuple[str, ...] = (RECRUIT, "improve infrastructure", *EXPANSIONS.values(), "government")
    wealth_dice: DiceSpec = DiceSpec(2, 6)
    settler_dice: DiceSpec = DiceSpec(1, 4)
    men_per_manpower: Positive = 1_000
    training_places: Positive = 1_000
    ships_per_shipyard: Count = 20
    haste: Positive = 2
    soldiers: Annotated[dict[str, SoldierClass], Mark.OPEN] = field(default_factory=_soldiers)
    ships: Annotated[dict[str, ShipClass], Mark.OPEN] = field(default_factory=_ships)

    # Ours: tribute and war, for which the source gives no numbers.
    tribute_colonies: tuple[str, ...] = ("trade",)
    tribute_wealth_growth: Count = 1
    war: warfare.WarTable = field(default_factory=lambda: warfare.WarTable(occupation_turns=2))
    movement_points: Positive = 12
    march_cost: Positive = 48
    soldier_strength: Annotated[dict[str, Count], Mark.OPEN] = field(default_factory=_soldier_strength)
    """By head, for the types to which `soldiers` gives no strength."""
    ship_roles: Annotated[dict[str, ShipRole], Mark.OPEN] = field(default_factory=_ship_roles)
    least_crew: Percent = 50
    hero_command: int = 1
    famous_command: int = 4
    specialists_per_point: Positive = 50
    most_specialist_points: Count = 5
    defence_bonuses: dict[str, int] = field(default_factory=lambda: {"river": 2, "guard posts": 2, "wilderness": 2})
    wilderness_below: Count = 5
    resistance_per_population: Count = 20
