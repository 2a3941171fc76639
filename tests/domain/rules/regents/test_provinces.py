from collections import Counter
from decimal import Decimal

import pytest

from tests.domain.rules.regents.marches import holding, marches, play, refused, spent
from turnledger.domain.rules.regents.model import Province
from turnledger.domain.rules.regents.tables import Tables

TABLES = Tables()
ARRAY = (
    # Wet, cold, temperate, hot and dry; the temperate one's highest level; then the movement of infantry and cavalry
    # in the three middle columns, and in the outer two where that differs. 0 is a dash.
    ("swamp, tundra, ancient forest, primeval jungle, barrens", 4, (10, 6, 2, 20, 9, 3), (10, 0, 4, 20, 0, 6)),
    ("marsh, taiga, forest, jungle, desert", 6, (8, 6, 2, 12, 9, 2), (8, 0, 4, 12, 0, 4)),
    ("bog, bosks, woods, savanna, semi-desert", 7, (6, 4, 2, 9, 4, 2), None),
    ("heath, prairie, plains, veld, steppe", 8, (4, 2, 1, 4, 2, 1), None),
    ("moor, uplands, hills, highveld, mesas", 7, (8, 6, 4, 16, 9, 6), None),
    ("highlands, low bens, low mountains, low bergs, rocky desert", 6, (10, 8, 4, 20, 16, 6), (10, 0, 6, 20, 0, 9)),
    (
        "glaciers, medium bens, medium mountains, medium bergs, badlands",
        4,
        (14, 10, 6, 0, 20, 12),
        (14, 0, 8, 0, 0, 16),
    ),
    ("icecap, high bens, high mountains, high bergs, volcanoes", 2, (16, 12, 8, 0, 0, 16), (16, 0, 10, 0, 0, 20)),
)


def land(terrain="plains", *secondary, **fields):
    return Province(id="x", name="X", terrain=terrain, secondary=secondary, **fields)


def test_in_all_forty_terrains_every_figure_follows_from_the_maximum_level():
    assert len(TABLES.terrains) == 40
    for row in TABLES.terrains.values():
        assert row.growth_multiplier == 13 - row.max_level
        assert row.source_potential == 10 - Decimal(row.max_level) / 2
        assert row.growth_modifier == -row.level_modifier == max(6 - row.max_level, 0) // 2


@pytest.mark.parametrize(("names", "level", "middle", "outer"), ARRAY)
def test_terrain_is_harsher_toward_the_edges_of_its_array(names, level, middle, outer):
    for column, name in enumerate(names.split(", ")):
        row, away = TABLES.terrains[name], abs(column - 2)
        assert row.max_level == level - away
        assert tuple(cost or 0 for cost in row.infantry + row.cavalry) == ((outer or middle) if away == 2 else middle)


@pytest.mark.parametrize(
    ("terrains", "figures"),
    [
        (("woods",), (7, 6, 6)),
        (("plains", "swamp"), (6, 7, 8)),
        (("plains", "forest"), (8, 5, 6)),
        (("tundra", "swamp"), (2, 11, 8)),
        (("swamp", "marsh"), (2, 11, 9)),
        (("marsh", "desert"), (4, 9, 8)),
        (("plains", "marsh", "volcanoes"), (5, 8, 9)),
        (("plains", "volcanoes", "marsh"), (5, 8, 9)),
        (("plains", "taiga"), (8, 5, 7)),
    ],
)
def test_the_worse_secondary_terrain_counts_down_to_its_own_limit(terrains, figures):
    each = land(*terrains)
    reckoned = each.max_level(TABLES), each.growth_multiplier(TABLES), each.source_potential(TABLES)
    assert tuple(figure.whole for figure in reckoned) == figures


@pytest.mark.parametrize("level", range(1, 15))
def test_a_level_needs_2500_people_times_its_square(level):
    assert [land(population=2500 * level**2 - less).level(TABLES) for less in (1, 0)] == [level - 1, level]


def test_civilisation_goes_by_level():
    names = [TABLES.province_levels[str(level)].civilisation for level in range(15)]
    assert names == list(Counter(wild=1, remote=2, rural=3, urban=4, metropolitan=5).elements())


@pytest.mark.parametrize(
    ("terrain", "arm", "costs"),
    [
        ("hills", "cavalry", [16, 9, 6]),
        ("swamp", "infantry", [10, 10, 4]),
        ("medium bens", "cavalry", [None, 20, 12]),
        ("glaciers", "cavalry", [None, None, 16]),
    ],
)
def test_a_road_with_a_dash_is_no_help_and_a_trail_with_one_is_closed(terrain, arm, costs):
    assert [land(terrain, route=route).entry_cost(TABLES, arm) for route in ("trail", "road", "highway")] == costs


@pytest.mark.parametrize(
    ("setup", "rule"),
    [
        ({"east": {"secondary": ["bog", "moor", "heath"]}}, "at most 2 secondary"),
        ({"east": {"terrain": "Primæval Jungle"}}, "limits Eastmarch to level 3"),
        ({"holdings": [holding("law", 3), holding("law", 3, domain="Dray")]}, "5 levels of law in all, not 6"),
        ({"holdings": [holding("source", 2)]}, "1 levels of source in all, not 2"),
        ({"holdings": [holding("law", 1), holding("law", 1)]}, "same id"),
    ],
)
def test_a_setup_refuses_an_illegal_province(setup, rule):
    with refused(rule):
        marches(**setup)


def test_a_level_bonus_lets_a_city_pass_its_terrain():
    assert marches(east={"population": 250_000, "level_bonus": 2})["Eastmarch"].civilisation == "metropolitan"


def test_ruling_a_province_costs_a_gb_and_two_dc_a_point():
    table = play(
        marches(), "rule province Eastmarch by 3\nrule province Westmarch by 3", "*/eastmarch = 16\n*/westmarch = 15"
    )
    assert (table["Eastmarch"].growth, table["Westmarch"].growth, spent(table)) == (3, 0, [3, 3])


@pytest.mark.parametrize(("growth", "after"), [(28, (5, 63_000, 29)), (29, (6, 90_000, 0)), (31, (6, 90_000, 2))])
def test_autumn_adds_a_point_and_the_next_level_takes_itself_times_the_multiplier(growth, after):
    table = marches(east={"growth": growth, "population": 63_000}, more={"options": {"start": "autumn"}})
    table.resolve()
    assert (table["Eastmarch"].level, table["Eastmarch"].population, table["Eastmarch"].growth) == after


def test_only_autumn_adds_growth_and_not_at_the_highest_level():
    table, seen = marches(east={"terrain": "bog"}), []
    for _ in range(4):
        table.resolve()
        seen.append((table["Westmarch"].growth, table["Eastmarch"].growth))
    assert seen == [(0, 0), (0, 0), (1, 0), (1, 0)]
    assert table.submit("rule province Eastmarch by 1\nrule province Fen by 1", "Corvane") == [
        "Eastmarch is at the highest level that its terrain allows.",
        "Fen does not belong to Corvane.",
    ]


def test_growth_wears_down_the_highest_source_and_a_lot_decides_between_equals():
    sources = [holding("source", 2, "Fen"), holding("source", 2, "Fen", "Dray"), holding("source", 1)]
    table = marches(holdings=sources, fen={"growth": 15}, east={"growth": 30})
    table.resolve("gm/lot/fen = 2")
    names = ("corvane-source-in-fen", "dray-source-in-fen", "corvane-source-in-eastmarch")
    assert [table[name].level for name in names] == [2, 1, 0]


def test_the_gm_cedes_provinces_and_holdings():
    table = marches(holdings=[holding("law", 2), holding("law", 1, domain="Dray"), holding("guild", 2)])
    table.rule(
        "cede Eastmarch to Dray", "cede Corvane law in Eastmarch to Dray", "cede Corvane guild in Eastmarch to Dray"
    )
    assert (table["dray-law-in-eastmarch"].level, table["dray-guild-in-eastmarch"].level) == (3, 2)
    assert (table["Corvane"].power, table["Dray"].power) == (3, 12)
    assert table.sentences("public")[0] == "Eastmarch passes from Corvane to Dray."
    with refused("cede HOLDING"):
        table.rule("set dray-law-in-eastmarch domain Corvane")
