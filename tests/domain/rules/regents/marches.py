"""A small campaign that the tests vary: Corvane holds Eastmarch and Westmarch, and Dray holds Fen."""

import pytest

from tests.table import GameTable
from turnledger.domain.errors import Refusal

DICE = "*/initiative = 10\ncorvane/initiative = 20"


def person(name, role="henchman", **fields):
    """A setup row for a character of Corvane: by default a heroic henchman of level 3."""
    return {
        "name": name,
        "domain": "Corvane",
        "role": role,
        "prowess": "heroic",
        "generic": "plebeian",
        "exp": 6,
    } | fields


def holding(species, level, province="Eastmarch", domain="Corvane"):
    """A setup row for a holding."""
    return {"domain": domain, "province": province, "species": species, "level": level}


def regiment(name, arm="infantry", province="Eastmarch", domain="Corvane", **fields):
    """A setup row for a regiment."""
    return {"name": name, "arm": arm, "province": province, "domain": domain, **fields}


def marches(*people, regent=None, holdings=(), regiments=(), east=None, west=None, fen=None, more=None, **corvane):
    """Builds the campaign. Eastmarch (level 5), Westmarch (3) and Fen (2) lie in a row, and Corvane acts first."""
    plains = {"owner": "Corvane", "terrain": "plains"}
    setup = {
        "name": "The Marches",
        "rules": "regents",
        "domain": [
            {"name": "Corvane", "treasury": 50, "regency": 100, "court": 4} | corvane,
            {"name": "Dray", "treasury": 50, "regency": 10},
        ],
        "province": [
            plains | {"name": "Eastmarch", "population": 62_500, "neighbours": ["Westmarch"]} | (east or {}),
            plains | {"name": "Westmarch", "population": 22_500, "neighbours": ["Fen"]} | (west or {}),
            plains | {"name": "Fen", "owner": "Dray", "population": 10_000} | (fen or {}),
        ],
        "character": [
            person("Ysolde", "regent", exp=10) | (regent or {}),
            person("Hob", "regent", domain="Dray"),
            *people,
        ],
        "holding": list(holdings),
        "regiment": list(regiments),
    }
    return GameTable(setup | (more or {}), DICE)


def play(table, orders, dice=""):
    """Files Corvane's orders, and resolves the season."""
    table.submit(orders, "Corvane")
    table.resolve(dice)
    return table


def refused(words):
    """Expects a refusal whose message has these words."""
    return pytest.raises(Refusal, match=words)


def spent(table):
    """The GB that each check of the last step cost."""
    return [float(outcome.figures["cost"]["="]) for outcome in table.outcomes("attempted")]
