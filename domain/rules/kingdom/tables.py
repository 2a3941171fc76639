"""The options, and every number of the rules."""

from typing import TYPE_CHECKING, Annotated, Literal, TypeAlias

from msgspec import Struct

from turnledger.domain import kit
from turnledger.domain.kit import Count, Positive

TOP_LEVEL = 30

if TYPE_CHECKING:
    ByLevel: TypeAlias = tuple[int, ...]
else:
    # A fixed length, so that no house rule can leave a level without a DC.
    ByLevel = tuple[(int,) * TOP_LEVEL]

Level: TypeAlias = Annotated[int, kit.Range(1, TOP_LEVEL)]
Skill: TypeAlias = Annotated[str, kit.Choice(lambda tables: tables.skills)]


class Options(kit.BaseOptions, frozen=True, kw_only=True):
    months_per_round: Positive = 1
    """How much time a round stands for. It changes the dates and nothing else."""
    failure_limit: Positive | None = None
    """This many failures make an undertaking start over. The edition's skill challenges use 3."""
    retry_after_failure: bool = False
    """Lets a character use a skill again on a policy in the same round, until it succeeds."""
    encounter: Literal["policy", "complexity", "xp"] = "policy"
    """What ends an encounter: any completed policy, or enough completed complexity or XP."""
    encounter_xp: Positive = 500
    """The XP that make an encounter, when encounters go by XP."""
    stack_powers: bool = False
    """Adds up the bonuses of different powers, where otherwise only the highest counts."""


class Tables(Struct, frozen=True):
    standard_actions: Count = 2
    minor_actions: Count = 1
    starting_action_points: Count = 1
    action_points_per_round: Count = 1
    actions_per_action_point: Count = 1
    action_points_per_milestone: Count = 1
    encounters_per_milestone: Positive = 2
    encounters_per_day: Positive = 3
    complexity_per_encounter: Positive = 5
    base_successes: Count = 2
    successes_per_complexity: Positive = 2
    support_penalty: Count = 5
    aid_dc: int = 10
    aid_level_divisor: Positive = 2
    aid_bonus: Count = 2
    aid_limit: Count = 8
    untrained_level_divisor: Positive = 2
    save_dc: int = 10
    moderate_dc: ByLevel = (
        12, 13, 13, 14, 15, 15, 16, 16, 17, 18, 19, 20, 20, 21, 22,
        22, 23, 23, 24, 25, 26, 27, 27, 28, 29, 29, 30, 30, 31, 32,
    )  # fmt: skip
    hard_dc: ByLevel = (
        19, 20, 21, 21, 22, 23, 23, 24, 25, 26, 27, 28, 29, 29, 30,
        31, 31, 32, 33, 34, 35, 36, 37, 37, 38, 39, 39, 40, 41, 42,
    )  # fmt: skip
    skills: tuple[str, ...] = (
        "acrobatics", "arcana", "athletics", "bluff", "diplomacy", "dungeoneering", "endurance", "heal", "history",
        "insight", "intimidate", "nature", "perception", "religion", "stealth", "streetwise", "thievery",
    )  # fmt: skip
