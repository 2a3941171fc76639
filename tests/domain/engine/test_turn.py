"""What the kernel lends to every rule set."""

from importlib.resources import files

import pytest

from tests.table import GameTable
from tests.vale import SETUP
from turnledger.domain import kit
from turnledger.domain.engine.view import MANY_ACTORS
from turnledger.domain.game import Game
from turnledger.domain.registry import rule_set, rule_set_names
from turnledger.domain.rules.dominions.model import Hex, Realm
from turnledger.domain.rules.regents.model import Province
from turnledger.domain.schema import facts

PARTS = {
    "tables", "model", "facts", "formulas", "orders", "rulings", "phases", "diplomacy", "autoplayer", "sample",
    "display", "story",
}  # fmt: skip


def turn_of(table):
    return Game(table.rules, table.state).turn


@pytest.mark.parametrize("name", ["dominions", "houses", "kingdom", "provinces", "regents"])
def test_the_rule_sets_that_ship_have_the_same_parts(name):
    assert name in rule_set_names()
    found = {each.name.removesuffix(".py") for each in files(rule_set(name).package).iterdir()}
    assert {each for each in found if not each.startswith("__")} - {"statements", "words"} == PARTS | {"starter.toml"}


def test_an_id_that_is_taken_retired_or_reserved_gets_a_number():
    vale = GameTable(SETUP)
    vale.rule("remove 0201")
    turn = turn_of(vale)
    assert [turn.unused(each) for each in ("corvin", "aurel", "0201", "gm")] == [
        ("corvin", 1), ("aurel-2", 2), ("0201-2", 2), ("gm-2", 2),
    ]  # fmt: skip


def test_lots_are_drawn_only_among_several():
    turn, lot = turn_of(GameTable(SETUP)), kit.Purpose("lot", plain=True)
    assert turn.draw_lots(lot, "gm", ["a"]) == ("a", None)
    assert turn.recorder.events == []
    chosen, roll = turn.draw_lots(lot, "gm", "abc")
    assert (roll.sides, chosen, turn.recorder.events) == (3, "abc"[roll.faces[0] - 1], [roll])


def test_a_border_counts_whichever_side_lists_it():
    lands = {"Ash": ["Cray"], "Birch": ["Ash"], "Cray": ["Ash"], "Dun": []}
    rows = [{"name": name, "terrain": "plains", "neighbours": near} for name, near in lands.items()]
    turn = turn_of(GameTable({"name": "Marches", "rules": "regents", "domain": [{"name": "Roe"}], "province": rows}))
    near = {each.id: [other.id for other in turn.linked(each, "neighbours")] for each in turn.all(Province)}
    assert near == {"ash": ["birch", "cray"], "birch": ["ash"], "cray": ["ash"], "dun": []}


def test_a_sheet_lists_only_the_viewers_own_once_there_is_a_crowd():
    vale = GameTable(SETUP)
    assert len(vale.view("aurel").listed(Hex, "owner")) == 6
    vale.rule(*(f"create realm Realm{number} alignment=N" for number in range(MANY_ACTORS - 1)))
    assert [each.id for each in vale.view("aurel").listed(Hex, "owner")] == ["0101", "0102", "0103"]
    assert [each.id for each in vale.view("aurel").listed(Realm)] == ["aurel"]
    assert len(vale.view("public").listed(Realm)) == MANY_ACTORS + 1


def test_lists_and_recalled_values_follow_a_put_whether_or_not_it_moves_the_entity():
    turn = turn_of(GameTable(SETUP))

    def bases(owner):
        return turn.recall(owner, lambda world: [each.bases for each in world.all(Hex, owner=owner)])

    assert (bases("aurel"), bases("brand")) == ([1, 0, 0], [1, 0])
    with turn.outcome(facts.CHANGED):
        land = turn.put(kit.replace(turn.get(Hex, "0102"), bases=2))
        assert (bases("aurel"), bases("brand")) == ([1, 2, 0], [1, 0])
        turn.put(kit.replace(land, owner="brand"))
        assert (bases("aurel"), bases("brand")) == ([1, 0], [2, 1, 0])


def test_words_are_offered_and_tallied():
    assert [kit.either(words) for words in ("a", "ab", "abc")] == ["a", "a or b", "a, b or c"]
    assert kit.tallied(["temple", "palace", "temple"]) == ["temple ×2", "palace"]


def test_a_rule_goes_on_from_what_put_returns_and_its_own_copy_is_left_as_it_was():
    turn = turn_of(GameTable(SETUP))
    copy = kit.replace(turn.get(Hex, "0102"), bases=2)
    twin = kit.replace(copy)
    with turn.outcome(facts.CHANGED):
        turn.put(kit.replace(turn.put(copy), owner="brand"))
    land = turn.get(Hex, "0102")
    assert (land.bases, land.owner, copy) == (2, "brand", twin)


@pytest.mark.parametrize("change", [{"owner": "brand"}, {"bases": 3}])
def test_a_stale_copy_is_refused(change):
    turn = turn_of(GameTable(SETUP))
    land = turn.get(Hex, "0102")
    with turn.outcome(facts.CHANGED):
        turn.put(kit.replace(land, bases=2))
        with pytest.raises(AssertionError, match="stale"):
            turn.put(kit.replace(land, **change))
