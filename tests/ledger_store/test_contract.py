"""What every back end promises."""

import json
import random
from datetime import UTC, datetime
from hashlib import sha256

import pytest
from msgspec.structs import replace

from tests.ledger_store.helpers import closing_entry, note, notes, positions, raw_sql, undo
from turnledger.ledger_store import Conflict, Ledger, NewEntry, StoreError, is_url
from turnledger.ledger_store.transfer import Exporter


def test_an_entry_reads_back_as_it_was_drafted(ledger, location):
    new_entry = NewEntry(4, "submit", '[{"order": "дань"}]'.encode(), schema=7, starts=False, seal="ab" * 32)
    written = ledger.append(ledger.log(), [new_entry]).head
    with Ledger.open(location) as again:
        head = again.log().head
        assert again.identity == ledger.identity
        assert again.branches()["main"].about == b'{"name": "Vale"}'
    assert head == written
    assert (head.branch, head.position, head.turn, head.label) == ("main", 7, 4, "submit")
    assert (head.payload, head.schema, head.starts, head.seal) == (new_entry.payload, 7, False, "ab" * 32)
    assert datetime.fromisoformat(head.recorded_at).tzinfo == UTC
    assert head.nonce not in repr(head)


def test_the_hash_follows_the_documented_formula(ledger):
    prev = "0" * 64
    for e in ledger.log().entries():
        header = ["main", e.position, e.turn, "note", 1, True, None, 0, "", e.recorded_at, e.nonce, prev]
        prev = sha256(json.dumps(header, separators=(",", ":")).encode() + e.payload).hexdigest()
        assert e.hash == prev
    assert prev == ledger.log().head.hash


def test_the_same_entries_give_another_identity_and_hash(fresh):
    with Ledger.create(fresh(), notes(1), b"{}") as one, Ledger.create(fresh(), notes(1), b"{}") as two:
        assert one.identity != two.identity
        assert one.log().head.hash != two.log().head.hash
        with pytest.raises(StoreError, match="not read from"):
            one.append(two.log(), notes(1))


def test_a_ledger_is_never_created_over_another(ledger, location):
    with pytest.raises(StoreError, match="already exists"):
        Ledger.create(location, notes(1), b"{}")
    assert ledger.log().head.position == 6


def failing(new_entries):
    yield from new_entries
    raise KeyError("the caller's own")


def test_a_failed_creation_leaves_nothing(location, tmp_path):
    with pytest.raises(KeyError):
        Ledger.create(location, failing(notes(3)), b"{}")
    with pytest.raises(StoreError, match="at least one entry"):
        Ledger.create(location, [], b"{}")
    with pytest.raises(StoreError, match="no ledger"):
        Ledger.open(location)
    assert list(tmp_path.iterdir()) == []


def test_an_append_is_all_or_nothing(ledger):
    with pytest.raises(KeyError):
        ledger.append(ledger.log(), failing(notes(3, turn=3)))
    assert ledger.append(ledger.log(), []).head.position == 6


@pytest.mark.parametrize(
    "new_entry",
    [
        note(2),
        undo(3, 8),
        NewEntry(3, "note", b"[1,\n2]"),
        NewEntry(3, "note", b"[] "),
        NewEntry(3, "resolve", b"[]", seal="0" * 64, snapshot=b"other"),
    ],
)
def test_a_draft_that_would_not_read_back_is_refused(ledger, new_entry):
    with pytest.raises(StoreError):
        ledger.append(ledger.log(), [note(3), new_entry])
    assert ledger.log().head.position == 6


def test_a_line_is_fixed_and_conflicts_once_stale(ledger):
    stale = ledger.log()
    ledger.append(stale, [note(3, "first")])
    with pytest.raises(Conflict):
        ledger.append(stale, notes(2, turn=3))
    assert positions(stale.entries()) == [1, 2, 3, 4, 5, 6]
    assert ledger.log().head.payload == b'["first"]'


def test_drafts_are_consumed_before_the_write_lock_is_taken(ledger):
    def new_entries():
        yield note(3)
        ledger.side_append("tokens", b"written meanwhile")

    assert ledger.append(ledger.log(), new_entries()).head.position == 7


def test_long_lines_stream_whole_in_both_directions(location):
    with Ledger.create(location, notes(1500), b"{}") as ledger:
        log = ledger.log()
        assert positions(log.entries()) == list(range(1, 1501))
        assert positions(log.entries(7, 900)) == list(range(8, 901))
        assert positions(log.backwards(1400)) == list(range(1400, 0, -1))


def test_an_undo_takes_entries_out_of_effect_but_keeps_them(ledger):
    ledger.append(ledger.log(), [undo(1, 3), note(2)])
    log = ledger.log()
    assert positions(log.entries()) == [1, 2, 3, 7, 8]
    assert positions(log.everything(2)) == [3, 4, 5, 6, 7, 8]
    assert log.at(5).payload == b'["entry 5"]'
    assert [log.end_of(turn) for turn in (-1, 0, 1, 2, 9)] == [0, 1, 7, 8, 8]


def test_lines_agree_with_a_list_through_random_undos_and_forks(ledger):
    dice = random.Random(1)
    histories = {"main": [(n, n // 2) for n in range(1, 7)]}  # Position and turn, of what is in effect.
    for step in range(80):
        name = dice.choice(list(histories))
        log, history = ledger.log(name), histories[name]
        kept = history[: dice.randint(max(1, len(history) - 5), len(history))]
        if step % 8 == 0:
            name, history = f"fork {step}", kept
            log = ledger.branch(name, log, kept[-1][0], b"{}", [])
        else:
            new_entry = undo(kept[-1][1], kept[-1][0]) if step % 3 == 0 else note(history[-1][1] + step % 2)
            history = [*(kept if new_entry.returns_to else history), (log.head.position + 1, new_entry.turn)]
            log = ledger.append(log, [new_entry])
        histories[name] = history
        expected, turn = [position for position, _ in history], dice.randint(0, history[-1][1])
        assert positions(log.entries()) == positions(ledger.log(name).backwards())[::-1] == expected
        assert [p for p in range(100) if log.in_effect(p)] == expected
        assert log.end_of(turn) == max(position for position, its in history if its <= turn)
    assert ledger.verify().ok


def test_a_branch_shares_its_past_and_stores_only_its_own(ledger):
    child = ledger.branch("idea", ledger.log(), 4, b'{"why": 1}', [note(2), note(3)])
    ledger.branch("deeper", child, 5, b"{}", [note(2)])
    ledger.branch("earlier", child, 2, b"{}", [note(1)])
    ledger.branch("afresh", child, 0, b"{}", [note(0)])
    owners = {name: [e.branch for e in ledger.log(name).entries()] for name in ledger.branches()}
    assert owners["deeper"] == ["main"] * 4 + ["idea", "deeper"]
    assert owners["earlier"] == ["main", "main", "earlier"]
    assert owners["afresh"] == ["afresh"]
    idea = ledger.branches()["idea"]
    assert (idea.parent, idea.fork_position, idea.about, child.is_canon) == ("main", 4, b'{"why": 1}', False)
    assert ledger.verify().intact == {"main": 6, "idea": 2, "deeper": 1, "earlier": 1, "afresh": 1}


@pytest.mark.parametrize(("name", "at"), [("main", 1), ("", 1), ("a\0b", 1), ("late", 7), ("empty", 0)])
def test_an_impossible_branch_is_refused(ledger, name, at):
    with pytest.raises(StoreError):
        ledger.branch(name, ledger.log(), at, b"{}", [])
    assert list(ledger.branches()) == ["main"]


def test_an_unknown_branch_is_named(ledger):
    with pytest.raises(StoreError, match='no branch "mian"'):
        ledger.log("mian")


def test_promotion_moves_canon_for_everyone_and_fails_a_racing_append(ledger, location):
    with Ledger.open(location) as other:
        racing = other.log()
        idea = ledger.branch("idea", ledger.log(), 4, b"{}", [note(2)])
        assert ledger.promote(ledger.log(), [note(3)], idea, [note(2)]).is_canon
        with pytest.raises(Conflict):
            other.append(racing, [note(3)])
        assert (other.log().branch, other.canon(), other.log("main").is_canon) == ("idea", "idea", False)
        (made,) = other.promotions()
        assert (made.old, made.old_position, made.new, made.new_position) == ("main", 7, "idea", 6)


@pytest.mark.parametrize("moved", ["main", "idea", "canon"])
def test_promotion_writes_nothing_if_a_head_or_canon_moved(ledger, moved):
    old = ledger.log()
    new = ledger.branch("idea", old, 6, b"{}", [])
    if moved == "canon":
        ledger.promote(old, [note(3)], ledger.branch("rival", old, 6, b"{}", []), [note(3)])
        old = ledger.log("main")
    else:
        ledger.append(ledger.log(moved), [note(3)])
    before = ledger.verify().intact
    with pytest.raises(Conflict):
        ledger.promote(old, [note(3)], new, [note(3)])
    assert ledger.verify().intact == before
    assert ledger.canon() != "idea"


@pytest.mark.parametrize("size", [100, 10])
def test_only_the_latest_snapshot_and_a_sparse_few_are_kept(location, size):
    with Ledger.create(location, [closing_entry(0)], b"{}") as ledger:
        for first in range(1, 101, size):
            log = ledger.append(ledger.log(), map(closing_entry, range(first, first + size)))
        kept = {found[1] for p in range(1, 102) if (found := log.snapshot(p))}
        assert kept == {b"state 31", b"state 63", b"state 95", b"state 100"}
        ledger.drop_snapshots()
        assert log.snapshot() is None
        ledger.keep_snapshot(log.head, b"state 100")
        ledger.keep_snapshot(log.head, b"wrong")
        ledger.keep_snapshot(log.at(100), b"state 99")
        assert log.snapshot() == (log.head, b"state 100")


def test_snapshots_are_closer_together_where_turns_are_large(location):
    five_mib = b'["' + b"x" * 5 * 2**20 + b'"]'
    with Ledger.create(
        location, [replace(closing_entry(turn), payload=five_mib) for turn in range(7)], b"{}"
    ) as ledger:
        log = ledger.log()
        kept = {found[1] for p in range(1, 8) if (found := log.snapshot(p))}
        assert kept == {b"state 1", b"state 3", b"state 5", b"state 6"}


def test_a_snapshot_is_inherited_unless_it_is_past_the_fork_or_undone(ledger):
    main = ledger.append(ledger.log(), [closing_entry(3), closing_entry(40)])
    assert ledger.branch("late", main, 8, b"{}", [note(41)]).snapshot()[1] == b"state 40"
    assert ledger.branch("early", main, 7, b"{}", notes(3, turn=4)).snapshot()[1] == b"state 3"
    assert ledger.append(main, [undo(4, 7)]).snapshot()[1] == b"state 3"


def test_a_hash_is_found_on_any_branch_even_when_undone(ledger):
    idea = ledger.branch("idea", ledger.log(), 2, b"{}", [note(1), undo(1, 2)])
    assert ledger.find(idea.at(3).hash[:12].upper()) == idea.at(3)
    assert ledger.find("0" * 20) is None
    with pytest.raises(StoreError, match="12 to 64"):
        ledger.find("abc")


def test_side_records_are_in_neither_backups_nor_exports(ledger, tmp_path):
    for stream, record in [("tokens", b"\0secret"), ("main", b"other"), ("tokens", b"two")]:
        ledger.side_append(stream, record)
    log = ledger.append(ledger.log(), [closing_entry(3)])
    assert b"secret" not in b"".join(Exporter(ledger))
    ledger.backup(tmp_path / "copy")
    with pytest.raises(StoreError, match="already exists"):
        ledger.backup(tmp_path / "copy")
    assert ledger.side_records("tokens") == [b"\0secret", b"two"]
    assert b"\0secret" not in (tmp_path / "copy").read_bytes()
    with Ledger.open(tmp_path / "copy") as copy:
        assert copy.side_records("tokens") == []
        assert list(Exporter(copy)) == list(Exporter(ledger))
        assert copy.log().snapshot() == (log.head, b"state 3")
        assert copy.append(copy.log(), [note(4)]).head.position == 8


def test_a_restore_replaces_the_history_under_those_who_have_it_open(ledger, location, tmp_path):
    ledger.backup(tmp_path / "copy")
    saved = list(Exporter(ledger))
    ledger.branch("later", ledger.log(), 2, b"{}", [note(1)])
    ledger.side_append("tokens", b"kept")
    with Ledger.open(location) as other, Ledger.open(tmp_path / "copy") as copy:
        before = other.append(other.log(), [note(4)])
        with ledger.restoring() as replace_with:
            replace_with(copy)
        with pytest.raises(Conflict):
            other.append(before, [note(4)])
        assert (list(Exporter(other)), list(other.branches())) == (saved, ["main"])
        assert other.append(other.log(), [note(4)]).head.position == 7
        assert (other.side_records("tokens"), other.verify().ok) == ([b"kept"], True)


@pytest.mark.parametrize("table", ["stored_events", "stored_catalogue", "stored_side"])
def test_the_database_refuses_to_change_replace_or_remove_a_row(ledger, location, table):
    ledger.side_append("tokens", b"one")
    attempts = [f"UPDATE {table} SET topic = 'x'", f"DELETE FROM {table}"]
    if ledger.path:
        attempts += [
            f"INSERT OR REPLACE INTO {table} SELECT * FROM {table}",
            f"INSERT OR REPLACE INTO {table} (rowid, originator_id, originator_version) VALUES (1, 'x', 1)",
        ]
    else:
        attempts += [
            f"INSERT INTO {table} SELECT * FROM {table} "
            "ON CONFLICT (originator_id, originator_version) DO UPDATE SET topic = 'x'",
            f"TRUNCATE {table}",
        ]
    with raw_sql(location, guarded=True) as sql:
        for attempt in attempts:
            with pytest.raises(Exception, match="append-only"):
                sql(attempt)


def set_format(location, version):
    with raw_sql(location) as sql:
        sql(f"UPDATE stored_format SET version = {version}" if is_url(location) else f"PRAGMA user_version = {version}")


def format_of(location):
    with raw_sql(location) as sql:
        return sql("SELECT version FROM stored_format" if is_url(location) else "PRAGMA user_version").fetchone()[0]


def test_a_newer_format_is_refused(ledger, location):
    set_format(location, 3)
    with pytest.raises(StoreError, match="format 3") as refusal:
        Ledger.open(location)
    assert "Upgrade" in refusal.value.hint


def test_an_older_format_stays_until_history_is_written(ledger, location):
    assert format_of(location) == 2
    set_format(location, 1)
    with Ledger.open(location) as old:
        stale = old.log()
        old.side_append("links", b"token")
        ledger.append(ledger.log(), [note(3)])
        with pytest.raises(Conflict):
            old.append(stale, [note(3)])
        assert format_of(location) == 1
        old.append(old.log(), [note(3)])
        assert format_of(location) == 2


def test_restoring_into_an_older_format_raises_it(ledger, location, tmp_path):
    set_format(location, 1)
    with Ledger.open(location) as old, Ledger.create(tmp_path / "new", [note(0)], b"{}") as source:
        with old.restoring() as replace_with:
            replace_with(source)
        assert format_of(location) == 2


def test_a_closed_ledger_says_so(ledger):
    ledger.close()
    with pytest.raises(StoreError, match="closed"):
        ledger.log()
