"""A table's own numbers, fields and players."""

import json
from pathlib import Path

import pytest

from tests.vale import QUIET, SETUP

NEWCOMERS = {
    "dominions": ["create realm Eldmark alignment=LN treasury=200,000", "set 0402 owner Eldmark"],
    "houses": ["create house Eldmark resources=5 influence=5 military=5 chi=5"],
    "kingdom": ["create character Eldmark level=4 skills=diplomacy=9; nature=7"],
    "provinces": ["create realm Eldmark treasury=100,000", "set Skerry owner Eldmark"],
    "regents": [
        "create domain Eldmark treasury=5",
        "create character Lady Wren domain=Eldmark role=regent prowess=heroic generic=aristocrat",
    ],
}


def found(shell, setup):
    Path("setup.toml").write_text(setup, encoding="utf-8")
    return shell("new", "setup.toml", "--seed", "house")


def aurel(shell):
    return json.loads(shell("show", "Aurel", "--json"))["entities"]["aurel"]


def test_rules_shows_what_differs_from_the_defaults(shell):
    found(shell, SETUP + "[tables]\nmaintenance = 15_000")
    shell("rule", "option hardship_rise 1", "--reason", "A vote")
    differing = json.loads(shell("rules", "dominions", "--json"))["house_rules"]
    assert differing == {"tables.maintenance": [25_000, 15_000], "options.hardship_rise": [0, 1]}
    for printed in (shell("rules"), shell("rules", "dominions")):
        assert ["tables.maintenance", "25,000", "15,000"] in [line.split() for line in printed.splitlines()]
    assert "House rule" not in shell("rules", "houses")


def test_rules_gives_one_part_alone(shell):
    orders = shell("rules", "dominions", "orders")
    assert "recruit troops" in orders
    assert "remove ENTITY" not in orders


def test_a_house_rule_counts_from_its_turn_and_is_public(shell):
    found(shell, SETUP)
    Path("dice.txt").write_text(QUIET, encoding="utf-8")
    shell("resolve", "--dice", "dice.txt")
    shell("rule", "table maintenance 10,000", "--reason", "A vote")
    shell("resolve", "--dice", "dice.txt")
    assert aurel(shell)["treasury"] == 500_000 + 2 * 30_000 - 25_000 - 10_000
    assert "By house rule, maintenance is now 10,000." in shell("report")


def test_a_corrected_setup_adds_a_field_to_a_running_game(shell):
    found(shell, SETUP)
    shell("resolve")
    before = aurel(shell)
    Path("setup.toml").write_text(SETUP + 'renown = "integer"', encoding="utf-8")
    shell("whatif", "renown", "--turn", 0, "--setup", "setup.toml")
    shell("promote", "renown", "--reason", "We count renown now")
    shell("rule", "set Aurel renown 3", "--reason", "The tourney")
    assert aurel(shell) == before | {"renown": 3}


@pytest.mark.parametrize("rules", NEWCOMERS)
def test_a_player_joins_is_renamed_and_leaves(shell, rules):
    def names():
        return {actor["id"]: actor["name"] for actor in json.loads(shell("status", "--json"))["actors"]}

    found(shell, shell("rules", rules, "--setup"))
    founders = names()
    shell("autoplay")
    shell("rule", *NEWCOMERS[rules], "--reason", "A new player", "--public")
    shell("submit", "-", stdin=shell("suggest", "Eldmark"))
    shell("autoplay")
    shell("rule", "set Eldmark name New Dawn", "--reason", "A new name")
    assert names() == founders | {"eldmark": "New Dawn"}
    assert "Orders for New Dawn, turn 3" in shell("submit", "-", stdin="Orders for new dawn\nask: Rain?")
    shell("autoplay")
    shell("rule", "remove New Dawn", "--reason", "Gone")
    shell("submit", "-", stdin="Orders for New Dawn\nask: Rain?", status=1)
    shell("autoplay")
    assert names() == founders
    assert "Rain?" in shell("report", "--turn", 3, "--as", "eldmark")
    assert "sound" in shell("verify", "--rules")
