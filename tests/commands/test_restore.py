"""Restoring a backup loses nothing, revives no link, and is no hidden undo."""

import json
from pathlib import Path

import pytest

from tests.ledger_store.helpers import raw_sql
from turnledger.commands import Campaign, Refusal, StoreError
from turnledger.commands.access import Access
from turnledger.projections.formats import write


@pytest.fixture
def backup(stored_vale, tmp_path):
    """Made with turn 2 open."""
    stored_vale.resolve()
    stored_vale.backup(tmp_path / "backup.ledger")
    return tmp_path / "backup.ledger"


def faces(campaign, turns):
    return [(line.id, line.data["faces"]) for turn in turns for line in campaign.log(turn=turn, type="roll")]


def test_restoring_over_a_later_ledger_is_public_and_keeps_its_dice(stored_vale, backup):
    saved = backup.read_bytes()
    stored_vale.autoplay(1)
    stored_vale.undo("To roll it by hand")
    for _ in range(3):
        stored_vale.resolve()
    rolled, head = faces(stored_vale, (2, 3, 4)), stored_vale.head
    restored = Campaign.restore(stored_vale.ledger.path, backup, "A slip")
    assert (restored.turn, restored.former_turn, backup.read_bytes()) == (2, 5, saved)
    with Campaign.open(restored.replaced) as replaced:
        assert replaced.head == head
    with pytest.raises(Refusal, match="was a restore"):
        stored_vale.undo("To hide it")
    stored_vale.resolve()
    report = " ".join(write(stored_vale.report_document()).split())
    assert "restored a backup from turn 2 (“A slip”), when play had reached turn 5" in report
    assert head in report
    for _ in range(2):
        stored_vale.resolve()
    assert (faces(stored_vale, (2, 3, 4)), stored_vale.verify(rules=True).ok) == (rolled, True)


def test_a_beacon_that_was_used_still_stands(stored_vale, backup):
    stored_vale.lock("the lottery")
    stored_vale.resolve(beacon="4 8 15")
    rolled = faces(stored_vale, [2])
    Campaign.restore(stored_vale.ledger.path, backup)
    with pytest.raises(Refusal, match="dice stand"):
        stored_vale.lock("another lottery")
    stored_vale.resolve()
    assert faces(stored_vale, [2]) == rolled


def test_a_backup_that_lacks_nothing_of_canon_needs_no_notice(stored_vale, backup):
    head = stored_vale.head
    assert (Campaign.restore(stored_vale.ledger.path, backup).former_turn, stored_vale.head) == (None, head)


def test_links_stay_as_they_are_now(stored_vale, tmp_path):
    (revoked,) = stored_vale.invite("Aurel")
    stored_vale.backup(tmp_path / "backup")
    stored_vale.revoke("Aurel")
    (newer,) = stored_vale.invite("Brand")
    with Campaign.open(tmp_path / "backup") as copy:
        assert Access(copy).links() == []
    Campaign.restore(stored_vale.ledger.path, tmp_path / "backup")
    assert (Access(stored_vale).find(revoked.token), Access(stored_vale).find(newer.token).viewer) == (None, "brand")


@pytest.mark.parametrize("damage", ["missing", "zeroed", "cut short", "altered"])
def test_a_ledger_that_is_lost_or_damaged_is_restored_and_what_is_left_is_kept(stored_vale, backup, shell, damage):
    path, head = stored_vale.ledger.path, stored_vale.head
    stored_vale.autoplay(20)
    stored_vale.close()
    if damage == "missing":
        path.rename(f"{path}-wal")
    elif damage == "altered":
        with raw_sql(str(path)) as run:
            run("UPDATE stored_events SET state = x'00' WHERE originator_version = 15")
    else:
        path.write_bytes(bytes(9000) if damage == "zeroed" else path.read_bytes()[:-9000])
    restored = json.loads(shell("restore", backup, "--json"))
    assert (restored["turn"], restored["former_turn"] is None) == (2, damage in ("missing", "zeroed"))
    assert damage == "missing" or Path(restored["replaced"]).exists()
    with Campaign.open(path) as campaign:
        assert campaign.verify(head=head).ok


def test_a_damaged_or_foreign_backup_changes_nothing(stored_vale, backup, tmp_path):
    Campaign.create(tmp_path / "other", tmp_path / "setup.toml").close()
    with raw_sql(str(backup)) as run:
        run("UPDATE stored_events SET state = x'00' WHERE originator_version = 2")
    path, head = stored_vale.ledger.path, stored_vale.head
    reasons = {backup: "is damaged", "other": "another campaign", "setup.toml": "not a Turnledger", path: "itself"}
    for name, reason in reasons.items():
        with pytest.raises((Refusal, StoreError), match=reason):
            Campaign.restore(path, tmp_path / name)
    assert (stored_vale.head, list(tmp_path.glob("*replaced*"))) == (head, [])


def test_a_ledger_in_postgresql_is_restored_too(postgres, backup, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    url = postgres()
    assert Campaign.restore(url, backup).replaced is None
    with Campaign.open(url) as campaign:
        campaign.resolve()
        restored = Campaign.restore(url, backup)
        assert (restored.former_turn, campaign.status().turn, campaign.verify().ok) == (3, 2, True)
    assert Path(restored.replaced).exists()


@pytest.mark.parametrize("damage", ["missing", "zeroed", "altered"])
def test_players_are_told_of_a_restore_over_a_ledger_that_cannot_be_read(stored_vale, backup, shell, damage):
    path = stored_vale.ledger.path
    stored_vale.autoplay(2)
    stored_vale.close()
    if damage == "missing":
        path.unlink()
    elif damage == "zeroed":
        path.write_bytes(bytes(9000))
    else:
        with raw_sql(str(path)) as run:
            run("UPDATE stored_events SET state = x'00' WHERE originator_version = 2")
    assert "The ledger was lost or unreadable" in shell("restore", backup, "--reason", "A bad disk")
    report = " ".join(shell("report").split())
    assert "restored a backup from turn 2 (“A bad disk”), as the ledger was lost or unreadable" in report
    shell("verify", "--rules")


def test_the_dice_of_a_fork_that_was_promoted_since_stand_and_the_ledger_still_verifies(stored_vale, backup):
    stored_vale.fork("other", 1)
    stored_vale.on("other").resolve()
    stored_vale.promote("other", "A fresh start", reroll=True)
    rolled = faces(stored_vale.on(None), [2])
    Campaign.restore(stored_vale.ledger.path, backup)
    with Campaign.open(stored_vale.ledger.path) as campaign:
        campaign.whatif("other", 2)
        campaign.on("other").resolve()
        assert faces(campaign.on("other"), [2]) != rolled
        campaign.resolve()
        assert (faces(campaign, [2]), campaign.verify(rules=True).ok) == (rolled, True)
        assert "keeps the dice that a promotion had given it" in " ".join(write(campaign.report_document()).split())
