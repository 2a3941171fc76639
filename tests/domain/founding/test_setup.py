import pytest

from tests.table import GameTable
from tests.vale import SETUP
from turnledger.domain.errors import Refusal


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('rules = "dominions"', 'rules = "dominion"', 'Did you mean "dominions"'),
        ('rules = "dominions"', "", "does not say which rules"),
        ('name = "The Sundered Vale"', "", "needs a name"),
        ("hex = [", "hexes = [", 'Did you mean "hex"'),
        ("treasury = 500_000", "tresury = 1", 'Did you mean "treasury"'),
        ("treasury = 500_000", "treasury = 1.5", "whole number"),
        ("treasury = 500_000", "treasury = true", "not a number"),
        ("treasury = 500_000", "treasury = [1]", "one value"),
        ("treasury = 500_000", "treasury = nan", "within"),
        ('alignment = "LG", ', "", "needs alignment"),
        ('name = "Brand"', 'name = "AUREL"', "same id"),
        ('name = "Brand"', 'name = "Public"', "reserved"),
        ('rules = "dominions"', 'rules = "dominions"\nretired = ["brand"]', "is also in the game"),
        ('rules = "dominions"', 'rules = "dominions"\nretired = "Elder"', "a list of names"),
        ('"hill"', '"hil"', 'Did you mean "hill"'),
        ('"hill"', '"hill", owner = "Aurell"', 'Did you mean "Aurel"'),
        ("player =", "treasury =", 'has a field "treasury" already'),
        ('audience = "gm"', 'audience = "friends"', "not a known audience"),
        ("[fields.realm]", "[options]\nyeer = 3\n[fields.realm]", 'Did you mean "year"'),
        ("[fields.realm]", "[tables.structures.tempel]\ngold = 3\n[fields.realm]", 'Did you mean "temple"'),
    ],
)
def test_a_bad_setup_is_refused_with_its_cause(old, new, message):
    with pytest.raises(Refusal, match=message):
        GameTable(SETUP.replace(old, new))


def test_every_problem_in_a_setup_is_listed_at_once():
    with pytest.raises(Refusal) as refused:
        GameTable(SETUP.replace('"forest"', '"forrest"').replace('"LG"', '"XX"'))
    assert len(refused.value.problems) == 4


def test_values_are_read_as_a_sheet_gives_them():
    typed = SETUP.replace("500_000", '"500,000"').replace('"0101"', "101").replace('"hill"', '" Hill ", river = "no"')
    assert GameTable(typed).entities() == GameTable(SETUP).entities()


def test_a_computed_field_in_a_setup_is_compared_with_ours():
    table = GameTable(SETUP.replace("treasury = 500_000", "population = 31, resources = 11"))
    assert [each.message for each in table.differences] == [
        "Aurel's population is given as 31, and the rules make it 30."
    ]
    assert table["aurel"].population == 30


def test_a_running_game_starts_at_its_own_turn():
    table = GameTable("turn = 14\n" + SETUP)
    table.resolve()
    assert "14/aurel/event" in [roll.id for roll in table.rolls().values()]


def test_a_retired_name_cannot_be_taken():
    table = GameTable(SETUP.replace('rules = "dominions"', 'rules = "dominions"\nretired = ["Elder Realm"]'))
    with pytest.raises(Refusal, match="is taken, or once was"):
        table.rule("set Aurel name Elder Realm")
