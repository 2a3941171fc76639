import pytest
from click.testing import CliRunner

from tests.commands.stories import RULE_SETS, TURNS, create
from turnledger.commands import Campaign
from turnledger.commands.cli import turnledger
from turnledger.commands.samples import sample_setup


@pytest.fixture(autouse=True)
def user_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "user-cache")
    return tmp_path / "user-cache"


@pytest.fixture
def make(tmp_path):
    """Creates sample campaigns in tmp_path, each with its actors' ids as `actors`."""
    made = []

    def create_sample(rules="dominions", turns=0, name=None, seed="a-marked-seed", **more):
        path = tmp_path / (name or f"{len(made)}.ledger")
        made.append(Campaign.create(path, sample_setup(rules, 3) | more, seed))
        campaign = made[-1]
        campaign.actors = [actor.id for actor in campaign.history().world.actors()]
        if turns:
            campaign.autoplay(turns)
        return campaign

    yield create_sample
    for campaign in made:
        campaign.close()


@pytest.fixture
def cli():
    """Runs the command line on a ledger, and returns click's result."""

    def run(ledger, *words, input=None):
        return CliRunner().invoke(turnledger, ["-L", str(ledger), *map(str, words)], input=input)

    return run


@pytest.fixture(scope="session", params=RULE_SETS)
def played(request, tmp_path_factory):
    """A campaign of each rule set that the tests share, and so only read."""
    with create(tmp_path_factory.mktemp(request.param), request.param, TURNS) as campaign:
        yield campaign


@pytest.fixture
def new_sample(tmp_path):
    """Creates sample campaigns for reports, each in a folder of its own, with its ledger at `path`."""
    made = []

    def new_sample(rules="dominions", turns=0, **options):
        folder = tmp_path / str(len(made))
        folder.mkdir()
        made.append(create(folder, rules, turns, **options))
        made[-1].path = folder / f"{rules}.ledger"
        return made[-1]

    yield new_sample
    for campaign in made:
        campaign.close()
