"""Building, recruiting, festivals, resources, trade routes and diplomacy."""

import pytest

from tests.domain.rules.dominions.vale import BRAND_FIRST, GOLD, ROUTE, figures, gathered, play, spent, vale
from turnledger.domain.errors import Refusal
from turnledger.domain.rules.dominions.formulas import rating
from turnledger.domain.rules.dominions.model import Realm

STRAIT = {each: {"terrain": "sea", "owner": None} for each in ("0301", "0302")}
MATRIX = """
    CE 22 23 25 22 21 22 21 20 21
    LE 23 20 21 20 19 20 20 19 20
    NE 25 21 23 22 21 22 21 20 21
    CN 22 20 22 15 14 15 14 13 14
    LN 21 19 21 14 13 14 13 12 13
    N  22 20 22 15 14 15 14 13 14
    CG 21 20 21 14 13 14 12 11 12
    LG 20 19 20 13 12 13 11 10 11
    NG 21 20 21 14 13 14 12 11 12
"""


@pytest.mark.parametrize(
    ("name", "gold", "resources"),
    [
        ("palace", 200_000, 10),
        ("library", 220_000, 14),
        ("temple", 100_000, 10),
        ("foodstores", 60_000, 8),
        ("marketplace", 60_000, 8),
        ("warehouse", 40_000, 6),
        ("barracks", 50_000, 8),
        ("shipyard", 180_000, 14),
        ("monument", 100_000, 10),
        ("thieves' guild", 100_000, 10),
    ],
)
def test_a_city_structure_costs_its_price_and_stands_in_the_capital(name, gold, resources):
    table = play(vale(stored=4), f"build {name}")
    assert (spent(table), table["0101"].structures) == ((gold, resources), [name])
    assert table["aurel"].treasury == GOLD + 49_000 - 75_000 - gold


@pytest.mark.parametrize(
    ("terrain", "people", "normal", "name", "gold", "resources", "improved"),
    [
        ("plains", 12, 1, "irrigation", 80_000, 4, 2),
        ("forest", 7, 5, "lumber camp", 240_000, 12, 8),
        ("hill", 6, 3, "mine", 160_000, 8, 5),
        ("mountain", 3, 2, "quarry", 80_000, 4, 3),
        ("jungle", 3, 2, "camp", 80_000, 4, 3),
    ],
)
def test_a_hex_structure_replaces_its_hexs_yield(terrain, people, normal, name, gold, resources, improved):
    table = vale({"0103": {"terrain": terrain, "owner": "Aurel"}})
    assert (table["aurel"].population, table["aurel"].resources) == (49 + people, 10 + normal)
    assert spent(play(table, f"build {name} in 0103")) == (gold, resources)
    assert gathered(play(table, f"build {name} in 0103")) == 10 + improved
    assert "one hex structure" in table.failures()[0]


@pytest.mark.parametrize("terrain", ["swamp", "desert"])
def test_wasteland_has_one_person_and_no_resources(terrain):
    aurel = vale({"0103": {"terrain": terrain, "owner": "Aurel"}})["aurel"]
    assert (aurel.population, aurel.resources) == (50, 10)


@pytest.mark.parametrize("name", ["Thieves’ Guild", "Thieves' Guild", "thieves guild", "Thieve's Guild"])
def test_every_spelling_of_the_guild_is_one_structure(name):
    assert play(vale(city=[name], stored=10), "tax low")["0101"].structures == ["thieves' guild"]
    assert play(vale(), f"Build {name}")["0101"].structures == ["thieves' guild"]


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("build tempel", 'Did you mean "temple"'),
        ("build mine", "Say which hill"),
        ("build mine in 0102", "needs hill, and 0102 is forest"),
        ("build roads 0101 0102 0201 0202", "at most 3"),
        ("build roads 0101 0101", "listed twice"),
        ("guard 0103", "is sea"),
        ("make war on 0103", "is sea"),
        ("conduct diplomacy with Aurel", "another realm"),
        ("build temple\nrecruit troops\naction: sing", "this is the third"),
        ("tax low\ntax high", "one such order"),
    ],
)
def test_an_order_that_can_never_be_right_is_refused(line, complaint):
    with pytest.raises(Refusal, match=complaint):
        vale({"0103": {"terrain": "sea"}}).submit(line, "Aurel")


@pytest.mark.parametrize(
    ("usual", "variants"),
    [
        ("tax high", ["Set tax rate to High", "taxes: high", "high taxes"]),
        ("build temple", ["Build a Temple", "build temple in the capital"]),
        ("build mine in 0201", ["build a mine at hex 201"]),
        ("build roads 0101, 0201", ["Build a road through hexes 0101 and 0201"]),
        ("make war on 0301, 0302", ["attack 0301 then 0302"]),
        ("guard 0101", ["Build Guarding Army in hex 0101"]),
        ("move capital to 0101", ["Move capitol to 0101"]),
        ("hold simple festival", ["hold a simple festival", "hold simple games"]),
        ("open trade route with Brand", ["open a trade route to brand"]),
    ],
)
def test_natural_wordings_give_the_same_order(usual, variants):
    table, read = vale(), []
    for line in (usual, *variants):
        table.submit(line, "Aurel")
        read.append((table.last[-1].form, table.last[-1].args))
    assert read == read[:1] * len(read)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("build temple in 0102", "needs a base, and 0102 has none"),
        ("build temple in 0401", "0401 belongs to Brand"),
        ("build roads 0302", "0302 belongs to Brand"),
        ("build library", "takes 14 resources"),
        ("sell 11 resources", "takes 11 resources"),
        ("buy 98 resources", "costs 980,000 gold"),
        ("move capital to 0102", "needs a base"),
        ("move capital to 0101", "capital already"),
        ("close trade route with Brand", "No trade route"),
    ],
)
def test_an_order_that_may_fail_is_warned_of_and_costs_nothing_when_it_does(line, cause):
    table = vale()
    assert cause in table.submit(line, "Aurel")[0]
    table.resolve()
    assert cause in table.failures()[0]
    assert table["aurel"].treasury == GOLD + 49_000 - 75_000


@pytest.mark.parametrize(("treasury", "warnings"), [(77_000, 0), (76_999, 1)])
def test_warnings_count_on_the_seasons_income(treasury, warnings):
    table = vale(treasury=treasury)
    assert len(table.submit("tax high\nbuild temple", "Aurel")) == warnings
    assert len(play(table).failures()) == warnings


@pytest.mark.parametrize(("forest", "built"), [(6, 2), (5, 1)])
def test_a_second_marketplace_takes_a_resource_limit_of_sixteen(forest, built):
    tables = {"terrains": {"forest": {"resources": forest}}}
    table = play(vale(city=["warehouse", "marketplace"], setup={"tables": tables}), "build marketplace")
    assert table["0101"].structures.count("marketplace") == built


@pytest.mark.parametrize(("libraries", "share"), [(1, 90), (5, 50), (6, 50)])
def test_libraries_lower_the_gold_for_bases_and_structures_by_half_at_most(libraries, share):
    table = play(vale(city=["library"] * libraries, stored=20), "build base in 0102\nbuild mine in 0201")
    assert (spent(table), table["0102"].bases) == ((460_000 * share // 100, 28), 1)


def test_a_hex_holds_ten_bases():
    table = play(vale({"0101": {"bases": 9}}, stored=30), "build base in 0101\nbuild base in 0101")
    assert (table["0101"].bases, spent(table), len(table.failures())) == (10, (300_000, 20), 1)


def test_roads_are_paid_by_the_hex_and_may_cross_unowned_land():
    table = play(vale({"0101": {"road": True}}, city=["library"]), "build roads 0101 0201 0301")
    assert (spent(table), table["0201"].road, table["0301"].road) == ((40_000, 0), True, True)


def test_the_capital_moves_to_another_base():
    table = play(vale({"0202": {"bases": 1}}, stored=20), "move capital to 0202\nbuild temple")
    assert (table["aurel"].capital, table["0202"].structures, spent(table)) == ("0202", ["temple"], (300_000, 30))


@pytest.mark.parametrize(("city", "built"), [([], []), (["shipyard"], ["quarry"])])
def test_building_overseas_takes_a_shipyard(city, built):
    isle = {"0103": {"terrain": "sea"}, "0104": {"terrain": "mountain", "owner": "Aurel"}}
    assert play(vale(isle, city=city), "build quarry in 0104")["0104"].structures == built


def test_a_gap_in_the_map_is_not_sea():
    outpost = {"0909": {"terrain": "mountain", "owner": "Aurel"}, "0103": {"terrain": "sea"}}
    assert play(vale(outpost), "build quarry in 0909")["0909"].structures == ["quarry"]


def test_the_middle_of_an_island_is_overseas_too():
    isle = {"0103": {"terrain": "sea"}, "0104": {"terrain": "hill"}, "0105": {"terrain": "mountain", "owner": "Aurel"}}
    assert "no shipyard" in play(vale(isle), "build quarry in 0105").failures()[0]


@pytest.mark.parametrize(("order", "warning"), [("quell", "a strength of 3"), ("disband", "all of it will go")])
def test_an_order_for_more_troops_than_there_are_is_warned_of(order, warning):
    assert vale().submit(f"{order} 3", "Aurel") == []
    assert warning in vale().submit(f"{order} 4", "Aurel")[0]


def test_each_recruit_costs_more_until_the_army_is_a_tenth_of_the_population():
    table = play(vale(stored=10, city=["barracks"]), "recruit troops\nrecruit troops")
    assert (spent(table), table["aurel"].military) == ((27_000 + 36_000, 20), 5)
    assert "5 at most" in play(table, "recruit troops").failures()[0]


def test_a_guard_is_taken_from_the_army():
    table = play(vale(), "guard 0201")
    assert (spent(table), table["aurel"].military, table["0201"].guard) == ((100_000, 10), 2, True)


@pytest.mark.parametrize(
    ("size", "price", "bonus"), [("simple", 500, 1), ("impressive", 1500, 2), ("elaborate", 3500, 5)]
)
def test_a_festival_helps_next_seasons_discontent_roll_alone(size, price, bonus):
    table = play(vale(), f"hold {size} festival")
    assert spent(table) == (49 * price, 0)
    bonuses = [table.rolls()["aurel/discontent"].modifiers.get("festival")]
    bonuses += [play(table).rolls()["aurel/discontent"].modifiers.get("festival") for _ in range(2)]
    assert bonuses == [None, bonus, None]


def test_bought_resources_serve_the_next_action():
    table = vale()
    assert table.submit("buy 4 resources\nbuild library", "Aurel") == []
    assert (spent(play(table)), table["0101"].structures) == ((260_000, 14), ["library"])


def test_resources_sell_for_five_thousand():
    assert play(vale(), "sell 10 resources")["aurel"].treasury == GOLD + 49_000 - 75_000 + 50_000


def test_the_first_rating_comes_from_the_two_alignments():
    rows, view = [line.split() for line in MATRIX.strip().splitlines()], vale().view()
    realms = [Realm(id=row[0], name=row[0], alignment=row[0]) for row in rows]
    assert [[str(rating(view, one, other)) for other in realms] for one in realms] == [row[1:] for row in rows]


@pytest.mark.parametrize(("face", "opened"), [(17, True), (16, False)])
def test_a_route_is_paid_for_and_opens_if_the_diplomacy_check_succeeds(face, opened):
    table = play(vale(city=["monument"]), "open trade route with Brand", f"aurel/trade/brand = {face}")
    assert (spent(table), "route-aurel-and-brand" in table) == ((50_000, 0), opened)


def test_a_check_that_cannot_be_paid_for_is_not_rolled():
    assert "aurel/trade/brand" not in play(vale(treasury=0), "open trade route with Brand").rolls()


@pytest.mark.parametrize(
    ("city", "reach", "opened"), [([], 12, False), (["shipyard"], 2, True), (["shipyard"], 1, False)]
)
def test_a_route_over_water_takes_a_shipyard_and_coasts_within_its_reach(city, reach, opened):
    tables = {"structures": {"shipyard": {"size": reach}}}
    table = vale(STRAIT, city=city, setup={"tables": tables, "relation": [ROUTE[0] | {"rating": 1}]})
    assert ("route-aurel-and-brand" in play(table, "open trade route with Brand")) == opened


def test_either_end_may_close_a_route_for_free():
    table = play(vale(setup={"route": ROUTE}), brand="close trade route with Aurel", dice=BRAND_FIRST)
    assert ("route-aurel-and-brand" in table, figures(table, "trade_earned", "income")) == (False, [])


def test_diplomacy_lowers_the_shared_rating_by_two():
    dice = "aurel/diplomacy/brand = 17\naurel/diplomacy/brand#2 = 14\nbrand/diplomacy/aurel = 18"
    table = vale(city=["monument"])
    play(table, "conduct diplomacy with Brand\n" * 2, dice, "conduct diplomacy with Aurel")
    assert (spent(table), table["relation-aurel-and-brand"].rating) == ((100_000, 0), 16)


def test_a_rating_stops_at_two():
    table = vale(setup={"relation": [{"first": "Brand", "second": "Aurel", "rating": 3}]})
    play(table, "conduct diplomacy with Brand\n" * 2, "aurel/diplomacy/brand = 3")
    assert (spent(table), table["relation-aurel-and-brand"].rating) == ((50_000, 0), 2)
