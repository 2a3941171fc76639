import pytest

from turnledger.domain.errors import Refusal


@pytest.mark.parametrize(
    "line",
    [
        "set Aurel treasury 1,500",
        "set aurel.treasury = 1500",
        "Set Aurel Treasury to 1 500",
        "add Aurel treasury -498,500",
    ],
)
def test_set_and_add_change_a_field(vale, line):
    vale.rule(line)
    assert vale["aurel"].treasury == 1_500


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("set Aurel tresury 5", 'Did you mean "treasury"'),
        ("set Aurell treasury 5", 'Did you mean "Aurel"'),
        ("set Aurel treasury lots", "not a number"),
        ("set Aurel treasury", "value is missing"),
        ("add Aurel military -2", "at least 0"),
        ("set Aurel tax punitive", "not a known tax"),
        ("set Aurel population 5", "is computed"),
        ("set 0101 bases 11", "at most 10"),
        ("set Aurel name Brand", "is taken"),
        ("set Aurel name GM", "reserved"),
        ("create realm Brand alignment=N", "is taken"),
        ("create realm Cor", "needs alignment"),
        ("create relm Cor", 'Did you mean "realm"'),
        ("option hardship_rize 1", 'Did you mean "hardship_rise"'),
        ("table structures.tempel.gold 1", 'Did you mean "temple"'),
        ("transfer 300,001 from Brand to Aurel", "Brand has 300,000"),
        ("modify aurel/discontnt 2", 'Did you mean "discontent"'),
        ("answer: Yes", "--answers"),
    ],
)
def test_a_ruling_is_checked_against_type_range_and_rules(vale, line, message):
    with pytest.raises(Refusal, match=message):
        vale.rule(line)


def test_a_ruling_updates_computed_fields_at_once(vale):
    vale.rule("set 0201 owner Aurel", "add 0101 structures temple; palace")
    assert (vale["aurel"].population, vale["0101"].structures) == (36, ["temple", "palace"])
    vale.rule("set 0201 owner none")
    assert vale["aurel"].population == 30


def test_whoever_sees_a_field_sees_it_change_and_only_those_addressed_see_why(vale):
    vale.rule("add Aurel treasury 5", "set Aurel player A. Secret", "set Aurel motto Onward")
    assert [len(vale.outcomes(viewer=viewer)) for viewer in ("gm", "aurel", "brand")] == [3, 2, 1]
    assert "test" not in str(vale.seen("aurel"))
    assert (vale.entities("brand")["aurel"]["motto"], "player" in vale.entities("aurel")["aurel"]) == ("Onward", False)


def test_a_player_joins_in_one_ruling(vale):
    vale.rule('create realm "Cor Vale" alignment=cg treasury=50,000 player="A = B"', "set 0201 owner Cor Vale")
    vale.submit("tax low", "Cor Vale")
    vale.resolve()
    assert (vale["cor vale"].treasury, vale["cor vale"].player) == (50_000 + 6 * 400, "A = B")


def test_a_renamed_entity_keeps_its_id_and_answers_to_both(vale):
    vale.rule("set Brand name New Brandenburg")
    vale.submit("give 1 to New Brandenburg\ngive 2 to Brand", "Aurel")
    assert [order.args["actor"] for order in vale.state.orders["aurel"]] == ["brand", "brand"]


def test_removal_clears_mentions_and_retires_the_id(vale):
    vale.rule("remove Brand")
    assert ("brand" in vale, vale["0301"].owner) == (False, None)
    with pytest.raises(Refusal, match="once was"):
        vale.rule("create realm Brand alignment=N")


def test_a_house_rule_counts_from_the_turn_in_which_it_is_made(vale):
    vale.resolve()
    vale.rule("table maintenance 1,000")
    vale.resolve()
    assert vale["aurel"].treasury == 500_000 + 2 * 30_000 - 25_000 - 1_000


def test_a_modifier_is_named_on_matching_rolls_for_its_turns(vale):
    vale.rule("modify Aurel/hardship -3 for 2 turns: Blight", "modify */hardship +1")
    seen = []
    for _ in range(3):
        vale.resolve()
        seen.append((vale.rolls()["aurel/hardship"].modifiers, vale.rolls()["brand/hardship"].total))
    assert seen == [({"Blight": -3, "ruling": 1}, 21), ({"Blight": -3}, 20), ({}, 20)]


def test_transfer_moves_money(vale):
    vale.rule("transfer 1,000 gp from Aurel to Brand")
    assert (vale["aurel"].treasury, vale["brand"].treasury) == (499_000, 301_000)


def test_an_answer_settles_a_question_for_whoever_asked(vale):
    vale.submit("ask: Is the pass open?", "Aurel")
    vale.resolve()
    with pytest.raises(Refusal, match='Did you mean "set"'):
        vale.rule("sett Aurel treasury 1", answers="1/aurel/asked")
    vale.rule("Only until winter.", answers="1/aurel/asked")
    assert vale.questions() == []
    assert ("Only until winter." in vale.sentences("aurel")[0], vale.sentences("brand")) == (True, [])


def test_a_question_lapses_after_the_turns_that_the_option_gives(vale):
    vale.rule("option question_turns 2")
    vale.submit("ask: Anyone there?", "Aurel")
    waiting = []
    for _ in range(3):
        vale.resolve()
        waiting.append(len(vale.questions()))
    assert waiting == [1, 1, 0]
