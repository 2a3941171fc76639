"""Damage of each kind is named, never served as sound, and costs no more than it must."""

import pickle

import msgspec
import pytest
import zstandard

from tests.ledger_store.helpers import closing_entry, note, notes, positions, raw_sql, undo
from turnledger.ledger_store import Damaged, Ledger, NewEntry, StoreError
from turnledger.ledger_store.chain import ChainWriter
from turnledger.ledger_store.transfer import Exporter, import_lines

ROW = "WHERE originator_id = 'main' AND originator_version = ?"
TURN, PAYLOAD = 1, -1


def change(sql, position, field, value):
    (state,) = sql(f"SELECT state FROM stored_events {ROW}", position).fetchone()
    row = msgspec.msgpack.decode(state)
    row[field] = value
    sql(f"UPDATE stored_events SET state = ? {ROW}", msgspec.msgpack.encode(row), position)


def swap(sql, log):
    for old, new in [(3, 99), (4, 3), (99, 4)]:
        sql(f"UPDATE stored_events SET originator_version = ? {ROW}", new, old)


def rehash(sql, log):
    (row,) = ChainWriter("main", log.at(2)).rows([note(1, "forged")])
    sql(f"UPDATE stored_events SET state = ? {ROW}", row.state, 3)


def bomb(sql, log):
    # A frame header that promises a terabyte.
    change(sql, 3, PAYLOAD, zstandard.FRAME_HEADER + b"\xe0" + (2**40).to_bytes(8, "little") + b"\1\0\0")


HARMS = {
    "payload": (lambda sql, _: change(sql, 3, PAYLOAD, zstandard.compress(b'["forged"]')), "altered"),
    "header": (lambda sql, _: change(sql, 3, TURN, 2), "altered"),
    "garbage": (lambda sql, _: sql(f"UPDATE stored_events SET state = 'junk' {ROW}", 3), "altered"),
    "null": (lambda sql, _: sql(f"UPDATE stored_events SET state = NULL {ROW}", 3), "altered"),
    "rehash": (rehash, "altered"),
    "bomb": (bomb, "altered"),
    "gap": (lambda sql, _: sql(f"DELETE FROM stored_events {ROW}", 3), "removed"),
    "swap": (swap, "reordered"),
}


@pytest.mark.parametrize("harm", HARMS)
def test_the_first_bad_entry_is_named_and_what_precedes_it_is_saved(ledger, location, fresh, harm):
    do, kind = HARMS[harm]
    log = ledger.log()
    with raw_sql(location) as sql:
        do(sql, log)
    served = []
    with pytest.raises(Damaged) as raised:
        for entry in log.entries():
            served.append(entry)
    assert positions(served) == [1, 2]
    with pytest.raises(Damaged):
        list(log.backwards())
    found = ledger.verify()
    assert (found.ok, found.intact) == (False, {"main": 2})
    for damage in (raised.value, found.damage["main"], pickle.loads(pickle.dumps(raised.value))):
        assert (damage.branch, damage.position, damage.kind) == ("main", 3, kind)
    export = Exporter(ledger)
    assert (export.entries, export.left_out) == (2, 3 if harm == "gap" else 4)
    with import_lines(fresh(), export) as saved:
        assert list(saved.log().entries()) == served
        saved.append(saved.log(), notes(5))
        assert saved.verify().ok


def test_a_doctored_turn_cannot_mislead_the_search_for_a_turn(ledger, location):
    with raw_sql(location) as sql:
        change(sql, 3, TURN, 2)
    with pytest.raises(Damaged):
        ledger.log().end_of(1)


def test_an_undone_entry_is_verified_too(ledger, location):
    ledger.append(ledger.log(), [undo(1, 3)])
    with raw_sql(location) as sql:
        change(sql, 5, TURN, 9)
    assert positions(ledger.log().entries()) == [1, 2, 3, 7]
    assert ledger.verify().damage["main"].position == 5


@pytest.mark.parametrize("witness", ["child", "promotion", "snapshot"])
def test_a_lost_tail_is_noticed_when_anything_refers_to_it(ledger, location, witness):
    main = ledger.log()
    if witness == "promotion":
        ledger.promote(main, [note(3)], ledger.branch("idea", main, 2, b"{}", []), [note(3)])
    elif witness == "child":
        ledger.branch("idea", ledger.append(main, [note(3)]), 7, b"{}", [note(3)])
    else:
        ledger.append(main, [closing_entry(3)])
    with raw_sql(location) as sql:
        sql(f"DELETE FROM stored_events {ROW}", 7)
    damage = ledger.verify().damage["main"]
    assert (damage.position, damage.kind) == (7, "removed")
    if witness != "snapshot":
        with pytest.raises(Damaged, match="entry 7"):
            ledger.log("main")


def test_a_doctored_snapshot_is_passed_over_and_reported(ledger, location):
    log = ledger.append(ledger.log(), [closing_entry(3), closing_entry(40)])
    with raw_sql(location) as sql:
        sql(f"UPDATE stored_snapshots SET state = ? {ROW}", zstandard.compress(b"riches"), 8)
    assert log.snapshot()[1] == b"state 3"
    found = ledger.verify()
    assert (found.ok, found.damage, found.snapshots, found.bad_snapshots) == (False, {}, 1, [("main", 8)])


@pytest.mark.parametrize("harm", ["DELETE FROM stored_catalogue", "UPDATE stored_catalogue SET state = 'x'"])
def test_damage_to_the_catalogue_costs_the_branches_after_it(ledger, location, fresh, harm):
    ledger.branch("idea", ledger.log(), 2, b"{}", [note(1)])
    with raw_sql(location) as sql:
        sql(f"{harm} WHERE originator_version = 2")
    assert ledger.verify().damage[""].position == 2
    export = Exporter(ledger)
    with import_lines(fresh(), export) as saved:
        assert (saved.verify().intact, export.left_out) == ({"main": 6}, 1)


def test_a_ledger_with_no_catalogue_is_reported_and_not_read(ledger, location):
    with raw_sql(location) as sql:
        sql("DELETE FROM stored_catalogue")
    with Ledger.open(location) as again:
        assert again.verify().damage[""].kind == "removed"
        for read in (again.log, lambda: Exporter(again)):
            with pytest.raises(StoreError, match="catalogue"):
                read()


def test_salvage_keeps_the_branches_whose_past_is_intact(ledger, location, fresh):
    main = ledger.log()
    late = ledger.branch("late", main, 5, b"{}", [note(2)])
    early = ledger.branch("early", late, 2, b"{}", [NewEntry(1, "kept", b"[]")])
    ledger.promote(main, [note(3)], late, [note(3)])
    with raw_sql(location) as sql:
        change(sql, 4, TURN, 9)
    with import_lines(fresh(), Exporter(ledger)) as saved:
        assert (saved.verify().ok, saved.verify().intact) == (True, {"main": 3, "early": 1})
        assert (saved.canon(), saved.branches()["early"].parent) == ("main", "main")
        assert list(saved.log("early").entries()) == list(early.entries())


def test_an_entry_that_was_read_while_sound_is_refused_once_it_has_been_altered(ledger, location):
    log = ledger.log()
    assert log.at(3).payload == b'["entry 3"]'
    with raw_sql(location) as sql:
        change(sql, 3, TURN, 2)
    with pytest.raises(Damaged):
        log.at(3)
