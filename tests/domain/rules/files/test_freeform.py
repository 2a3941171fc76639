import pytest

from tests.table import GameTable
from turnledger.commands.promises import Promises
from turnledger.domain.errors import Refusal

SETUP = """
name = "Crowns of the Ebb"
rules = "freeform"
realm = [
  { name = "Aven", arms = 2, court = 4, coin = 3, lore = 2, shadow = 1, age = 35, renown = 2, hosts = 1 },
  { name = "Brask", arms = 5, court = 2, coin = 2, lore = 1, shadow = 3, age = 55, renown = 3, hosts = 1 },
]
region = [
  { name = "Haven", wildness = 0, walls = 2, neighbours = ["Fen"], owner = "Aven", capital = true },
  { name = "Kettle", wildness = 0, walls = 2, neighbours = ["Fen", "Tor"], owner = "Brask", capital = true },
  { name = "Fen", wildness = 9, walls = 0, neighbours = ["Haven", "Kettle", "Tor"] },
  { name = "Tor", wildness = 11, walls = 1, neighbours = ["Kettle", "Fen"] },
]
"""
STATS = ("Arms", "Court", "Coin", "Lore", "Shadow")


def row(game, name):
    realm = game[name]
    stats = [(getattr(realm, stat.lower()), realm.marks.get(stat, 0)) for stat in STATS]
    regions = [each for each in ("Fen", "Haven", "Kettle", "Tor") if game[each].owner == name.lower()]
    return [*stats, realm.age, realm.renown, realm.hosts, regions]


def test_the_worked_campaign_gives_its_numbers():
    game = GameTable(SETUP)
    game.submit("venture Lore: Chart the tides\nventure Lore: Found a school\nclaim Fen with Court", "Aven")
    orders = "muster\nventure Shadow: Bribe Aven's harbourmaster\nclaim Fen with Coin"
    with pytest.raises(Refusal, match="3 actions a turn, and this is the fourth"):
        game.submit(f"{orders}\nclaim Tor with Coin", "Brask")
    game.submit(orders, "Brask")
    game.rule("modify aven/venture/lore#2 -2: a difficulty of 12")
    game.resolve("""
        aven/venture/lore = 6 6
        aven/venture/lore#2 = 4 5
        brask/venture/shadow = 1 2
        aven/claim/fen/court = 3 4
        brask/claim/fen/coin = 4 4
        brask/death = 14
    """)
    assert row(game, "Aven") == [(2, 0), (4, 1), (3, 0), (3, 0), (1, 0), 40, 5, 1, ["Fen", "Haven"]]
    assert row(game, "Brask") == [(5, 1), (2, 0), (2, 1), (1, 0), (3, 1), 60, 2, 2, ["Kettle"]]
    assert any("Bribe Aven's harbourmaster" in sentence for sentence in game.sentences("public"))

    game.submit("muster\nventure Coin: Hire the eel-boat crews\nventure Shadow: Plant a spy in Kettle", "Aven")
    game.submit("muster\nclaim Tor with Coin\ninvade Fen", "Brask")
    game.resolve("aven/venture/coin = 5 3\naven/venture/shadow = 6 4", through="ventures")
    assert game.failures() == ["Brask has two Hosts for each of its regions already."]
    assert not any("spy" in sentence for sentence in game.sentences("brask"))
    assert set(game.rolls("brask")) == {"aven/venture/coin"}
    game.rule("add Aven hosts 1")
    game.resolve("""
        brask/claim/tor/coin = 5 4
        brask/invasion/fen = 5 4
        aven/defence/fen = 2 4
        brask/death = 7
        brask/heir/arms = 2 3
        brask/heir/court = 4 1
        brask/heir/coin = 1 1
        brask/heir/lore = 2 2
        brask/heir/shadow = 1 3
        brask/youth = 3 5
    """)
    assert row(game, "Aven") == [(2, 1), (4, 1), (3, 1), (3, 0), (2, 0), 45, 6, 1, ["Haven"]]
    assert row(game, "Brask") == [(4, 0), (4, 0), (1, 0), (2, 0), (3, 0), 26, 3, 2, ["Fen", "Kettle", "Tor"]]


def test_equal_claims_leave_a_region_unowned():
    game = GameTable(SETUP)
    game.submit("orders for Aven\nclaim Fen with Court\norders for Brask\nclaim Fen with Court")
    game.resolve("aven/claim/* = 3 3\nbrask/claim/* = 4 4\nbrask/death = 20")
    assert (game["Fen"].owner, game["Aven"].renown, game["Brask"].renown) == (None, 2, 3)


def test_an_abdication_takes_no_action_and_replaces_the_roll_for_death():
    game = GameTable(SETUP)
    game.submit("abdicate\nmuster\nventure Arms: Drill\nventure Arms: Parade", "Brask")
    game.resolve("brask/youth = 1 1")
    assert "brask/death" not in game.rolls()
    assert game["Brask"].age == 20


class TestFreeform(Promises):
    rules = "freeform"
    actors = 4
    long_turns = 14
