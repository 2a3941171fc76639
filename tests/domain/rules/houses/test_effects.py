"""Attacks in the source's own words, questions about free text, intra-turn orders, and our default for defence."""

import pytest

from tests.domain.rules.houses.court import attack_succeeded, court, play, totals_and_targets

TRADE = "week 1 offensive resources: Increase western trade routes."


@pytest.mark.parametrize(
    "intent", ["Destroy House Dove's Military", "weaken the military of Dove.", "Raid Dove military"]
)
def test_a_hostile_verb_with_a_house_and_a_stat_is_an_attack(intent):
    assert attack_succeeded(play(court(), "ash/offensive = 1", ash=f"week 1 offensive military: {intent}"))


def test_a_friendly_verb_with_a_house_and_a_stat_stays_free_text():
    assert not attack_succeeded(
        play(court(), "ash/offensive = 1", ash="week 1 offensive military: Support Dove's military")
    )


def test_the_gm_is_asked_once_what_free_text_needs_and_the_house_is_not_told():
    table = play(court(), ash=TRADE)
    assert table.outcomes("needs_asked", viewer="Ash") == []
    assert play(table).questions() == ["1/ash/needs-asked/offensive"]


@pytest.mark.parametrize(("number", "banks"), [(5, {}), (6, {"Increase western trade routes.": 5})])
def test_giving_the_number_closes_the_question_and_completes_a_bank_that_is_enough(number, banks):
    table = play(court(), "ash/offensive = 5", ash=TRADE)
    table.rule(f"needs Ash {number}: increase western trade routes")
    assert table["Ash"].intents == banks
    assert table.questions() == ([] if banks else ["2/ash/result/offensive"])


def test_giving_the_number_pools_the_banks_of_allies_and_leaves_a_held_bank_alone():
    table = play(
        court(), "*/offensive = 5", ash=f"{TRADE} (with Birch)", birch=f"{TRADE} (with Ash)", dove=f"{TRADE} (hold)"
    )
    table.rule("needs Ash 7: Increase western trade routes", "needs Dove 1: Increase western trade routes")
    assert [table[house].banked for house in ("Ash", "Birch", "Dove")] == [0, 0, 7]


@pytest.mark.parametrize(("face", "questions"), [(5, ["1/ash/use-succeeded/influence"]), (6, [])])
def test_a_house_may_order_an_intra_turn_roll(face, questions):
    table = play(court(), f"ash/use/influence = {face}", ash="use influence: Get a meeting with the king")
    assert (table["Ash"].current_influence, table.questions()) == (5, questions)


@pytest.mark.parametrize(("effect", "needed", "questions"), [(True, 6 + 5 // 2, 0), (False, 6, 1)])
def test_half_the_bank_of_a_defensive_turn_adds_to_what_an_attack_needs(effect, needed, questions):
    table = court({"defence_effect": effect})
    attack = "week 1 offensive chi: attack Birch military"
    play(table, "birch/defensive = 2", ash=attack, birch="week 1 defensive chi: Guard the gates")
    assert (totals_and_targets(table), len(table.questions())) == ([(0, needed)], questions)


def test_a_guard_from_an_earlier_week_counts_until_the_house_gives_it_up():
    table, attack = court(), "week 2 offensive chi: attack Birch military"
    play(table, "birch/defensive = 1", ash=attack, birch="week 1 defensive chi: Guard the gates")
    assert totals_and_targets(table) == [(0, 6 + 3 // 2)]
    assert totals_and_targets(play(table, birch="week 1 offensive chi: Study the stars")) == [(0, 6)]
