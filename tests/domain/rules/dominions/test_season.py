"""Initiative, hardship, the treasury, discontent and anarchy."""

import pytest

from tests.domain.rules.dominions.vale import GOLD, PAVED, ROUTE, figures, gathered, play, vale


def acting_order(table):
    return [realm["id"] for realm in table.outcomes("initiative_set")[0].figures["realms"]]


def test_two_seasons_of_tax_building_and_war_come_to_what_the_rules_say():
    table = vale(treasury=200_000, brand={"treasury": 100_000})
    play(table, "tax high\nbuild temple", "*/hardship = 10\n*/discontent = 15", "recruit troops")
    assert (table["aurel"].treasury, table["brand"].treasury, table["brand"].military) == (123_000, 59_000, 3)
    dice = "aurel/event = 85\nbrand/event = 14\naurel/discontent = 8\nbrand/discontent = 10\naurel/war = 9"
    play(table, "make war on 0302\nrecruit troops", dice)
    aurel, brand = table["aurel"], table["brand"]
    assert (aurel.treasury, aurel.discontent, aurel.failures, aurel.military) == (86_000, 10, 1, 3)
    assert (table["0302"].owner, brand.treasury, brand.military, brand.discontent) == ("aurel", 31_000, 2, 8)
    assert table.failures() == ["That takes 10 resources, and Aurel has 7."]


def test_initiative_adds_wisdom_and_four_for_a_thieves_guild():
    table = play(vale(wisdom=2, city=["thieves guild"]), dice="aurel/initiative = 10\nbrand/initiative = 15")
    assert (table.rolls()["aurel/initiative"].total, acting_order(table)) == (16, ["aurel", "brand"])


def test_an_initiative_tie_goes_to_wisdom_and_then_to_a_roll_off():
    wiser = play(vale(brand={"wisdom": 1}), dice="brand/initiative = 14")
    assert acting_order(wiser) == ["brand", "aurel"]
    assert "brand/roll-off" not in wiser.rolls()
    dice = "*/initiative = 9\n*/roll-off = 4\nbrand/roll-off#2 = 5"
    assert acting_order(play(vale(), dice=dice)) == ["brand", "aurel"]


def test_table_dice_that_always_tie_still_end_the_roll_off():
    assert len(acting_order(play(vale(), dice="*/initiative = 9\n*/roll-off = 4"))) == 2


@pytest.mark.parametrize(("face", "target"), [(8, 8), (7, 11)])
def test_a_failed_hardship_roll_adds_three_to_that_seasons_discontent_and_stops_recruiting(face, target):
    table = play(vale(), "recruit troops", f"aurel/hardship = {face}")
    assert (table.rolls()["aurel/discontent"].target, table["aurel"].military) == (target, 4 if face == 8 else 3)
    assert (table["aurel"].hardship, play(table).rolls()["aurel/discontent"].target) == (8, 8)


def test_hardship_rises_on_a_failure_only_by_option():
    assert play(vale(setup={"options": {"hardship_rise": 2}}), dice="aurel/hardship = 7")["aurel"].hardship == 10


@pytest.mark.parametrize(("before", "after"), [(14, 13), (13, 13)])
def test_success_eases_hardship_and_discontent_above_thirteen(before, after):
    aurel = play(vale(hardship=before, discontent=before))["aurel"]
    assert (aurel.hardship, aurel.discontent) == (after, after)


@pytest.mark.parametrize(("gold", "bonus", "warned"), [(70_000, 2, False), (69_999, 1, True)])
def test_each_full_step_of_relief_and_each_foodstores_help_the_hardship_roll(gold, bonus, warned):
    table = vale(city=["foodstores"] * 2)
    assert bool(table.submit(f"relief {gold:,} gp", "Aurel")) == warned
    table.resolve()
    assert table.rolls()["aurel/hardship"].modifiers == {"relief": bonus, "foodstores": 6}
    assert table["aurel"].treasury == GOLD - gold + 49_000 - 75_000


def test_relief_needs_the_gold_before_taxes_come_in():
    table = play(vale(treasury=34_999), "relief 35000")
    assert table.rolls()["aurel/hardship"].modifiers == {}
    assert table.failures() == ["That costs 35,000 gold, and Aurel has 34,999 gold."]


@pytest.mark.parametrize(("rate", "income", "mood"), [("low", 19_600, 2), ("medium", 49_000, 0), ("high", 98_000, -5)])
def test_a_tax_rate_holds_from_the_season_that_it_is_set(rate, income, mood):
    table = vale()
    for orders in (f"tax {rate}", ""):
        play(table, orders)
        assert figures(table, "tax_collected", "income") == [income]
        assert table.rolls()["aurel/discontent"].modifiers.get("tax rate", 0) == mood


def test_palaces_add_a_tenth_each_to_taxes():
    assert figures(play(vale(city=["palace"] * 2)), "tax_collected", "income") == [58_800]


def test_maintenance_may_take_the_treasury_below_zero_and_the_ruler_is_warned():
    table = vale(treasury=25_999)
    view = table.view("aurel")
    assert "-1 gold" in next(iter(table.rules.warnings(view, view.actors()[0])))
    assert play(table)["aurel"].treasury == -1


def test_disbanded_troops_draw_no_pay():
    aurel = play(vale(), "disband 2")["aurel"]
    assert (aurel.military, aurel.treasury) == (1, GOLD + 49_000 - 25_000)


@pytest.mark.parametrize(("rating", "income"), [(23, []), (22, []), (21, [3_000]), (10, [36_000])])
def test_a_route_pays_both_ends_for_each_point_under_twenty_two(rating, income):
    table = play(vale(setup={"route": ROUTE, "relation": [ROUTE[0] | {"rating": rating}]}))
    assert figures(table, "trade_earned", "income") == figures(table, "trade_earned", "income", "brand") == income


@pytest.mark.parametrize(("gap", "income"), [("", 13_200), ("0101", 6_600), ("0301", 6_600), ("0401", 6_600)])
def test_an_unbroken_road_between_the_capitals_doubles_trade(gap, income):
    roads = {each: road for each, road in PAVED.items() if each != gap}
    table = play(vale(roads, city=["marketplace"], setup={"route": ROUTE}))
    assert figures(table, "trade_earned", "income") == [income]


@pytest.mark.parametrize(
    ("people", "mood"),
    [(25, 0), (26, -1), (50, -1), (51, -2), (100, -2), (101, -3), (200, -3), (201, -4), (500, -4), (501, -5)],
)
def test_a_larger_population_is_harder_to_please(people, mood):
    tables = {"base_population": 0, "terrains": {"forest": {"population": people - 12 - 6}}}
    table = play(vale({"0202": {"owner": None}}, setup={"tables": tables}))
    assert table["aurel"].population == people
    assert table.rolls()["aurel/discontent"].modifiers.get("population", 0) == mood


@pytest.mark.parametrize(("face", "discontent", "failures"), [(3, 8, 0), (2, 10, 2)])
def test_a_failed_discontent_roll_adds_two_and_a_success_ends_the_run(face, discontent, failures):
    # 3 for the troops and 3 for the temple, less 1 for the population.
    aurel = play(vale(failures=1, city=["temple"]), dice=f"aurel/discontent = {face}")["aurel"]
    assert (aurel.discontent, aurel.failures) == (discontent, failures)


@pytest.mark.parametrize(
    ("orders", "quelling", "marching"),
    [
        ("", 3, None),
        ("quell 1", 1, None),
        ("attack 0301", 0, 3),
        ("quell 2\nattack 0301", 2, 1),
        ("quell 9\nattack 0301", 3, 0),
    ],
)
def test_troops_either_quell_or_march(orders, quelling, marching):
    rolls = play(vale(), orders).rolls()
    assert rolls["aurel/discontent"].modifiers.get("troops", 0) == quelling
    assert (rolls["aurel/war"].modifiers.get("troops", 0) if "aurel/war" in rolls else None) == marching


def test_a_third_failure_in_a_row_brings_anarchy_before_that_seasons_actions():
    table = vale()
    for _ in range(2):
        assert not play(table, dice="aurel/discontent = 1")["aurel"].anarchy
    play(table, "build temple", "aurel/discontent = 1")
    assert (table["aurel"].anarchy, table["aurel"].discontent, table["0101"].structures) == (True, 14, [])
    assert "in anarchy" in table.failures()[0]


def test_anarchy_stops_tax_trade_and_maintenance_and_burns_itself_down_to_eight():
    table, seen = vale(anarchy=True, discontent=11, tax="high", setup={"route": ROUTE}), []
    table.rule("option anarchy_damage false")
    for _ in range(3):
        seen.append(play(table, dice="aurel/discontent = 1")["aurel"].discontent)
    assert (seen, table["aurel"].treasury) == ([9, 8, 8], GOLD)
    assert figures(table, "trade_earned", "income", "brand") == []
    assert "tax rate" not in table.rolls()["aurel/discontent"].modifiers


def test_a_success_ends_anarchy_in_time_for_that_seasons_actions():
    aurel = play(vale(anarchy=True, discontent=16, failures=4), "build temple")["aurel"]
    assert (aurel.anarchy, aurel.discontent, aurel.failures, aurel.treasury) == (False, 8, 0, GOLD - 100_000)


@pytest.mark.parametrize(("warehouses", "stored"), [(0, 0), (1, 5), (3, 10)])
def test_each_warehouse_keeps_five_resources_for_next_season(warehouses, stored):
    table = play(vale(city=["warehouse"] * warehouses))
    assert (table["aurel"].stored, table["aurel"].resource_limit) == (stored, 10 + 5 * warehouses)
    assert gathered(play(table)) == 10 + stored


def test_the_year_turns_through_four_seasons():
    table = vale(setup={"options": {"start": "winter", "year": 412}})
    assert [table.rules.date(table.view().options, turn).label for turn in (1, 2)] == [
        "Winter, year 412",
        "Spring, year 413",
    ]


@pytest.mark.parametrize("gap", ["0101", "0201", "0301"])
def test_a_road_finished_this_season_pays_the_realms_that_act_later(gap):
    table = play(vale(PAVED | {gap: {}}, setup={"route": ROUTE}), f"build roads {gap}")
    assert figures(table, "trade_earned", "income") == [(22 - 20) * 3_000]
    assert figures(table, "trade_earned", "income", "brand") == [(22 - 20) * 3_000 * 2]


def test_no_deficit_is_foretold_that_trade_by_road_covers():
    # 49,000 in taxes and 6,000 in trade, or 12,000 by road, against 75,000 for the troops.
    def warnings(hexes):
        view = vale(hexes, treasury=14_000, setup={"route": ROUTE}).view("aurel")
        return list(view.rules.warnings(view, view.actors()[0]))

    assert warnings(PAVED) == []
    assert "-6,000 gold" in warnings({})[0]
