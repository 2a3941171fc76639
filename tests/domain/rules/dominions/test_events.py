import pytest

from tests.domain.rules.dominions.vale import GOLD, PEAK, ROUTE, figures, gathered, play, spent, vale

SEASONS = "winter", "spring", "summer", "autumn"
ROWS = {
    (1, 2): "Ice Storm, Seed Failure, Drought, Blight",
    (3, 4): "Storage Failure, Storage Failure, Storage Failure, Storage Failure",
    (5, 5): "Dark Tidings, Wood Rot, Vein Tapped, Early Snows",
    (6, 10): "Passes Blocked, Flash Floods, Brush Fires, Expensive Upkeep",
    (11, 11): "Plague, Avalanche, City Burns, Raiders",
    (12, 13): "Asset Failure, Asset Failure, Asset Failure, Asset Failure",
    (14, 15): "Embezzlement, Desertion, Desertion, Gloom",
    (85, 86): "Windfall, Windfall, Eager Recruits, Mercenaries",
    (87, 87): "Mercenaries, Mercenaries, Trade Surplus, Strange Ally",
    (88, 89): "Light Snows, Immigrants, Immigrants, Immigrants",
    (90, 93): "Rare Find, Timber!, Shallow Waters, Unexpected Harvest",
    (94, 99): "Local Hero, Local Hero, Clear Skies, Rich Ore",
    (100, 100): "Beneficial Signs, Lush Soil, Steady Rains, Easy Harvest",
}
WHEN = {
    name: (season, low) for (low, _), row in ROWS.items() for season, name in zip(SEASONS, row.split(", "), strict=True)
}


def drawing(name, orders="", dice="", brand_orders="", **changes):
    """A season in which Aurel draws an event."""
    season, face = WHEN[name]
    return play(vale(season=season, **changes), orders, f"aurel/event = {face}\n{dice}", brand_orders)


@pytest.mark.parametrize("season", SEASONS)
def test_both_ends_of_every_row_give_the_seasons_event(season):
    assert len(WHEN) == 39
    for (low, high), row in (ROWS | {(16, 84): None}).items():
        table = vale(season=season)
        table.resolve(f"aurel/event = {low}\nbrand/event = {high}", through="event")
        expected = (row.split(", ")[SEASONS.index(season)], -2 if high <= 15 else 2) if row else (None, 0)
        assert [(table[realm].event, table[realm].omen) for realm in ("aurel", "brand")] == [expected] * 2


@pytest.mark.parametrize(
    ("name", "chance", "checked", "change"),
    [
        ("Blight", 3, {"0101", "0202", "0201"}, -2),
        ("Blight", 2, {"0101", "0202", "0201"}, -5),
        ("Brush Fires", 3, {"0101", "0202", "0102"}, -7),
        ("Drought", 4, {"0101"}, -1),
        ("Seed Failure", 2, {"0101", "0202"}, -2),
        ("Vein Tapped", 2, {"0301"}, -2),
        ("Wood Rot", 2, {"0102"}, -5),
        ("Lush Soil", 2, {"0101", "0202"}, 2),
        ("Rich Ore", 3, {"0201", "0301"}, 5),
        ("Steady Rains", 4, {"0101", "0202"}, 2),
    ],
)
def test_a_checked_event_changes_the_yield_of_the_hexes_that_its_d8_strikes(name, chance, checked, change):
    table = drawing(name, dice=f"*/event-check/* = {chance}", hexes=PEAK)
    assert {roll.id[-4:]: roll.sides for roll in table.rolls().values() if roll.purpose == "event-check"} == (
        dict.fromkeys(checked, 8)
    )
    assert gathered(table) == 12 + change
    assert gathered(play(table)) == 12
    spared = drawing(name, dice=f"*/event-check/* = {4 if name == 'Blight' else chance + 1}", hexes=PEAK)
    assert gathered(spared) == 12


@pytest.mark.parametrize(
    ("name", "total"),
    [("Light Snows", 18), ("Passes Blocked", 10), ("Rare Find", 15), ("Timber!", 14), ("Shallow Waters", 13)],
)
def test_an_unchecked_event_changes_the_yield(name, total):
    assert gathered(drawing(name, hexes=PEAK | {"0103": {"terrain": "swamp", "owner": "Aurel"}})) == total


@pytest.mark.parametrize("name", WHEN)
def test_every_event_passes_over_a_realm_with_one_bare_hex(name):
    bare = {each: {"owner": None} for each in ("0102", "0201", "0202")} | {"0101": {"terrain": "desert", "bases": 0}}
    table = drawing(name, hexes=bare, military=0, treasury=-10)
    assert (table["aurel"].treasury > -10, table["aurel"].military) == (bool(table["aurel"].capital), 0)
    assert any(name in sentence for sentence in table.sentences("aurel"))


def test_a_trade_surplus_adds_half_of_what_the_coasts_yield_together():
    # The sea touches the forest (5) and the river plains (1); the hill (3) is marked coastal. Half of 9 is 4.
    assert gathered(drawing("Trade Surplus", hexes={"0103": {"terrain": "sea"}, "0201": {"coastal": True}})) == 14


@pytest.mark.parametrize(("orders", "total"), [("", 14), ("harvest 0201", 12), ("harvest 0102", 10)])
def test_an_unexpected_harvest_makes_the_chosen_or_poorest_hex_yield_five(orders, total):
    assert gathered(drawing("Unexpected Harvest", orders)) == total


@pytest.mark.parametrize(("stored", "total"), [(8, 13), (3, 10)])
def test_a_storage_failure_loses_up_to_five(stored, total):
    assert gathered(drawing("Storage Failure", stored=stored, city=["warehouse"] * 2)) == total


def test_an_asset_failure_destroys_one_structure_at_random():
    table = drawing("Asset Failure", dice="aurel/event-pick = 2", city=["temple", "palace", "library"])
    assert table["0101"].structures == ["temple", "library"]


def test_flash_floods_check_each_structure_in_a_river_hex():
    river = {"0202": {"bases": 1, "structures": ["temple", "irrigation"]}}
    dice = "aurel/event-check/0202 = 2\naurel/event-check/0202#2 = 3"
    table = drawing("Flash Floods", dice=dice, hexes=river, city=["palace"])
    assert (table["0202"].structures, table["0101"].structures) == (["irrigation"], ["palace"])


def test_an_avalanche_takes_a_mountain_base_and_a_fire_any_base():
    towns = {"0301": {"owner": "Aurel", "bases": 2}}
    buried, burnt = drawing("Avalanche", hexes=towns), drawing("City Burns", dice="aurel/event-pick = 1", hexes=towns)
    assert [(table["0101"].bases, table["0301"].bases) for table in (buried, burnt)] == [(3, 1), (2, 2)]


@pytest.mark.parametrize(("face", "left"), [(4, 1), (5, 2)])
def test_plague_spares_a_hex_with_a_temple(face, left):
    table = drawing("Plague", dice=f"*/event-check/* = {face}", hexes={"0202": {"bases": 2}}, city=["temple"])
    assert (table["0101"].bases, table["0202"].bases) == (3, left)


@pytest.mark.parametrize(("face", "owner"), [(7, None), (6, "aurel")])
def test_raiders_take_a_border_hex_when_a_d20_reaches_its_cost(face, owner):
    table = drawing("Raiders", "build irrigation in 0202", f"aurel/event-pick = 4\naurel/event-check/0202 = {face}")
    assert table["0202"].owner == owner
    assert table.failures() == ([] if owner else ["Raiders took 0202 earlier this season."])


def test_raiders_never_pick_a_hex_that_the_realm_surrounds():
    ring = {each: {"terrain": "desert", "owner": "Aurel"} for each in ("0103", "0203", "0302", "0303")}
    assert drawing("Raiders", hexes=ring).rolls()["aurel/event-pick"].sides == 7


def test_embezzlement_takes_five_percent_for_each_pip():
    assert drawing("Embezzlement", dice="aurel/event-size = 3")["aurel"].treasury == 850_000 + 49_000 - 75_000


def test_a_windfall_and_a_palace_add_up():
    table = drawing("Windfall", dice="aurel/event-size = 4", city=["palace"])
    assert figures(table, "tax_collected", "income") == [63_700]


@pytest.mark.parametrize(("name", "income"), [("Clear Skies", 7_200), ("Ice Storm", 4_800), ("Early Snows", 4_800)])
def test_weather_changes_only_the_trade_of_the_realm_that_draws_it(name, income):
    table = drawing(name, setup={"route": ROUTE})
    assert [figures(table, "trade_earned", "income", realm) for realm in ("aurel", "brand")] == [[income], [6_000]]


def test_desertion_lowers_military_strength():
    assert drawing("Desertion")["aurel"].military == 2


def test_eager_recruits_cost_a_fifth_less():
    assert spent(drawing("Eager Recruits", "recruit troops")) == (24_000, 10)


def test_mercenaries_quell_for_four_seasons_and_draw_no_pay():
    table, quelling = drawing("Mercenaries"), []
    for _ in range(5):
        quelling.append(table.rolls()["aurel/discontent"].modifiers["troops"])
        assert figures(table, "maintenance_paid", "cost") == [75_000]
        play(table)
    assert (quelling, table["aurel"].mercenaries) == ([4, 4, 4, 4, 3], [])


def test_mercenaries_march_and_leave_room_under_the_cap():
    table = drawing("Mercenaries", "make war on 0301\nrecruit troops", military=4, stored=10)
    assert table.rolls()["aurel/war"].modifiers == {"troops": 5}
    assert (table["aurel"].military, spent(table)) == (5, (100_000 + 40_000, 5 + 10))


def test_a_local_hero_comes_on_top_of_the_boon():
    assert drawing("Local Hero").rolls()["aurel/discontent"].total == 20 + 2 + 2 + 3 - 1


@pytest.mark.parametrize(("orders", "home"), [("", "0101"), ("settle 0102", "0102"), ("settle 0302", "0101")])
def test_immigrants_found_a_base(orders, home):
    table = drawing("Immigrants", orders)
    assert (table[home].bases, figures(table, "tax_collected", "income")) == (4 if home == "0101" else 1, [53_000])


def test_immigrants_pass_a_full_capital_by():
    table = drawing("Immigrants", hexes={"0101": {"bases": 10}, "0201": {"bases": 1}})
    assert (table["0101"].bases, table["0201"].bases) == (10, 2)


@pytest.mark.parametrize(
    ("orders", "helped"),
    [
        ("", "aurel/discontent"),
        ("favour hardship", "aurel/hardship"),
        ("favor war\nmake war on 0301\nmake war on 0302", "aurel/war"),
        ("favour diplomacy\nconduct diplomacy with Brand\nconduct diplomacy with Brand", "aurel/diplomacy/brand"),
        ("favour trade\nconduct diplomacy with Brand\nopen trade route with Brand", "aurel/trade/brand"),
    ],
)
def test_a_strange_ally_helps_one_roll(orders, helped):
    rolls = drawing("Strange Ally", orders).rolls()
    assert {
        name: roll.modifiers["Strange Ally"] for name, roll in rolls.items() if "Strange Ally" in roll.modifiers
    } == {helped: 2}


def test_expensive_upkeep_is_paid_for_every_base_not_abandoned():
    table = drawing("Expensive Upkeep", "abandon base in 0101")
    assert (table["0101"].bases, table["aurel"].treasury) == (2, GOLD + 45_000 - 75_000 - 30_000)


@pytest.mark.parametrize(("treasury", "bases", "left"), [(18_000, 5, 0), (17_999, 4, 14_999), (0, 3, 12_000)])
def test_bases_that_cannot_be_paid_for_are_lost_and_the_capitals_last(treasury, bases, left):
    # 57 people bring in 57,000.
    table = drawing("Expensive Upkeep", hexes={"0202": {"bases": 2}}, treasury=treasury, military=0)
    assert (table["aurel"].bases, table["0101"].bases, table["aurel"].treasury) == (bases, 3, left)


@pytest.mark.parametrize(
    ("name", "prices"), [("Beneficial Signs", [11, 11]), ("Dark Tidings", [12, 14]), ("Gloom", [12, 13])]
)
def test_omens_change_what_hexes_cost(name, prices):
    table = drawing(name, "make war on 0301\nmake war on 0302", "aurel/war = 20")
    assert figures(table, "hex_annexed", "price") + figures(table, "hex_conquered", "price") == prices


def test_an_easy_harvest_helps_in_attack_and_in_defence_all_season():
    table = drawing("Easy Harvest", "make war on 0301", "*/war = 20", "make war on 0201")
    assert table.rolls()["aurel/war"].total == 20 + 3 + 1
    assert figures(table, "hex_conquered", "price", "brand") == [9 + 5 + 1]
    assert "Easy Harvest" not in str(table.seen("brand"))


def test_an_answer_to_an_event_that_did_not_come_is_no_failure():
    table = vale()
    assert table.submit("settle 0102", "Aurel") == []
    table.resolve()
    assert (table.failures(), table["0102"].bases) == ([], 0)
    assert "Aurel has not drawn Immigrants, so its answer is not needed." in table.sentences("aurel")


def test_a_base_is_abandoned_only_if_its_upkeep_is_due():
    assert play(vale(), "abandon base in 0101")["0101"].bases == 3


def test_a_ruler_may_see_the_event_before_ordering():
    table = vale()
    table.resolve("aurel/event = 88", through="initiative")
    assert table.submit("settle 0201", "Aurel") == []
    assert "has not drawn" in table.submit("settle 0302", "Brand")[0]
    table.resolve()
    assert table["0201"].bases == 1


@pytest.mark.parametrize(("face", "event"), [(3, "Storage Failure"), (14, "Embezzlement"), (90, "Rare Find")])
def test_an_event_that_finds_nothing_to_touch_says_so(face, event):
    table = play(vale(season="winter", treasury=0), dice=f"aurel/event = {face}")
    assert f"{event} in Aurel, with no effect." in table.sentences("aurel")
