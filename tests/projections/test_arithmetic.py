from decimal import Decimal

import pytest

from turnledger.domain.amounts import amount
from turnledger.domain.codec import as_stored
from turnledger.projections.arithmetic import roll_sum, working
from turnledger.projections.sentences import fill


@pytest.mark.parametrize(
    ("built", "expected"),
    [
        (amount(people=49).times(high_tax=2000), "49 people × 2,000 high tax = 98,000"),
        (amount(people=200).minus(troops=5).times(wealth=8), "(200 people - 5 troops) × 8 wealth = 1,560"),
        (amount(a=7, nothing=0, b=-2), "7 a - 2 b = 5"),
        (
            amount(base=15).percent(palace=10, frost=-25).down(),
            "15 base × (100% + 10% palace - 25% frost), rounded down = 12",
        ),
        (
            amount(law=4).over(thirds=3).down(Decimal("0.25")),
            "4 law ÷ 3 thirds, rounded down to a multiple of 0.25 = 1.25",
        ),
        (amount(roll=12).at_most(stat=9, sky=99).plus(ally=1), "(12 roll, capped at 9 stat) + 1 ally = 10"),
        (amount(pay=amount(men=2).times(wage=3), fee=1), "6 pay [2 men × 3 wage] + 1 fee = 7"),
        (amount(law=1).over(thirds=3), "1 law ÷ 3 thirds = 1/3"),
    ],
)
def test_an_amount_shows_its_arithmetic(built, expected):
    assert working(as_stored(built)) == expected


def test_rounding_goes_the_stated_way_below_zero_too():
    half = amount(debt=-5).over(two=2)
    assert (half.down().whole, half.up().whole) == (-3, -2)


def test_a_roll_names_each_modifier(vale):
    vale.submit("tax high\nquell 0", "Aurel")
    vale.resolve("aurel/discontent = 8")
    assert roll_sum(vale.rolls()["aurel/discontent"]).endswith("= 2, needed 8: failure (table dice)")


def test_a_part_in_brackets_goes_when_its_figure_is_hidden_and_figures_stay_text():
    template = "{actor} takes {n|hex|hexes}[ for {cost} gold]."
    assert fill(template, {"actor": "[{cost}]", "n": 1}) == "[{cost}] takes 1 hex."
    assert fill(template, {"actor": "Aurel", "n": 2, "cost": 1500}) == "Aurel takes 2 hexes for 1,500 gold."
