"""Many processes at one ledger, through the command line."""

import pytest

from tests.reliability.effort import EFFORT
from tests.reliability.workers import run_concurrently
from turnledger.commands import Campaign
from turnledger.commands.promises.fixtures import actors_of
from turnledger.commands.samples import sample_setup


@pytest.fixture
def campaign(location):
    with Campaign.create(location, sample_setup("houses", 20)) as campaign:
        campaign.autoplay(1)
        yield campaign


def sending(actor):
    return ["submit", "-"], f"orders for {actor}\nask: From {actor}"


def orders_in(campaign):
    return {actor.id: actor.orders for actor in campaign.status().actors if actor.orders}


def test_twenty_processes_submitting_at_once_all_land(campaign, location):
    actors = actors_of(campaign)
    answers = run_concurrently(location, [sending(actor) for actor in actors])
    assert [status for status, _ in answers] == [0] * 20, answers
    assert orders_in(campaign) == {actor: [f"ask: From {actor}"] for actor in actors}
    assert sum(entry.label == "submit" for entry in campaign.history().entries()) == 20
    campaign.verify(rules=True)


def test_of_two_that_resolve_one_turn_one_does_and_the_other_is_told(campaign, location):
    (done, _), (refused, told) = sorted(run_concurrently(location, [(["resolve", "--turn", "2"], None)] * 2))
    assert (done, refused) == (0, 1)
    assert "Turn 2 has been resolved already" in told
    assert campaign.status().turn == 3


def test_orders_that_race_a_promotion_land_on_the_new_canon(campaign, location):
    actors = actors_of(campaign)[:4]
    for round in range(2 * EFFORT):
        campaign.whatif(name := f"fix-{round}", 1)
        answers = run_concurrently(location, [(["promote", name, "--reason", "a slip"], None), *map(sending, actors)])
        assert [status for status, _ in answers] == [0] * 5, answers
        assert campaign.status().branch == name
        assert orders_in(campaign) == {actor: [f"ask: From {actor}"] for actor in actors}
        campaign.resolve()
    campaign.verify(rules=True)


def test_an_order_read_before_a_promotion_and_written_after_it_lands_on_the_new_canon(campaign, location, monkeypatch):
    actor, append = actors_of(campaign)[0], campaign.ledger.append
    campaign.whatif("fixed", 1)

    def overtaken(line, drafts):
        monkeypatch.undo()
        with Campaign.open(location) as other:
            other.promote("fixed", "a slip")
        return append(line, drafts)

    monkeypatch.setattr(campaign.ledger, "append", overtaken)
    campaign.submit(sending(actor)[1])
    assert orders_in(campaign.on("fixed")) == {actor: [f"ask: From {actor}"]}
    assert orders_in(campaign.on("main")) == {}
