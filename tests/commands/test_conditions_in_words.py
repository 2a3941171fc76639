"""Conditions in words, from the lock through the desk to the report."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.drand import Clock
from turnledger.commands import Refusal
from turnledger.domain.rulings.judgements import Judgement

ORDERS = 'Orders for Aurel\nif "Brand marches north": give 7 to Brand\nOrders for Brand\ntax high\n'


def say_yes(campaign):
    campaign.apply_desk([Judgement(question=each.id, verdict=True) for each in campaign.desk().conditions])


def test_the_desk_file_takes_verdicts_once_orders_are_locked(stored_vale, shell):
    shell("submit", "-", stdin=ORDERS)
    assert "1 condition in words has no verdict from you, which counts as no. Lock the orders" in shell("desk")
    shell("lock")
    shell("desk", "-o", "desk.txt")
    text = Path("desk.txt").read_text(encoding="utf-8")
    assert all(words in text for words in ("“Brand marches north”", "If so: give 7 to Brand", "tax high"))
    assert "A verdict is yes or no" in shell(
        "desk", "--apply", "-", stdin=text.replace("\nverdict:", "\nverdict: eh"), status=1
    )
    shell("desk", "--apply", "-", stdin=text.replace("\nverdict:", "\nverdict: Yes."))
    shell("resolve")
    report = " ".join(shell("report", "--as", "Aurel").split())
    assert "To “Brand marches north”, the GM said yes. " in report and "Aurel gives 7 gold to Brand" in report
    assert "ruling after" not in shell("report")


def test_no_verdict_is_taken_once_the_beacon_is_out(stored_vale):
    campaign = stored_vale.acting_as("", clock := Clock())
    campaign.submit(ORDERS)
    campaign.lock("drand")
    clock.advance(minutes=6)
    with pytest.raises(Refusal, match="too late to judge"):
        say_yes(campaign)


@pytest.mark.parametrize("judged", [True, False])
def test_a_scheduled_turn_waits_its_time_for_verdicts_and_then_takes_them_as_no(stored_vale, judged):
    campaign = stored_vale.acting_as("", clock := Clock(datetime.now(UTC).replace(second=0, microsecond=0)))
    campaign.submit(ORDERS)
    campaign.set_deadline((clock.now + timedelta(days=1)).isoformat(), then="resolve", judging="2h")
    clock.advance(days=1, seconds=1)
    campaign.tick()
    clock.advance(minutes=119)
    campaign.tick()
    assert (campaign.status().turn, campaign.status().locked) == (1, True)
    say_yes(campaign) if judged else clock.advance(minutes=2)
    campaign.tick()
    assert [order.status for order in campaign.report(1, viewer="Aurel").told.orders] == [
        "done" if judged else "skipped"
    ]


def test_a_scheduled_turn_names_its_beacon_only_after_the_verdicts(stored_vale):
    campaign = stored_vale.acting_as("", clock := Clock(datetime.now(UTC).replace(second=0, microsecond=0)))
    campaign.submit(ORDERS)
    campaign.set_deadline((clock.now + timedelta(days=1)).isoformat(), then="resolve", beacon="drand")
    clock.advance(days=1, seconds=1)
    campaign.tick()
    assert (campaign.status().locked, campaign.status().beacon_from) == (True, "")
    say_yes(campaign)
    campaign.tick()
    assert campaign.status().beacon_from.startswith("drand")
    assert [each.verdict for each in campaign.desk().conditions] == [True]
