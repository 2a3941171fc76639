"""Campaigns to verify, and ways to tamper with them as a GM who has the file could."""

import sqlite3
from contextlib import closing

from tests.campaigns import invoke
from turnledger.commands import Campaign
from turnledger.commands.samples import sample_setup
from turnledger.domain import codec
from turnledger.domain import events as ev
from turnledger.ledger_store import Ledger, NewEntry


def played_campaign(folder, rules="dominions", turns=3, actors=3, seed="proofs"):
    """Creates a sample campaign in a folder, and autoplays some turns."""
    campaign = Campaign.create(folder / "campaign.ledger", sample_setup(rules, actors), seed)
    if turns:
        campaign.autoplay(turns)
    return campaign


def rolls_of(campaign, first=0, last=None):
    return [event for _, event in campaign.history().seen("gm", first, last) if isinstance(event, ev.Roll)]


def invoke_on(campaign, *words, input=None):
    """Runs the command line on a campaign's ledger or, with no campaign, on none."""
    return invoke(campaign.ledger.path if campaign else "no-such.ledger", *words, input=input)


def rewritten_copy(campaign, alter=lambda event: None, seal=lambda entry: entry.seal, through=None):
    """A copy of a campaign in which `alter` has changed events in place, with its hashes computed again."""
    new_entries = []
    for entry in campaign.history().log.entries(0, through):
        events = codec.decode(entry.payload)
        for event in events:
            alter(event)
        new_entries.append(
            NewEntry(entry.turn, entry.label, codec.encode(events), entry.schema, entry.starts, seal=seal(entry))
        )
    about = campaign.ledger.branches()["main"].about
    return Campaign(Ledger.create(campaign.ledger.path.with_name("rewritten.ledger"), new_entries, about))


def tamper(campaign, *statements):
    """Runs SQL on a ledger's file, after dropping the triggers that forbid it. A statement is (sql, *values)."""
    with closing(sqlite3.connect(campaign.ledger.path, isolation_level=None)) as db:
        for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'").fetchall():
            db.execute(f"DROP TRIGGER {name}")
        for sql, *values in statements:
            db.execute(sql, values)
