"""Every number of the rules. A setup's `[tables]` overrides any of them."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, TypeAlias

from msgspec import Struct, field

from turnledger.domain import kit
from turnledger.domain.kit import Choice, Count, Mark, Positive, Range

SEA = "sea"
_PLURALS = {"plain": "plains", "hills": "hill", "mountains": "mountain", "forests": "forest", "marsh": "swamp"}
_SPELLINGS = {"food stores": "foodstores", "foodstore": "foodstores", "market place": "marketplace"}
_ALIGNMENTS = {
    f"{order} {morals}": (order[0] + morals[0]).upper().replace("NN", "N")
    for order in ("lawful", "neutral", "chaotic")
    for morals in ("good", "neutral", "evil")
} | {"neutral": "N", "true neutral": "N", "TN": "N"}

LandTerrain = Annotated[str, Choice(lambda tables: tables.terrains, _PLURALS)]
TerrainName = Annotated[str, Choice(lambda tables: [*tables.terrains, SEA], _PLURALS | {"ocean": SEA})]
StructureName = Annotated[str, Choice(lambda tables: tables.structures, _SPELLINGS)]
EventName = Annotated[str, Choice(lambda tables: tables.events, {"Flash Flood": "Flash Floods"})]
TaxRate = Annotated[str, Choice(lambda tables: tables.tax)]
FestivalName = Annotated[str, Choice(lambda tables: tables.festivals)]
Alignment = Annotated[str, Choice(lambda tables: tables.diplomacy, _ALIGNMENTS)]
Percent = Annotated[int, Range(0, 100)]
Die = Annotated[int, Range(1, 1000)]

Benefit: TypeAlias = Literal[
    "taxes", "building", "discontent", "hardship", "trade", "storage", "recruiting", "reach", "diplomacy",
    "initiative", "yield",
]  # fmt: skip
Effect: TypeAlias = Literal[
    "nothing", "barren", "drought", "extra", "find", "least", "bumper", "coasts", "harvest", "spoilage", "ruin",
    "flood", "disaster", "plague", "upkeep", "immigrants", "raiders", "theft", "windfall", "trade", "desertion",
    "mercenaries", "recruiting", "discontent", "ally", "capture", "conquest", "war",
]  # fmt: skip


class Options(kit.SeasonOptions, frozen=True, kw_only=True):
    hardship_rise: Count = 0
    """What a failed hardship roll adds to hardship."""
    anarchy_damage: bool = True
    """Whether anarchy costs a realm gold and land. If not, any lasting harm is the GM's to rule."""
    limit_caps_purchases: bool = False
    """Whether bought resources count towards the Resource Limit, so that a realm cannot buy beyond it."""

    if_unrecorded: ClassVar[Mapping[str, Any]] = {"anarchy_damage": False}


class TerrainRules(Struct, frozen=True):
    population: Count
    resources: Count
    capture: Count


class Tax(Struct, frozen=True):
    gold: Count
    mood: int


class Festival(Struct, frozen=True):
    gold: Count
    mood: Count


class Crowding(Struct, frozen=True):
    population: Count
    mood: int


class Price(Struct, frozen=True):
    gold: Count
    resources: Count = 0


class Structure(Struct, frozen=True):
    """One with a `terrain` is a hex structure; any other stands in a city."""

    gold: Count
    resources: Count
    benefit: Benefit
    size: Count
    terrain: LandTerrain | None = None


class RandomEvent(Struct, frozen=True):
    """`size` is the effect's number. `checks` gives, by terrain, the highest face of the check die that strikes."""

    effect: Effect
    size: Annotated[int, Range(-100, 1_000_000)] = 0
    terrain: LandTerrain | None = None
    checks: Annotated[dict[LandTerrain, Count], Mark.OPEN] = {}
    defence: Count = 0


class EventRow(Struct, frozen=True):
    """The events for rolls up to `up_to`, and what they add to that season's discontent roll."""

    up_to: Positive
    winter: EventName
    spring: EventName
    summer: EventName
    autumn: EventName
    mood: int


_TERRAINS = {
    "plains": TerrainRules(12, 1, 5),
    "forest": TerrainRules(7, 5, 7),
    "hill": TerrainRules(6, 3, 9),
    "mountain": TerrainRules(3, 2, 12),
    "swamp": TerrainRules(1, 0, 9),
    "jungle": TerrainRules(3, 2, 7),
    "desert": TerrainRules(1, 0, 5),
}

_STRUCTURES = {
    "palace": Structure(200_000, 10, "taxes", 10),
    "library": Structure(220_000, 14, "building", 10),
    "temple": Structure(100_000, 10, "discontent", 3),
    "foodstores": Structure(60_000, 8, "hardship", 3),
    "marketplace": Structure(60_000, 8, "trade", 10),
    "warehouse": Structure(40_000, 6, "storage", 5),
    "barracks": Structure(50_000, 8, "recruiting", 10),
    "shipyard": Structure(180_000, 14, "reach", 12),
    "monument": Structure(100_000, 10, "diplomacy", 3),
    "thieves' guild": Structure(100_000, 10, "initiative", 4),
    "irrigation": Structure(80_000, 4, "yield", 2, "plains"),
    "lumber camp": Structure(240_000, 12, "yield", 8, "forest"),
    "mine": Structure(160_000, 8, "yield", 5, "hill"),
    "quarry": Structure(80_000, 4, "yield", 3, "mountain"),
    "camp": Structure(80_000, 4, "yield", 3, "jungle"),
}

_EVENTS = {
    "Nothing of Note": RandomEvent("nothing"),
    "Asset Failure": RandomEvent("ruin"),
    "Avalanche": RandomEvent("disaster", terrain="mountain"),
    "Beneficial Signs": RandomEvent("capture", -1),
    "Blight": RandomEvent("barren", checks={"plains": 3, "hill": 2}),
    "Brush Fires": RandomEvent("barren", checks={"plains": 3, "forest": 3}),
    "City Burns": RandomEvent("disaster"),
    "Clear Skies": RandomEvent("trade", 20),
    "Dark Tidings": RandomEvent("conquest", 2),
    "Desertion": RandomEvent("desertion", 1),
    "Drought": RandomEvent("drought", checks={"plains": 4}),
    "Eager Recruits": RandomEvent("recruiting", 20),
    "Early Snows": RandomEvent("trade", -20),
    "Easy Harvest": RandomEvent("war", 1, defence=1),
    "Embezzlement": RandomEvent("theft", 5),
    "Expensive Upkeep": RandomEvent("upkeep", 15_000),
    "Flash Floods": RandomEvent("flood", 2),
    "Gloom": RandomEvent("conquest", 1),
    "Ice Storm": RandomEvent("trade", -20),
    "Immigrants": RandomEvent("immigrants", 1),
    "Light Snows": RandomEvent("extra", 1),
    "Local Hero": RandomEvent("discontent", 2),
    "Lush Soil": RandomEvent("extra", 1, checks={"plains": 2}),
    "Mercenaries": RandomEvent("mercenaries", 1),
    "Passes Blocked": RandomEvent("barren", terrain="mountain"),
    "Plague": RandomEvent("plague", 4),
    "Raiders": RandomEvent("raiders"),
    "Rare Find": RandomEvent("find", 3, "mountain"),
    "Rich Ore": RandomEvent("bumper", 100, checks={"mountain": 3, "hill": 3}),
    "Seed Failure": RandomEvent("barren", checks={"plains": 2}),
    "Shallow Waters": RandomEvent("least", 1, "swamp"),
    "Steady Rains": RandomEvent("bumper", 100, checks={"plains": 4}),
    "Storage Failure": RandomEvent("spoilage", 5),
    "Strange Ally": RandomEvent("ally", 2),
    "Timber!": RandomEvent("find", 2, "forest"),
    "Trade Surplus": RandomEvent("coasts", 50),
    "Unexpected Harvest": RandomEvent("harvest", 5),
    "Vein Tapped": RandomEvent("barren", checks={"mountain": 2}),
    "Windfall": RandomEvent("windfall", 5),
    "Wood Rot": RandomEvent("barren", checks={"forest": 2}),
}

_EVENT_ROWS = (
    EventRow(2, "Ice Storm", "Seed Failure", "Drought", "Blight", -2),
    EventRow(4, "Storage Failure", "Storage Failure", "Storage Failure", "Storage Failure", -2),
    EventRow(5, "Dark Tidings", "Wood Rot", "Vein Tapped", "Early Snows", -2),
    EventRow(10, "Passes Blocked", "Flash Floods", "Brush Fires", "Expensive Upkeep", -2),
    EventRow(11, "Plague", "Avalanche", "City Burns", "Raiders", -2),
    EventRow(13, "Asset Failure", "Asset Failure", "Asset Failure", "Asset Failure", -2),
    EventRow(15, "Embezzlement", "Desertion", "Desertion", "Gloom", -2),
    EventRow(84, "Nothing of Note", "Nothing of Note", "Nothing of Note", "Nothing of Note", 0),
    EventRow(86, "Windfall", "Windfall", "Eager Recruits", "Mercenaries", 2),
    EventRow(87, "Mercenaries", "Mercenaries", "Trade Surplus", "Strange Ally", 2),
    EventRow(89, "Light Snows", "Immigrants", "Immigrants", "Immigrants", 2),
    EventRow(93, "Rare Find", "Timber!", "Shallow Waters", "Unexpected Harvest", 2),
    EventRow(99, "Local Hero", "Local Hero", "Clear Skies", "Rich Ore", 2),
    EventRow(100, "Beneficial Signs", "Lush Soil", "Steady Rains", "Easy Harvest", 2),
)

# Two realms share one rating, so each pair of alignments is listed once.
_DIPLOMACY = {
    "CE": {"CE": 22, "LE": 23, "NE": 25, "CN": 22, "LN": 21, "N": 22, "CG": 21, "LG": 20, "NG": 21},
    "LE": {"LE": 20, "NE": 21, "CN": 20, "LN": 19, "N": 20, "CG": 20, "LG": 19, "NG": 20},
    "NE": {"NE": 23, "CN": 22, "LN": 21, "N": 22, "CG": 21, "LG": 20, "NG": 21},
    "CN": {"CN": 15, "LN": 14, "N": 15, "CG": 14, "LG": 13, "NG": 14},
    "LN": {"LN": 13, "N": 14, "CG": 13, "LG": 12, "NG": 13},
    "N": {"N": 15, "CG": 14, "LG": 13, "NG": 14},
    "CG": {"CG": 12, "LG": 11, "NG": 12},
    "LG": {"LG": 10, "NG": 11},
    "NG": {"NG": 12},
}

_TAX = {"low": Tax(400, 2), "medium": Tax(1_000, 0), "high": Tax(2_000, -5)}
_FESTIVALS = {"simple": Festival(500, 1), "impressive": Festival(1_500, 2), "elaborate": Festival(3_500, 5)}
_CROWDING = (Crowding(26, -1), Crowding(51, -2), Crowding(101, -3), Crowding(201, -4), Crowding(501, -5))


class Tables(Struct, frozen=True):
    terrains: Annotated[dict[str, TerrainRules], Mark.OPEN] = field(default_factory=_TERRAINS.copy)
    structures: Annotated[dict[str, Structure], Mark.OPEN] = field(default_factory=_STRUCTURES.copy)
    events: Annotated[dict[str, RandomEvent], Mark.OPEN] = field(default_factory=_EVENTS.copy)
    event_rows: tuple[EventRow, ...] = _EVENT_ROWS
    diplomacy: dict[str, dict[str, int]] = field(default_factory=_DIPLOMACY.copy)
    tax: Annotated[dict[str, Tax], Mark.OPEN] = field(default_factory=_TAX.copy)
    festivals: Annotated[dict[str, Festival], Mark.OPEN] = field(default_factory=_FESTIVALS.copy)
    crowding: tuple[Crowding, ...] = _CROWDING

    actions: Count = 2
    base_population: Count = 4
    most_bases: Positive = 10
    most_discount: Percent = 50

    check_die: Die = 8
    size_die: Die = 4
    plague_shelter: StructureName = "temple"
    mercenary_seasons: Positive = 4

    hardship_start: int = 8
    hardship_eases_above: int = 13
    hardship_easing: Count = 1
    hardship_unrest: Count = 3
    relief_step: Positive = 35_000

    discontent_start: int = 8
    discontent_eases_above: int = 13
    discontent_easing: Count = 1
    discontent_rise: Count = 2
    quelling_bonus: Count = 1
    failures_to_anarchy: Positive = 3
    # Ours: the source does not say what anarchy does.
    anarchy_easing: Count = 2
    anarchy_looting: Percent = 20
    anarchy_desertion: Count = 1
    anarchy_secessions: Count = 1

    maintenance: Count = 25_000
    people_per_starting_unit: Positive = 20
    people_per_unit: Positive = 10

    trade_ceiling: int = 22
    trade_gold: Count = 3_000
    road_factor: Count = 2
    diplomacy_gain: Count = 2
    best_rating: int = 2

    route: Price = Price(50_000)
    embassy: Price = Price(50_000)
    road: Price = Price(20_000)
    roads_per_action: Positive = 3
    recruit: Price = Price(10_000, 10)
    war: Price = Price(20_000, 1)
    guard: Price = Price(100_000, 10)
    base: Price = Price(300_000, 20)
    capital_move: Price = Price(200_000, 20)
    buying_price: Count = 10_000
    selling_price: Count = 5_000

    capture_river: Count = 2
    capture_base: Count = 2
    capture_guard: Count = 7
    capture_rival: Count = 5
