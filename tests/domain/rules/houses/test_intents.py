"""Banking, success, damage and allies. A first offensive turn that nobody targets is the stat plus 3, less the die."""

import pytest

from tests.domain.rules.houses.court import attack_succeeded, court, modifier, play, totals_and_targets
from turnledger.domain.errors import Refusal

RAID = "week 1 offensive resources: attack Birch military"
KEY = "attack birch military"


@pytest.mark.parametrize(
    ("must_exceed", "die", "succeeds"), [(False, 5, False), (False, 4, True), (True, 4, False), (True, 3, True)]
)
def test_an_attack_needs_the_targets_stat(must_exceed, die, succeeds):
    table = play(court({"must_exceed": must_exceed}), f"* = {die}", ash=RAID)
    assert attack_succeeded(table) == succeeds
    assert table["ash"].intents == ({} if succeeds else {KEY: 10 - die})


def test_an_attack_needs_the_current_stat_and_at_least_one():
    weakened = {"modifiers": [modifier("military", -1)], "debt": {"military": 2}}
    assert totals_and_targets(play(court(birch=weakened), ash=RAID)) == [(0, 3)]
    assert totals_and_targets(play(court(birch={"debt": {"military": 9}}), ash=RAID)) == [(0, 1)]
    assert totals_and_targets(play(court(tables={"least_needed": 2}, birch={"debt": {"military": 9}}), ash=RAID)) == [
        (0, 2)
    ]


def test_success_spends_that_intents_whole_bank_and_raises_a_question():
    table = play(court(ash={"intents": {KEY: 5, "Trade": 2}}), "* = 1", ash=RAID)
    assert (table["ash"].intents, table["ash"].victories, table["birch"].military) == ({"Trade": 2}, {"birch": 1}, 6)
    assert table.questions() == ["1/ash/result/birch/military"]


def test_successes_do_not_expire():
    table = play(court(), "* = 8", ash=RAID)
    for _ in range(3):
        play(table, ash="week 1 offensive chi: Scry")
    assert totals_and_targets(play(table, "* = 6", ash=RAID)) == [(6, 6)]


def test_hold_banks_what_would_have_succeeded():
    table = play(court(), "* = 1", ash=f"{RAID} (hold)")
    assert (attack_succeeded(table), table["ash"].banked) == (False, 7)
    assert attack_succeeded(play(table, ash=RAID))


def test_the_bank_stops_at_the_stat_with_its_modifiers_whatever_the_debt():
    table = court(ash={"modifiers": [modifier("resources", -2)], "debt": {"resources": 3}, "intents": {"Trade": 4}})
    assert play(table, "* = 1", ash="week 1 offensive resources: trade")["ash"].intents == {"Trade": 5}


def test_each_intent_has_its_own_bank():
    table = play(court(), "* = 1", ash="week 1 offensive resources: Trade\nweek 2 defensive influence: Guard")
    assert (table["ash"].intents, table["ash"].banked) == ({"Guard": 3, "Trade": 7}, 10)


def test_a_smaller_stat_keeps_less_of_a_bank_and_the_house_is_warned():
    table = court(ash={"intents": {"Trade": 7}})
    assert table.submit("week 1 offensive chi: Trade", "ash") == [
        "Ash has 7 banked for that, and its chi can keep only 4 of them."
    ]
    assert play(table)["ash"].banked == 4


@pytest.mark.parametrize(("tables", "total"), [({}, 8), ({"total_multiple": 3}, 10)])
def test_a_house_brings_at_most_twice_its_stat(tables, total):
    table = court(tables=tables, ash={"intents": {"attack Dove resources": 4}})
    assert totals_and_targets(play(table, "* = 1", ash="week 1 offensive chi: attack Dove resources")) == [(total, 9)]


def test_free_text_only_banks_until_the_gm_says_what_it_needs():
    table = play(court(), "* = 1", ash="week 1 offensive resources: Open the west road")
    assert (table["ash"].banked, table.questions()) == (7, ["1/ash/needs-asked/offensive"])
    table.rule("needs Ash 9: open the WEST road")
    assert totals_and_targets(play(table, "* = 7")) == [(8, 9)]
    play(table, "* = 6")
    assert "The efforts of Ash succeed: “Open the west road”" in table.sentences("ash")
    assert (table["ash"].banked, table["ash"].needs, table.questions()) == (0, {}, ["3/ash/result/offensive"])


def test_the_gm_may_give_an_attack_another_number_which_a_cancel_does_not_shake_off():
    table = court(ash={"intents": {KEY: 3}})
    table.rule("needs Ash 11: attack Birch military")
    assert totals_and_targets(play(table, "* = 1", ash=f"cancel attack Birch military\n{RAID}")) == [(9, 11)]


def test_the_gm_is_told_when_a_number_is_for_an_intent_that_the_house_does_not_have():
    table = court()
    table.rule("needs Ash 3: Tarde")
    assert table.sentences() == ["Ash will need 3 successes for “Tarde”, which it has not taken up so far."]


def test_cancelled_successes_are_gone():
    table = play(court(ash={"intents": {KEY: 5}}), ash="cancel attack Birch military")
    assert table.sentences("ash") == ["Ash calls off an attack on the military of Birch, giving up 5 successes."]
    assert table["ash"].intents == {}


def test_cancelling_what_is_not_under_way_is_refused():
    with pytest.raises(Refusal, match='Did you mean "Trade west"'):
        court(ash={"intents": {"Trade west": 1}}).submit("cancel trade wset", "ash")


def test_attack_damage_lowers_the_stat_in_place_of_a_question():
    table = play(court({"attack_damage": 2}), "* = 1", ash=RAID)
    assert (table["birch"].military, table.questions()) == (4, [])
    assert "Attacked by Ash, Birch sees its military fall by 2, to 4." in table.sentences("public")


def test_a_week_is_played_on_the_values_that_it_began_with():
    table = court({"attack_damage": 1, "defence_effect": False}, birch={"debt": {"military": 1}})
    play(table, "* = 1", ash=RAID, birch="week 1 defensive military: Drill", dove=RAID, cedar=RAID.replace("1", "2"))
    assert totals_and_targets(table) == [(9, 5), (11, 5), (7, 4)]
    assert table.rolls()["birch/defensive"].modifiers["military"] == 6
    assert table["birch"].military == 3


def test_damage_stops_at_zero_and_a_later_attack_on_that_stat_fails():
    attack = "week 1 offensive resources: attack Dove chi"
    table = play(court({"attack_damage": 3}), "* = 1", ash=attack, birch=attack.replace("1", "2"))
    assert (table["dove"].chi, table["dove"].rank, table["dove"].immune) == (0, "minor", "chi")
    assert table.failures() == ["Dove has no chi, and is immune to attacks on it."]


def joint(allies, week=1, marks=""):
    return f"week {week} offensive resources: attack Dove resources (with {allies}) {marks}"


@pytest.mark.parametrize(
    ("dice", "total"),
    [
        ((5, 4, 3), 5 + 2 + 1),  # 5, 5 and 5
        ((8, 2, 2), 7 + 3 + 1),  # 2, 7 and 6: a third of 2 counts as 1
        ((9, 8, 1), 7 + 1 + 1),  # 1, 1 and 7
        ((3, 9, 8), 7 + 0 + 0),  # an ally with no successes adds none
    ],
)
def test_allies_count_in_full_by_half_and_by_a_third(dice, total):
    thrown = "ash/* = {}\nbirch/* = {}\ncedar/* = {}".format(*dice)
    table = play(court(), thrown, ash=joint("Birch, Cedar"), birch=joint("Ash and Cedar"), cedar=joint("Ash, Birch"))
    assert totals_and_targets(table) == [(total, 9)]
    assert attack_succeeded(table) == (total >= 9)


def test_the_least_share_of_an_ally_can_be_overridden():
    table = play(court(tables={"least_share": 0}), "* = 8", ash=joint("Birch"), birch=joint("Ash"))
    assert totals_and_targets(table) == [(2, 9)]


def test_allies_bring_their_banks_spend_them_all_and_strike_once():
    bank = {"intents": {"attack Dove resources": 6}}
    table = play(court({"attack_damage": 1}, ash=bank, birch=bank), ash=joint("Birch"), birch=joint("Ash"))
    assert totals_and_targets(table) == [(9, 9)]
    assert (table["ash"].banked, table["birch"].banked, table["dove"].resources) == (0, 0, 8)
    assert play(table).rolls() == {}


def test_allies_who_fall_short_each_bank_their_own():
    table = play(court(), "* = 6", ash=joint("Birch"), birch=joint("Ash"))
    assert (table["ash"].banked, table["birch"].banked) == (4, 3)


@pytest.mark.parametrize(
    "birch",
    [
        "week 1 offensive resources: attack Dove resources",
        "week 1 offensive resources: attack Dove influence (with Ash)",
        joint("Ash", marks="(hold)"),
    ],
)
def test_an_ally_must_name_the_house_share_its_intent_and_not_hold(birch):
    table = play(court(), "* = 3", ash=joint("Birch"), birch=birch)
    assert totals_and_targets(table)[0] == (7, 9)
    assert "Ash goes without the help of Birch in week 1." in table.sentences("ash")


def test_an_allys_ally_joins_the_same_effort():
    table = play(court(), "* = 4", ash=joint("Birch"), birch=joint("Ash, Cedar"), cedar=joint("Birch"))
    assert totals_and_targets(table) == [(6 + 2 + 1, 9)]


@pytest.mark.parametrize("marks", ["", "(hold)"])
def test_an_ally_in_the_earlier_week_brings_its_bank_to_the_later(marks):
    table = play(court(), "ash/* = 2\nbirch/* = 5", ash=joint("Birch", marks=marks), birch=joint("Ash", week=2))
    assert totals_and_targets(table)[-1] == (7 + 2, 9)  # Ash rolled 8, and could bank 7
    assert (table["ash"].banked, table["ash"].victories) == (0, {"dove": 1})


def test_an_ally_in_the_later_week_does_not_help_the_earlier_even_with_last_months_turn():
    table = play(court(), "* = 7", ash=joint("Birch"), birch=joint("Ash", week=2))
    assert totals_and_targets(play(table)) == [(3, 9), (3 + 1, 9)]


def test_allies_in_free_text_need_the_highest_number_given_to_any():
    table = court(ash={"needs": {"Dam the river": 4}}, birch={"needs": {"dam the river": 7}})
    order = "week 1 offensive resources: Dam the river (with {})"
    assert totals_and_targets(play(table, "* = 5", ash=order.format("Birch"), birch=order.format("Ash"))) == [(7, 7)]
    assert "The efforts of Ash and Birch succeed: “Dam the river”" in table.sentences("birch")


def test_a_house_that_leaves_takes_attacks_on_it_and_alliances_with_it_along():
    table = play(court(), "* = 8", ash=RAID, cedar=joint("Birch"))
    table.submit(joint("Birch"), "ash")
    table.submit(RAID, "dove")
    table.rule("remove Birch")
    assert table["ash"].intents == {}
    play(table)
    assert set(table.rolls()) == {"ash/offensive", "cedar/offensive"}
    assert table.failures() == ["There is no Birch any more."]


def test_a_bank_follows_its_target_through_a_change_of_name():
    table = play(court(), "* = 7", ash=RAID)
    table.rule("set Birch name Silver Bough")
    assert totals_and_targets(play(table, "* = 5", ash=RAID.replace("Birch", "Silver Bough"))) == [(3 + 3, 6)]
