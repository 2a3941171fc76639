"""The write-ahead log never loses a write, and never reaches a file that it does not belong to."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.ledger_store.helpers import note, notes
from turnledger.ledger_store import Ledger, connections, wal


@pytest.fixture
def path(tmp_path):
    Ledger.create(tmp_path / "vale.ledger", notes(3)).close()
    return tmp_path / "vale.ledger"


def crash_after_a_write(path, monkeypatch):
    """Leaves the files as a crash would, with the last write in the log alone."""
    monkeypatch.setattr(wal, "CHECKPOINT_SECONDS", 0)
    log = path.with_name("vale.ledger-wal")
    with Ledger.open(path) as ledger:
        ledger.append(ledger.log(), [note(1, "last")])
        main_file, logged = path.read_bytes(), log.read_bytes()
    path.write_bytes(main_file)
    log.write_bytes(logged)


def head_of_sound(path):
    with Ledger.open(path) as ledger:
        assert ledger.verify().ok
        return ledger.append(ledger.log(), notes(1)).head.position - 1


def test_nobody_can_write_during_a_checkpoint(path, monkeypatch):
    refusals, connect = [], connections.connect

    def try_to_write(statement):
        if "wal_checkpoint" in statement:
            with closing(sqlite3.connect(path, timeout=0)) as other, pytest.raises(sqlite3.Error) as refusal:
                other.execute("BEGIN IMMEDIATE")
            refusals.append(str(refusal.value))

    def traced(*arguments):
        db = connect(*arguments)
        db.set_trace_callback(try_to_write)
        return db

    monkeypatch.setattr(connections, "connect", traced)
    with Ledger.open(path) as ledger:
        ledger.append(ledger.log(), notes(1))
        with ledger.burst():
            ledger.append(ledger.log(), notes(1))
        settings = [ledger.log().store.rows.query(f"PRAGMA {name}") for name in ("wal_autocheckpoint", "fullfsync")]
    assert refusals == ["database is locked"] * 2
    assert settings == [[(0,)], [(1,)]]


def test_the_log_of_a_crash_is_recovered(path, monkeypatch):
    crash_after_a_write(path, monkeypatch)
    assert head_of_sound(path) == 4


@pytest.mark.parametrize(("made_by", "later_entries"), [("backup", 0), ("backup", 1), ("backup", 300), ("copy", 300)])
def test_a_backup_copied_over_a_crashed_ledger_is_the_backup(path, monkeypatch, made_by, later_entries):
    backup = path.with_name("backup")
    with Ledger.open(path) as ledger:
        if made_by == "backup":
            ledger.backup(backup)
    if made_by == "copy":
        shutil.copy(path, backup)
    with Ledger.open(backup) as opened:
        opened.verify()
    with Ledger.open(path) as ledger:
        ledger.append(ledger.log(), notes(later_entries))
    crash_after_a_write(path, monkeypatch)
    shutil.copy(backup, path)
    assert head_of_sound(path) == 3
    assert head_of_sound(path) == 4


def test_a_backup_that_is_played_on_recovers_from_a_crash_like_any_ledger(path, monkeypatch):
    with Ledger.open(path) as ledger:
        ledger.backup(path.with_name("backup"))
    path.with_name("backup").replace(path)
    crash_after_a_write(path, monkeypatch)
    assert head_of_sound(path) == 4
