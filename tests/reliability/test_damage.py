"""A ledger that cannot be trusted or understood gets a clear message from every command, and is left as it is."""

import sqlite3
from contextlib import closing

import pytest

from tests.reliability.command_lines import READS, WRITES
from tests.reliability.workers import run
from turnledger.commands import Campaign
from turnledger.ledger_store import Ledger, NewEntry


def sql(path, *statements):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        for statement in statements:
            db.execute(statement)


def alter(path, where):
    change = f"UPDATE stored_events SET state = substr(state, 1, length(state) - 1) || 'x' WHERE {where}"
    sql(path, "DROP TRIGGER stored_events_update", change)


def other_database(path):
    path.unlink()
    sql(path, "CREATE TABLE recipes (name)")


def rewritten(path, about=b'{"rules": "houses"}', schema=1):
    """The same events, as another version or another rule set would have stored them."""
    with Ledger.open(path) as ledger:
        entries = list(ledger.log().entries())
    path.unlink()
    new_entries = [NewEntry(e.turn, e.label, e.payload, schema, e.starts, None, e.seal) for e in entries]
    with Ledger.create(path, new_entries[:-1], about) as ledger:
        log = ledger.append(ledger.log(), new_entries[-1:])
        origin = f'{{"how": "whatif", "canon": "main", "canon_position": {log.head.position}}}'
        ledger.branch("other", log, log.head.position - 1, origin.encode(), new_entries[-1:])


UNUSABLE = {
    "truncated": (lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3]), "damaged"),
    "last entries altered": (lambda path: alter(path, "originator_version > 24"), "damaged"),
    "empty": (lambda path: path.write_bytes(b""), "not a Turnledger ledger"),
    "text": (lambda path: path.write_bytes(b"orders for Aurel\n" * 100), "not a Turnledger ledger"),
    "another database": (other_database, "not a Turnledger ledger"),
    "newer format": (lambda path: sql(path, "PRAGMA user_version = 3"), "Upgrade"),
}


@pytest.mark.parametrize("kind", UNUSABLE)
def test_every_command_refuses_a_ledger_that_it_cannot_use_and_leaves_it_alone(played, kind):
    harm, cause = UNUSABLE[kind]
    harm(played)
    before = played.read_bytes()
    for words in READS + WRITES:
        status, text = run(played, *words)
        assert (status, cause in text) == (1, True), (words, text[-400:])
        assert words == ["export"] or "Aurel" not in text, words
    assert played.read_bytes() == before


@pytest.mark.parametrize(
    ("stored", "cause", "served"),
    [
        ({"about": b'{"rules": "atlantis"}'}, '"atlantis" is not installed', ["verify", "branches", "export"]),
        ({"schema": 99}, "Upgrade", ["branches", "export"]),
    ],
)
def test_without_its_rule_set_a_ledger_can_still_be_checked_and_moved(played, stored, cause, served):
    rewritten(played, **stored)
    before = played.read_bytes()
    for words in READS + WRITES:
        status, text = run(played, *words)
        assert status == (words[0] not in served), (words, text[-400:])
        assert status == 0 or cause in text, (words, text)
    assert played.read_bytes() == before
    assert run(played, "export", "-o", "saved.jsonl")[0] == run(played, "backup", "saved.ledger")[0] == 0
    assert run("moved.ledger", "import", "saved.jsonl")[0] == 0
    assert run("moved.ledger", "export") == run(played, "export")


def test_with_an_old_entry_altered_a_read_is_right_or_refused_and_the_start_is_saved(played):
    old = [["show", "--turn", "4"], ["report", "--turn", "4"], ["log", "--all"], ["proof", "--turn", "4"]]
    reads = [words for words in READS + old if words[0] not in ("odds", "export", "verify")]
    sound = [run(played, *words) for words in reads]
    with Campaign.open(played) as campaign:
        position, third = campaign.history().log.end_of(4), campaign.show(turn=3)
        campaign.drop_caches()
    alter(played, f"originator_id = 'main' AND originator_version = {position}")
    for words, right in zip(reads, sound, strict=True):
        status, text = run(played, *words)
        assert (status, "damaged" in text) == (1, True) or ((status, text) == right and words not in old), words
    status, text = run(played, "verify")
    assert (status, f"entry {position} " in text) == (1, True)
    assert run(played, "export", "-o", "saved.jsonl")[0] == 1
    with Campaign.import_("saved.ledger", "saved.jsonl") as saved:
        assert saved.show(turn=3) == third
        saved.resolve()
        assert saved.verify(rules=True).ok


def test_what_is_saved_of_a_resolve_cut_in_two_can_be_played_on(played):
    with Campaign.open(played) as campaign:
        position, fourth = campaign.history().log.end_of(4) + 1, campaign.show(turn=4)
    alter(played, f"originator_id = 'main' AND originator_version = {position}")
    assert run(played, "export", "-o", "saved.jsonl")[0] == 1
    with Campaign.import_("saved.ledger", "saved.jsonl") as saved:
        assert (saved.status().turn, saved.show(turn=4)) == (5, fourth)
        saved.autoplay(1)
        assert saved.status().turn == 6
        assert saved.verify(rules=True).ok
