import pytest

from tests.domain.rules.provinces.coast import coast, finish, play, projects, refused, spent

LURE, DICE = "Harrow: encourage immigration from Dunmark", "*/immigration/* = 3 4"
VIABLE = {"population": 20, "manpower": 1, "infrastructure": 2, "expected_wealth": 9}


def colony(kind, harrow=None, **skerry):
    return coast(harrow, skerry={"owner": "Meridia", "colony": kind, "parent": "Harrow", "expected_wealth": 6} | skerry)


@pytest.mark.parametrize(
    ("harrow", "dunmark", "moved"),
    [
        ({}, {}, 7 + 8 - 4),
        ({"qualities": ["backwater"]}, {}, 6),
        ({"qualities": ["cultural center"]}, {}, 16),
        ({}, {"qualities": ["major cultural center"]}, 1),
        ({"qualities": ["backwater"]}, {"qualities": ["major cultural center"]}, 0),
        ({}, {"population": 3}, 3),
    ],
)
def test_immigration_follows_life_quality_never_backwards_and_takes_only_who_is_there(harrow, dunmark, moved):
    table = coast(harrow, dunmark=dunmark)
    before = table["Dunmark"].population
    play(table, LURE, dice=DICE)
    assert (table["Harrow"].population, table["Dunmark"].population) == (200 + moved, before - moved)
    assert spent(table, "immigrated") == moved * 55_000


@pytest.mark.parametrize(("treasury", "moved"), [(110_000, 2), (109_999, 1), (54_999, 0)])
def test_only_as_many_move_as_the_treasury_can_pay_for(treasury, moved):
    table = coast(treasury=treasury)
    play(table, LURE, dice=DICE)
    assert (table["Harrow"].population, len(table.failures())) == (200 + moved, moved == 0)


def test_a_lyre_lowers_the_cost_of_housing_immigrants():
    table = coast(mira={"qualities": ["bard"], "equipment": ["lyre"]})
    play(table, LURE, "Mira: encourage immigration from Dunmark in Harrow", dice=DICE)
    assert spent(table, "immigrated") == 11 * 10_000


def test_realms_that_drain_one_province_share_its_people_and_its_manpower_falls():
    table = coast(fenwick={"population": 10, "manpower": 1})
    table.submit("Dunmark: encourage immigration from Fenwick", "Karsk")
    play(table, "Harrow: encourage immigration from Fenwick", dice=DICE)
    assert [table[name].population for name in ("Harrow", "Dunmark", "Fenwick")] == [206, 103, 1]
    assert table["Fenwick"].manpower == 0


def test_slaves_are_moved_for_nothing_and_only_from_where_slavery_is_practised():
    table = coast(fenwick={"qualities": ["slavery"]})
    refused(table, "does not practise", "move 5 population from Harrow to Fenwick")
    refused(table, "does not belong", "move 5 population from Fenwick to Dunmark")
    play(table, "move 85 population from Fenwick to Harrow", "move 16 population from Fenwick to Harrow")
    assert (table["Harrow"].population, table["Fenwick"].manpower, len(table.failures())) == (285, 1, 1)


@pytest.mark.parametrize(("kind", "ratings", "wealth"), [("trade", (5, 4), 14), ("military", (11, 9), 7)])
def test_a_colony_starts_empty_and_borrows_from_its_parent(kind, ratings, wealth):
    table = coast({"administration": 11, "law": 9})
    play(table, f"Harrow: establish {kind} colony in Skerry", dice="meridia/wealth/skerry = 3 4")
    skerry = table["Skerry"]
    assert (skerry.owner, skerry.population, skerry.infrastructure, skerry.life_quality) == ("meridia", 0, 0, 4)
    assert (skerry.effective_administration, skerry.effective_law, skerry.expected_wealth) == (*ratings, wealth)
    assert table.rolls("Meridia") == {}
    assert "expected_wealth" not in repr(table.seen("Meridia"))


def test_a_preset_wealth_is_not_rolled():
    table = coast(skerry={"expected_wealth": 4})
    play(table, "Harrow: establish trade colony in Skerry")
    assert (table["Skerry"].expected_wealth, table.rolls()) == (8, {})


@pytest.mark.parametrize(
    ("kind", "tax", "cost", "ratings"), [("trade", 19 * 3 * 25, 100, 5), ("yeoman", 0, 100, 5), ("military", 0, 50, 10)]
)
def test_only_a_trade_colony_pays_tax_and_each_costs_by_its_population(kind, tax, cost, ratings):
    skerry = colony(kind, **VIABLE, wealth=3)["Skerry"]
    assert (skerry.tax, skerry.expenses) == (tax, 20 * cost + 3_000 + 20 * (4 * ratings + 2))


def test_the_parents_action_is_locked_and_the_colony_has_none():
    table = colony("trade")
    refused(table, "locked in support of Skerry", "Harrow: improve infrastructure")
    refused(table, "takes no actions", "Skerry: improve infrastructure")
    refused(table, "not empty land", "Fenwick: establish trade colony in Skerry")
    refused(table, "not empty land", "Fenwick: establish trade colony in The Sound")
    assert play(colony("trade", {"administration": 15}), "Harrow: improve infrastructure") == []


@pytest.mark.parametrize(
    ("goal", "kinds"),
    [
        ("increase manpower", "trade yeoman military"),
        ("expand law enforcement", "trade yeoman military"),
        ("establish orphanages", "trade yeoman military"),
        ("create business", "trade"),
        ("construct shipyard", "trade military"),
        ("construct guard posts", "military"),
    ],
)
def test_the_type_of_a_colony_decides_what_others_may_do_for_it(goal, kinds):
    for kind in ("trade", "yeoman", "military"):
        table = colony(kind, population=90, infrastructure=9, law=1, coastal=True)
        if kind in kinds:
            play(table, f"Fenwick: {goal} in Skerry")
            assert projects(table)
        else:
            refused(table, "is not open", f"Fenwick: {goal} in Skerry")


def test_a_colonys_first_roads_are_free_and_its_own_rating_grows_apart_from_the_borrowed_one():
    table = colony("trade")
    play(table, "Fenwick: improve infrastructure in Skerry")
    assert (table["Skerry"].infrastructure, spent(table)) == (1, 0)
    table.rule("set Skerry infrastructure 3", "set Skerry administration 1")
    finish(table, "Fenwick: expand administration in Skerry")
    assert (table["Skerry"].administration, table["Skerry"].effective_administration) == (2, 5)


@pytest.mark.parametrize(("kind", "people"), [("trade", 7), ("yeoman", 14 + 3)])
def test_a_yeoman_colony_doubles_immigration_and_draws_settlers(kind, people):
    table = colony(kind)
    table.dice += "\nmeridia/settlers/skerry = 3"
    play(table, "Fenwick: send colonists to Skerry", dice=DICE)
    assert (table["Skerry"].population, table["Fenwick"].population) == (people, 100 - people)


def test_settlers_come_from_the_lowest_life_quality_near_even_in_another_realm():
    table = colony("yeoman", neighbours=["Dunmark"])
    table.rule("set Dunmark wealth 1")
    play(table, dice="*/settlers/* = 4")
    assert (table["Dunmark"].population, table["Fenwick"].population) == (96, 100)


def test_a_yeoman_hero_founds_a_colony_with_statistics_of_ten_and_sends_no_colonists():
    refused(coast(), "cannot take colonization", "Mira: establish military colony in Skerry")
    table = coast(mira={"qualities": ["yeoman"]})
    play(table, "Mira: establish military colony in Skerry")
    assert (table["Skerry"].effective_law, table["Skerry"].life_quality) == (10, 5)
    refused(table, "Only a province", "Mira: send colonists to Skerry from Harrow")
    refused(table, "locked", "Mira: establish espionage outpost in Dunmark")


def test_a_declared_colony_takes_its_wealth_and_gives_back_its_borrowed_ratings():
    table = colony("trade", **VIABLE, law=3)
    assert play(table, "declare Skerry self-sufficient") == [
        "As it stands, self-sufficiency will cost Skerry: Wealth above 4, 4 Administration, 2 Law."
    ]
    skerry = table["Skerry"]
    assert (skerry.colony, skerry.wealth, skerry.administration, skerry.law, skerry.tax) == (None, 4, 1, 3, 19 * 25)
    assert play(table, "Harrow: improve infrastructure", "Skerry: improve infrastructure") == []


@pytest.mark.parametrize("missing", ["manpower", "infrastructure", "expected_wealth"])
def test_a_colony_with_a_statistic_at_nothing_cannot_be_declared(missing):
    table = colony("trade", **VIABLE | {missing: 0})
    play(table, "declare Skerry self-sufficient")
    assert (table["Skerry"].colony, len(table.failures())) == ("trade", 1)


@pytest.mark.parametrize(
    ("ruling", "stays"),
    [
        ("set Harrow population 20", True),
        ("set Harrow population 19", False),
        ("set Harrow owner Karsk", False),
        ("remove Harrow", False),
        ("remove Meridia", False),
    ],
)
def test_a_colony_left_alone_stands_or_collapses(ruling, stays):
    sound, weak = colony("trade", **VIABLE), colony("trade", **VIABLE | {"manpower": 0, "expected_wealth": 8})
    for table in (sound, weak):
        table.rule(ruling)
        play(table)
    assert (sound["Skerry"].colony, sound["Skerry"].law) == (("trade", 0) if stays else (None, 1))
    after = weak["Skerry"].owner, weak["Skerry"].population, weak["Skerry"].expected_wealth
    assert after == (("meridia", 20, 8) if stays else (None, 0, 4))


@pytest.mark.parametrize(("face", "owner"), [(1, "karsk"), (2, "meridia")])
def test_lots_are_drawn_for_land_that_two_realms_reach_for(face, owner):
    table = coast()
    table.submit("Dunmark: establish trade colony in Skerry", "Karsk")
    play(table, "Harrow: establish trade colony in Skerry", dice=f"gm/claim/skerry = {face}")
    assert (table["Skerry"].owner, table.failures()) == (owner, [f"{owner.title()} reached Skerry first."])


def test_a_trade_colonys_wealth_grows_by_one_a_turn_up_to_what_is_expected():
    table, seen = colony("trade", **VIABLE | {"expected_wealth": 2}), []
    for _ in range(3):
        play(table)
        seen.append(table["Skerry"].tax)
    assert seen == [19 * 25, 19 * 2 * 25, 19 * 2 * 25]


def test_a_colony_that_outgrows_its_yeoman_waits_until_it_can_stand():
    wild = {"owner": "Meridia", "colony": "military", "parent": "Mira", "population": 11, "infrastructure": 1}
    table = coast(skerry=wild | {"expected_wealth": 6}, mira={"qualities": ["yeoman"]})
    play(table)
    assert (table["Skerry"].owner, table["Skerry"].colony) == ("meridia", "military")
    table.rule("set Skerry manpower 1")
    play(table)
    assert (table["Skerry"].owner, table["Skerry"].colony) == ("meridia", None)
