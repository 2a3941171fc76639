from datetime import UTC, datetime

import pytest

from tests.drand import Clock
from tests.vale import SETUP
from turnledger.commands import Campaign


@pytest.fixture
def clock():
    """Wednesday 27 March 2030. Summer time starts in London on the 31st."""
    return Clock(datetime(2030, 3, 27, 12, tzinfo=UTC))


@pytest.fixture
def campaign(tmp_path, clock):
    """The vale, with a seed that gives turns in which the rules ask no question."""
    (tmp_path / "setup.toml").write_text(SETUP, encoding="utf-8")
    with Campaign.create(tmp_path / "campaign.ledger", tmp_path / "setup.toml", seed="mail") as campaign:
        yield campaign.acting_as(clock=clock)


@pytest.fixture
def weekly(campaign):
    campaign.set_deadline("Friday 20:00", "Europe/London", every="7d", then="resolve")
    return campaign
