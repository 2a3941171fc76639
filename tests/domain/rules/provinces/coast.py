"""A small world for the tests: Meridia holds Harrow and Fenwick, Karsk holds Dunmark, and Skerry is empty."""

import pytest

from tests.table import GameTable
from turnledger.domain.errors import Refusal

RICH = 10_000_000
HARROW = {"population": 200, "manpower": 5, "wealth": 10, "infrastructure": 10, "administration": 10, "law": 10}
SMALL = {"population": 100, "manpower": 2, "wealth": 5, "infrastructure": 5, "administration": 5, "law": 5}


def coast(harrow=None, fenwick=None, dunmark=None, skerry=None, mira=None, treasury=RICH, **more):
    """Builds the campaign. Progress rolls are 2 by default. Harrow's Life-Quality is 8, and the others' 4."""
    setup = {
        "name": "Test",
        "rules": "provinces",
        "realm": [{"name": "Meridia", "treasury": treasury}, {"name": "Karsk", "treasury": RICH}],
        "province": [
            {"name": "Harrow", "owner": "Meridia", **HARROW, **(harrow or {})},
            {"name": "Fenwick", "owner": "Meridia", **SMALL, **(fenwick or {})},
            {"name": "Dunmark", "owner": "Karsk", **SMALL, **(dunmark or {})},
            {"name": "Skerry", **(skerry or {})},
            {"name": "The Sound", "sea": True},
        ],
        "hero": [{"name": "Mira", "owner": "Meridia", **(mira or {})}],
    }
    return GameTable(setup | more, dice="*/progress/* = 1 1")


def play(table, *orders, dice=""):
    """Resolves a turn with these orders of Meridia's, and returns the warnings that they drew."""
    warnings = table.submit("\n".join(orders), "Meridia") if orders else []
    table.resolve(dice)
    return warnings


def finish(table, *orders):
    """Starts a project, and has the GM complete it. The last order is `WHO: GOAL in PROVINCE`."""
    play(table, *orders)
    table.rule("complete " + orders[-1].partition(": ")[2])


def refused(table, why, *orders):
    """Asserts that these orders of Meridia's are refused with a message that matches `why`."""
    with pytest.raises(Refusal, match=why):
        table.submit("\n".join(orders), "Meridia")


def projects(table):
    """Each project's progress and what it needs, by its goal."""
    found = [each for each in table.entities().values() if each["kind"] == "project"]
    return {each["goal"]: (each["progress"], each["needed"]) for each in found}


def spent(table, kind="project_started"):
    """What the last step's outcomes of one kind took from treasuries."""
    changes = [change for outcome in table.outcomes(kind) for change in outcome.changes]
    return sum(change.before - change.after for change in changes if change.field == "treasury")
