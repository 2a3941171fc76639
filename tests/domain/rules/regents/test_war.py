"""Battles, sieges and occupation. Dray's Fen is plains of level 2, so it resists with a strength of 100."""

import pytest

from tests.domain.rules.regents.marches import marches, person, play, refused, regiment

FOOT = regiment("Foot", province="Westmarch")
BOWS = regiment("Bows", province="Westmarch")
RAIDERS = regiment("Raiders", province="Fen", domain="Dray")


def general(**proficiencies):
    named = {name.replace("_", " "): points for name, points in proficiencies.items()}
    return person("Oda", positions=["general"], proficiencies=named)


def fight(table, orders, dice):
    table.submit(orders, "Corvane")
    table.resolve(dice, through="round-1")
    return table


def test_an_invasion_of_an_undefended_province_is_told_to_all_and_starts_a_siege():
    table = fight(marches(regiments=[FOOT]), "war: move Foot to Fen", "")
    assert table.sentences("public") == ["Forces of Corvane invade Fen, held by Dray.", "Corvane lays siege to Fen."]


def test_with_battles_off_the_gm_is_asked_about_an_invasion_and_the_owner_is_told():
    table = play(marches(regiments=[FOOT], more={"options": {"battles": False}}), "war: move Foot to Fen")
    assert table.questions() == ["1/corvane/invasion-unopposed/fen"]
    assert table.outcomes("invasion_unopposed", viewer="Dray")
    assert "siege-of-fen" not in table


def test_a_battle_roll_adds_the_share_of_strength_the_commander_and_the_defenders_terrain():
    table = marches(general(terrestrial_warcraft=3), regiments=[FOOT, BOWS, RAIDERS], fen={"terrain": "hills"})
    rolls = fight(table, "war: move Foot, Bows to Fen with Oda", "*/battle/fen = 10").rolls()
    assert rolls["corvane/battle/fen"].total == 10 + 20 + 3
    assert rolls["dray/battle/fen"].total == 10 + 10 + 2


def test_the_loser_loses_more_by_the_margin_and_falls_back():
    table = marches(regiments=[FOOT, RAIDERS])
    fight(table, "war: move Foot to Fen", "corvane/battle/fen = 5\ndray/battle/fen = 10")
    assert (table["Foot"].province, table["Foot"].percent_lost) == ("westmarch", 25 + 2 * 5)
    assert (table["Raiders"].province, table["Raiders"].percent_lost) == ("fen", 15)


def test_the_defender_wins_a_tie():
    table = fight(marches(regiments=[FOOT, RAIDERS]), "war: move Foot to Fen", "*/battle/fen = 10")
    assert [outcome.actor for outcome in table.outcomes("battle_won")] == ["dray"]


def test_greater_strength_and_command_cut_losses_and_a_loser_with_no_way_out_surrenders():
    table = marches(general(terrestrial_command=3), regiments=[FOOT, BOWS, RAIDERS])
    fight(table, "war: move Foot, Bows to Fen with Oda", "*/battle/fen = 10")
    assert table["Foot"].percent_lost == 15 // 2 - 3
    assert "Raiders" not in table
    assert table["siege-of-fen"].besieger == "corvane"


def test_each_side_learns_the_others_strength_but_not_its_regiments_and_the_public_only_who_won():
    table = marches(regiments=[FOOT, BOWS, RAIDERS])
    fight(table, "war: move Foot, Bows to Fen", "corvane/battle/fen = 1\ndray/battle/fen = 20")
    assert "Corvane brings a strength of 200 to the battle in Fen." in table.sentences("Dray")
    assert "foot" not in repr(table.seen("Dray")).lower()
    assert table.sentences("public")[1:] == ["Dray defeats the army of Corvane in Fen, by 30 to 21."]


def test_a_failed_assault_costs_men_and_makes_the_next_easier():
    table = marches(general(siegecraft=2), regiments=[FOOT])
    play(table, "war: move Foot to Fen with Oda", "corvane/assault/fen = 8\ncorvane/assault/fen#2 = 8")
    first, second = (table.rolls()[f"corvane/assault/fen{n}"] for n in ("", "#2"))
    assert (first.total, first.success, table["Foot"].percent_lost) == (8 + 15 + 2, False, 5)
    assert (second.total, second.success) == (8 + 30 * 95 // 195 + 2 + 2, True)


def test_an_occupied_province_pays_its_owner_nothing_and_is_annexed_a_season_later():
    table = play(marches(regiments=[FOOT]), "war: move Foot to Fen", "corvane/assault/fen = 20")
    assert (table["Fen"].owner, table["Dray"].gold_income, table["Dray"].regency_income) == ("dray", 0, 0)
    assert table.submit("muster infantry in Fen", "Dray") == ["Fen is occupied, so nothing can be mustered there."]
    table.resolve()
    assert (table["Fen"].owner, table["Corvane"].power) == ("corvane", 5 + 3 + 2)
    assert "siege-of-fen" not in table


def test_an_occupation_ends_when_the_army_leaves():
    table = play(marches(regiments=[FOOT]), "war: move Foot to Fen", "corvane/assault/fen = 20")
    play(table, "war: move Foot to Westmarch")
    assert (table["Fen"].owner, table["Dray"].gold_income) == ("dray", 2)


def test_a_remnant_is_too_weak_to_besiege():
    table = play(marches(regiments=[FOOT | {"percent_lost": 99}], fen={"population": 40_000}), "war: move Foot to Fen")
    assert "Corvane has a strength of 26 in Fen, and needs 50 to besiege it." in table.sentences("Corvane")


def test_a_regiment_that_a_setup_puts_abroad_is_a_guest_until_it_is_ordered_to_war():
    table = marches(regiments=[regiment("Foot", province="Fen")])
    table.resolve()
    assert "siege-of-fen" not in table
    assert "siege-of-fen" in fight(table, "war: move Foot to Fen", "")


@pytest.mark.parametrize(("province", "lost"), [("Westmarch", 15), ("Fen", 40)])
def test_a_regiment_recovers_only_at_home(province, lost):
    table = marches(regiments=[regiment("Foot", province=province, percent_lost=40)])
    table.resolve()
    assert table["Foot"].percent_lost == lost


def at_sea(*regiments, people=()):
    return marches(*people, regiments=[regiment("Cogs", "fleet"), *regiments], east={"sea_lanes": ["Fen"]})


def test_a_sea_lane_needs_a_fleet_with_room():
    table = at_sea(*(regiment(name) for name in "ABC"))
    assert "Name a fleet" in table.submit("war: move A to Fen", "Corvane")[0]
    with refused("carry 2 regiments, and the order names 3"):
        table.submit("war: move Cogs, A, B, C to Fen", "Corvane")
    fight(table, "war: move Cogs, A, B to Fen", "")
    assert [table[name].province for name in ("Cogs", "A", "B", "C")] == ["fen", "fen", "fen", "eastmarch"]


def test_fleets_fight_with_the_naval_proficiencies():
    table = at_sea(regiment("Hulks", "fleet", "Fen", "Dray"), people=[general(naval_warcraft=4, naval_command=2)])
    fight(table, "war: move Cogs to Fen with Oda", "*/battle/fen/sea = 10")
    assert (table.rolls()["corvane/battle/fen/sea"].total, table["Cogs"].percent_lost) == (10 + 15 + 4, 15 - 2)
    assert "siege-of-fen" not in table
