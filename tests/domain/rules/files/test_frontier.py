from tests.table import GameTable
from turnledger.commands.promises import Promises

SETUP = """
name = "The Thornmarch Charters"
rules = "frontier"

[[colony]]
name = "Alder"
toil = 4
law = 2
cheer = 1
size = 3
coin = 4
grain = 4
timber = 4
buildings = { Farm = 1, Sawpit = 1 }

[[colony]]
name = "Birch"
toil = 2
law = 3
cheer = 3
size = 5
coin = 0
unrest = 4
grain = 0
timber = 1
buildings = { Farm = 1 }
quiet = 2
vacant = ["Sheriff"]
"""


def row(game, name):
    colony = game[name]
    stores = [getattr(colony, field) for field in ("size", "coin", "unrest", "grain", "timber")]
    buildings = [colony.buildings.get(building, 0) for building in ("Farm", "Sawpit", "Barn")]
    return [*stores, *buildings, colony.quiet, colony.difficulty, colony.store_cap, colony.vacant, colony.conditions]


def test_the_worked_campaign_gives_its_numbers():
    game = GameTable(SETUP)
    game.submit("orders for Alder\nsettle\nbuild Farm\nfeast\norders for Birch\nappoint Sheriff\nassize")
    game.resolve("""
        alder/taxes = 3 2
        alder/settle = 9
        alder/build/farm = 9
        alder/feast = 20
        alder/feast/unrest = 2
        alder/event = 5
        alder/event/dice = 1
        birch/taxes = 1 2
        birch/assize = 6
        birch/event = 3
        birch/event/dice = 3
        birch/event/gain = 2
    """)
    assert row(game, "Alder") == [4, 4, 0, 1, 2, 1, 1, 0, 0, 14, 9, [], {"Blight": 2, "Merry": 2}]
    assert row(game, "Birch") == [5, 1, 7, 0, 1, 1, 0, 0, 0, 14, 9, ["Sheriff"], {"Fever": 2}]
    assert game.rolls()["birch/assize"].modifiers == {"Law": 3, "vacancy": -3, "unrest_penalty": -1}

    game.submit("orders for Alder\nsettle\nbuild Barn\nfeast\norders for Birch\nappoint Sheriff\nassize\nsettle")
    game.resolve("""
        alder/taxes = 4 3
        alder/settle = 1
        alder/settle/unrest = 3
        alder/build/barn = 13
        alder/event = 2
        birch/taxes = 5 4
        birch/assize = 16
        birch/settle = 17
        birch/event = 6
        birch/event/dice = 6
        birch/bandits = 10
    """)
    assert game.failures() == ["That costs 2 grain, and Alder has 0."]
    assert row(game, "Alder") == [4, 6, 3, 0, 1, 1, 1, 1, 1, 14, 12, [], {"Blight": 1, "Merry": 1}]
    assert row(game, "Birch") == [6, 3, 7, 0, 1, 1, 0, 0, 0, 14, 9, [], {"Bandits": 3, "Fever": 1}]


def test_stores_above_a_cap_that_has_fallen_are_lost_at_once():
    game = GameTable(SETUP)
    game.rule("set Birch timber 9", "set Birch size 3")
    assert game["Birch"].timber == 5


class TestFrontier(Promises):
    rules = "frontier"
    actors = 4
    long_turns = 12
