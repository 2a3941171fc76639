"""Entries to store, and direct SQL access to a ledger's tables."""

import sqlite3
from contextlib import closing, contextmanager
from hashlib import sha256

import psycopg

from turnledger.ledger_store import NewEntry, is_url


def note(turn, text="", **fields):
    return NewEntry(turn, "note", f'["{text}"]'.encode(), **fields)


def notes(count, turn=1):
    return [note(turn, f"note {n}") for n in range(count)]


def closing_entry(turn, state=None):
    """An entry that ends a turn, with a seal and a snapshot."""
    state = state or f"state {turn}".encode()
    return NewEntry(turn, "resolve", b"[]", seal=sha256(state).hexdigest(), snapshot=state)


def undo(turn, position):
    return NewEntry(turn, "undo", b"[]", returns_to=position)


def positions(entries):
    return [entry.position for entry in entries]


@contextmanager
def raw_sql(location, guarded=False):
    """Gives a function that runs SQL on a ledger's tables. The triggers are dropped first, unless `guarded`."""
    if is_url(location):
        url, _, campaign = location.rpartition("campaign=")
        with psycopg.connect(url[:-1], autocommit=True) as db:
            db.execute(f'SET search_path = "turnledger_{campaign}"')
            if not guarded:
                db.execute("DROP FUNCTION IF EXISTS refuse CASCADE")
            yield lambda sql, *values: db.execute(sql.replace("?", "%s"), values)
    else:
        with closing(sqlite3.connect(location, isolation_level=None)) as db:
            triggers = db.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'").fetchall()
            for (name,) in [] if guarded else triggers:
                db.execute(f"DROP TRIGGER {name}")
            yield lambda sql, *values: db.execute(sql, values)
