"""Three `dominions` realms in a row, for tests of diplomacy and conditions."""

import pytest

from tests.table import GameTable
from turnledger.domain.errors import Refusal

SETUP = """
name = "Three Courts"
rules = "dominions"

realm = [
  { name = "Aurel", alignment = "LG", capital = "0101", treasury = 500_000, military = 1 },
  { name = "Brand", alignment = "LN", capital = "0301", treasury = 300_000, military = 1 },
  { name = "Corvane", alignment = "N", capital = "0501", treasury = 100_000, military = 1 },
]
hex = [
  { id = "0101", terrain = "plains", owner = "Aurel", bases = 1 },
  { id = "0102", terrain = "forest", owner = "Aurel" },
  { id = "0201", terrain = "forest", owner = "Brand" },
  { id = "0301", terrain = "plains", owner = "Brand", bases = 1 },
  { id = "0302", terrain = "forest", owner = "Brand" },
  { id = "0501", terrain = "plains", owner = "Corvane", bases = 1 },
]
"""
QUIET = "*/event = 50\n*/hardship = 20\n*/discontent = 20\n*/war = 20\n" + "\n".join(
    f"{realm}/initiative = {face}" for realm, face in (("aurel", 15), ("brand", 10), ("corvane", 5))
)


def courts():
    return GameTable(SETUP, QUIET)


def play(table, dice="", **orders):
    """Resolves a turn with each actor's orders, filed in the order given. Returns the warnings."""
    warnings = [warning for actor, text in orders.items() for warning in table.submit(text, actor)]
    table.resolve(dice)
    return warnings


def agree(table, terms, offerer="aurel", others=("brand",), name="Pact"):
    """Plays two turns: one with an offer, and one in which it is accepted."""
    play(table, **{offerer: f"offer {name} to {', '.join(others)}: {terms}"})
    play(table, **dict.fromkeys(others, f"accept treaty {name}"))
    return table


def treaties(table, viewer="gm"):
    """The status of each treaty that a viewer knows of, by name."""
    return {each["name"]: each["status"] for each in table.entities(viewer).values() if each["kind"] == "treaty"}


def last_sentences(table, viewer="gm", about="treaty_"):
    """The sentences of the last step's outcomes whose kind starts in a given way."""
    outcomes = [outcome for outcome in table.outcomes(viewer=viewer) if outcome.kind != "computed"]
    return [
        text for outcome, text in zip(outcomes, table.sentences(viewer), strict=True) if outcome.kind.startswith(about)
    ]


def treaty_payments(table):
    """What the last step's treaties added to each treasury."""
    sums = {}
    for change in (change for outcome in table.outcomes("treaty_paid") for change in outcome.changes):
        sums[change.entity] = sums.get(change.entity, 0) + change.after - change.before
    return sums


def refused(table, words, **orders):
    """Asserts that one actor's orders are refused with a message that matches `words`."""
    [(actor, text)] = orders.items()
    with pytest.raises(Refusal, match=words):
        table.submit(text, actor)
