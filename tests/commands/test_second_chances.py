"""What a GM could try for a second roll or a look ahead, and corrections on top of corrections."""

import tomllib

import pytest

from tests.domain.rules.kingdom.march import march, policy
from tests.vale import QUIET, SETUP
from turnledger.commands import Campaign, Refusal
from turnledger.commands.promises.fixtures import faces_of
from turnledger.domain import events as ev


def secret(campaign):
    return campaign.history().now.dice.secret


def test_a_refused_dice_file_says_nothing_of_the_rolls_that_the_real_dice_lead_to(tmp_path):
    answers, checked = set(), set()
    for seed in range(12):
        with Campaign.create(tmp_path / f"{seed}.ledger", tomllib.loads(SETUP), seed=str(seed)) as campaign:
            with pytest.raises(Refusal, match="dice:2") as refused:
                campaign.resolve(dice="*/event-* = 1\nnobody/nothing = 1")
            answers.add(str(refused.value))
            campaign.resolve()
            checked.add(any("/event-" in roll for roll in faces_of(campaign)))
    assert (len(answers), checked) == (1, {True, False})


def test_a_promoted_branch_never_shares_its_dice_with_another_that_could_roll_them_first(stored_vale):
    committed = secret(stored_vale)
    stored_vale.fork("scout", 0)
    stored_vale.on("scout").roll("d6", "anything")
    stored_vale.on("scout").whatif("twin", 1)
    stored_vale.promote("twin", "tidying", reroll=True)
    assert secret(stored_vale) == committed != secret(stored_vale.on("scout"))
    stored_vale.verify(rules=True)


def test_a_branch_that_is_ahead_of_canon_gets_dice_that_no_branch_holds(stored_vale):
    stored_vale.fork("scout", 0)
    stored_vale.on("scout").resolve()
    stored_vale.on("scout").whatif("twin", 2)
    stored_vale.promote("twin", "tidying", reroll=True)
    assert secret(stored_vale) != secret(stored_vale.on("scout"))
    stored_vale.resolve()
    stored_vale.verify(rules=True)


def test_a_secret_that_was_drawn_and_undone_survives_a_promotion_that_reaches_its_turn(stored_vale):
    stored_vale.resolve()
    drawn = secret(stored_vale)
    stored_vale.undo("oops")
    stored_vale.fork("ahead", 0)
    stored_vale.on("ahead").resolve()
    stored_vale.promote("ahead", "played aside", reroll=True)
    assert secret(stored_vale) == drawn


def test_orders_changed_by_promotion_after_an_undone_resolve_are_flagged(stored_vale):
    stored_vale.submit("orders for Aurel\ntax high")
    stored_vale.resolve()
    stored_vale.undo("oops")
    stored_vale.whatif("wiser", 1, orders="orders for Aurel\ntax low")
    stored_vale.unlock("a late mail")
    stored_vale.submit("orders for Brand\ntax low")
    assert stored_vale.promote("wiser", "misread").orders_changed == [(1, "aurel")]


def test_orders_changed_by_promotion_are_flagged_only_if_their_phase_has_been_rolled(stored_vale):
    stored_vale.submit("orders for Aurel\nbuild temple")
    stored_vale.resolve(through="event")
    stored_vale.whatif("early", 1, orders="orders for Aurel\nask: May I wait?")
    assert stored_vale.promote("early", "misread").orders_changed == []
    stored_vale.resolve(through=stored_vale.rules.action_phase)
    stored_vale.whatif("late", 1, orders="orders for Aurel\nbuild temple")
    assert stored_vale.promote("late", "misread").orders_changed == [(1, "aurel")]


def test_orders_changed_by_promotion_after_the_lock_are_flagged(stored_vale):
    stored_vale.submit("orders for Aurel\ntax high\norders for Brand\ntax high")
    stored_vale.lock()
    stored_vale.whatif("wiser", 1, orders="orders for Aurel\ntax low")
    assert stored_vale.promote("wiser", "misread").orders_changed == [(1, "aurel")]


def test_undoing_a_note_leaves_reopened_orders_open(stored_vale):
    stored_vale.resolve()
    stored_vale.undo("a late mail")
    stored_vale.unlock("a late mail")
    stored_vale.note("a slip")
    stored_vale.undo("a slip")
    assert not stored_vale.status().locked


@pytest.mark.parametrize("turn", [0, 1])
def test_a_later_correction_overrides_an_earlier_one(stored_vale, turn):
    stored_vale.resolve(dice=QUIET)
    stored_vale.whatif("first", turn, rulings="set Aurel motto Wrong")
    stored_vale.promote("first", "a slip")
    stored_vale.whatif("second", turn, rulings="set Aurel motto Right")
    assert stored_vale.on("second").show("aurel").entities["aurel"]["motto"] == "Right"
    stored_vale.on("second").verify(rules=True)


def test_a_ruling_on_a_field_that_a_corrected_setup_lacks_lapses(stored_vale):
    stored_vale.rule("set Aurel motto Onward", "flavour")
    found = stored_vale.whatif("bare", 0, setup=tomllib.loads(SETUP.partition("[fields.realm]")[0]))
    assert [each.text for each in found.lapsed] == ["set Aurel motto Onward"]


def test_an_order_that_names_a_house_rule_lapses_once_that_is_dropped(stored_vale):
    stored_vale.rule("table festivals.jubilee gold=1000, mood=1", "a house rule")
    stored_vale.submit("orders for Aurel\nhold jubilee festival")
    stored_vale.resolve(dice=QUIET)
    found = stored_vale.whatif("plain", 1, drop=["1/gm/ruling/gm"])
    assert [each.text for each in found.lapsed] == ["hold jubilee festival"]


@pytest.mark.parametrize(
    "setup", [{"realm": "Aurel"}, {"realm": ["Aurel"]}, {"realm": 3}, {"realm": [{1: 2}]}, {"options": {1: 2}}, {1: 2}]
)
def test_a_mapping_of_the_wrong_shape_is_refused(tmp_path, setup):
    with pytest.raises(Refusal):
        Campaign.create(tmp_path / "new.ledger", {"name": "Vale", "rules": "dominions"} | setup)
    assert not list(tmp_path.iterdir())


def test_an_empty_post_is_answered_with_the_actors_name(stored_vale):
    with pytest.raises(Refusal, match="orders for Aurel"):
        stored_vale.submit("", actor="aurel")


def test_a_standing_order_is_hidden_once_what_it_names_is_a_secret():
    table = march(policy("Old Roads", complexity=5))
    table.submit("orders for Ilse\nevery turn: pursue Old Roads with history")
    table.rule("set Old Roads secret yes")
    table.resolve("*/pursue/* = 1")
    assert [e.text for e in table.seen("ilse") if isinstance(e, ev.OrderGiven)] == ["pursue Old Roads with history"]
    assert not [e for e in table.seen("public") if isinstance(e, ev.OrderGiven)]
