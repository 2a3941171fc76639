"""Battles, sieges and occupation, for rule sets whose forces stand in provinces.

A rule set moves its own forces, and describes them in a subclass of `Theatre`. After each round of movement it calls
`fight_round`, and at the end of a turn `annex_occupied`. It adds `Siege`, `FACTS`, `PURPOSES` and `STATEMENTS` to its
declarations, and keeps a `WarTable` in its tables under the name `war`.
"""

from turnledger.domain.warfare.display import siege_sheet, siege_warnings
from turnledger.domain.warfare.facts import FACTS, PURPOSES, STATEMENTS
from turnledger.domain.warfare.model import Army, Arrivals, Percent, Siege, Theatre, WarTable, at_war, occupied_from
from turnledger.domain.warfare.sieges import annex_occupied, fight_round
from turnledger.domain.warfare.story import FIGHTING, WORDINGS

__all__ = [
    "FACTS",
    "FIGHTING",
    "PURPOSES",
    "STATEMENTS",
    "WORDINGS",
    "Army",
    "Arrivals",
    "Percent",
    "Siege",
    "Theatre",
    "WarTable",
    "annex_occupied",
    "at_war",
    "fight_round",
    "occupied_from",
    "siege_sheet",
    "siege_warnings",
]  # fmt: skip
