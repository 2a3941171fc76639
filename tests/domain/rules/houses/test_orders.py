"""How orders are read, and which are refused."""

import pytest

from tests.domain.rules.houses.court import court
from turnledger.domain.errors import Refusal


def read(line, table=None):
    table = table or court()
    assert table.submit(line, "ash") == []
    view = table.view("ash")
    return view.orders(view.actors()[0])[0].spell(view)


@pytest.mark.parametrize(
    "intent",
    [
        "Attack birch MILITARY.",
        "attack Birch's military",
        "attack House Birch’s Military",
        "attack the military of Birch",
        'attack "Birch", military  # at last',
    ],
)
def test_an_attack_may_be_worded_in_several_ways(intent):
    assert read(f"Week 1, offensive turn with chi: {intent}") == "week 1 offensive chi: attack Birch military"


@pytest.mark.parametrize(
    "marks",
    [
        "(inward) (hold) (with Cedar, Dove)",
        "(With Dove and Cedar)(HOLD), (inwards).",
        "(hold, inward, together with Cedar, Dove)",
    ],
)
def test_marks_come_in_any_order_and_other_brackets_are_text(marks):
    spelt = "week 2 defensive chi: Ward the gate (north) (inward) (hold) (with Cedar, Dove)"
    assert read(f"week 2 defensive chi: Ward the gate (north) {marks}") == spelt


def test_a_name_that_ends_in_a_possessive_can_be_attacked():
    table = court()
    table.rule("set Birch name Saint Anne's")
    assert read("week 1 offensive chi: attack Saint Anne's chi", table).endswith("attack Saint Anne's chi")


@pytest.mark.parametrize(
    ("intent", "why"),
    [
        ("attack Brich military", 'Did you mean "Birch"'),
        ("attack Birch millitary", 'Did you mean "military"'),
        ("attack Birch", "stops too soon"),
        ("attack the problem of poverty", "names a house and one of its stats"),
        ("attack Birch military at dawn", "does not fit"),
        ("atack Birch military", 'Did you mean "attack Birch military"'),
        ("attack Ash military", "cannot attack itself"),
        ("attack Birch military (with Birch)", "attack on itself"),
        ("Trade (with Ash)", "its own ally"),
        ("Trade (with Ceder)", 'Did you mean "Cedar"'),
        ("Trade (hodl)", 'Did you mean "hold"'),
        ("Trade (hold) in the west", "come last"),
        ("Trade (with Birch", "closing bracket"),
        ("(hold)", "intent is missing"),
    ],
)
def test_a_slip_in_an_intent_is_refused_and_never_taken_for_free_text(intent, why):
    with pytest.raises(Refusal, match=why):
        court().submit(f"week 1 offensive chi: {intent}", "ash")


def test_free_text_that_looks_like_an_attack_gets_a_warning():
    assert court().submit("week 1 offensive chi: Study House Birch's Military", "ash") == [
        'That is free text, for the GM to judge. An attack reads "attack Birch military".'
    ]


@pytest.mark.parametrize(
    ("more", "why"),
    [
        ("week 2 offensive military: Raid", "one offensive turn"),
        ("week 1 defensive military: Drill", "another week"),
        ("week 2 defensive chi: Ward", "another stat"),
        ("week 3 defensive military: Drill", "no week 3"),
        ("week 2 defensive military: Drill\naction: Feast", "2 actions"),
        ("plan chi: A hermit\nplan military: A school", "one such order"),
    ],
)
def test_a_month_has_two_turns_that_differ_in_type_week_and_stat(more, why):
    with pytest.raises(Refusal, match=why):
        court().submit(f"week 1 offensive chi: Scry\n{more}", "ash")


def test_a_house_is_warned_of_a_turn_that_it_leaves_unused():
    table = court()
    table.submit("week 1 offensive chi: Scry", "ash")
    view = table.view("ash")
    assert [list(table.rules.warnings(view, house)) for house in view.actors()[:2]] == [
        ["Ash has ordered no defensive turn, and nothing repeats for a house that has sent orders."],
        [],
    ]
