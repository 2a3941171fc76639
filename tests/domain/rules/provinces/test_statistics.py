from pathlib import Path

import pytest

from tests.domain.rules.provinces.coast import RICH, coast, play, spent
from tests.table import GameTable
from turnledger.domain.display import Progress
from turnledger.domain.errors import Refusal


def test_the_worked_case():
    harrow = {"wealth": 12, "infrastructure": 6, "administration": 8}
    table = coast(harrow, {"owner": "Karsk"}, mira={"qualities": ["organizer"]}, treasury=1_000_000)
    first = table["Harrow"]
    assert (first.effective_wealth, first.life_quality, first.tax, first.expenses) == (8, 7, 39_000, 23_400)
    orders = "Harrow: establish messenger service", "Mira: establish messenger service in Harrow"
    play(table, *orders, dice="*/progress/* = 2 2")
    assert (table["Harrow"].effective_administration, table["Meridia"].treasury) == (9, 1_009_475)
    play(table, "Harrow: construct guard posts", dice="*/progress/* = 3 4")
    assert (table["Harrow"].effective_law, table["Meridia"].treasury) == (10, 1_018_950)
    play(table, dice="*/progress/* = 1 2")
    last = table["Harrow"]
    assert (last.effective_administration, last.effective_law, last.life_quality) == (10, 12, 8)
    assert table["Meridia"].treasury == 1_042_300


@pytest.mark.parametrize(
    ("given", "field", "kept"),
    [
        ({"manpower": 20}, "manpower", 20),
        ({"manpower": 21}, "manpower", 20),
        ({"manpower": 20, "population": 199}, "manpower", 19),
        *(({"infrastructure": 6, name: n}, name, 12) for name in ("wealth", "administration", "law") for n in (12, 13)),
        ({"infrastructure": 21}, "infrastructure", 20),
        ({"wealth": 0}, "wealth", 1),
        ({"qualities": ["primitive"]}, "infrastructure", 5),
        ({"qualities": ["barbaric"], "law": 11}, "law", 10),
        ({"qualities": ["primitive"], "improvements": ["healthcare services"]}, "life_quality", 5),
        ({"qualities": ["barbaric"], "improvements": ["healthcare", "orphanages"]}, "life_quality", 10),
        ({"qualities": ["primitive"], "improvements": ["guard posts"]}, "effective_law", 5),
        ({"administration": 9}, "effective_wealth", 9),
        ({"law": 9}, "effective_wealth", 9),
        ({"law": 11, "administration": 11}, "effective_wealth", 10),
        ({"law": 9, "improvements": ["guard posts"]}, "effective_wealth", 10),
        ({"law": 14}, "life_quality", 8),
        ({"law": 14, "improvements": ["guard posts"]}, "life_quality", 9),
        ({"wealth": 15}, "life_quality", 9),
        ({"qualities": ["slavery"]}, "life_quality", 6),
        ({"martial_law_penalty": 30}, "life_quality", 1),
        ({"qualities": ["poor region"]}, "tax", 24_375),
        ({"qualities": ["trade center"]}, "tax", 73_125),
        ({"qualities": ["major trade center"]}, "tax", 97_500),
        ({"qualities": ["poor region", "major trade center"]}, "tax", 73_125),
    ],
)
def test_statistics_keep_to_their_caps_and_qualities(given, field, kept):
    assert getattr(coast(given)["Harrow"], field) == kept


def test_the_infrastructure_cap_is_permanent():
    table = coast()
    table.rule("set Harrow infrastructure 4")
    table.rule("set Harrow infrastructure 10")
    assert (table["Harrow"].wealth, table["Harrow"].administration, table["Harrow"].law) == (8, 8, 8)


def test_income_is_tax_less_four_expenses_and_may_leave_a_debt():
    table = coast({"manpower": 20}, treasury=0)
    play(table)
    harrow, fenwick = 180 * 10 * 25 - (60_000 + 4_000 + 4_000 + 2_000), 98 * 5 * 25 - (6_000 + 1_000 + 1_000 + 500)
    assert table["Meridia"].treasury == table["Meridia"].income == harrow + fenwick < 0


@pytest.mark.parametrize(("treasury", "warned"), [(21_249, True), (21_250, False)])
def test_a_realm_is_warned_if_its_income_would_leave_a_debt(treasury, warned):
    """Harrow loses 25,000 and Fenwick gains 3,750, as above."""
    view = coast({"manpower": 20}, treasury=treasury).view("meridia")
    (meridia,) = [realm for realm in view.actors() if realm.id == "meridia"]
    assert ["ends the turn with -1 " in line for line in view.rules.warnings(view, meridia)] == [True] * warned


def test_a_holy_site_brings_nothing_until_the_gm_answers_and_is_asked_about_once():
    table = coast({"qualities": ["holy site"]})
    play(table)
    play(table)
    assert (spent(table, "other_income"), len(table.questions())) == (0, 1)
    table.rule("set Harrow holy_income 7000", answers=table.questions()[0])
    play(table)
    assert spent(table, "other_income") == -7_000


def test_an_overridden_number_counts_everywhere():
    table = coast(tables={"tax_rate": 30, "goals": {"construct guard posts": {"construction": 1, "upkeep": 7}}})
    play(table, "Harrow: construct guard posts", dice="*/progress/* = 5 5")
    assert (spent(table), table["Harrow"].tax, table["Harrow"].expenses) == (200, 58_500, 25_000 + 1_400)
    assert table["Meridia"].treasury == RICH - 200 + 58_500 - 26_400 + 14_700 - 8_500


def test_rivals_see_owners_people_and_improvements_and_no_more():
    table = coast({"improvements": ["orphanages"]}, skerry={"expected_wealth": 9})
    play(table, "Harrow: improve infrastructure")
    seen = table.entities("Karsk")
    assert {"owner", "population", "qualities", "improvements"} <= seen["harrow"].keys()
    assert not {"wealth", "manpower", "law", "tax", "life_quality"} & seen["harrow"].keys()
    assert "expected_wealth" not in seen["skerry"]
    assert "treasury" not in seen["meridia"]
    assert not any(each["kind"] == "project" for each in seen.values())
    assert not any("Harrow" in sentence for sentence in table.sentences("Karsk"))


def test_a_realm_has_a_budget_by_province_and_a_bar_for_each_project():
    table = coast({"improvements": ["orphanages"]})
    play(table, "Harrow: improve infrastructure")
    sheets = {sheet.title: sheet.rows for sheet in table.rules.sheets(table.view("Meridia"))}
    assert sheets["Budget"][1] == ("Harrow", 48_750, 0, 15_000, 4_000, 4_000, 2_000, 1_000, 22_750)
    assert sheets["Budget"][-1][-1] == 22_750 + 3_750
    assert sheets["Projects"] == [("improve infrastructure", "Harrow", Progress(2, 50), "Harrow")]
    assert [sheet.title for sheet in table.rules.sheets(table.view("public")) if sheet.rows] == ["The world"]


def test_the_map_groups_provinces_by_owner():
    table = coast({"neighbours": ["Dunmark"]}, dunmark={"neighbours": ["Harrow"]})
    picture = table.rules.picture(table.view("public"))
    assert [node.group for node in picture.nodes] == ["Karsk", "Meridia", "Meridia", None, None]
    assert [(edge.start, edge.end) for edge in picture.edges] == [("dunmark", "harrow")]


@pytest.mark.parametrize(
    ("ruling", "why"),
    [("set The Sound population 3", "is sea"), ("set Harrow improvements orphanages; orphanage", "twice")],
)
def test_a_ruling_cannot_make_an_impossible_province(ruling, why):
    with pytest.raises(Refusal, match=why):
        coast().rule(ruling)


def test_the_example_campaign_plays_its_first_turn_without_a_failure():
    folder = Path(__file__).parents[4] / "examples" / "provinces"
    table = GameTable((folder / "setup.toml").read_text(encoding="utf-8"))
    assert table.submit((folder / "turn-1.txt").read_text(encoding="utf-8")) == []
    table.resolve("*/immigration/* = 3 3")
    assert table.failures() == []
    assert table["Skerry"].colony == "trade"
