"""A ledger as a file on a real disk."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from eventsourcing.persistence import StoredEvent
from eventsourcing.sqlite import SQLiteAggregateRecorder, SQLiteDatastore

from tests.ledger_store.helpers import note, notes
from turnledger.ledger_store import Ledger, StoreError, connections, wal
from turnledger.ledger_store.recorder import SIDE
from turnledger.ledger_store.transfer import Exporter, import_lines

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and limits")
PRELUDE = """
import hashlib, os, sys
from turnledger.ledger_store import *
import turnledger.ledger_store.transfer
path = sys.argv[1]
def attempt(action):
    try:
        action()
        print("done")
    except StoreError as error:
        print(error.message)
"""


def child(code, path):
    done = subprocess.run([sys.executable, "-c", PRELUDE + code, path], capture_output=True, text=True)
    assert done.stderr == ""
    return done.stdout.splitlines()


@pytest.fixture
def path(tmp_path):
    Ledger.create(tmp_path / "vale.ledger", notes(3), b"{}").close()
    return tmp_path / "vale.ledger"


@pytest.mark.parametrize("name", ["a b#c%20d", "地図 é", pytest.param(":memory:?mode=memory", marks=posix)])
def test_any_file_name_works(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    with Ledger.create(name, notes(1), b"{}") as ledger:
        ledger.append(ledger.log(), notes(1))
    with Ledger.open(tmp_path / name) as ledger:
        assert ledger.log().head.position == 2
    assert [file.name for file in tmp_path.iterdir()] == [name]


@posix
def test_only_the_owner_can_read_a_ledger_its_log_or_its_backup(path):
    with Ledger.open(path) as ledger:
        ledger.append(ledger.log(), notes(1))
        ledger.backup(path.with_name("copy"))
        assert [file.stat().st_mode & 0o777 for file in path.parent.iterdir()] == [0o600] * 4


def test_a_copy_of_the_one_file_is_complete_while_others_have_it_open(path):
    with Ledger.open(path) as ledger, Ledger.open(path) as reader:
        reading = reader.log().entries()
        next(reading)
        ledger.append(ledger.log(), notes(4))
        shutil.copy(path, path.with_name("copy"))
    with Ledger.open(path.with_name("copy")) as copy:
        assert copy.verify().intact == {"main": 7}


def test_a_copy_of_the_one_file_is_complete_after_a_burst(path):
    with Ledger.open(path) as ledger:
        with ledger.burst():
            for _ in range(4):
                ledger.append(ledger.log(), notes(1))
        shutil.copy(path, path.with_name("copy"))
    with Ledger.open(path.with_name("copy")) as copy:
        assert copy.verify().intact == {"main": 7}


def test_a_long_read_by_another_program_does_not_fail_a_write(path, monkeypatch):
    monkeypatch.setattr(wal, "CHECKPOINT_SECONDS", 0.01)
    with Ledger.open(path) as ledger, closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN")
        other.execute("SELECT * FROM stored_events").fetchall()
        ledger.append(ledger.log(), notes(1))
        assert ledger.log().head.position == 4


def test_reading_leaves_the_file_as_it_was(path):
    before = path.read_bytes()
    with Ledger.open(path) as ledger:
        list(ledger.log().entries())
        list(Exporter(ledger))
    assert path.read_bytes() == before


def test_stock_eventsourcing_can_read_the_rows(path):
    with closing(SQLiteDatastore(str(path), originator_id_type="text")) as datastore:
        rows = SQLiteAggregateRecorder(datastore).select_events("main")
    assert [row.originator_version for row in rows] == [1, 2, 3]


@pytest.mark.parametrize("kind", ["empty", "text", "database", "folder"])
def test_a_foreign_file_is_refused_and_left_alone(tmp_path, kind):
    path = tmp_path / "other"
    if kind == "database":
        with closing(sqlite3.connect(path)) as db:
            db.execute("CREATE TABLE stored_events (x)")
    elif kind == "folder":
        path.mkdir()
    else:
        path.write_text("" if kind == "empty" else "Aurel builds a temple.\n" * 50)
    before = path.is_file() and path.read_bytes()
    with pytest.raises(StoreError, match="not a Turnledger ledger"):
        Ledger.open(path)
    assert (list(tmp_path.iterdir()), path.is_file() and path.read_bytes()) == ([path], before)


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(StoreError, match=r"Cannot create .*nowhere"):
        Ledger.create(tmp_path / "nowhere" / "vale.ledger", notes(1), b"{}")


def test_the_log_of_a_deleted_ledger_is_not_played_into_a_new_one(tmp_path):
    (tmp_path / "vale-wal").write_bytes(b"frames")
    with pytest.raises(StoreError, match="earlier ledger"):
        Ledger.create(tmp_path / "vale", notes(1), b"{}")


def test_a_truncated_file_is_refused_untouched_and_its_start_is_saved(tmp_path):
    path, dice = tmp_path / "vale.ledger", random.Random(1)
    with Ledger.create(path, [note(1, dice.randbytes(900).hex()) for _ in range(100)], b"{}") as ledger:
        entries = list(ledger.log().entries())
    cut = path.read_bytes()[: path.stat().st_size * 3 // 4]
    path.write_bytes(cut)
    with Ledger.open(path) as ledger:
        for action in (ledger.log, ledger.drop_snapshots, lambda: ledger.backup(tmp_path / "copy")):
            with pytest.raises(StoreError, match="cut short"):
                action()
        intact = ledger.verify().intact["main"]
        assert 50 < intact < 100
        with import_lines(tmp_path / "saved", Exporter(ledger)) as saved:
            assert list(saved.log().entries()) == entries[:intact]
    assert path.read_bytes() == cut


def test_a_garbled_file_never_gives_a_wrong_entry_or_a_traceback(path):
    with Ledger.open(path) as ledger:
        entries = list(ledger.log().entries())
    sound, dice = path.read_bytes(), random.Random(2)
    used = [at for at, byte in enumerate(sound) if byte]
    for attempt in range(300):
        at = dice.choice(used)
        copy = path.with_name(str(attempt))
        copy.write_bytes(sound[:at] + bytes([sound[at] ^ 1 << dice.randrange(8)]) + sound[at + 1 :])
        try:
            with Ledger.open(copy) as ledger:
                ledger.verify()
                assert list(ledger.log().entries()) == entries
        except StoreError:
            pass


def test_a_locked_ledger_says_so(path, monkeypatch):
    monkeypatch.setattr(connections, "LOCK_SECONDS", 0.05)
    with Ledger.open(path) as ledger, closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StoreError, match="locked"):
            ledger.append(ledger.log(), notes(1))


@posix
def test_a_full_disk_loses_nothing_and_costs_snapshots_before_entries(path):
    full = """
import resource
resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))
big = b'["%s"]' % os.urandom(400_000).hex().encode()
with Ledger.open(path) as ledger:
    attempt(lambda: ledger.append(ledger.log(), [NewEntry(1, "small", b"[]"), NewEntry(1, "big", big)]))
    attempt(lambda: Ledger.create(path + "2", [NewEntry(1, "big", big)], b"{}"))
    sealed = NewEntry(1, "sealed", b"[]", seal=hashlib.sha256(big).hexdigest(), snapshot=big)
    attempt(lambda: ledger.append(ledger.log(), [sealed]))
"""
    append, create, sealed = child(full, path)
    assert ("is full" in append, "is full" in create, sealed) == (True, True, "done")
    with Ledger.open(path) as ledger:
        assert [entry.label for entry in ledger.log().entries(3)] == ["sealed"]
        assert ledger.verify().ok
    assert list(path.parent.iterdir()) == [path]


@posix
@pytest.mark.parametrize(("folder_mode", "file_mode"), [(0o555, 0o666), (0o777, 0o444)])
def test_a_read_only_ledger_can_be_read_but_not_written(path, folder_mode, file_mode):
    reader = """
if os.geteuid() == 0:  # Modes do not bind root.
    os.setuid(65534)
with Ledger.open(path) as ledger:
    print(len(list(ledger.log().entries())), ledger.verify().ok)
    attempt(lambda: ledger.append(ledger.log(), [NewEntry(1, "note", b"[]")]))
"""
    # Not pytest's folder, which another user could not enter.
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copy(path, folder))
        copy.chmod(file_mode)
        copy.parent.chmod(folder_mode)
        assert child(reader, copy) == ["3 True", f"{copy} is read-only."]
        assert list(copy.parent.iterdir()) == [copy]


def test_what_was_acknowledged_survives_a_kill(path):
    writer = """
ledger = Ledger.open(path)
log = ledger.log()
while True:
    log = ledger.append(log, [NewEntry(1, "note", b"[]")] * 3)
    print(log.head.position, flush=True)
"""
    for wait in (1, 20):
        with subprocess.Popen([sys.executable, "-c", PRELUDE + writer, path], stdout=subprocess.PIPE) as process:
            said = [process.stdout.readline() for _ in range(wait)]
            process.kill()
            said += process.stdout.readlines()
        with Ledger.open(path) as ledger:
            assert ledger.verify().ok
            assert ledger.log().head.position - int(said[-1]) in (0, 3)


def test_a_file_ledger_does_not_load_the_postgres_driver(path):
    assert child("Ledger.open(path).log(); print('psycopg' in sys.modules)", path) == ["False"]


def test_closing_lets_another_thread_finish_its_write_and_leaves_one_file(tmp_path):
    ledger, begun = Ledger.create(path := tmp_path / "vale.ledger", notes(1)), threading.Event()

    def write_while_it_closes():
        with ledger._rows.transaction() as cursor:
            begun.set()
            with pytest.raises(StoreError, match="closed"):
                while True:
                    pool.submit(ledger.log).result()
            ledger._rows.insert(cursor, SIDE, [StoredEvent("tokens", 1, "side", b"last words")])

    with ThreadPoolExecutor() as pool:
        writing = pool.submit(write_while_it_closes)
        begun.wait()
        ledger.close()
        assert list(tmp_path.iterdir()) == [path]
        writing.result()
    with Ledger.open(path) as ledger:
        assert ledger.side_records("tokens") == [b"last words"]
