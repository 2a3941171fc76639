"""The source's tables of terrain and of province levels."""

from decimal import Decimal
from typing import Annotated, TypeAlias

from msgspec import Struct

from turnledger.domain.kit import Count, Positive, Range

Movement: TypeAlias = tuple[Positive | None, Positive | None, Positive | None]
"""The cost of entering by trail, road and highway. Where one is missing, the route before it serves."""


class TerrainRules(Struct, frozen=True):
    """The two modifiers count only where the terrain is secondary."""

    max_level: Count
    level_modifier: int
    growth_multiplier: Positive
    growth_modifier: int
    source_potential: Annotated[Decimal, Range(0)]
    infantry: Movement
    cavalry: Movement


def terrains() -> dict[str, TerrainRules]:
    return {
        "swamp":            TerrainRules(2, -2, 11, 2, Decimal("9"),   (10, None, 4),  (20, None, 6)),
        "tundra":           TerrainRules(3, -1, 10, 1, Decimal("8.5"), (10, 6, 2),     (20, 9, 3)),
        "ancient forest":   TerrainRules(4, -1,  9, 1, Decimal("8"),   (10, 6, 2),     (20, 9, 3)),
        "primeval jungle":  TerrainRules(3, -1, 10, 1, Decimal("8.5"), (10, 6, 2),     (20, 9, 3)),
        "barrens":          TerrainRules(2, -2, 11, 2, Decimal("9"),   (10, None, 4),  (20, None, 6)),
        "marsh":            TerrainRules(4, -1,  9, 1, Decimal("8"),   (8, None, 4),   (12, None, 4)),
        "taiga":            TerrainRules(5,  0,  8, 0, Decimal("7.5"), (8, 6, 2),      (12, 9, 2)),
        "forest":           TerrainRules(6,  0,  7, 0, Decimal("7"),   (8, 6, 2),      (12, 9, 2)),
        "jungle":           TerrainRules(5,  0,  8, 0, Decimal("7.5"), (8, 6, 2),      (12, 9, 2)),
        "desert":           TerrainRules(4, -1,  9, 1, Decimal("8"),   (8, None, 4),   (12, None, 4)),
        "bog":              TerrainRules(5,  0,  8, 0, Decimal("7.5"), (6, 4, 2),      (9, 4, 2)),
        "bosks":            TerrainRules(6,  0,  7, 0, Decimal("7"),   (6, 4, 2),      (9, 4, 2)),
        "woods":            TerrainRules(7,  0,  6, 0, Decimal("6.5"), (6, 4, 2),      (9, 4, 2)),
        "savanna":          TerrainRules(6,  0,  7, 0, Decimal("7"),   (6, 4, 2),      (9, 4, 2)),
        "semi-desert":      TerrainRules(5,  0,  8, 0, Decimal("7.5"), (6, 4, 2),      (9, 4, 2)),
        "heath":            TerrainRules(6,  0,  7, 0, Decimal("7"),   (4, 2, 1),      (4, 2, 1)),
        "prairie":          TerrainRules(7,  0,  6, 0, Decimal("6.5"), (4, 2, 1),      (4, 2, 1)),
        "plains":           TerrainRules(8,  0,  5, 0, Decimal("6"),   (4, 2, 1),      (4, 2, 1)),
        "veld":             TerrainRules(7,  0,  6, 0, Decimal("6.5"), (4, 2, 1),      (4, 2, 1)),
        "steppe":           TerrainRules(6,  0,  7, 0, Decimal("7"),   (4, 2, 1),      (4, 2, 1)),
        "moor":             TerrainRules(5,  0,  8, 0, Decimal("7.5"), (8, 6, 4),      (16, 9, 6)),
        "uplands":          TerrainRules(6,  0,  7, 0, Decimal("7"),   (8, 6, 4),      (16, 9, 6)),
        "hills":            TerrainRules(7,  0,  6, 0, Decimal("6.5"), (8, 6, 4),      (16, 9, 6)),
        "highveld":         TerrainRules(6,  0,  7, 0, Decimal("7"),   (8, 6, 4),      (16, 9, 6)),
        "mesas":            TerrainRules(5,  0,  8, 0, Decimal("7.5"), (8, 6, 4),      (16, 9, 6)),
        "highlands":        TerrainRules(4, -1,  9, 1, Decimal("8"),   (10, None, 6),  (20, None, 9)),
        "low bens":         TerrainRules(5,  0,  8, 0, Decimal("7.5"), (10, 8, 4),     (20, 16, 6)),
        "low mountains":    TerrainRules(6,  0,  7, 0, Decimal("7"),   (10, 8, 4),     (20, 16, 6)),
        "low bergs":        TerrainRules(5,  0,  8, 0, Decimal("7.5"), (10, 8, 4),     (20, 16, 6)),
        "rocky desert":     TerrainRules(4, -1,  9, 1, Decimal("8"),   (10, None, 6),  (20, None, 9)),
        "glaciers":         TerrainRules(2, -2, 11, 2, Decimal("9"),   (14, None, 8),  (None, None, 16)),
        "medium bens":      TerrainRules(3, -1, 10, 1, Decimal("8.5"), (14, 10, 6),    (None, 20, 12)),
        "medium mountains": TerrainRules(4, -1,  9, 1, Decimal("8"),   (14, 10, 6),    (None, 20, 12)),
        "medium bergs":     TerrainRules(3, -1, 10, 1, Decimal("8.5"), (14, 10, 6),    (None, 20, 12)),
        "badlands":         TerrainRules(2, -2, 11, 2, Decimal("9"),   (14, None, 8),  (None, None, 16)),
        "icecap":           TerrainRules(0, -3, 13, 3, Decimal("10"),  (16, None, 10), (None, None, 20)),
        "high bens":        TerrainRules(1, -2, 12, 2, Decimal("9.5"), (16, 12, 8),    (None, None, 16)),
        "high mountains":   TerrainRules(2, -2, 11, 2, Decimal("9"),   (16, 12, 8),    (None, None, 16)),
        "high bergs":       TerrainRules(1, -2, 12, 2, Decimal("9.5"), (16, 12, 8),    (None, None, 16)),
        "volcanoes":        TerrainRules(0, -3, 13, 3, Decimal("10"),  (16, None, 10), (None, None, 20)),
    }  # fmt: skip


class ProvinceLevel(Struct, frozen=True):
    population: Count
    civilisation: str


def province_levels() -> dict[str, ProvinceLevel]:
    least = {
        "wild": (0,),
        "remote": (2_500, 10_000),
        "rural": (22_500, 40_000, 62_500),
        "urban": (90_000, 122_500, 160_000, 202_500),
        "metropolitan": (250_000, 302_500, 360_000, 422_500, 490_000),
    }
    rows = [ProvinceLevel(population, name) for name, populations in least.items() for population in populations]
    return {str(level): row for level, row in enumerate(rows)}
