"""Lines that could be taken for something other than what their writer meant."""

import pytest

from tests.domain.rulefile.games import play
from tests.table import GameTable
from tests.vale import QUIET, SETUP
from turnledger.domain.errors import Refusal


@pytest.mark.parametrize("line", ["set Aurel treasury by 500", "add Aurel treasury to 500", "add Aurel titles -Duke"])
def test_a_ruling_whose_words_say_the_opposite_of_its_verb_is_refused(line):
    with pytest.raises(Refusal):
        GameTable(SETUP + 'titles = "list"').rule(line)


def test_text_keeps_a_first_word_that_only_another_ruling_would_skip(vale):
    vale.rule("set Aurel motto by fire and sword")
    assert vale["Aurel"].motto == "by fire and sword"


def test_none_clears_optional_text_unless_it_is_quoted(vale):
    vale.rule("set Brand email none", 'set Brand motto "None"')
    assert (vale["Brand"].email, vale["Brand"].motto) == (None, "None")


@pytest.mark.parametrize("dash", "-−–—－‐‑‒")
def test_any_dash_on_a_modifier_is_a_minus(vale, dash):
    vale.rule(f"modify aurel/discontent {dash}2")
    assert [modifier["sum"] for modifier in vale.state.campaign["modifiers"].values()] == [-2]


@pytest.mark.parametrize("amount", ["-.5", "$.5", "-$500"])
def test_a_sign_or_point_beside_a_currency_mark_is_not_lost(vale, amount):
    with pytest.raises(Refusal):
        vale.submit(f"orders for Aurel\ngive {amount} to Brand")


def test_create_names_every_field_that_is_wrong_or_missing(vale):
    with pytest.raises(Refusal, match=r"(?s)treasury.*needs alignment"):
        vale.rule("create realm Corvin treasury=lots")


@pytest.mark.parametrize(("rich", "poor"), [("Aurel", "Brand"), ("Brand", "Aurel")])
def test_a_gift_can_be_paid_from_a_gift_whatever_the_givers_are_called(rich, poor):
    table = GameTable(SETUP, QUIET)
    table.rule(f"set {poor} treasury 0")
    table.submit(f"orders for {rich}\ngive 400,000 to {poor}")
    table.rule(f"set {rich} treasury 500,000")
    table.submit(f"orders for {poor}\ngive 900 to {rich}")
    table.resolve()
    assert [outcome.actor for outcome in table.outcomes("gave")] == [rich.lower(), poor.lower()]


@pytest.mark.parametrize(
    "field", ["cargo.Black Pepper", "cargo.black-pepper by", 'cargo."Black Pepper"', "cargo[Black Pepper] by"]
)
def test_a_key_of_several_words_is_read_however_it_is_marked(field):
    game = play('cargo = { per = "good" }\n[tables]\ngood = ["Black", "Black Pepper"]')
    game.rule(f"add Aurel {field} 2 + 3")
    assert game["Aurel"].cargo == {"Black Pepper": 5}
