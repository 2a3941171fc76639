from tests.table import GameTable
from turnledger.commands.promises import Promises

SETUP = """
name = "The Heron Seat"
rules = "quest"

[[house]]
name = "Corvane"
base_war = 10
base_court = 6
base_land = 8
base_secrets = 5
advisers = { War = 7, Land = 9 }
traits = ["Bold"]
gold = 150
income = 50
troops = 200
prestige = 3
favours = 1

[[house]]
name = "Dunmere"
base_war = 5
base_court = 9
base_land = 10
base_secrets = 11
advisers = { Secrets = 8 }
traits = ["Miserly"]
gold = 140
income = 40
troops = 100
prestige = 5
"""
NUMBERS = ("war", "court", "land", "secrets", "gold", "income", "upkeep", "troops", "prestige", "favours")


def row(game, name):
    house, plans = game[name], [each for each in game.entities().values() if each["kind"] == "plan"]
    running = {plan["option"]: plan["turns_left"] for plan in plans if plan["owner"] == name.lower()}
    numbers = [getattr(house, field) for field in NUMBERS]
    return [numbers, sorted(house.traits), running, sorted(house.succeeded), house.failures]


def test_the_worked_campaign_gives_its_numbers():
    game = GameTable(SETUP)
    assert row(game, "Corvane")[0] == [17, 6, 12, 3, 150, 50, 0, 200, 3, 1]
    assert row(game, "Dunmere")[0] == [5, 7, 13, 15, 140, 40, 0, 100, 5, 0]
    game.submit("pick Drill\npick Survey\npick Tourney\npick Slander against Dunmere", "Corvane")
    game.submit("pick Drain the Marsh\npick Informers\npick Tourney", "Dunmere")
    game.resolve("""
        corvane/attempt/war = 55
        corvane/attempt/court = 97
        corvane/attempt/land = 30
        dunmere/attempt/secrets = 70
    """)
    assert [roll.target for roll in game.rolls().values()] == [87, 66, 87, 70]
    assert row(game, "Corvane") == [
        [12, 1, 7, -2, 95, 70, 5, 350, 2, 1],
        ["Bold", "Shaken"],
        {},
        ["Drill", "Survey"],
        {"Tourney": 1},
    ]
    assert row(game, "Dunmere") == [
        [5, 7, 13, 18, 71, 40, 10, 100, 6, 0],
        ["Miserly", "Watchful"],
        {"Drain the Marsh": 1},
        ["Informers"],
        {},
    ]
    assert "Silver Mine" in game["Corvane"].menu and "Survey" not in game["Corvane"].menu

    game.submit("pick Clear the Passes with a Favour\npick Silver Mine\npick Tourney", "Corvane")
    game.submit("pick Survey\npick Slander against Corvane", "Dunmere")
    game.resolve("""
        corvane/attempt/war = 40
        corvane/attempt/court = 68
        dunmere/attempt/land = 80
        dunmere/attempt/secrets = 15
    """)
    assert [roll.target for roll in game.rolls().values()] == [67, 71, 68, 70]
    assert row(game, "Corvane") == [
        [19, 7, 12, 3, 70, 70, 5, 350, 7, 0],
        ["Bold", "Scarred"],
        {},
        ["Clear the Passes", "Drill", "Survey", "Tourney"],
        {},
    ]
    assert row(game, "Dunmere") == [
        [5, 7, 13, 18, 83, 40, 10, 100, 6, 0],
        ["Miserly", "Watchful"],
        {},
        ["Informers", "Slander"],
        {"Drain the Marsh": 1},
    ]
    whispers = [outcome for outcome in game.outcomes(viewer="corvane") if outcome.rule == "steps.secret_rolls"]
    assert "Whispers cost Corvane 4 Prestige." in game.sentences("corvane")
    assert "dunmere" not in str(whispers).lower() and "Slander" not in str(game.seen("corvane"))


def test_a_slanderer_who_blunders_is_published():
    game = GameTable(SETUP)
    game.rule("add Dunmere succeeded Informers")
    game.submit("pick Slander against Corvane", "Dunmere")
    game.resolve("dunmere/attempt/secrets = 100")
    assert "Dunmere is caught at Slander against Corvane, and is Shaken." in game.sentences("public")


class TestQuest(Promises):
    rules = "quest"
    long_turns = 12
