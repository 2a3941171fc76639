import os
import shutil
from uuid import uuid4

import pytest
from click.testing import CliRunner
from hypothesis import settings

from tests.campaigns import RULE_SETS, actors_of, invoke
from tests.commands.stories import TURNS, create_sample
from tests.table import GameTable
from tests.vale import QUIET, SETUP
from turnledger.commands import Campaign
from turnledger.commands.cli import turnledger

# A run gives the same result every time, unless a test's own settings ask for other examples.
settings.register_profile("repeatable", derandomize=True, deadline=None)
settings.load_profile("repeatable")


@pytest.fixture(autouse=True)
def _no_real_drand(monkeypatch):
    """A test that wants a relay starts its own. This address is not a URL, so nothing is asked of any other."""
    monkeypatch.setenv("TURNLEDGER_DRAND_RELAYS", "none")


@pytest.fixture
def vale():
    """The vale in memory, with quiet dice."""
    return GameTable(SETUP, QUIET)


@pytest.fixture
def stored_vale(tmp_path):
    """The vale in tmp_path/campaign.ledger, with real dice."""
    (tmp_path / "setup.toml").write_text(SETUP, encoding="utf-8")
    with Campaign.create(tmp_path / "campaign.ledger", tmp_path / "setup.toml") as campaign:
        yield campaign


@pytest.fixture
def shell(tmp_path, monkeypatch):
    """Runs the command line in tmp_path, checks its exit status, and returns what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("TURNLEDGER_LEDGER", raising=False)
    monkeypatch.setenv("TURNLEDGER_DEBUG", "1")

    def run(*args, status=0, stdin=None):
        done = CliRunner().invoke(turnledger, [str(arg) for arg in args], input=stdin, catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done.stderr if status else done.stdout

    return run


@pytest.fixture
def make(tmp_path):
    """Creates sample campaigns in tmp_path, each with its ledger at `path` and its actors' ids as `actors`."""
    made = []

    def create_campaign(rules="dominions", turns=0, name=None, seed="a-marked-seed", **more):
        path = tmp_path / (name or f"{len(made)}.ledger")
        made.append(campaign := create_sample(path, rules, seed=seed, **more))
        campaign.path, campaign.actors = path, actors_of(campaign)
        if turns:
            campaign.autoplay(turns)
        return campaign

    yield create_campaign
    for campaign in made:
        campaign.close()


@pytest.fixture
def cli():
    """Runs the command line on a ledger, and returns click's result."""
    return invoke


@pytest.fixture(scope="session", params=RULE_SETS)
def played(request, tmp_path_factory):
    """A sample campaign of each rule set, some turns old. The tests share it, so they must not write to it."""
    with create_sample(tmp_path_factory.mktemp(request.param) / "played.ledger", request.param, TURNS) as campaign:
        yield campaign


@pytest.fixture(scope="module")
def chromium():
    """A headless browser. Playwright keeps an event loop running in its thread, so it must not outlive the module."""
    api = pytest.importorskip("playwright.sync_api")
    api.expect.set_options(timeout=30_000)
    program = shutil.which("chromium") or pytest.skip("Chromium is not installed")
    disabled = [f"--disable-{part}" for part in ("background-networking", "component-update", "sync", "quic", "gpu")]
    with api.sync_playwright() as driver, driver.chromium.launch(executable_path=program, args=disabled) as browser:
        yield browser


@pytest.fixture
def postgres():
    """Makes URLs of campaigns that do not exist yet."""
    url = os.environ.get("TURNLEDGER_TEST_POSTGRES") or pytest.skip("TURNLEDGER_TEST_POSTGRES is not set")
    import psycopg

    names = []

    def fresh():
        names.append(f"Test-{uuid4().hex}")
        return f"{url}{'&' if '?' in url else '?'}campaign={names[-1]}"

    yield fresh
    with psycopg.connect(url) as db:
        for name in names:
            db.execute(f'DROP SCHEMA IF EXISTS "turnledger_{name}" CASCADE')
