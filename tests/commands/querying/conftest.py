import pytest
from click.testing import CliRunner

from turnledger.commands import Campaign
from turnledger.commands.cli import turnledger
from turnledger.commands.samples import sample_setup


@pytest.fixture(autouse=True)
def user_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "user-cache")
    return tmp_path / "user-cache"


@pytest.fixture
def make(tmp_path):
    made = []

    def create(rules="dominions", turns=0, name=None, seed="a-marked-seed", **more):
        path = tmp_path / (name or f"{len(made)}.ledger")
        made.append(Campaign.create(path, sample_setup(rules, 3) | more, seed))
        campaign = made[-1]
        campaign.actors = [actor.id for actor in campaign.history().world.actors()]
        if turns:
            campaign.autoplay(turns)
        return campaign

    yield create
    for campaign in made:
        campaign.close()


@pytest.fixture
def cli():
    def run(ledger, *words, input=None):
        return CliRunner().invoke(turnledger, ["-L", str(ledger), *map(str, words)], input=input)

    return run
