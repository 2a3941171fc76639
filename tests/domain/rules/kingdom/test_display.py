from pathlib import Path

import pytest

from tests.domain.rules.kingdom.march import march, play, policy, sheets, undertaking
from tests.table import GameTable
from turnledger.domain.kit import Edge, Progress, Weight

EXAMPLE = Path(__file__).parents[4] / "examples" / "kingdom"


def test_the_example_plays():
    table = GameTable((EXAMPLE / "setup.toml").read_text(encoding="utf-8"))
    assert table.submit((EXAMPLE / "turn-1.txt").read_text(encoding="utf-8")) == []
    table.resolve("* = 10")
    assert (table["town-charter-for-ilse"].successes, table["sound-the-channels-for-orrin"].successes) == (3, 3)
    assert table.failures() == []


def test_the_sheets_show_progress_unlocks_bars_and_powers():
    table = march(
        policy("Inn", requires=["Wells"]), power={"bonus": 1}, undertaking=[undertaking("Wells", complete=True)]
    )
    shown = sheets(play(table, "* = 20", ilse="use Gift; pursue Roads with arcana"))
    assert [row[:3] for row in shown["Policies under way"]] == [("Roads", "Ilse", Progress(1, 4))]
    assert [row[:2] for row in shown["Unlocked policies"]] == [
        ("Inn", "Ilse"),
        ("Roads", "Orrin, Tam"),
        ("Wells", "Orrin, Tam"),
    ]
    assert shown["Barred skills"] == [("Ilse", "Roads", "Ilse", "Arcana")]
    assert shown["Powers"] == [("Ilse", "", "Gift (encounter)")]


def test_the_picture_runs_from_prerequisite_to_policy():
    table = march(
        policy("Inn", requires=["Roads"]),
        policy("Dam"),
        undertaking=[undertaking("Roads"), undertaking("Wells", complete=True)],
    )
    graph = table.rules.picture(table.view("public"))
    assert (graph.layout, graph.edges) == ("tree", [Edge("roads", "inn")])
    assert [node.group for node in graph.nodes] == ["unlocked", "locked", "under way", "complete"]


def test_any_order_may_end_in_a_story_which_is_news():
    table = march(power={"bonus": 1, "action": "free"}, undertaking=[undertaking("Wells")])
    ilse = "use Gift: a; spend action point: b; pursue Roads with nature: c; transfer Wells to Tam: d"
    play(table, ilse=ilse, tam="aid Ilse with nature: e; accept Wells: f; support Wells for Ilse with nature: g")
    assert sorted(story.figures["text"] for story in table.outcomes("story", "public")) == list("abcdefg")
    assert table.rules.facts["story"].weight == Weight.NEWS


@pytest.mark.parametrize(
    ("months", "turn", "label"), [(1, 12, "Month 12, year 1"), (1, 13, "Month 1, year 2"), (3, 6, "Month 4, year 2")]
)
def test_a_round_is_a_month_or_as_many_as_the_option_says(months, turn, label):
    table = march(options={"months_per_round": months})
    assert table.rules.date(table.view().options, turn).label == label


def test_orders_that_wait_on_an_ally_are_warned_of():
    table = march(undertaking=[undertaking("Roads")])
    table.submit("transfer Roads to Tam\naid Tam with nature", "Ilse")

    def warnings():
        view = table.view("ilse")
        return list(table.rules.warnings(view, view.actors()[0]))

    assert len(warnings()) == 2
    table.submit("accept Roads\npursue Wells with nature", "Tam")
    assert warnings() == []


def test_open_work_is_public_with_its_arithmetic():
    table = march()
    table.submit("support Roads with nature", "Ilse")
    assert len(table.seen("public")) == 1
    table.resolve()
    assert table.rolls("public")["ilse/support/roads/nature"].modifiers == {"nature": 10, "supporting": -5}


def test_in_a_crowd_a_characters_sheets_list_only_its_own():
    crowd = [{"name": f"Hero {number}"} for number in range(30)]
    table = march(character=crowd, undertaking=[undertaking("Roads", "Hero 1"), undertaking("Roads", "Hero 2")])
    assert [len(sheets(table, viewer)["Policies under way"]) for viewer in ("public", "hero 1")] == [2, 1]
