import pytest

from tests.commands.web.serving import Site


@pytest.fixture
def site(stored_vale):
    with Site(stored_vale.ledger.path, stored_vale) as site:
        yield site


@pytest.fixture
def gm(site):
    return site.person("gm")


@pytest.fixture
def aurel(site):
    return site.person("Aurel")
