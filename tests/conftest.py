import pytest
from click.testing import CliRunner
from hypothesis import settings

from tests.table import Table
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
    return Table(SETUP, QUIET)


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
