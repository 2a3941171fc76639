import pytest

from tests.domain.rules.provinces.coast import coast, finish, play, projects, refused, spent
from turnledger.domain.errors import Refusal

WATER = {"coastal": True}


@pytest.mark.parametrize(
    ("goal", "needed", "cost", "upkeep", "changes"),
    [
        ("improve infrastructure", 50, 500_000, 200, {"infrastructure": 11}),
        ("expand administration", 50, 150_000, 400, {"administration": 11}),
        ("expand law enforcement", 50, 150_000, 400, {"law": 11}),
        ("establish orphanages", 20, 12_000, 1_000, {"life_quality": 9}),
        ("establish public schools", 20, 14_000, 2_000, {"life_quality": 9}),
        ("establish healthcare services", 20, 14_000, 2_000, {"life_quality": 10}),
        ("construct sanitation systems", 10, 10_000, 400, {"life_quality": 9}),
        ("construct guard posts", 10, 10_000, 1_000, {"effective_law": 11, "law": 10}),
        ("establish messenger service", 10, 10_000, 1_000, {"effective_administration": 11}),
        ("construct shipyard", 20, 120_000, 1_000, {"improvements": ["shipyard"]}),
        ("construct training center", 20, 60_000, 500, {"improvements": ["training center"]}),
        ("establish higher learning institution for magic", 20, 120_000, 2_000, {}),
        ("create manufacturing business", 10, 150_000, 0, {}),
    ],
)
def test_each_standard_goal_has_its_progress_cost_upkeep_and_effect(goal, needed, cost, upkeep, changes):
    table = coast(WATER)
    play(table, f"Harrow: {goal}")
    assert (list(projects(table).values()), spent(table)) == ([(2, needed)], cost)
    table.rule(f"complete {goal} in Harrow")
    assert table["Harrow"].expenses == 25_000 + upkeep
    assert {name: getattr(table["Harrow"], name) for name in changes} == changes


@pytest.mark.parametrize(
    ("population", "faces", "done"), [(200, "5 5", True), (200, "4 5", False), (201, "5 5", False)]
)
def test_a_project_is_done_when_its_bar_is_full_and_the_bar_rounds_up(population, faces, done):
    table = coast({"population": population})
    play(table, "Harrow: build sanitation", dice=f"*/progress/* = {faces}")
    assert bool(table["Harrow"].improvements) == done


@pytest.mark.parametrize(
    ("goal", "short", "enough"),
    [
        ("establish public schools", {"population": 49}, {"population": 50}),
        (
            "establish public schools",
            {"administration": 9},
            {"administration": 9, "improvements": ["messenger service"]},
        ),
        ("establish public schools", {"law": 9}, {}),
        ("establish institute for law", {"population": 24}, {"population": 25}),
        ("establish institute for law", {"administration": 4}, {"administration": 5}),
        ("establish institute for law", {"law": 4}, {"law": 5}),
        ("construct shipyard", {"river": True}, WATER),
        ("construct training center", {}, {"river": True}),
        ("improve infrastructure", {"infrastructure": 20}, {"infrastructure": 19}),
        ("expand law", {"qualities": ["barbaric"]}, {"qualities": ["barbaric"], "law": 9}),
    ],
)
def test_a_goal_starts_only_where_its_requirements_are_met(goal, short, enough):
    refused(coast(short), "does not have|cannot rise", f"Harrow: {goal}")
    table = coast(enough)
    assert play(table, f"Harrow: {goal}") == []
    assert projects(table)
    assert spent(table)


def test_a_requirement_that_a_ruling_takes_away_makes_the_order_fail_at_no_cost():
    table = coast()
    table.submit("Harrow: establish public schools", "Meridia")
    table.rule("set Harrow law 9")
    play(table)
    assert (projects(table), len(table.failures())) == ({}, 1)


def test_an_option_lets_training_centers_stand_inland():
    table = coast(options={"training_needs_water": False})
    assert play(table, "Harrow: construct training center") == []
    assert projects(table)


@pytest.mark.parametrize(
    ("harrow", "faces", "manpower"),
    [({"population": 499}, "3", 8), ({"population": 500}, "3 4", 12), ({"manpower": 19}, "4", 20)],
)
def test_recruiting_throws_a_die_and_another_for_every_500_up_to_the_cap(harrow, faces, manpower):
    table = coast(harrow)
    before = table["Harrow"].population
    play(table, "Harrow: increase manpower", dice=f"*/progress/* = 5 5\nmeridia/manpower/harrow = {faces}")
    assert (table["Harrow"].manpower, table["Harrow"].population, spent(table)) == (manpower, before, 20_000)


def test_cost_and_progress_are_fixed_at_the_start_and_cancelling_refunds_nothing():
    table = coast()
    play(table, "Harrow: establish orphanages")
    table.rule("set Harrow population 900")
    play(table, "Harrow: establish orphanages")
    assert (projects(table), spent(table)) == ({"establish orphanages": (4, 20)}, 0)
    play(table, "cancel establish orphanages in Harrow")
    assert (projects(table), spent(table, "project_cancelled")) == ({}, 0)


@pytest.mark.parametrize(("treasury", "starts"), [(12_000, True), (11_999, False)])
def test_starting_needs_the_money_in_hand(treasury, starts):
    table = coast(treasury=treasury)
    warnings = play(table, "Harrow: establish orphanages")
    assert (bool(projects(table)), not warnings, not table.failures()) == (starts,) * 3


def test_those_with_no_order_go_back_to_their_latest_unfinished_project():
    table = coast(mira={"actions": ["government"]})
    play(table, "Harrow: establish orphanages", "Mira: establish orphanages in Harrow")
    play(table, "Harrow: construct guard posts")
    play(table, dice="*/progress/* = 4 4")
    assert projects(table) == {"establish orphanages": (4, 20)}
    play(table)
    assert projects(table) == {"establish orphanages": (8, 20)}


def test_aid_counts_only_in_a_turn_in_which_the_province_works_itself():
    table = coast()
    assert "not working on that" in play(table, "Fenwick: establish orphanages in Harrow")[0]
    assert (projects(table), len(table.failures())) == ({}, 1)
    play(table, "Fenwick: establish orphanages in Harrow", "Harrow: establish orphanages")
    assert (projects(table), spent(table)) == ({"establish orphanages": (4, 20)}, 12_000)


def test_improvements_are_built_once_but_for_facilities_and_institutes_of_another_focus():
    institute = [{"province": "Harrow", "focus": "Magic"}]
    table = coast(WATER | {"improvements": ["orphanages", "shipyard"]}, institute=institute)
    refused(table, "already", "Harrow: establish orphanages")
    refused(table, "already", "Harrow: establish institute for magic")
    refused(table, "Name the focus", "Harrow: establish institute")
    finish(table, "Harrow: construct shipyard in Harrow")
    finish(table, "Harrow: establish institute of natural science in Harrow")
    assert table["Harrow"].expenses == 25_000 + 1_000 + 2 * 1_000 + 2 * 2_000
    assert "Natural science institute in Harrow" in table


def test_a_business_earns_by_size_and_the_profitability_that_the_gm_gives():
    table = coast()
    play(table, "Harrow: create business called Iron Works", dice="*/progress/* = 5 5")
    assert spent(table, "other_income") == 0
    table.rule("set Iron Works profitability 2.5", answers=table.questions()[0])
    play(table, "Harrow: expand Iron Works", dice="*/progress/* = 5 5")
    assert (spent(table), spent(table, "other_income"), table["harrow-iron-works"].size) == (150_000, -5_000, 2)
    play(table, "Harrow: expand manufacturing business")
    table.rule("set Harrow owner Karsk")
    assert (table["harrow-iron-works"].owner, projects(table)) == ("karsk", {})


def test_espionage_abroad_is_paid_for_by_its_owner_and_hidden_from_the_host():
    table = coast()
    refused(table, "needs an outpost", "Mira: establish espionage base in Dunmark")
    play(table, "Mira: establish espionage outpost in Dunmark")
    assert (spent(table), spent(table, "upkeep_paid")) == (2_000, 300)
    play(table, "outpost in Dunmark: establish espionage base")
    assert (spent(table), spent(table, "upkeep_paid")) == (2_000, 600)
    assert (table["Dunmark"].effective_law, table["Dunmark"].expenses) == (5, 8_500)
    for viewer in ("Karsk", "public"):
        assert not any(word in repr((table.seen(viewer), table.entities(viewer))) for word in ("spies", "espionage"))


@pytest.mark.parametrize(("level", "bonus", "upkeep"), [("outpost", 0, 600), ("base", 1, 1_200)])
def test_only_a_base_at_home_helps_administration_and_law(level, bonus, upkeep):
    harrow = coast(espionage=[{"owner": "Meridia", "province": "Harrow", "level": level}])["Harrow"]
    assert (harrow.effective_administration, harrow.effective_law) == (10 + bonus, 10 + bonus)
    assert harrow.expenses == 25_000 + upkeep


def test_two_realms_spy_in_one_province_without_learning_of_each_other():
    table = coast({"population": 500}, espionage=[{"owner": "Karsk", "province": "Harrow"}])
    refused(table, "has no espionage outpost", "outpost in Harrow: establish espionage base")
    table.submit("outpost in Harrow: establish espionage base", "Karsk")
    assert play(table, "Mira: establish espionage outpost in Harrow") == []
    assert projects(table) == {"establish espionage base": (2, 10), "establish espionage outpost": (2, 10)}


def test_a_goal_made_by_ruling_has_effects_that_apply():
    table = coast()
    table.rule(
        "create goal Dig a Canal action=economy progress=4 cost=1000 construction=500 upkeep=300 "
        "requires=law=10; population=200 effects=wealth=1; life_quality=2; law_bonus=1; tax_percent=10; income=50; "
        "treasury=9; economy_actions=1; cultural_center=1"
    )
    refused(table, "needs law 10", "Fenwick: dig a canal")
    play(table, "Harrow: Dig a Canal", dice="*/progress/* = 2 2")
    harrow = table["Harrow"]
    assert (spent(table), spent(table, "project_finished")) == (1_500, -9)
    assert (harrow.wealth, harrow.effective_law, harrow.life_quality) == (11, 11, 10)
    assert (harrow.tax, harrow.expenses, harrow.other_income) == (53_625, 25_300, 50)
    assert harrow.qualities == ["cultural center"]
    refused(table, "already", "Harrow: dig a canal")
    assert play(table, "Harrow: improve infrastructure", "Harrow: establish orphanages") == []


def test_an_intrigue_strikes_a_rival_who_does_not_learn_by_whom():
    table = coast(goal=[{"name": "Sow Discord", "action": "intrigue", "progress": 2, "effects": {"law": -2}}])
    play(table, "Mira: sow discord in Dunmark")
    assert table["Dunmark"].law == 3
    assert "Foreign hands are at work in Dunmark: law -2." in table.sentences("Karsk")
    assert not any(word in repr(table.seen("Karsk")).lower() for word in ("mira", "discord"))


def test_a_goal_may_follow_another_and_one_without_effects_is_put_to_the_gm():
    optics = {"name": "Optics", "action": "research", "progress": 2}
    table = coast(goal=[optics, optics | {"name": "Telescopes", "after": ["Optics"]}])
    refused(table, "must first complete", "Mira: telescopes")
    play(table, "Mira: optics")
    refused(table, "already", "Mira: optics")
    play(table, "Mira: telescopes")
    assert (table["Meridia"].achieved, len(table.questions())) == (["optics", "telescopes"], 2)


def test_a_secret_goal_stays_secret_when_its_realm_leaves():
    table = coast(goal=[{"name": "Dark Rite", "action": "research", "progress": 9, "known_to": ["Karsk"]}])
    refused(table, "not a known", "Mira: dark rite")
    table.rule("remove Karsk")
    assert "dark-rite" not in table.entities("Meridia")


def test_a_project_lapses_with_its_goal():
    table = coast(goal=[{"name": "Optics", "action": "research", "progress": 20}])
    play(table, "Mira: optics")
    table.submit("Mira: optics", "Meridia")
    table.rule("remove Optics")
    play(table)
    assert (projects(table), len(table.failures())) == ({}, 1)


def test_a_setup_can_start_with_a_project_under_way():
    table = coast(project=[{"owner": "Meridia", "goal": "build orphanage", "province": "Harrow", "progress": 7}])
    play(table)
    assert (projects(table), spent(table)) == ({"establish orphanages": (9, 20)}, 0)
    with pytest.raises(Refusal, match="No project"):
        table.rule("complete construct shipyard in Harrow")


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("Harrow: improve infrastucture", 'Did you mean "improve infrastructure"'),
        ("Harow: improve infrastructure", 'Did you mean "Harrow"'),
        ("Harrow: establish institute for magic in Fenwik", 'Did you mean "Fenwick"'),
        ("Dunmark: improve infrastructure", "does not belong to Meridia"),
        ("Harrow: improve infrastructure in Dunmark", "does not belong to Meridia"),
        ("Mira: establish espionage outpost", "Say where"),
        ("Harrow: establish espionage outpost", "cannot take intrigue"),
    ],
)
def test_a_wrong_order_is_refused_with_its_cause(line, why):
    refused(coast(), why, line)


def test_a_project_cannot_be_given_twice():
    table = coast()
    play(table, "Harrow: establish orphanages")
    with pytest.raises(Refusal, match="one such project"):
        table.rule("create project Again owner=Meridia goal=establish orphanages province=Harrow")


@pytest.mark.parametrize(("wanted", "name"), [("Karsk Levies", "Karsk Levies"), ("Mills", "Mills 2")])
def test_the_name_of_a_business_gives_way_only_to_public_names(wanted, name):
    unit = [{"name": "Karsk Levies", "owner": "Karsk", "type": "levies", "men": 9, "home": "Dunmark"}]
    table = coast(unit=unit, business=[{"name": "Mills", "province": "Dunmark"}])
    play(table, f"Harrow: create business called {wanted}", dice="*/progress/* = 5 5")
    assert table[f"Harrow {name}"].name == name
