"""Every number of the rules, as data that a GM can override."""

from bisect import bisect_right
from collections.abc import Mapping
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Annotated, Any, ClassVar

from msgspec import Struct, field

from turnledger.domain import kit, warfare
from turnledger.domain.kit import Count, Mark, Positive, Range

from . import characters, seasons, terrain
from .characters import CharacterClass, CharacterLevel, Family, Gold, Position
from .seasons import ActionRule, IncomeRate, Recruit, Risk
from .terrain import ProvinceLevel, TerrainRules

Actions = Annotated[int, Range(0, 20)]

cached_by_tables = lru_cache(maxsize=1024)
"""Keeps the results of a function that reads only its arguments, which are tables and plain values, never entities."""


class Options(kit.SeasonOptions, frozen=True, kw_only=True):
    strict_realm_actions: bool = False
    """Whether an action that can take several targets counts as a realm action even with one."""
    stock_recruits: bool = False
    """Whether a successful `engage` brings the hireling of the `recruit` table, without waiting for the GM."""
    battles: bool = True
    """Whether the rules settle battles and sieges. If not, the GM is asked about each meeting and invasion."""
    agitation_effect: bool = True
    espionage_effect: bool = True
    administration_effect: bool = True
    """Whether each of these three actions has our default effect. If not, the GM is asked about each success."""

    if_unrecorded: ClassVar[Mapping[str, Any]] = dict.fromkeys(
        ("battles", "agitation_effect", "espionage_effect", "administration_effect"), False
    )


class Tables(Struct, frozen=True, dict=True, eq=False):
    # `eq=False` makes a set of tables hashable, by identity, for the sake of `cached_by_tables`.

    # The source's: characters and their posts.
    ee_per_exp: Positive = 120
    everyday_ee: Count = 1
    training_ee: Count = 2
    risks: dict[str, Risk] = field(default_factory=seasons.risks)
    levels: dict[str, CharacterLevel] = field(default_factory=characters.levels)
    first_general_point: dict[str, Count] = field(default_factory=characters.first_general_point)
    basic_points_per_level: Count = 1
    mastery_per_level: Count = 2
    proficiencies: Annotated[dict[str, Family], Mark.OPEN] = field(default_factory=characters.proficiencies)
    classes: dict[str, CharacterClass] = field(default_factory=characters.classes)
    bonus_action_ranks: tuple[Positive, Positive, Positive] = (2, 3, 5)
    common_halves: tuple[characters.Species, ...] = ("law",)
    court_per_hireling: Positive = 2
    exp_per_henchman: Positive = 2
    posts: dict[str, Position] = field(default_factory=characters.posts)
    character_actions: Actions = 1
    assistant_actions: Actions = 3
    lieutenant_actions: Actions = 1
    lieutenant_court_actions: Actions = 1
    lieutenant_discount: Gold = Decimal(1)

    # The source's: provinces.
    terrains: Annotated[dict[str, TerrainRules], Mark.OPEN] = field(default_factory=terrain.terrains)
    secondary_terrains: Count = 2
    secondary_source_drop: Gold = Decimal("0.5")
    province_levels: dict[str, ProvinceLevel] = field(default_factory=terrain.province_levels)

    # Ours: the season, of which the source says nothing.
    reserve_per_bloodline: Count = 2
    income: dict[str, IncomeRate] = field(default_factory=seasons.income)
    income_step: Gold = Decimal("0.25")
    """What income is rounded down to; at 0, to a whole GB."""
    regiment_upkeep: dict[str, Gold] = field(default_factory=seasons.regiment_upkeep)
    size_upkeep: tuple[tuple[Count, Gold], ...] = field(default_factory=seasons.size_upkeep)
    """(the least number of provinces plus holdings, GB)"""
    regent_actions: Actions = 3
    class_actions: Actions = 1
    least_court_actions: Actions = 1
    actions: dict[str, ActionRule] = field(default_factory=seasons.actions)
    natural_20: int = 30
    natural_1: int = -10
    dc_per_further_target: int = 1
    dc_per_growth_point: int = 2
    half_law: int = 2
    full_law: int = 4
    influence_band: Positive = 5
    influence_prices: tuple[Count, Count, Count, Count, Count] = (1, 2, 3, 4, 5)
    autumn_growth: Count = 1
    movement_points: Count = 12
    recruit: Recruit = field(default_factory=Recruit)
    henchman_leeway: Count = 1
    agitation_gold: Gold = Decimal(1)
    agitation_regency: Count = 1
    administration_percent: Count = 10

    # Ours: war.
    war: warfare.WarTable = field(default_factory=warfare.WarTable)
    regiment_strength: dict[str, Count] = field(default_factory=seasons.regiment_strength)
    regiment_recovery: warfare.Percent = 25
    resistance_per_level: Count = 50
    open_terrain: Count = 2
    fleet_upkeep: Gold = Decimal(1)
    fleet_capacity: Count = 2
    sea_lane_cost: Positive = 6

    @cached_property
    def _exp_steps(self) -> list[int]:
        return [self.levels[str(level)].exp for level in range(1, len(self.levels))]

    @cached_property
    def _population_steps(self) -> list[int]:
        return [self.province_levels[str(level)].population for level in range(1, len(self.province_levels))]

    def level_at(self, exp: int) -> int:
        return bisect_right(self._exp_steps, exp)

    def row_at(self, exp: int) -> CharacterLevel:
        return self.levels[str(self.level_at(exp))]

    def province_level_at(self, population: int) -> int:
        return bisect_right(self._population_steps, population)
