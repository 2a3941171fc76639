import shutil

import pytest

from tests.ledger_store.conftest import fresh, location  # noqa: F401 - fixtures
from turnledger.commands import Campaign
from turnledger.commands.samples import sample_setup


@pytest.fixture(scope="session")
def _played(tmp_path_factory):
    path = tmp_path_factory.mktemp("played") / "campaign.ledger"
    setup = sample_setup("houses", 3)
    setup["house"][0]["name"] = "Aurel"
    with Campaign.create(path, setup, "reliable") as campaign:
        for _ in range(12):
            campaign.autoplay(1)
        campaign.whatif("other", 12)
        campaign.roll("d20", "luck", public=True)
    return path


@pytest.fixture
def played(_played, tmp_path, monkeypatch):
    """The file of a campaign twelve turns old, with a house Aurel and a branch `other`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "caches"))
    (tmp_path / "orders.txt").write_text("orders for Aurel\nask: Is all well?", encoding="utf-8")
    (tmp_path / "rules.toml").write_text('extends = "houses"\n[kinds.house]\npiety = 0', encoding="utf-8")
    return shutil.copyfile(_played, tmp_path / "campaign.ledger")
