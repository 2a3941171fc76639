"""The one write path: what the caller expects is checked inside the retry."""

from datetime import UTC, datetime

import pytest

from turnledger.commands import Campaign, Refusal
from turnledger.commands.unit_of_work import write

WRITES = {
    "lock": lambda campaign: campaign.lock(),
    "submit": lambda campaign: campaign.submit("tax high", "Aurel"),
    "resolve": lambda campaign: campaign.resolve(),
    "autoplay": lambda campaign: campaign.autoplay(1),
    "rule": lambda campaign: campaign.rule("add Aurel treasury 1", "A gift"),
    "note": lambda campaign: campaign.note("A comet"),
    "undo": lambda campaign: campaign.undo("A slip"),
    "fork": lambda campaign: campaign.fork("other", 0),
    "whatif": lambda campaign: campaign.whatif("other", 1),
}


@pytest.fixture
def overtake(stored_vale, monkeypatch):
    """Has another writer run a command between the next write's read and its append."""

    def arrange(command):
        append = stored_vale.ledger.append

        def overtaken(line, drafts):
            monkeypatch.undo()
            with Campaign.open(stored_vale.ledger.location) as other:
                command(other)
            return append(line, drafts)

        monkeypatch.setattr(stored_vale.ledger, "append", overtaken)

    return arrange


@pytest.mark.parametrize("command", WRITES)
def test_every_write_is_refused_if_the_turn_or_head_is_not_the_one_expected(stored_vale, command):
    earlier = stored_vale.head
    stored_vale.resolve()
    head = stored_vale.head
    with pytest.raises(Refusal, match=r"Turn 1 has been resolved already\. The open turn is 2"):
        WRITES[command](stored_vale.expecting(turn=1))
    with pytest.raises(Refusal, match="has changed since"):
        WRITES[command](stored_vale.expecting(head=earlier))
    assert (stored_vale.head, len(stored_vale.branches())) == (head, 1)


@pytest.mark.parametrize("command", ["lock", "submit", "resolve"])
def test_a_command_overtaken_by_a_resolve_does_not_go_on_to_the_next_turn(stored_vale, overtake, command):
    overtake(Campaign.resolve)
    with pytest.raises(Refusal, match="Turn 1 has been resolved already"):
        WRITES[command](stored_vale)
    status = stored_vale.status()
    assert (status.turn, status.locked, status.late) == (2, False, ["Aurel", "Brand"])


def test_a_lock_overtaken_by_orders_is_tried_again(stored_vale, overtake):
    overtake(WRITES["submit"])
    assert stored_vale.lock(turn=1) == stored_vale.head
    assert stored_vale.status().late == ["Brand"]


def test_a_write_knows_its_caller_and_the_time(stored_vale):
    noon = datetime(2030, 1, 1, 12, tzinfo=UTC)
    campaign = stored_vale.acting_as("Robin", lambda: noon).on("main")
    assert write(campaign, "note", lambda work: (work.caller, work.now)) == ("Robin", noon)


def test_lock_and_submit_refuse_another_turn_at_the_command_line(stored_vale, shell):
    assert "Turn 2 is not open yet" in shell("lock", "--turn", 2, status=1)
    assert "Turn 2 is not open yet" in shell("submit", "--turn", 2, "--as", "Aurel", "-", stdin="tax high", status=1)
    assert "turn 1 are locked" in shell("lock", "--turn", 1)
