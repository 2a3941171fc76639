import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
import zstandard

from turnledger.commands import Campaign
from turnledger.commands.promises.fixtures import events_of, faces_of
from turnledger.domain import events as ev
from turnledger.domain.filter import seen_by
from turnledger.projections.sql import cache, sandbox
from turnledger.projections.sql.loader import SegmentLoader
from turnledger.projections.sql.rows import RowBuilder

posix = pytest.mark.skipif(os.name != "posix", reason="file modes")


def folder(campaign):
    return Path(f"{campaign.ledger.path}.cache")


def faces(campaign):
    return {row["id"]: row["faces"] for row in campaign.sql("select id, faces from rolls")}


@pytest.fixture
def loaded(monkeypatch):
    """The turns that were read from the ledger."""
    turns, of_turn = [], RowBuilder.of_turn
    monkeypatch.setattr(
        RowBuilder, "of_turn", lambda self, entries: turns.append(entries[0].turn) or of_turn(self, entries)
    )
    return turns


def test_only_new_turns_are_loaded_and_small_segments_are_joined(make, loaded, monkeypatch):
    monkeypatch.setattr(cache, "MOST_SMALL", 3)
    campaign = make("houses", turns=1)
    faces(campaign)
    for turn in (2, 3, 4):
        loaded.clear()
        campaign.autoplay(1)
        assert faces(campaign) == faces(campaign) == faces_of(campaign)
        assert loaded == [turn, turn + 1]
    assert len(list(folder(campaign).iterdir())) == 3
    joined = campaign.sql("from house order by turn, id")
    campaign.drop_caches()
    assert not folder(campaign).exists()
    monkeypatch.setattr(cache, "FULL", 1)
    assert campaign.sql("from house order by turn, id") == joined


def test_a_query_loads_only_the_part_that_it_names_and_several_in_one_pass(make, loaded):
    campaign = make("houses", turns=2)
    faces(campaign)
    assert not list(folder(campaign).glob("*/events.parquet"))
    loaded.clear()
    query = "select count(*) n from events where id in (select id from rolls) or id in (select outcome from changes)"
    changing = sum(bool(getattr(seen_by("gm", event), "changes", None)) for event in events_of(campaign))
    assert campaign.sql(query) == [{"n": len(faces_of(campaign)) + changing}]
    assert loaded == [0, 1, 2, 3]
    campaign.autoplay(1)
    loaded.clear()
    campaign.sql(query)
    assert loaded == [3, 4]


@pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="lists open files")
def test_no_file_is_open_when_its_folder_is_renamed_which_windows_would_refuse(make, monkeypatch):
    campaign, rename, held = make("houses"), Path.rename, []

    def watched(self, target):
        held.append([path for each in Path("/proc/self/fd").iterdir() if self in (path := each.resolve()).parents])
        return rename(self, target)

    monkeypatch.setattr(Path, "rename", watched)
    monkeypatch.setattr(cache, "MOST_SMALL", 2)
    for _ in range(2):
        campaign.autoplay(1)
        faces(campaign)
    assert held and not any(held)


def test_undone_commands_leave_the_views_and_stay_in_history(make):
    campaign = make("houses", turns=1)
    campaign.note("kept")
    campaign.resolve()
    campaign.note("dropped")
    played = len(campaign.sql("from events"))
    campaign.undo("first")
    campaign.undo("second")
    assert campaign.sql("select text from notes") == [{"text": "kept"}]
    assert campaign.sql("select max(turn) t from house") == [{"t": 1}]
    rows = campaign.sql("select position, seq, undone, text, command from history")
    assert len({(row["position"], row["seq"]) for row in rows if row["command"] != "undo"}) == played
    history = campaign.history()
    assert len(rows) == sum(len(history.events_of(entry)) for entry in history.log.everything())
    assert sum(not row["undone"] for row in rows) == len(events_of(campaign))


def test_views_follow_a_promotion_and_twins_hold_both_branches(make):
    campaign = make(turns=2)
    query = f"select treasury from realm where id = '{campaign.actors[0]}' and turn = 0"
    (before,) = campaign.sql(query)
    campaign.whatif("fix", 0, rulings=f"add {campaign.actors[0]} treasury 9")
    campaign.promote("fix", "a slip")
    assert campaign.sql(query) == [{"treasury": before["treasury"] + 9}]
    assert campaign.on("main").sql(query) == [before]
    assert len(campaign.sql(query.replace("realm", "all_realm"))) == 2
    assert campaign.sql("select name from branches where canon") == [{"name": "fix"}]


def test_another_ledgers_cache_is_neither_trusted_nor_kept(make):
    ours, theirs = make("houses", turns=1), make("houses", turns=1, seed="other")
    faces(theirs)
    shutil.copytree(folder(theirs), folder(ours))
    assert faces(ours) == faces_of(ours) != faces_of(theirs)
    assert not {path.name for path in folder(ours).iterdir()} & {path.name for path in folder(theirs).iterdir()}


def test_a_restored_backup_does_not_see_the_turns_that_came_after_it(make, tmp_path):
    campaign = make("houses", turns=1)
    campaign.backup(tmp_path / "old")
    campaign.autoplay(1)
    faces(campaign)
    folder(campaign).rename(tmp_path / "old.cache")
    with Campaign.open(tmp_path / "old") as restored:
        assert faces(restored) == faces_of(campaign, 0, 1)


@pytest.mark.parametrize("harm", ["doctored", "deleted", "manifest"])
def test_a_damaged_cache_is_made_again(make, harm):
    campaign = make("houses", turns=1)
    faces(campaign)
    (path,) = folder(campaign).glob("*/rolls.parquet")
    if harm == "doctored":
        duckdb.connect().execute(f"create table t as from '{path}' limit 1; copy t to '{path}'")
    elif harm == "deleted":
        path.unlink()
    else:
        path.with_name("manifest.json").write_bytes(b'{"size": 1, "sums": {}}')
    assert faces(campaign) == faces_of(campaign)


@posix
def test_the_cache_is_private_and_holds_no_secret(make):
    campaign = make("houses", turns=1, name="a [b]? #%'é.ledger")
    assert faces(campaign) == faces_of(campaign)
    paths = [folder(campaign), *folder(campaign).rglob("*")]
    assert {path.stat().st_mode & 0o077 for path in paths} == {0}
    text = str(campaign.sql("from history"))
    text += "".join(zstandard.decompress(path.read_bytes()).decode() for path in paths if path.suffix == ".zst")
    secrets = [event.dice.secret for event in events_of(campaign) if isinstance(event, ev.TurnOpened)]
    for secret in ("a-marked-seed", *secrets, *(entry.nonce for entry in campaign.ledger.log().entries())):
        assert secret not in text


@posix
def test_a_folder_that_others_can_read_is_passed_over(make, user_cache):
    campaign = make("houses")
    folder(campaign).mkdir()
    folder(campaign).chmod(0o755)
    assert len(campaign.sql("from house")) == 3
    assert not list(folder(campaign).iterdir())
    assert list(user_cache.glob("*/*/entity-house.parquet"))


def test_several_processes_can_load_one_cache_while_the_ledger_moves(make):
    campaign = make("houses", turns=2)
    command = [sys.executable, "-m", "turnledger.commands.cli", "-L", campaign.ledger.path, "sql", "--csv"]
    query = "select count(*) n from house where turn <= 2"
    others = [subprocess.Popen([*command, query], stdout=subprocess.PIPE) for _ in range(3)]
    for number in range(3):
        campaign.note(str(number))
        assert campaign.sql(query) == [{"n": 9}]
    assert [other.communicate()[0].split() for other in others] == [[b"n", b"9"]] * 3


def test_a_number_too_large_for_its_column_is_null_and_the_rest_of_its_row_stands(stored_vale):
    stored_vale.rule([f"table maintenance {10**15}", f"set Aurel military {10**6}"], "absurd")
    stored_vale.resolve(dice="*/event = 50")
    assert stored_vale.sql("select name, treasury from realm where id = 'aurel' and turn = 1") == [
        {"name": "Aurel", "treasury": None}
    ]
    treasury = stored_vale.show("aurel").entities["aurel"]["treasury"]
    changes = stored_vale.sql("from changes join events on id = outcome where entity = 'aurel' and field = 'treasury'")
    assert sum(row["delta"] for row in changes) == treasury < -(2**64)
    assert treasury in [change["after"] for row in changes for change in row["data"]["changes"]]


@pytest.mark.parametrize("step", ["run", "_check"])
def test_a_query_starts_again_if_the_cache_goes_from_under_it(make, monkeypatch, step):
    campaign, go_on = make(), getattr(sandbox, step)

    def drop_first(*arguments):
        monkeypatch.setattr(sandbox, step, go_on)
        shutil.rmtree(folder(campaign))
        return go_on(*arguments)

    monkeypatch.setattr(sandbox, step, drop_first)
    assert campaign.sql("select count(*) as realms from realm") == [{"realms": 3}]


def test_with_no_room_beside_the_ledger_the_cache_goes_elsewhere(make, user_cache, monkeypatch):
    campaign, load, tried = make(), SegmentLoader.load, []

    def load_unless_beside(self, *arguments):
        tried.append(self.cache.parent)
        if self.cache.parent != user_cache:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        load(self, *arguments)

    monkeypatch.setattr(SegmentLoader, "load", load_unless_beside)
    assert campaign.sql("select count(*) as realms from realm") == [{"realms": 3}]
    assert tried[:2] == [campaign.ledger.path.parent, user_cache]
