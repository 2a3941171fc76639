"""Setups, house rules, rulings, secrecy, and the campaigns that come with the rules."""

from pathlib import Path

import pytest

from tests.domain.rules.dominions.vale import ROUTE, figures, gathered, play, spent, vale
from tests.table import GameTable
from turnledger.commands import Campaign
from turnledger.commands.samples import sample_setup
from turnledger.domain.errors import Refusal
from turnledger.domain.rules.dominions.formulas import rating
from turnledger.domain.rules.dominions.model import Realm
from turnledger.domain.rules.dominions.model.grid import distance, neighbours_of

EXAMPLE = Path(__file__).parents[4] / "examples" / "dominions"


def test_even_columns_sit_half_a_hex_lower():
    assert set(neighbours_of("0201")) == {"0101", "0102", "0200", "0202", "0301", "0302"}
    assert set(neighbours_of("0302")) == {"0201", "0202", "0301", "0303", "0401", "0402"}
    assert {distance(centre, each) for centre in ("0505", "100099") for each in neighbours_of(centre)} == {1}
    assert (distance("0101", "0501"), distance("0101", "0504"), distance("0204", "0301")) == (4, 5, 4)


@pytest.mark.parametrize(("swamps", "military"), [(11, 3), (12, 4)])
def test_a_realm_starts_with_a_twentieth_of_its_people_under_arms(swamps, military):
    aurel = vale({f"09{row + 10}": {"terrain": "swamp", "owner": "Aurel"} for row in range(swamps)})["aurel"]
    assert (aurel.population, aurel.military, aurel.hardship, aurel.discontent) == (49 + swamps, military, 8, 8)


def test_a_hex_id_may_have_lost_its_leading_zero_and_a_hex_by_the_sea_is_coastal():
    table = vale({"103": {"terrain": "sea"}}, capital=101, alignment="Lawful Good")
    assert (table["0103"].name, table["aurel"].capital, table["aurel"].alignment) == ("0103", "0101", "LG")
    assert (table["0102"].coastal, table["0101"].coastal) == (True, False)


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"hexes": {"A7": {"terrain": "hill"}}}, "not a hex id"),
        ({"hexes": {"001003": {"terrain": "hill"}}}, "differ in length"),
        ({"hexes": {"0102": {"terrain": "sea"}}}, "is sea"),
        ({"hexes": {"0102": {"bases": 11}}}, "at most 10"),
        ({"hexes": {"0102": {"structures": ["mine"]}}}, "needs hill"),
        ({"hexes": {"0201": {"structures": ["mine", "mine"]}}}, "one hex structure"),
        ({"capital": "0401"}, "does not own it"),
        ({"setup": {"route": [{"first": "Aurel", "second": "Aurel"}]}}, "two different realms"),
        ({"setup": {"route": [*ROUTE, {"first": "Brand", "second": "Aurel"}]}}, "same id"),
    ],
)
def test_a_setup_against_the_rules_is_refused(changes, complaint):
    with pytest.raises(Refusal, match=complaint):
        vale(**changes)


def test_a_ruling_cannot_put_a_capital_in_a_rivals_hex():
    with pytest.raises(Refusal, match="does not own it"):
        vale().rule("set aurel capital 0401")


@pytest.mark.parametrize("ruling", ["set 0101 owner Brand", "remove 0101"])
def test_a_capital_lost_by_ruling_moves(ruling):
    table = vale()
    table.submit("build mine in 0201\nguard 0101", "Aurel")
    table.rule(ruling)
    assert (play(table)["aurel"].capital, table["0201"].structures) == ("0202", ["mine"])


def test_a_realm_may_join_and_another_leave_in_mid_season():
    table = vale(setup={"route": ROUTE})
    table.submit("conduct diplomacy with Brand", "Aurel")
    table.resolve(through="initiative")
    table.rule("create realm Cinder alignment=CN", "set 0301 owner Cinder", "remove Brand")
    table.resolve()
    assert (table["cinder"].capital, table["cinder"].treasury, table["0401"].owner) == ("0301", 3_000, None)
    assert table.failures() == ["There is no Brand any more."]


def test_an_overridden_number_counts_in_every_place_that_uses_it():
    tables = {"structures": {"warehouse": {"size": 7, "gold": 1_000}}, "maintenance": 1, "base_population": 0}
    table = vale(treasury=0, setup={"tables": tables})
    assert table.submit("build warehouse", "Aurel") == []
    assert (spent(play(table)), table["aurel"].treasury) == ((1_000, 6), 37_000 - 2 - 1_000)
    assert (play(table)["aurel"].stored, table["aurel"].resource_limit, gathered(play(table))) == (7, 17, 17)


def test_one_overridden_rating_serves_both_realms():
    table = play(vale(setup={"tables": {"diplomacy": {"NE": {"LG": 12}}}, "route": ROUTE}))
    assert figures(table, "trade_earned", "income") == figures(table, "trade_earned", "income", "brand") == [30_000]


def test_a_gm_may_add_a_structure_and_an_event():
    tables = {
        "structures": {"arena": {"gold": 5, "resources": 1, "benefit": "discontent", "size": 4}},
        "events": {"Locusts": {"effect": "barren", "terrain": "plains"}},
    }
    table = play(vale(setup={"tables": tables}), "build arena")
    table.rule("table event_rows.1.summer Locusts")
    play(table, dice="aurel/event = 1")
    assert (table.rolls()["aurel/discontent"].modifiers["arena"], gathered(table)) == (4, 8)


@pytest.mark.parametrize("viewer", ["brand", "public"])
def test_others_see_the_map_and_wars_and_not_a_realms_books(viewer):
    table = vale(wisdom=2, stored=20, season="summer")
    play(table, "tax high\nbuild temple\nmake war on 0302", "aurel/event = 11\naurel/war = 20")
    assert {name for name in table.rolls(viewer) if name.startswith("aurel")} == {"aurel/initiative", "aurel/war"}
    assert table.rolls(viewer)["aurel/initiative"].modifiers == {"modifiers": 2}
    assert set(table.entities(viewer)["aurel"]) == {"kind", "name", "alignment", "capital", "anarchy", "hexes", "bases"}
    assert [sentence for sentence in table.sentences(viewer) if "Aurel" in sentence] == [
        "Aurel loses 1 base in 0101.",
        "The realms act in this order: Aurel and Brand.",
        "Aurel completes the temple in 0101.",
        "Aurel marches on 0302.",
        "Aurel takes the forest of 0302 from Brand.",
    ]
    assert "City Burns" not in str(table.seen(viewer))


def test_a_rating_is_known_to_its_two_realms_and_a_route_to_all():
    table = vale(setup={"route": ROUTE})
    play(table, "conduct diplomacy with Brand", "aurel/diplomacy/brand = 20")
    assert "The envoys of Aurel bring its rating with Brand down to 18." in table.sentences("brand")
    assert [name for name in table.entities("public") if "-and-" in name] == ["route-aurel-and-brand"]
    assert sheets(table, "public").keys() == {"The realms", "Trade routes"}
    assert sheets(table, "brand")["Diplomacy ratings"] == [("Brand", "Aurel", 18)]


def sheets(table, viewer):
    return {sheet.title: sheet.rows for sheet in table.rules.sheets(table.view(viewer)) if sheet.rows}


def test_all_see_alignments_capitals_and_anarchy_and_a_realm_its_first_ratings():
    table = vale(anarchy=True)
    assert sheets(table, "public")["The realms"] == [("Aurel", "LG", "0101", "in anarchy"), ("Brand", "NE", "0401", "")]
    assert sheets(table, "aurel")["Diplomacy ratings"] == [("Aurel", "Brand", 20)]


def test_the_picture_shows_owners_capitals_and_towns():
    table = vale()
    tile = table.rules.picture(table.view("public")).tiles[0]
    assert (tile.column, tile.row, tile.owner, tile.capital, tile.towns) == (1, 1, "Aurel", True, 3)


def test_the_example_takes_its_orders_without_a_warning_and_plays(tmp_path):
    with Campaign.create(tmp_path / "vale.ledger", EXAMPLE / "setup.toml", "example") as campaign:
        receipts = campaign.submit((EXAMPLE / "turn-1.txt").read_text(encoding="utf-8")).receipts
        assert [receipt.warnings for receipt in receipts] == [[]] * 3
        campaign.resolve()
        assert campaign.show().entities["0303"]["structures"] == ["temple"]


@pytest.mark.parametrize("seed", ["sample", "a", "b"])
def test_the_sample_is_a_continent_with_land_to_claim(seed):
    table = GameTable(sample_setup("dominions", 6, seed))
    hexes = [fields for fields in table.entities().values() if fields["kind"] == "hex"]
    land = [each for each in hexes if each["terrain"] != "sea"]
    assert {"sea", "plains", "forest", "hill", "mountain"} <= {each["terrain"] for each in hexes}
    assert any(each["river"] for each in land)
    assert sum(not each["owner"] for each in land) > len(land) / 3


def test_autoplayed_realms_fight_and_none_is_wiped_out(tmp_path):
    with Campaign.create(tmp_path / "long.ledger", sample_setup("dominions", 4), "long") as campaign:
        campaign.autoplay(100)
        before = campaign.show().entities
        campaign.autoplay(20)
        after = campaign.show().entities
    assert min(fields["hexes"] for fields in after.values() if fields["kind"] == "realm") >= 4
    assert any(fields["owner"] != before[name]["owner"] for name, fields in after.items() if fields["kind"] == "hex")


def test_in_a_crowd_each_realm_is_told_its_own_place():
    table = GameTable(sample_setup("dominions", 25))
    last = table.view().actors()[-1]
    table.resolve(f"*/initiative = 1\n{last.id}/initiative = 20", through="initiative")
    assert [each for each in table.sentences(last.id) if " act" in each] == [f"{last.name} acts in place 1 of 25."]


def test_an_outsider_reckons_a_rating_from_the_alignments_and_not_from_the_secret_one():
    table = vale(setup={"relation": [{"first": "Aurel", "second": "Brand", "rating": 5}]})
    views = [table.view(viewer) for viewer in ("gm", "brand", "public")]
    assert [rating(view, *view.all(Realm)) for view in views] == [5, 5, 20]
