"""Whole games: the example, a worked month or two, and the autoplayer left to itself."""

import tomllib
from pathlib import Path

import pytest

from tests.domain.rules.houses.court import STATS, play
from tests.table import GameTable
from turnledger.commands import Campaign
from turnledger.commands.promises.fixtures import events_of
from turnledger.commands.samples import sample_setup
from turnledger.domain import events as ev
from turnledger.domain.errors import Refusal

EXAMPLE = Path(__file__).parents[4] / "examples" / "houses"


def arcade(**options):
    return GameTable(tomllib.loads((EXAMPLE / "setup.toml").read_text(encoding="utf-8")) | {"options": options})


def test_the_example_has_the_nine_houses_with_their_modifiers():
    current = {key: [house[f"current_{stat}"] for stat in STATS] for key, house in arcade().entities().items()}
    assert current == {
        "benevolent-oversight": [7, 8, 6, 4],
        "beneficent-travel": [6, 6, 6, 6],
        "gainful-protection": [5, 7, 6, 5],
        "enticing-vintage": [6, 6, 3, 2],
        "exuberant-interference": [5 + 2 - 2 - 2 + 1, 5, 4, 5],
        "judicious-increase": [9 - 2, 7, 6, 5],
        "quiet-concordance": [4, 5, 2, 8],
        "resplendent-decoration": [6, 6, 4, 2],
        "ornamental-purity": [8, 2, 3, 4],
    }


def test_the_examples_first_turn_plays():
    table = arcade(defence_effect=False)
    assert table.submit((EXAMPLE / "turn-1.txt").read_text(encoding="utf-8")) == []
    table.resolve("* = 5")
    assert (len(table.rolls()), table.failures()) == (17, [])
    # The allies have 7 + 3 - 5 = 5 and half of 6 + 3 - 5 = 4, which is the 7 that they need.
    allied = "An attack by Beneficent Travel and Gainful Protection on the resources of Judicious Increase succeeds."
    assert allied in table.sentences("public")


def test_an_attack_banked_in_one_month_succeeds_when_it_repeats():
    table = arcade(attack_damage=1)
    with pytest.raises(Refusal):
        table.submit("week 1 offensive chi: Omens\nweek 2 defensive chi: Wards", "Enticing Vintage")
    orders = "week 1 offensive resources: attack Enticing Vintage military\nweek 2 defensive influence: Lobby"
    play(table, "*/offensive = 8\n*/defensive = 2", judicious_increase=orders)
    assert table["Judicious Increase"].intents == {"attack enticing-vintage military": 2, "Lobby": 3}
    play(table, "*/offensive = 7\n*/defensive = 1")
    assert (table["Judicious Increase"].intents, table["Enticing Vintage"].military) == ({"Lobby": 7}, 2)
    table.rule("use Enticing Vintage influence: An audience")
    assert (table["Enticing Vintage"].current_influence, table["Enticing Vintage"].influence) == (5, 6)


@pytest.mark.parametrize("actors", [2, 6])
def test_a_long_autoplayed_game_stays_lively_and_small(tmp_path, actors):
    with Campaign.create(tmp_path / "long.ledger", sample_setup("houses", actors), "long") as campaign:
        campaign.autoplay(400)
        late = [event.kind for event in events_of(campaign, 351, 400) if isinstance(event, ev.Outcome)]
        assert min(late.count("damaged"), late.count("stat_raised")) >= 5 * actors
        houses = campaign.show().entities.values()
        assert 12 * actors <= sum(house["power"] for house in houses) <= 30 * actors
        assert max(len(house["intents"]) for house in houses) <= 6
        assert len(campaign.status().questions) <= actors
