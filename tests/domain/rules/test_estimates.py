"""The cost and the chance that the order editor shows beside an order."""

from fractions import Fraction

import pytest

from tests.domain.rules.dominions.vale import vale
from tests.domain.rules.houses.court import court
from tests.domain.rules.kingdom.march import march
from tests.domain.rules.provinces.coast import coast
from tests.domain.rules.regents.marches import holding, marches
from turnledger.domain.amounts import value_of
from turnledger.domain.orders.reading import read_order


@pytest.mark.parametrize(
    ("campaign", "actor", "line", "cost", "chance"),
    [
        # DC 10 + 5 for the province + 3 for the new level, less 2 influence: 16 to 20.
        (lambda: marches(holdings=[holding("guild", 2)]), "corvane", "rule guild in Eastmarch influence 2", 3, 5),
        (coast, "meridia", "Harrow: improve infrastructure", 500_000, None),
        # Lawful good and neutral evil share a rating of 20.
        (vale, "aurel", "conduct diplomacy with Brand", 50_000, 1),
        # An influence of 6 needs 1 to 5 on a d10.
        (court, "ash", "use influence: An audience", None, 10),
        # DC 15, with +10 and -5: 10 to 20.
        (march, "ilse", "support Roads with nature", None, 11),
        # DC 10 and half of level 5, with +10: 2 to 20.
        (march, "ilse", "aid Orrin with nature on Roads", None, 19),
    ],
)
def test_an_estimate_gives_the_cost_and_the_chance_in_twentieths(campaign, actor, line, cost, chance):
    view = campaign().view(actor)
    estimate = read_order(view, line).estimate(view, view.get(view.rules.actor, actor))
    assert (value_of(estimate.cost), estimate.chance) == (cost, chance and Fraction(chance, 20))
