"""Export and import."""

import json

import pytest

from tests.ledger_store.helpers import note, undo
from turnledger.ledger_store import Ledger, NewEntry, StoreError
from turnledger.ledger_store.transfer import Exporter, import_lines


@pytest.fixture
def lines(tmp_path):
    """The header, three catalogue entries, five on main, two on a fork, and the closing line."""
    spaced = NewEntry(1, "note", '[ {"é": 1.10, "\u2028": "\\u00e9"} ]'.encode())
    with Ledger.create(tmp_path / "source", [note(0), spaced, note(1, "x"), undo(1, 2)], b'{ "a":1}') as ledger:
        idea = ledger.branch("идея", ledger.log(), 2, b"{}", [note(1)])
        ledger.promote(ledger.log(), [note(1)], idea, [note(1)])
        return list(Exporter(ledger))


def test_an_export_is_json_lines_with_payloads_inline(lines):
    header, *entries, end = map(json.loads, lines)
    assert (header, end) == ({"format": "turnledger", "version": 2}, {"type": "end", "entries": 10})
    assert [entry["branch"] for entry in entries] == [""] * 3 + ["main"] * 5 + ["идея"] * 2
    assert entries[5]["payload"] == ["x"]


def test_a_round_trip_changes_nothing(lines, location, tmp_path):
    with import_lines(location, iter(lines)) as copy, Ledger.open(tmp_path / "source") as source:
        assert list(Exporter(copy)) == lines
        assert (copy.identity, copy.canon()) == (source.identity, "идея")
        assert (copy.branches(), copy.promotions()) == (source.branches(), source.promotions())
        assert list(copy.log("main").entries()) == list(source.log("main").entries())


def test_crlf_a_byte_order_mark_and_blank_lines_make_no_difference(lines, location):
    saved = b"\xef\xbb\xbf" + b"".join(lines).replace(b"\n", b"\r\n \r\n")
    with import_lines(location, saved.splitlines(keepends=True)) as copy:
        assert list(Exporter(copy)) == lines


FAULTS = {
    "empty": (lambda x: [], "Line 1 .* not a Turnledger export"),
    "foreign": (lambda x: [b"\xff\xfe{\0"], "Line 1 .* not a Turnledger export"),
    "newer": (lambda x: [x[0].replace(b"2", b"3"), *x[1:]], "format 3"),
    "altered": (lambda x: [*x[:6], x[6].replace(b'["x"]', b'["y"]'), *x[7:]], "Line 7 .* entry 3 .* altered"),
    "removed": (lambda x: x[:6] + x[7:], "Line 7 .* does not follow"),
    "repeated": (lambda x: x[:7] + x[6:], "Line 8 .* does not follow"),
    "tail removed": (lambda x: x[:10] + x[11:], "Line 11 .* missing"),
    "tail removed and recounted": (lambda x: [*x[:10], x[11].replace(b"10", b"9")], "Line 11 .* missing"),
    "no entries": (lambda x: [x[0], x[11].replace(b"10", b"0")], "Line 2 .* missing"),
    "cut between lines": (lambda x: x[:-1], "Line 11 .* cut short"),
    "cut within a line": (lambda x: [*x[:8], x[8][:50]], "Line 9 .* cut short"),
    "deeply nested": (lambda x: [*x[:6], x[6].replace(b'["x"]', b"[" * 100_000)], "Line 7 .* damaged"),
    "two in one": (lambda x: x + x, "Line 13 .* more after"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_export_is_refused_by_line_and_leaves_nothing(lines, location, fault):
    spoil, message = FAULTS[fault]
    with pytest.raises(StoreError, match=message):
        import_lines(location, spoil(lines))
    with pytest.raises(StoreError, match="no ledger"):
        Ledger.open(location)
