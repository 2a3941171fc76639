"""What anarchy costs, and whether bought resources count towards the Resource Limit."""

import pytest

from tests.domain.rules.dominions.vale import figures, play, vale

FAILS = "aurel/discontent = 1"


def test_anarchy_loses_the_furthest_hex_once_and_a_unit_and_a_fifth_of_the_treasury_each_season():
    table = play(vale({"0303": {"owner": "Aurel", "terrain": "mountain"}}, failures=2, military=2), dice=FAILS)
    looted = (1_000_000 + 52 * 1_000 - 2 * 25_000) // 5
    assert (figures(table, "treasury_looted", "loss"), table["0303"].owner) == ([looted], None)
    play(table, dice=FAILS)
    assert (figures(table, "treasury_looted", "loss"), table["Aurel"].hexes) == ([looted * 4 // 5], 4)
    assert table["Aurel"].military == 0


def test_an_option_leaves_the_harm_of_anarchy_to_the_gm():
    table = play(vale(failures=2, military=0, setup={"options": {"anarchy_damage": False}}), dice=FAILS)
    assert (table["Aurel"].anarchy, table["Aurel"].treasury, table["Aurel"].hexes) == (True, 1_049_000, 4)


@pytest.mark.parametrize(("capped", "number", "bought"), [(False, 6, [6]), (True, 5, [5]), (True, 6, [])])
def test_an_option_counts_bought_resources_towards_the_limit(capped, number, bought):
    table = vale(city=["warehouse"], setup={"options": {"limit_caps_purchases": capped}})
    warnings = table.submit(f"buy {number} resources", "Aurel")
    assert (figures(play(table), "resources_bought", "number"), bool(warnings)) == (bought, not bought)
