"""One recorded order is corrected in the block that it came in. In `regents`, `court` runs in the upkeep phase."""

import pytest

from turnledger.commands import Refusal
from turnledger.commands.intake import Message


def orders_run(campaign, turn=1):
    orders = campaign.report(turn, "marstead").told.orders
    return [each.text for each in orders if (each.actor, each.status) == ("marstead", "done")]


@pytest.mark.parametrize("header", ["Orders", "More orders"])
@pytest.mark.parametrize(
    ("order", "text", "expected"),
    [
        ("1/marstead/orders.1", "court 4", ["court 4", "adventure medium"]),
        ("1/marstead/orders#2.1", "ask: Why?", ["court 6", "ask: Why?"]),
        ("1/marstead/orders#2.1", "", ["court 6"]),
    ],
)
def test_an_actor_who_also_sent_orders_in_mid_turn_keeps_the_other_block(make, header, order, text, expected):
    campaign = make("regents")
    campaign.submit([Message("mail", "Orders for Marstead\ncourt 6", id="<1@example.org>")])
    campaign.resolve(through="upkeep")
    campaign.submit(f"{header} for Marstead\nadventure medium")
    campaign.resolve()
    branch = campaign.on(campaign.correct_order(order, text).b)
    assert orders_run(branch) == expected
    assert branch.history().now.messages == campaign.history().now.messages
    branch.verify(rules=True)


def test_a_standing_order_is_corrected_before_the_orders_that_were_added_to_it(make):
    campaign = make("regents")
    campaign.submit("every turn: court 6", "Marstead")
    campaign.resolve()
    campaign.resolve(through="upkeep")
    campaign.submit("More orders for Marstead\nadventure medium")
    campaign.resolve()
    branch = campaign.on(campaign.correct_order("2/marstead/standing.1", "court 4").b)
    assert orders_run(branch, 2) == ["court 4", "adventure medium"]
    branch.verify(rules=True)


@pytest.mark.parametrize(
    ("orders", "block"),
    [
        (None, "1/aurel/orders"),
        ("Orders for Aurel\ntax low\nOrders for Brand\ntax low", "1/aurel/orders"),
        ("Orders for Brand\ntax low", "1/aurel/orders"),
        ("Orders for Aurel\ntax low", "1/aurel/orders#2"),
        ("Orders for Aurel\ntax low", "1/aurel/standing"),
        ("Orders for Aurel\ntax low", "1/gm/resolve"),
    ],
)
def test_only_one_block_takes_the_place_of_one_that_its_actor_has(stored_vale, orders, block):
    stored_vale.submit("tax high", "Aurel")
    stored_vale.resolve()
    with pytest.raises(Refusal, match=r"one block of|has no block"):
        stored_vale.whatif("other", 1, orders, in_place_of=block)
