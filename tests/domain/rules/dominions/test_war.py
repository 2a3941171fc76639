import pytest

from tests.domain.rules.dominions.vale import BRAND_FIRST, GOLD, ROUTE, figures, gathered, play, spent, vale

LAST_HEX = {"0302": {"owner": None}, "0402": {"owner": None}, "0301": {"owner": "Aurel"}}


@pytest.mark.parametrize(
    ("target", "cost"),
    [
        *(({"terrain": terrain}, 5) for terrain in ("plains", "desert")),
        *(({"terrain": terrain}, 7) for terrain in ("forest", "jungle")),
        *(({"terrain": terrain}, 9) for terrain in ("hill", "swamp")),
        ({"terrain": "mountain"}, 12),
        ({"terrain": "plains", "river": True}, 7),
        ({"terrain": "plains", "bases": 4}, 7),
        ({"terrain": "plains", "owner": "Brand"}, 10),
        ({"terrain": "plains", "owner": "Brand", "guard": True}, 17),
    ],
)
def test_a_hex_falls_when_the_capture_points_reach_its_cost(target, cost):
    table = play(vale({"0301": target}), "make war on 0301", f"aurel/war = {cost - 4}")
    assert (table["0301"].owner != "aurel", spent(table)) == (True, (60_000, 3))
    assert play(table, "make war on 0301", f"aurel/war = {cost - 3}")["0301"].owner == "aurel"


def test_hexes_are_bought_in_order_as_far_as_the_points_go():
    near = {"0103": {"terrain": "plains"}, "0104": {"terrain": "plains"}, "0203": {"terrain": "desert"}}
    table = vale(near)
    assert table.submit("make war on 0103 0104 0301 0203", "Aurel") == []
    table.resolve("aurel/war = 18")
    assert [table[each].owner for each in ("0103", "0104", "0301", "0203")] == ["aurel", "aurel", None, "aurel"]


def test_a_war_passes_over_a_hex_that_touches_nothing_of_the_realms():
    table = vale({"0103": {"terrain": "plains"}})
    assert "passed over" in table.submit("make war on 0103 0401", "Aurel")[0]
    table.resolve("aurel/war = 20")
    assert (table["0103"].owner, table["0401"].owner) == ("aurel", "brand")


def test_a_second_war_goes_on_where_the_first_stopped():
    table = play(vale(), "make war on 0301 0302\n" * 2, "aurel/war = 9")
    assert (table["0301"].owner, table["0302"].owner, spent(table)) == ("aurel", "aurel", (120_000, 6))


def test_a_realm_with_no_troops_cannot_make_war():
    assert play(vale(military=0), "make war on 0301").failures() == ["Aurel has no troops to make war with."]


@pytest.mark.parametrize(
    ("city", "row", "taken"), [([], 4, False), (["shipyard"], 14, True), (["shipyard"], 15, False)]
)
def test_a_shipyard_attacks_coasts_within_twelve_hexes(city, row, taken):
    isle = f"01{row:02}"
    table = vale({"0102": {"coastal": True}, isle: {"terrain": "desert", "coastal": True}}, city=city)
    assert (play(table, f"make war on {isle}\nquell 0", "aurel/war = 9" * taken)[isle].owner == "aurel") == taken


def test_capture_destroys_a_guard_keeps_the_rest_and_closes_the_route():
    town = {"0302": {"guard": True, "bases": 2, "structures": ["temple"]}}
    table = play(vale(town, setup={"route": ROUTE}), "make war on 0302", "aurel/war = 18")
    taken = table["0302"]
    assert (taken.owner, taken.guard, taken.bases, taken.structures) == ("aurel", False, 2, ["temple"])
    assert "route-aurel-and-brand" not in table


def test_a_failed_attack_closes_the_route_too():
    assert "route-aurel-and-brand" not in play(vale(setup={"route": ROUTE}), "make war on 0302", "aurel/war = 1")


def test_a_lost_capital_moves_to_the_hex_with_most_bases():
    table = play(vale({"0301": {"owner": "Aurel"}, "0402": {"bases": 1}}), "make war on 0401", "aurel/war = 9")
    assert table["brand"].capital == "0402"


def test_a_realm_with_no_hex_is_out_until_the_gm_gives_it_one():
    table = play(vale(LAST_HEX), "make war on 0401", "aurel/war = 9", "tax high")
    assert table.failures() == ["Aurel took 0401 earlier this season. Brand holds no land, and is out of the game."]
    assert (table["brand"].capital, table["brand"].treasury) == (None, GOLD)
    assert not any(name.startswith("brand") for name in play(table).rolls())
    table.rule("set 0402 owner Brand")
    assert figures(play(table), "tax_collected", "income", "brand") == [6_000]


@pytest.mark.parametrize("order", ["build mine in 0201", "guard 0201", "build base in 0201", "build roads 0201"])
def test_when_a_faster_rival_takes_the_hex_that_an_order_needs_the_report_names_that_cause(order):
    table = play(vale(), order, f"{BRAND_FIRST}\nbrand/war = 12", "make war on 0201")
    assert f"Aurel cannot carry out “{order}”. Brand took 0201 earlier this season." in table.sentences("aurel")
    assert spent(table) == (0, 0)


def test_when_a_faster_rival_takes_the_way_to_a_target_the_report_names_that_cause():
    table = play(vale(), "make war on 0301", f"{BRAND_FIRST}\nbrand/war = 12", "make war on 0201")
    assert table.failures() == ["Brand took 0201 earlier this season. 0301 does not touch Aurel."]


def test_when_a_faster_rival_makes_a_target_dearer_the_report_names_that_cause():
    table = play(vale(), "make war on 0301", f"{BRAND_FIRST}\n*/war = 10", "make war on 0301")
    assert (
        "The army of Aurel is halted before 0301, held by Brand: it needs 17 capture points, and has 13. "
        "Brand took 0301 earlier this season."
    ) in table.sentences("aurel")


def test_a_hex_lost_to_a_faster_rival_gives_no_taxes_or_resources_that_season():
    table = play(vale(), brand="make war on 0201", dice=f"{BRAND_FIRST}\nbrand/war = 20")
    assert (figures(table, "tax_collected", "income"), gathered(table)) == ([(49 - 6) * 1_000], 10 - 3)


def test_a_hex_that_is_too_dear_or_out_of_reach_is_passed_over_and_the_points_buy_the_next():
    table = vale({"0103": {"terrain": "plains"}})
    play(table, "make war on 0401, 0301, 0103", "aurel/war = 8")
    assert [table[each].owner for each in ("0401", "0301", "0103")] == ["brand", None, "aurel"]
