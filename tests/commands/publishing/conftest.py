import pytest

from tests.commands.publishing.helpers import RULE_SETS, TURNS, create


@pytest.fixture(scope="session", params=RULE_SETS)
def played(request, tmp_path_factory):
    """A campaign of each rule set that the tests share, and so only read."""
    with create(tmp_path_factory.mktemp(request.param), request.param, TURNS) as campaign:
        yield campaign


@pytest.fixture
def make(tmp_path):
    made = []

    def make(rules="dominions", turns=0, **options):
        folder = tmp_path / str(len(made))
        folder.mkdir()
        made.append(create(folder, rules, turns, **options))
        made[-1].path = folder / f"{rules}.ledger"
        return made[-1]

    yield make
    for campaign in made:
        campaign.close()
