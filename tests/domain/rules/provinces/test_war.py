"""Marches, voyages, battles and conquest. Harrow, Fenwick and Dunmark lie in a row, and Skerry is over The Sound."""

import pytest

from tests.domain.rules.provinces.coast import coast, play, refused


def unit(name="Guard", men=2_000, kind="levies", owner="Meridia", home="Harrow", **more):
    return {"name": name, "owner": owner, "type": kind, "men": men, "home": home, **more}


def ship(name, kind, owner="Meridia", home="Harrow", **more):
    return {"name": name, "owner": owner, "type": kind, "home": home, **more}


def mapped(*units, fenwick=None, dunmark=None, **more):
    return coast(
        {"coastal": True, "neighbours": ["Fenwick", "The Sound"]},
        {"neighbours": ["Dunmark"]} | (fenwick or {}),
        dunmark,
        {"coastal": True, "neighbours": ["The Sound"]},
        unit=list(units),
        **more,
    )


@pytest.mark.parametrize(("infrastructure", "turns"), [(3, 1), (2, 2), (1, 2)])
def test_infrastructure_sets_the_speed_of_a_march(infrastructure, turns):
    table = mapped(unit(), fenwick={"infrastructure": infrastructure})
    play(table, "move Guard to Fenwick")
    for _ in range(turns - 1):
        assert table["Guard"].location == "harrow"
        play(table)
    assert (table["Guard"].location, table["Guard"].march_route) == ("fenwick", None)


def test_troops_cross_the_sea_only_aboard_ships_with_room():
    table = mapped(unit(), ship=[ship("Lion", "medium galleon"), ship("Gull", "small galleon")])
    refused(table, "No route over land leads from Harrow to Skerry", "move Guard to Skerry")
    refused(table, "2,000 men, and there is room aboard for 1,500", "move Guard to Skerry aboard Lion")
    refused(table, "sends it elsewhere", "move Guard to Skerry aboard Lion, Gull", "move Gull to The Sound")
    play(table, "move Guard to Skerry aboard Lion, Gull")
    assert [table[name].location for name in ("Guard", "Lion", "Gull")] == ["skerry"] * 3


def test_a_ship_does_not_leave_its_passengers_at_sea():
    table = mapped(unit(men=500, location="The Sound"), ship=[ship("Gull", "small galleon", location="The Sound")])
    refused(table, "is at sea", "move Guard to Skerry")
    play(table, "move Gull to Skerry")
    assert table["Gull"].location == "the-sound"


def test_a_move_that_the_map_cannot_judge_is_put_to_the_gm():
    table = coast(unit=[unit()])
    play(table, "move Guard to Fenwick")
    assert (table["Guard"].location, table.questions()) == ("harrow", ["1/meridia/route-asked/guard"])


def test_a_route_crosses_no_enemy_land():
    refused(mapped(unit(), fenwick={"owner": "Karsk"}), "without crossing enemy land", "move Guard to Dunmark")


def test_a_battle_goes_by_strength_leader_and_terrain_and_its_dead_cost_manpower():
    host = unit("Host", 1_000, owner="Karsk", home="Dunmark")
    table = mapped(unit(location="Fenwick"), host, dunmark={"river": True}, mira={"qualities": ["famous leader"]})
    play(table, "move Guard to Dunmark under Mira", dice="*/battle/dunmark = 10")
    assert [table.rolls()[f"{realm}/battle/dunmark"].total for realm in ("meridia", "karsk")] == [34, 22]
    assert (table["Guard"].men, "Host" in table) == (2_000 - 140, False)
    assert (table["Dunmark"].manpower, table["Dunmark"].population) == (1, 99)


def test_galleys_board_and_soldiers_drown_with_their_ship():
    ships = [ship("Gull", "small galleon"), ship("Ram", "small galley", "Karsk", "Dunmark", location="The Sound")]
    table = mapped(unit(men=400), ship=ships)
    play(table, "move Guard to Skerry aboard Gull", dice="meridia/battle/* = 5\nkarsk/battle/* = 10")
    assert table.rolls()["karsk/battle/the-sound/sea"].total == 10 + 30 * 300 // 500 + 2
    assert ("Gull" in table, "Guard" in table, table["Ram"].men) == (False, False, 180)


def test_a_province_is_besieged_occupied_untaxed_and_annexed_with_its_business():
    engineers = unit("Sappers", 100, "specialists", location="Fenwick")
    mills = [{"name": "Mills", "province": "Dunmark", "profitability": 1}]
    table = mapped(unit(location="Fenwick"), engineers, business=mills)
    play(table, "move Guard to Dunmark", "move Sappers to Dunmark")
    play(table, dice="meridia/assault/dunmark = 4")
    assert table.rolls()["meridia/assault/dunmark"].total == 4 + 30 * 4_200 // 6_200 + 2
    assert (table["Dunmark"].owner, table["Dunmark"].tax) == ("karsk", 0)
    play(table)
    assert table["Dunmark"].owner == "karsk"
    play(table)
    assert (table["Dunmark"].owner, table["Mills"].owner, table["Dunmark"].tax) == ("meridia", "meridia", 98 * 5 * 25)


def test_after_a_conquest_the_losers_army_takes_its_manpower_to_a_new_home():
    table = coast(fenwick={"manpower": 10}, unit=[unit(men=10_000, home="Fenwick")])
    table.rule("set Fenwick owner Karsk")
    assert (table["Guard"].home, table["Guard"].men) == ("harrow", 10_000)
    assert (table["Harrow"].manpower, table["Fenwick"].manpower) == (10, 5)


def test_men_for_whom_the_loser_has_no_room_go_home():
    table = coast({"population": 50}, {"manpower": 10}, unit=[unit(men=10_000, home="Fenwick")])
    table.rule("set Fenwick owner Karsk")
    assert table["Guard"].men == 5_000
    table.rule("set Harrow owner Karsk")
    assert "Guard" not in table
