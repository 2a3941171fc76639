from fractions import Fraction

import pytest

from tests.table import GameTable
from tests.vale import SETUP
from turnledger.domain.formulas.errors import FormulaError, HiddenError
from turnledger.domain.formulas.expression import compile_condition, compile_expression
from turnledger.domain.formulas.types import NUMBER


@pytest.fixture(scope="module")
def table():
    table = GameTable(SETUP)
    table.rule('create realm "Dun Morrow" alignment=LN treasury=7', "set 0201 owner Dun Morrow")
    return table


def value(table, text):
    view = table.view()
    return compile_expression(text, view, NUMBER).evaluate(view)


def holds(table, text, viewer="aurel"):
    view = table.view(viewer)
    return compile_condition(text, view).evaluate(view, viewer)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2 * 3 - 4", 3),
        ("(1 + 2) × 3 − 4 ÷ 2", 7),
        ("1/3 + 1/6", Fraction(1, 2)),
        ("0.1 + 0.2 - 0.3", 0),
        ("1,000 * 2 + 1,234,567", 1_236_567),
        ("max(1, 200, 3) + min(5,10)", 205),
        ("floor(-7/2) + ceil(7/2)", 0),
        ("round(2.5) - round(-2.5)", 6),
        ("200 * 15% + 2^3 + abs(-1) + mod(7, 4)", 42),
        ("if(1 > 2, 10, 2 >= 2 and not 1 = 2, 20, 30)", 20),
        ("if(1 != 1 or no, 5)", 0),
        ("Aurel.military + BRAND.Military", 2),
        ("Aurel.treasury-Brand.treasury-1", 199_999),
        ('dun-morrow.treasury + "Dun Morrow".treasury + “dun morrow”.treasury', 21),
        ("0301.bases + 0101.owner.military", 2),
        ("Aurel.population", 30),
        ("count(hex where owner = Aurel)", 3),
        ("count(every hex where owner = Aurel and terrain = forest)", 2),
        ("count(hex where terrain in [hill, plains])", 3),
        ("sum(realm.treasury)", 800_007),
        ("sum(h.bases * 2 for h in every hex where h.owner != Aurel and h.bases > 0 and h != 0201.owner.capital)", 2),
        ("first(realm by treasury).treasury", 7),
        ("count(distinct(hex.terrain))", 3),
        ("max((hex where bases > 9).bases)", 0),
        ("turn", 1),
    ],
)
def test_a_formula_is_worked_out_exactly(table, text, expected):
    assert value(table, text) == expected


@pytest.mark.parametrize(
    ("text", "message", "place"),
    [
        ("1 + Aurel.militry", 'Did you mean "military"?', "Aurel.militry"),
        ("2 * Aurl.military", 'Did you mean "Aurel"?', "Aurl"),
        ("Dun Morrow.treasury", "in quotes", "Morrow"),
        ("turn-turn", "needs spaces", "turn-turn"),
        ("1 + (2", "not closed", ""),
        ("1 + Aurel", "This is a realm, and a number is needed", "Aurel"),
        ("max(5,100)", "groups thousands", "max(5,100)"),
        ("1,5", "with a point", ","),
        ("4 / (Aurel.military - 1)", "divided by 0", "(Aurel.military - 1)"),
        ("if(Aurel.military, 1, 2)", "Compare it", "Aurel.military"),
        ("count(hex where terrain = forrest)", 'Did you mean "forest"?', "forrest"),
        ("10^20 * 10^20", "too large", "10^20"),
        ("1001d6", "1 to 1,000 dice", "1001d6"),
        ("1 + 3d1!", "too long", "3d1!"),
        ("2d6x", "is not dice", "2d6x"),
        ("flor(1)", 'Did you mean "floor"?', "flor(1)"),
    ],
)
def test_an_error_says_what_is_wrong_and_points_at_the_place(table, text, message, place):
    with pytest.raises(FormulaError) as caught:
        value(table, text)
    assert message in caught.value.message
    assert text[caught.value.start : caught.value.end] == place


def test_an_error_is_shown_under_the_formula(table):
    with pytest.raises(FormulaError) as caught:
        value(table, "1 + Aurl.military")
    assert str(caught.value).splitlines()[1:] == ["    1 + Aurl.military", "        ^^^^"]


def test_nesting_and_work_are_limited(table):
    with pytest.raises(FormulaError, match="nests at most"):
        value(table, "(" * 1500 + "1" + ")" * 1500)
    loops = "1"
    for _ in range(9):
        loops = f"sum({loops} for hex)"
    with pytest.raises(FormulaError, match="more work"):
        value(table, loops)


def test_a_condition_reads_the_writers_own_fields_and_what_is_public(table):
    assert holds(table, "treasury > 400,000 and me.population = 30 and Brand.hexes < 3")


@pytest.mark.parametrize("text", ["Brand.treasury > 1", "yes or Brand.treasury > 1"])
def test_a_condition_that_names_a_hidden_field_does_not_compile(table, text):
    with pytest.raises(HiddenError):
        compile_condition(text, table.view("aurel"))


def test_a_condition_cannot_reach_a_hidden_field_through_a_list(table):
    with pytest.raises(HiddenError):
        holds(table, "any(realm where treasury = 300,000)")
    with pytest.raises(FormulaError, match="reveal"):
        holds(table, "reveal(sum(realm.treasury)) > 1")


def test_a_condition_rolls_no_dice(table):
    with pytest.raises(FormulaError, match="no dice"):
        holds(table, "1d6 > 3")


def test_a_condition_tells_what_it_read_and_can_be_stored_by_id(table):
    view = table.view("aurel")
    condition = compile_condition("Brand.hexes > 12 and treasury > 2 * count(hex)", view)
    assert condition.readings(view, "aurel") == {"hexes of Brand": 2, "treasury": 500_000, "count(hex)": 6}
    assert condition.by_id == '"brand".hexes > 12 and treasury > 2 * count(hex)'
