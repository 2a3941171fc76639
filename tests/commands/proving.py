"""Campaigns to check, and ways to doctor them as a GM with the file could."""

import sqlite3
from contextlib import closing

from tests.campaigns import invoke
from turnledger.commands import Campaign
from turnledger.commands.samples import sample_setup
from turnledger.domain import codec
from turnledger.domain import events as ev
from turnledger.ledger_store import Ledger, NewEntry


def played(folder, rules="dominions", turns=3, actors=3, seed="proofs"):
    campaign = Campaign.create(folder / "campaign.ledger", sample_setup(rules, actors), seed)
    if turns:
        campaign.autoplay(turns)
    return campaign


def rolls_of(campaign, first=0, last=None):
    return [event for _, event in campaign.history().seen("gm", first, last) if isinstance(event, ev.Roll)]


def run(campaign, *words, input=None):
    """Runs the command line on a campaign's ledger or, with no campaign, on none."""
    return invoke(campaign.ledger.path if campaign else "no-such.ledger", *words, input=input)


def rewritten(campaign, doctor=lambda event: None, seal=lambda entry: entry.seal, through=None):
    """A copy whose hashes are all sound, after `doctor` has changed events in place."""
    new_entries = []
    for entry in campaign.history().log.entries(0, through):
        events = codec.decode(entry.payload)
        for event in events:
            doctor(event)
        new_entries.append(
            NewEntry(entry.turn, entry.label, codec.encode(events), entry.schema, entry.starts, seal=seal(entry))
        )
    about = campaign.ledger.branches()["main"].about
    return Campaign(Ledger.create(campaign.ledger.path.with_name("rewritten.ledger"), new_entries, about))


def tamper(campaign, *statements):
    with closing(sqlite3.connect(campaign.ledger.path, isolation_level=None)) as db:
        for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'").fetchall():
            db.execute(f"DROP TRIGGER {name}")
        for sql, *values in statements:
            db.execute(sql, values)
