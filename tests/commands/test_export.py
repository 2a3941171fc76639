import csv
import os
import sqlite3
from contextlib import closing

import duckdb
import pytest

from turnledger.commands import Campaign
from turnledger.commands.promises.fixtures import digest_of, faces_of
from turnledger.ledger_store.recorder import ENTRIES


@pytest.mark.parametrize("rules", ["dominions", "houses", "provinces", "kingdom", "regents"])
def test_a_round_trip_mid_turn_keeps_hashes_state_and_next_dice_on_every_branch(make, tmp_path, rules):
    campaign = make(rules, turns=2, seed=None)
    campaign.fork("side", 1)
    campaign.submit(campaign.suggest(campaign.actors[0]))
    campaign.resolve(through=campaign.rules.phases[0].name)
    campaign.export(tmp_path / "all.jsonl")
    with Campaign.import_(tmp_path / "copy", tmp_path / "all.jsonl") as copy:
        for branch in ("main", "side"):
            ours, theirs = campaign.on(branch), copy.on(branch)
            assert (theirs.head, digest_of(theirs)) == (ours.head, digest_of(ours))
            ours.resolve()
            theirs.resolve()
            assert (faces_of(theirs), digest_of(theirs)) == (faces_of(ours), digest_of(ours))


def test_an_import_has_the_snapshots_that_playing_left(make, tmp_path, cli):
    campaign = make("houses", turns=34)
    exported = cli(campaign.ledger.path, "export").stdout_bytes
    assert campaign.head in cli(tmp_path / "copy", "import", "-", input=exported).stdout
    with Campaign.open(tmp_path / "copy") as copy:
        log = copy.ledger.log()
        assert [log.snapshot(log.end_of(turn))[0].turn for turn in (33, 34)] == [31, 34]


def test_copies_are_private_and_never_replace_a_file(make, tmp_path, cli):
    campaign = make("houses")
    ledger = campaign.ledger.path
    for name, *words in (("b", "backup"), ("j", "export", "-o"), ("t", "export", "--format", "csv", "-o")):
        assert cli(ledger, *words, tmp_path / name).exit_code == 0
        again = cli(ledger, *words, tmp_path / name)
        assert (again.exit_code, "already exists" in again.stderr) == (1, True)
    assert cli(ledger, "import", tmp_path / "j").exit_code == 1
    if os.name == "posix":
        assert {path.stat().st_mode & 0o077 for path in tmp_path.rglob("*")} == {0}
    with Campaign.open(tmp_path / "b") as copy:
        assert copy.head == campaign.head


def test_tables_hold_the_views_and_text_stays_text(make, tmp_path):
    campaign = make(turns=1)
    campaign.note("=1+1")
    for format in ("csv", "parquet"):
        campaign.export(tmp_path / format, format)
        assert {path.stem for path in (tmp_path / format).iterdir()} == {view.name for view in campaign.sql_schema()}
    with (tmp_path / "csv" / "notes.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["text"] for row in csv.DictReader(file)] == ["'=1+1"]
    rolls = duckdb.connect().execute(f"select id, faces from '{tmp_path}/parquet/rolls.parquet'").fetchall()
    assert dict(rolls) == faces_of(campaign)


def test_of_a_damaged_ledger_the_intact_part_is_saved(make, tmp_path, cli):
    campaign = make("houses", turns=3)
    log = campaign.ledger.log()
    broken = log.end_of(2) + 1
    campaign.backup(tmp_path / "hurt")
    with closing(sqlite3.connect(tmp_path / "hurt")) as db, db:
        for (name,) in db.execute("select name from sqlite_master where type = 'trigger'").fetchall():
            db.execute(f"drop trigger {name}")
        db.execute(f"update {ENTRIES} set state = x'00' where originator_version = ?", [broken])
    for words in (["-o", tmp_path / "saved"], ["-o", tmp_path / "tables", "--format", "csv"]):
        done = cli(tmp_path / "hurt", "export", *words)
        assert done.exit_code == 1
        assert f"the {broken - 1} intact entries" in done.stderr
        assert f"left out {log.head.position - broken + 1}" in done.stderr
    with (tmp_path / "tables" / "house.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {row["turn"] for row in csv.DictReader(file)} == {"0", "1", "2"}
    with Campaign.import_(tmp_path / "copy", tmp_path / "saved") as copy:
        assert copy.ledger.log().at(broken - 1) == log.at(broken - 1)
        assert faces_of(copy) == faces_of(campaign, 0, 2)
        assert "turn 3" in copy.differences[0].message
        copy.autoplay(1)
        assert digest_of(copy) == digest_of(campaign)
    copied = cli(tmp_path / "hurt", "backup", tmp_path / "backup")
    assert (copied.exit_code, "same damage" in copied.stderr) == (1, True)


def test_a_file_that_is_no_export_leaves_no_ledger(make, tmp_path, cli):
    for source in (tmp_path / "missing", tmp_path, make("houses").ledger.path):
        done = cli(tmp_path / "copy", "import", source)
        assert (done.exit_code, "failed" in done.stderr, (tmp_path / "copy").exists()) == (1, False, False)
