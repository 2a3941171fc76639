from pathlib import Path

from tests.table import GameTable
from turnledger.commands.promises import Promises

SETUP = """
name = "The Lantern Wars"
rules = "factions"
district = [{ name = "Docks" }, { name = "Hill" }, { name = "Market", neighbours = ["Docks", "Hill"] }]
faction = [
  { name = "Eels", home = "Docks", muscle = 3, guile = 2, purse = 1, scrip = 1 },
  { name = "Moths", home = "Hill", muscle = 1, guile = 4, purse = 3, scrip = 3, xp = 2 },
]
asset = [
  { name = "E1", owner = "Eels", type = "Pikemen", district = "Market", number = 1 },
  { name = "E2", owner = "Eels", type = "Lookouts", district = "Market", number = 2 },
  { name = "E3", owner = "Eels", type = "Pikemen", district = "Docks", number = 3 },
  { name = "M1", owner = "Moths", type = "Stall", district = "Market", number = 1 },
  { name = "M2", owner = "Moths", type = "Bailiffs", district = "Market", number = 2 },
  { name = "M3", owner = "Moths", type = "Poisoner", district = "Market", number = 3, hidden = true },
]
"""


def factions(game):
    fields = ("muscle", "guile", "purse", "grip", "scrip", "xp", "goal", "tally")
    return [[getattr(game[name], field) for field in fields] for name in ("Eels", "Moths")]


def assets(game):
    """By owner's initial and number, as the worked campaign names them."""
    return {
        f"{each['owner'][0].upper()}{each['number']}": [each[f] for f in ("type", "district", "hp", "hidden", "unpaid")]
        for each in game.entities().values()
        if each["kind"] == "asset"
    }


def test_the_worked_campaign_gives_its_numbers():
    game = GameTable(SETUP)
    assert factions(game) == [[3, 2, 1, 12, 1, 0, None, 0], [1, 4, 3, 16, 3, 2, None, 0]]
    game.submit("goal Bloodletting\nattack M2 with E1\nsearch Market", "Eels")
    game.submit("goal Bloodletting\nattack E1 with M3\nbuy Cutpurses in Hill", "Moths")
    game.resolve("""
        eels/initiative = 6
        moths/initiative = 3
        eels/attack/e1/m2 = 4
        eels/attack/e1/m2/dice-2 = 6
        eels/attack/e1/m2/damage = 2
        eels/attack/e1/m2/reply = 3
        eels/search/market = 2
        moths/hiding/* = 5
        moths/attack/m3/e1 = 5
        moths/attack/m3/e1/dice-2 = 3
        moths/attack/m3/e1/damage = 1 2
    """)
    assert factions(game) == [[3, 2, 1, 12, 0, 0, "Bloodletting", 3], [1, 4, 3, 16, 1, 5, None, 0]]
    assert assets(game) == {
        "E1": ["Pikemen", "market", 2, False, 0],
        "E2": ["Lookouts", "market", 2, False, 0],
        "E3": ["Pikemen", "docks", 8, False, 0],
        "M1": ["Stall", "market", 3, False, 0],
        "M2": ["Bailiffs", "market", 2, False, 0],
        "M3": ["Poisoner", "market", 4, False, 0],
        "M4": ["Cutpurses", "hill", 3, False, 0],
    }
    assert game.rolls()["eels/search/market"].total == 6
    assert not any("hiding" in roll for roll in game.rolls("eels"))

    game.submit("move E3 to Market\nattack M1 with E1\nbuy Bruisers in Docks", "Eels")
    game.submit("goal Hoard\nadvance Purse\nhide M3\nattack E1 with M2", "Moths")
    game.resolve("""
        eels/initiative = 3
        moths/initiative = 1
        eels/attack/e1/m1 = 7
        eels/attack/e1/m1/dice-2 = 2
        eels/attack/e1/m1/damage = 5
        moths/attack/m2/e1 = 2
        moths/attack/m2/e1/dice-2 = 5
        moths/attack/m2/e1/reply = 4
    """)
    assert len(game.failures()) == 2
    assert factions(game) == [[3, 2, 1, 12, 0, 3, None, 0], [1, 4, 4, 18, 0, 1, "Hoard", 0]]
    assert assets(game) == {
        "E1": ["Pikemen", "market", 2, False, 0],
        "E2": ["Lookouts", "market", 2, False, 0],
        "E3": ["Pikemen", "docks", 8, False, 1],
        "M3": ["Poisoner", "market", 4, True, 0],
        "M4": ["Cutpurses", "hill", 3, False, 0],
    }


def test_a_post_that_names_the_attacker_first_is_drafted_the_right_way_round(shell):
    Path("setup.toml").write_text(SETUP, encoding="utf-8")
    shell("new", "setup.toml")
    assert "attack M1 with E1" in shell("draft", "--as", "Eels", "-", stdin="Our E1 attack the M1.")


def test_a_hidden_asset_is_bought_and_moved_unseen():
    game = GameTable(SETUP)
    game.rule("set Moths scrip 20")
    game.submit("buy Poisoner in Hill\nmove M3 to Docks", "Moths")
    game.resolve()
    assert not game.failures() and game["M3"].district == "docks"
    assert {"m3", "moths-poisoner"}.isdisjoint(game.entities("eels"))
    assert not any("Poisoner" in str(event) or "m3" in str(event) for event in game.seen("eels"))


def test_an_asset_unpaid_for_three_turns_is_lost():
    game = GameTable(SETUP)
    game.rule("set Eels scrip 0")
    for _ in range(2):
        game.resolve()
    assert game["E3"].unpaid == 2
    game.resolve()
    assert "E3" not in game and "E3 drifts away, unpaid." in game.sentences("moths")


def test_a_faction_with_no_grip_leaves_with_its_assets_and_the_last_one_wins():
    game = GameTable(SETUP)
    game.rule("set Moths grip 2", "set E1 district Hill")
    game.submit("attack Moths with E1", "Eels")
    game.resolve("eels/attack/e1/moths = 8\neels/attack/e1/moths/dice-2 = 1")
    assert "Moths" not in game and "M3" not in game
    assert "Eels stands alone, and the Lantern Wars are over." in game.sentences("public")


class TestFactions(Promises):
    rules = "factions"
    actors = 4
    long_turns = 20
