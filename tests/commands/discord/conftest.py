import threading
import tomllib
from contextlib import closing, contextmanager

import pytest

from tests.commands.discord.stand_in import TOKEN, StandIn
from tests.drand import Clock
from tests.vale import SETUP
from turnledger.commands import Campaign
from turnledger.commands.delivery.channel import open_channel
from turnledger.commands.delivery.connections import ConnectionStore

AUREL, BRAND, THE_GM, STRANGER = 11, 12, 13, 14


@pytest.fixture(autouse=True)
def discord(monkeypatch):
    """A stand-in for Discord. It fails the test if any request broke Discord's API description or its limits."""
    with StandIn() as stand_in:
        monkeypatch.setenv("TURNLEDGER_DISCORD_API", stand_in.url)
        yield stand_in
    assert stand_in.violations == []


@pytest.fixture
def stored_vale(tmp_path):
    """The vale, on dice under which its first turns raise no question for the GM."""
    with Campaign.create(tmp_path / "campaign.ledger", tomllib.loads(SETUP), seed="calm") as campaign:
        yield campaign


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def connected(stored_vale, clock):
    campaign = stored_vale.acting_as(clock=clock)
    campaign.connect_discord(TOKEN, "the-vale")
    return campaign


@contextmanager
def listening(campaign):
    """Runs the bot as `serve` does. Gives a list that holds its error once it has failed."""
    stop, errors = threading.Event(), []

    def listen():
        with ConnectionStore(campaign.ledger) as store, closing(open_channel("discord", campaign, store)) as channel:
            try:
                channel.listen(stop)
            except Exception as error:
                errors.append(error)

    thread = threading.Thread(target=listen, daemon=True)
    thread.start()
    try:
        yield errors
    finally:
        stop.set()
        thread.join(30)
        assert not thread.is_alive()


def join_everyone(campaign, discord):
    users = {"aurel": AUREL, "brand": BRAND, "gm": THE_GM}
    for each in campaign.discord_codes():
        discord.command(users[each.audience], "join", code=each.code)


@pytest.fixture
def game(connected, discord):
    """The vale with its bot listening, and with Aurel, Brand and the GM joined."""
    with listening(connected) as errors:
        join_everyone(connected, discord)
        yield connected
    assert errors == []
