"""Judging inside the turn: `resolve --hold`."""

import pytest

from tests.vale import QUIET
from turnledger.commands import Refusal

SIEGE = "1/aurel/acted"


@pytest.fixture
def held(stored_vale):
    stored_vale.submit("action: Besiege the hill fort", "Aurel")
    stored_vale.lock()
    stored_vale.resolve(dice=QUIET, hold=True)
    return stored_vale


def test_an_answer_given_while_held_is_in_the_report_of_that_turn_and_not_the_next(held, shell):
    held.rule(["answer: The fort falls.", "set 0201 owner Aurel"], "The siege", answers=SIEGE)
    assert held.resolve(turn=1).open_turn == 2
    held.resolve(dice=QUIET)
    first = shell("report", "--turn", 1, "--as", "Aurel")
    assert "The fort falls." in first
    assert "after orders were locked" not in first
    assert "The fort falls." not in shell("report", "--turn", 2, "--as", "Aurel")
    assert held.verify(rules=True).rules_agree


def test_a_held_turn_takes_no_orders_and_keeps_its_keys_back(held):
    status = held.status()
    assert (status.turn, status.held, status.phases_left) == (1, True, [])
    for refused in (lambda: held.submit("tax high", "Brand"), held.lock, lambda: held.unlock("Late")):
        with pytest.raises(Refusal, match="held open"):
            refused()
    with pytest.raises(Refusal, match="keys would give away"):
        held.proof(1)
    with pytest.raises(Refusal, match="held already"):
        held.resolve(hold=True)


def test_holding_changes_no_result(held):
    held.undo("To compare")
    held.resolve()
    plain = held.history().now.digest()
    held.undo("To compare")
    held.resolve(hold=True)
    held.resolve()
    assert held.history().now.digest() == plain


def test_undoing_the_close_holds_the_turn_again(held, shell):
    assert "Turn 1 is closed" in shell("resolve")
    assert "held open" in shell("undo", "--reason", "One more answer")
    assert held.status().held


def test_a_turn_can_be_held_only_if_it_raises_questions(stored_vale):
    assert not stored_vale.resolve(dice=QUIET, hold="questions").held
    stored_vale.submit("ask: Is the pass open?", "Brand")
    assert stored_vale.resolve(dice=QUIET, hold="questions").held
    assert stored_vale.verify(rules=True).rules_agree


def test_a_modifier_given_while_held_applies_to_the_next_turn(held):
    held.rule("modify aurel/discontent by 3: omens", "A good sign")
    held.resolve()
    held.resolve(dice=QUIET)
    assert held.sql("select modifiers from rolls where id = '2/aurel/discontent'")[0]["modifiers"]["omens"] == 3


def test_autoplay_closes_a_held_turn_without_filing_orders_for_it(held):
    held.autoplay(1)
    assert held.sql("select actor from orders where turn = 1") == [{"actor": "aurel"}]
