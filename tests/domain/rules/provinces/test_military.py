from decimal import Decimal

import pytest

from tests.domain.rules.provinces.coast import coast, play, refused, spent
from turnledger.domain.errors import Refusal

PORT = {"coastal": True, "improvements": ["shipyard", "training center"]}
GUARD = [{"name": "Guard", "owner": "Meridia", "type": "levies", "men": 2_000, "home": "Harrow"}]


def forces(table, kind):
    return [each for each in table.entities().values() if each["kind"] == kind]


@pytest.mark.parametrize(
    ("kind", "rate"), [("levies", 1_000), ("men-at-arms", 500), ("elite soldiers", 200), ("specialists", 50)]
)
def test_a_center_trains_so_many_a_turn_and_twice_that_in_haste(kind, rate):
    table = coast(PORT)
    for extra, most in (([], rate), (["Harrow: hasten training center"], 2 * rate), ([], rate)):
        assert play(table, f"Harrow: train {most} {kind}", f"Harrow: train 1 {kind}", *extra) == table.failures()
        assert len(table.failures()) == 1
    assert [unit["men"] for unit in forces(table, "unit")] == [4 * rate]
    assert table["Harrow"].manpower_in_use == Decimal(4 * rate) / 1_000


def test_centers_share_their_time_among_types_and_haste_doubles_only_one():
    table = coast({"improvements": ["training center"] * 2})
    orders = "Harrow: train 1,500 levies", "Harrow: train 750 men-at-arms", "Harrow: train 1 levy"
    play(table, *orders, "Harrow: hasten training center")
    assert sorted(unit["men"] for unit in forces(table, "unit")) == [750, 1_500]


def test_training_needs_a_center_which_works_in_the_turn_that_it_is_finished():
    table, train = coast({"river": True}), "Harrow: train 10 levies"
    refused(table, "has no training center", train)
    refused(table, "has no shipyard", "Harrow: build sloop")
    play(table, "Harrow: construct training center", train, dice="*/progress/* = 5 5")
    assert table.failures() == ["Harrow has no training center."]
    play(table, train, dice="*/progress/* = 5 5")
    assert [unit["men"] for unit in forces(table, "unit")] == [10]


def test_militia_need_only_manpower_which_may_be_another_provinces():
    table = coast()
    play(table, "Harrow: train 2000 militia from Fenwick", "Fenwick: train 1 militia")
    assert table.failures() == ["That takes 1 man, and Fenwick has 0 to spare."]
    assert (table["Fenwick"].manpower_in_use, table["Fenwick"].expenses) == (2, 8_500)


@pytest.mark.parametrize(
    ("ship", "crew", "turns"),
    [
        ("small galley", 200, 1),
        ("medium galley", 400, 1),
        ("large galley", 600, 2),
        ("small galleon", 50, 1),
        ("medium galleon", 200, 2),
        ("large galleon", 500, 3),
        ("sloop", 25, 1),
    ],
)
def test_each_ship_has_its_crew_and_building_time(ship, crew, turns):
    table = coast(PORT)
    for turn in range(1, turns + 1):
        play(table, *[f"Harrow: build a {ship}"] * (turn == 1))
        assert bool(table.outcomes("ship_launched")) == (turn == turns)
    assert table["Harrow"].manpower_in_use == Decimal(crew) / 1_000


@pytest.mark.parametrize(("extra", "sloops"), [([], 2), (["Harrow: hasten shipyard"], 4)])
def test_a_shipyard_builds_two_sloops_a_turn_or_four_in_haste(extra, sloops):
    table = coast(PORT)
    assert len(play(table, f"Harrow: build {sloops} sloops", "Harrow: build sloop", *extra)) == 1
    assert (len(table.outcomes("ship_launched")), len(table.failures())) == (sloops, 1)


def test_a_ship_on_the_slips_keeps_its_yard_and_two_yards_do_not_speed_it():
    table = coast({"improvements": ["shipyard"] * 2})
    play(table, "Harrow: build large galleon")
    play(table, "Harrow: build small galley", "Harrow: build sloop")
    assert (table["Meridia Large Galleon"].turns_left, len(table.failures())) == (1, 1)


def test_a_shipyard_supports_twenty_ships():
    fleet = [{"name": f"Gull {n}", "owner": "Meridia", "type": "sloop", "home": "Harrow"} for n in range(19)]
    table = coast(PORT, ship=fleet)
    play(table, "Harrow: build sloop", "Harrow: build sloop")
    assert table.failures() == ["The shipyards of Meridia support 20 ships, and it has 20."]


def test_the_gm_fills_in_prices_and_upkeep():
    tables = {"soldiers": {"levies": {"cost": 3, "upkeep": 2}}, "ships": {"sloop": {"cost": 900, "upkeep": 40}}}
    table = coast(PORT, tables=tables)
    play(table, "Harrow: train 100 levies", "Harrow: build sloop")
    assert [spent(table, kind) for kind in ("trained", "ship_laid_down", "upkeep_paid")] == [300, 900, 240]


def test_every_full_thousand_lost_lowers_manpower_and_population():
    table, seen = coast(unit=GUARD), []
    with pytest.raises(Refusal, match="only 2,000 men"):
        table.rule("losses Guard 2001")
    for men in (999, 1, 1_000):
        table.rule(f"losses Guard {men}")
        seen.append((table["Harrow"].manpower, table["Harrow"].population))
    assert (seen, "Guard" in table) == ([(5, 200), (4, 199), (3, 198)], False)


def test_the_fallen_cannot_be_trained_again():
    table = coast(unit=GUARD)
    table.rule("losses Guard 300")
    play(table, "Harrow: train 3001 militia", "Harrow: train 3000 militia")
    assert table.failures() == ["That takes 3,001 men, and Harrow has 3,000 to spare."]


def test_with_battles_off_a_unit_moves_at_home_in_time_for_martial_law_and_abroad_only_by_the_gm():
    table = coast(unit=GUARD, options={"battles": False})
    refused(table, "is sea", "move Guard to The Sound")
    refused(table, "once a turn", "move Guard to Fenwick", "move Guard to Harrow")
    assert play(table, "Fenwick: enforce martial law", "move Guard to Fenwick") == table.failures() == []
    play(table, "move Guard to Dunmark")
    assert (table["Guard"].location, len(table.questions())) == ("fenwick", 1)
    assert "guard" not in table.entities("Karsk")
