"""The source's tables of terrain and of province levels."""

from decimal import Decimal
from typing import Annotated, TypeAlias

from msgspec import Struct

from turnledger.domain.kit import Count, Positive, Range

Movement: TypeAlias = tuple[Positive | None, Positive | None, Positive | None]
"""The cost of entering by trail, road and highway. Where one is missing, the route before it serves."""


class Terrain(Struct, frozen=True):
    """The two modifiers count only where the terrain is secondary."""

    max_level: Count
    level_modifier: int
    growth_multiplier: Positive
    growth_modifier: int
    source_potential: Annotated[Decimal, Range(0)]
    infantry: Movement
    cavalry: Movement


def terrains() -> dict[str, Terrain]:
    return {
        "swamp":            Terrain(2, -2, 11, 2, Decimal("9"),   (10, None, 4),  (20, None, 6)),
        "tundra":           Terrain(3, -1, 10, 1, Decimal("8.5"), (10, 6, 2),     (20, 9, 3)),
        "ancient forest":   Terrain(4, -1,  9, 1, Decimal("8"),   (10, 6, 2),     (20, 9, 3)),
        "primeval jungle":  Terrain(3, -1, 10, 1, Decimal("8.5"), (10, 6, 2),     (20, 9, 3)),
        "barrens":          Terrain(2, -2, 11, 2, Decimal("9"),   (10, None, 4),  (20, None, 6)),
        "marsh":            Terrain(4, -1,  9, 1, Decimal("8"),   (8, None, 4),   (12, None, 4)),
        "taiga":            Terrain(5,  0,  8, 0, Decimal("7.5"), (8, 6, 2),      (12, 9, 2)),
        "forest":           Terrain(6,  0,  7, 0, Decimal("7"),   (8, 6, 2),      (12, 9, 2)),
        "jungle":           Terrain(5,  0,  8, 0, Decimal("7.5"), (8, 6, 2),      (12, 9, 2)),
        "desert":           Terrain(4, -1,  9, 1, Decimal("8"),   (8, None, 4),   (12, None, 4)),
        "bog":              Terrain(5,  0,  8, 0, Decimal("7.5"), (6, 4, 2),      (9, 4, 2)),
        "bosks":            Terrain(6,  0,  7, 0, Decimal("7"),   (6, 4, 2),      (9, 4, 2)),
        "woods":            Terrain(7,  0,  6, 0, Decimal("6.5"), (6, 4, 2),      (9, 4, 2)),
        "savanna":          Terrain(6,  0,  7, 0, Decimal("7"),   (6, 4, 2),      (9, 4, 2)),
        "semi-desert":      Terrain(5,  0,  8, 0, Decimal("7.5"), (6, 4, 2),      (9, 4, 2)),
        "heath":            Terrain(6,  0,  7, 0, Decimal("7"),   (4, 2, 1),      (4, 2, 1)),
        "prairie":          Terrain(7,  0,  6, 0, Decimal("6.5"), (4, 2, 1),      (4, 2, 1)),
        "plains":           Terrain(8,  0,  5, 0, Decimal("6"),   (4, 2, 1),      (4, 2, 1)),
        "veld":             Terrain(7,  0,  6, 0, Decimal("6.5"), (4, 2, 1),      (4, 2, 1)),
        "steppe":           Terrain(6,  0,  7, 0, Decimal("7"),   (4, 2, 1),      (4, 2, 1)),
        "moor":             Terrain(5,  0,  8, 0, Decimal("7.5"), (8, 6, 4),      (16, 9, 6)),
        "uplands":          Terrain(6,  0,  7, 0, Decimal("7"),   (8, 6, 4),      (16, 9, 6)),
        "hills":            Terrain(7,  0,  6, 0, Decimal("6.5"), (8, 6, 4),      (16, 9, 6)),
        "highveld":         Terrain(6,  0,  7, 0, Decimal("7"),   (8, 6, 4),      (16, 9, 6)),
        "mesas":            Terrain(5,  0,  8, 0, Decimal("7.5"), (8, 6, 4),      (16, 9, 6)),
        "highlands":        Terrain(4, -1,  9, 1, Decimal("8"),   (10, None, 6),  (20, None, 9)),
        "low bens":         Terrain(5,  0,  8, 0, Decimal("7.5"), (10, 8, 4),     (20, 16, 6)),
        "low mountains":    Terrain(6,  0,  7, 0, Decimal("7"),   (10, 8, 4),     (20, 16, 6)),
        "low bergs":        Terrain(5,  0,  8, 0, Decimal("7.5"), (10, 8, 4),     (20, 16, 6)),
        "rocky desert":     Terrain(4, -1,  9, 1, Decimal("8"),   (10, None, 6),  (20, None, 9)),
        "glaciers":         Terrain(2, -2, 11, 2, Decimal("9"),   (14, None, 8),  (None, None, 16)),
        "medium bens":      Terrain(3, -1, 10, 1, Decimal("8.5"), (14, 10, 6),    (None, 20, 12)),
        "medium mountains": Terrain(4, -1,  9, 1, Decimal("8"),   (14, 10, 6),    (None, 20, 12)),
        "medium bergs":     Terrain(3, -1, 10, 1, Decimal("8.5"), (14, 10, 6),    (None, 20, 12)),
        "badlands":         Terrain(2, -2, 11, 2, Decimal("9"),   (14, None, 8),  (None, None, 16)),
        "icecap":           Terrain(0, -3, 13, 3, Decimal("10"),  (16, None, 10), (None, None, 20)),
        "high bens":        Terrain(1, -2, 12, 2, Decimal("9.5"), (16, 12, 8),    (None, None, 16)),
        "high mountains":   Terrain(2, -2, 11, 2, Decimal("9"),   (16, 12, 8),    (None, None, 16)),
        "high bergs":       Terrain(1, -2, 12, 2, Decimal("9.5"), (16, 12, 8),    (None, None, 16)),
        "volcanoes":        Terrain(0, -3, 13, 3, Decimal("10"),  (16, None, 10), (None, None, 20)),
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
