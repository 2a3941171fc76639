"""The turn table, the month, and turns that repeat."""

import pytest

from tests.domain.rules.houses.court import court, modifier, play
from turnledger.domain.errors import Refusal

BOTH = "week 1 offensive resources: Trade\nweek 2 defensive influence: Guard"


def modifiers(table, kind, house="ash"):
    return table.rolls()[f"{house}/{kind}"].modifiers


@pytest.mark.parametrize(
    ("kind", "untargeted", "targeted", "inward", "static", "dynamic"),
    [("offensive", 2, -1, -1, -1, 1), ("defensive", -1, 2, 1, 2, -1)],
)
def test_each_row_of_the_turn_table(kind, untargeted, targeted, inward, static, dynamic):
    table = play(court(), ash=f"week 1 {kind} resources: Trade")
    assert modifiers(table, kind) == {"resources": 7, "not targeted": untargeted, "dynamic": dynamic}
    play(table, ash=f"week 1 {kind} resources: Trade (inward)", birch="week 1 offensive chi: attack Ash military")
    assert modifiers(table, kind) == {"resources": 7, "targeted": targeted, "static": static, "inward": inward}


@pytest.mark.parametrize(("die", "successes"), [(1, 4), (4, 1), (5, 0), (6, 0)])
def test_successes_are_the_stat_less_the_die_and_at_least_zero(die, successes):
    table = play(court(), f"ash/defensive = {die}", ash="week 1 defensive resources: Guard")  # 7 - 1 - 1
    assert table["ash"].banked == successes


def test_modifiers_and_debt_count_in_the_roll():
    table = court(ash={"modifiers": [modifier("chi", 2, "Omen"), modifier("military", 3)], "debt": {"chi": 1}})
    play(table, "ash/offensive = 5", ash="week 1 offensive chi: Scry")
    assert modifiers(table, "offensive") == {"chi": 4, "for Omen": 2, "debt": -1, "not targeted": 2, "dynamic": 1}
    assert table["ash"].banked == 3


def test_a_house_is_targeted_only_in_the_week_of_the_attack_even_a_held_one():
    table = play(court(), ash=BOTH, birch="week 2 offensive chi: attack Ash chi (hold)")
    assert "not targeted" in modifiers(table, "offensive")
    assert "targeted" in modifiers(table, "defensive")


@pytest.mark.parametrize(
    ("second", "row"),
    [
        ("week 1 offensive resources:  TRADE   west (hold) (inward)", "static"),
        ("week 2 offensive resources: Trade west", "dynamic"),
        ("week 1 defensive resources: Trade west", "dynamic"),
        ("week 1 offensive chi: Trade west", "dynamic"),
        ("week 1 offensive resources: Trade east", "dynamic"),
    ],
)
def test_a_turn_is_static_if_week_type_stat_and_intent_are_last_months(second, row):
    table = play(play(court(), ash="week 1 offensive resources: Trade west"), ash=second)
    assert row in modifiers(table, second.split()[2])


def test_a_turn_from_two_months_ago_is_dynamic():
    table = play(play(play(court(), ash=BOTH), ash="week 2 defensive influence: Guard"), ash=BOTH)
    assert "dynamic" in modifiers(table, "offensive")
    assert "static" in modifiers(table, "defensive")


@pytest.mark.parametrize("kind", ["offensive", "defensive"])
def test_the_calendar_favours_and_opposes_stats_and_comes_round_again(kind):
    months = [{"name": "Bear", "favours": ["chi"]}, {"name": "Dog", "opposes": ["chi"]}, {"name": "Fox"}]
    table, seen = court({"months": months}), []
    for _ in range(4):
        play(table, ash=f"week 1 {kind} chi: Scry")
        seen.append([value for name, value in modifiers(table, kind).items() if "month" in name])
    assert seen == [[1], [-1], [], [1]]


@pytest.mark.parametrize(("accord", "bonus"), [("corresponds", [1]), ("opposes", [-1]), ("neither", [])])
def test_a_ruling_on_the_month_replaces_the_calendar_for_one_turn_of_one_month(accord, bonus):
    table = court({"months": [{"name": "Bear", "favours": ["resources"]}]})
    table.rule(f"month Ash offensive {accord}")
    play(table, ash=BOTH)
    assert [value for name, value in modifiers(table, "offensive").items() if "month" in name] == bonus
    assert not any("month" in name for name in modifiers(table, "defensive"))
    assert modifiers(play(table), "offensive")["corresponds to the month"] == 1


def test_a_ruling_on_the_month_cannot_follow_its_roll():
    table = play(court(), through="week-1", ash=BOTH)
    with pytest.raises(Refusal, match="already"):
        table.rule("month Ash offensive opposes")
    table.rule("month Ash defensive opposes")
    assert modifiers(play(table), "defensive")["opposes the month"] == -1


def test_the_twelve_months_make_a_year():
    table = court()
    dates = [table.rules.date(table.view().options, turn).label for turn in (1, 12, 13)]
    assert dates == ["Month of the Bear, year 1", "Month of the Magpie, year 1", "Month of the Bear, year 2"]
    assert len(play(court({"months": []}), ash=BOTH).rolls()) == 2


def test_a_house_that_sends_nothing_repeats_its_turns_with_their_marks():
    table = play(play(court(), ash="week 2 offensive resources: Trade (inward)"))
    assert modifiers(table, "offensive") == {"resources": 7, "not targeted": 2, "static": -1, "inward": -1}
    assert table.rolls()["ash/offensive"].phase == "week-2"


@pytest.mark.parametrize(
    ("block", "rolled"),
    [
        ("ask: Is it raining?", {"ash/offensive", "ash/defensive"}),
        ("plan chi: Find a hermit", {"ash/offensive", "ash/defensive"}),
        ("cancel trade", {"ash/defensive"}),
        ("week 1 offensive chi: Scry", {"ash/offensive"}),
        ("action: Throw a party", set()),
        ("", {"ash/offensive", "ash/defensive"}),
    ],
)
def test_only_a_turn_or_an_action_stops_the_repeats(block, rolled):
    table = play(court(), ash=BOTH)
    table.submit(f"orders for Ash\n{block}\nend")
    assert set(play(table).rolls()) == rolled


def test_an_intent_that_succeeded_does_not_repeat_but_is_static_if_ordered_again():
    attack = "week 1 offensive resources: attack Dove chi"
    assert play(play(court(), "* = 1", ash=attack)).rolls() == {}
    assert "static" in modifiers(play(play(court(), "* = 1", ash=attack), ash=attack), "offensive")


def test_an_attack_on_a_stat_that_has_become_immune_does_not_repeat():
    table = play(court(), ash="week 1 offensive chi: attack Dove chi")
    table.rule("set Dove chi 0")
    assert play(table).sentences("ash") == [
        "Ash cannot repeat its offensive turn in week 1. Dove has no chi, and is immune to attacks on it."
    ]


def test_orders_in_mid_month_must_fit_the_turn_that_was_repeated():
    table = play(play(court(), ash=BOTH), through="week-1")
    for line, why in [
        ("week 2 offensive chi: Scry", "one offensive turn"),
        ("week 2 defensive resources: Hoard", "another stat"),
        ("week 1 defensive chi: Ward", "too late"),
        ("week 2 defensive chi: Ward\naction: Feast", "1 action"),
    ]:
        with pytest.raises(Refusal, match=why):
            table.submit(line, "ash")
    play(table, ash="week 2 defensive chi: Ward\nask: Was that in time?")
    assert modifiers(table, "defensive")["chi"] == 4
    assert "2/ash/asked" in table.questions()


def test_a_longer_month_plays_each_week_apart_and_all_but_the_first_in_the_second_phase():
    table = court({"weeks": 4})
    both = "week 3 offensive resources: Trade\nweek 4 defensive influence: Guard"
    play(table, ash=both, birch="week 4 offensive chi: attack Ash chi")
    assert "not targeted" in modifiers(table, "offensive")
    assert "targeted" in modifiers(table, "defensive")
    assert {roll.phase for roll in table.rolls().values()} == {"week-2"}
    table.rule("option weeks 3")
    assert set(play(table).rolls()) == {"ash/offensive"}
    assert [move["week"] for move in table["ash"].last_turns] == [3]


def test_a_setup_can_give_last_months_turns():
    last = {"week": 1, "type": "offensive", "stat": "chi", "intent": "attack Dove's chi (hold)"}
    table = play(court(ash={"last_turns": [last]}), "* = 1")
    assert table["ash"].intents == {"attack dove chi": 4}


def test_an_overridden_turn_table_and_die_count():
    table = play(court(tables={"offensive": {"dynamic": 5}, "die": 12}), "* = 12", ash=BOTH)
    assert modifiers(table, "offensive") == {"resources": 7, "not targeted": 2, "dynamic": 5}
    assert table["ash"].banked == 2
    table.rule("use Ash chi: Scry")
    assert table.rolls()["ash/use/chi"].sides == 12
