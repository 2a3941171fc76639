import pytest

from turnledger.domain.errors import Refusal
from turnledger.projections.arithmetic import workings


def arithmetic(vale, viewer):
    return [text for outcome in vale.outcomes("field_added", viewer) for text in workings(outcome.figures["sum"])]


def test_an_amount_may_roll_dice_which_go_on_the_record(vale):
    vale.rule("add Aurel treasury -1d6 * 1000")
    roll = vale.rolls("aurel")["gm/ruled/aurel/treasury"]
    assert vale["Aurel"].treasury == 500_000 - 1000 * roll.faces[0]
    assert roll.id in vale.outcomes("field_added")[0].causes
    assert not vale.rolls("brand")


def test_a_fraction_is_rounded_down_for_a_whole_field(vale):
    vale.rule("add Aurel treasury 7 / 2", "add Brand treasury -7 / 2", "set Brand wisdom Aurel.hexes / 2")
    assert (vale["Aurel"].treasury, vale["Brand"].treasury, vale["Brand"].wisdom) == (500_003, 299_996, 1)
    assert arithmetic(vale, "aurel") == ["7 ÷ 2, rounded down = 3"]


def test_a_text_field_takes_its_text_as_it_is(vale):
    vale.rule("set Aurel motto 2d6 + 1 for 3 turns")
    assert vale["Aurel"].motto == "2d6 + 1 for 3 turns"


def test_the_arithmetic_and_the_dice_are_hidden_from_whoever_cannot_see_a_term(vale):
    vale.rule("add Aurel treasury 1d6 + Brand.treasury / 1000")
    assert arithmetic(vale, "gm") and vale.rolls("gm")
    assert not arithmetic(vale, "aurel") and not vale.rolls("aurel")


def test_a_formula_stops_at_the_end_of_a_fields_range(vale):
    vale.rule("add 0101 bases -1d6 - 5")
    assert vale["0101"].bases == 0


def test_one_ruling_changes_every_entity_of_a_kind_or_those_that_match(vale):
    vale.rule("add every realm treasury 1000", "add every realm where hexes > 2 and not anarchy wisdom 1")
    assert [(vale[name].treasury, vale[name].wisdom) for name in ("Aurel", "Brand")] == [(501_000, 1), (301_000, 0)]
    vale.rule("set all hexes where terrain = forest and owner = Aurel road yes")
    assert [name for name in ("0101", "0102", "0103", "0302") if vale[name].road] == ["0102", "0103"]


def test_every_amount_is_worked_out_before_any_is_applied(vale):
    vale.rule("set every realm treasury sum(realm.treasury) - treasury")
    assert (vale["Aurel"].treasury, vale["Brand"].treasury) == (300_000, 500_000)


def test_a_ruling_that_matches_nothing_says_so(vale):
    vale.rule("add every realm where hexes > 99 wisdom 1")
    assert vale.sentences() == ["The ruling finds no realm where hexes > 99."]


def test_a_timed_change_holds_until_its_turns_have_closed(vale):
    vale.rule("add Aurel wisdom -2 for 3 turns", "set 0201 road yes for 1 turn")
    vale.resolve()
    assert not vale["0201"].road
    vale.rule("add Aurel wisdom 5")
    vale.resolve()
    assert vale["Aurel"].wisdom == 3
    vale.resolve()
    assert vale["Aurel"].wisdom == 5
    assert "A change to the wisdom of Aurel runs out (+2)." in vale.sentences("aurel")
    assert not vale.outcomes("timed_ended", "brand")


def test_a_timed_change_takes_back_only_what_it_changed(vale):
    vale.rule("add 0301 bases -5 for 1 turn")
    assert vale["0301"].bases == 0
    vale.resolve()
    assert vale["0301"].bases == 1


def test_timed_changes_of_one_field_unwind_to_where_it_began(vale):
    vale.rule("set 0201 terrain forest for 1 turn", "set 0201 terrain plains for 2 turns")
    vale.resolve()
    assert vale["0201"].terrain == "plains"
    vale.resolve()
    assert vale["0201"].terrain == "hill"


def test_a_field_is_added_in_mid_campaign(vale):
    vale.rule("field realm piety integer public", "add every realm piety hexes * 2", "field realm true heir text gm")
    vale.rule("set Aurel true heir Maud")
    assert vale.entities("brand")["aurel"]["piety"] == 6
    assert vale["Aurel"].true_heir == "Maud" and "true_heir" not in vale.entities("aurel")["aurel"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("field realm treasury integer", "already"),
        ("field realm piety integr public", 'Did you mean "integer"'),
        ("add every relm treasury 1", 'Did you mean "realm"'),
        ("add every realm where militry > 1 treasury 1", 'Did you mean "military"'),
        ("add every realm where military > 1", "missing after the condition"),
        ("add every realm where 1d6 > 1 treasury 1", "no dice"),
        ("add Aurel treasury 1 for 0 turns", "number of turns must be"),
        ("add Aurel treasury 1 / (Aurel.military - 1)", "divided by 0"),
    ],
)
def test_a_slip_is_refused_by_name(vale, line, message):
    with pytest.raises(Refusal, match=message):
        vale.rule(line)


def test_formula_rulings_replay_and_reach_every_reader(stored_vale, shell):
    lines = ["field realm piety integer public", "add every realm piety 1d6 for 1 turn", "set Aurel wisdom 1d4 + 1"]
    shell("rule", *lines, "--reason", "A comet")
    shell("resolve")
    assert "on 1d4 + 1 =" in shell("why", "Aurel", "wisdom", "--as", "Aurel")
    assert "piety" in shell("sql", "from realm") and "piety" in shell("report", "--as", "Brand")
    assert stored_vale.verify(rules=True).ok


def test_a_transfer_takes_a_formula_and_moves_no_more_than_the_payer_has(vale):
    vale.rule("transfer 2d6 * 1000 from Aurel to Brand")
    loot = 1000 * vale.rolls()["gm/ruled/aurel/treasury"].total
    assert (vale["Aurel"].treasury, vale["Brand"].treasury) == (500_000 - loot, 300_000 + loot)
    vale.rule("transfer treasury * 2 from Brand to Aurel")
    assert (vale["Aurel"].treasury, vale["Brand"].treasury) == (800_000, 0)
