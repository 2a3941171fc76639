"""The words that describe a power, the options, and every number of the rules."""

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

STANDARD, MINOR, FREE = "standard", "minor", "free"


def _words(spellings: dict[str, str]) -> kit.Choice:
    """A choice of words, each with its other spellings, which are parted by commas."""
    also = {other: word for word, others in spellings.items() for other in others.split(", ") if other}
    return kit.Choice(lambda _: spellings, also)


def _until(*ends: str) -> str:
    return ", ".join(f"{lead}{end}" for end in ends for lead in ("", "until ", "until the "))


_ACTIONS = {
    STANDARD: "standard action",
    "move": "move action",
    MINOR: "minor action",
    FREE: "free action, no action, immediate, immediate interrupt, immediate reaction",
}
_USAGES = {"at-will": "", "encounter": "", "daily": "", "action-point": "archetype"}
_TARGETS = {"self": "personal, you", "ally": "an ally, one ally", "all": "everyone, party"}
_DURATIONS = {
    "end-of-turn": _until("end of turn", "end of your turn", "end of round", "end of the round") + ", turn, round",
    "start-of-next-turn": _until(
        *(f"{s} of {your}next turn" for s in ("start", "beginning") for your in ("", "your "))
    ),
    "end-of-next-turn": _until("end of next turn", "end of your next turn"),
    "encounter": _until("end of encounter", "end of the encounter", "end of an encounter"),
    "save-ends": "save",
    "sustained": "sustain",
}
ActionType: TypeAlias = Annotated[str, _words(_ACTIONS)]
SustainAction: TypeAlias = Annotated[str, _words(_ACTIONS | {MINOR: "minor action, true, yes"})]
Usage: TypeAlias = Annotated[str, _words(_USAGES)]
Target: TypeAlias = Annotated[str, _words(_TARGETS)]
Duration: TypeAlias = Annotated[str, _words(_DURATIONS)]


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
