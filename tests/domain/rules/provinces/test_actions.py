from itertools import permutations

import pytest

from tests.domain.rules.provinces.coast import coast, play, projects, refused, spent

ROADS, POSTS, ORPHANS = (
    f"Harrow: {goal}" for goal in ("improve infrastructure", "construct guard posts", "establish orphanages")
)
GOALS = [
    {"name": f"Great {action}", "action": action, "progress": 99}
    for action in ("research", "intrigue", "diplomacy", "expedition")
]
LYRE = {"qualities": ["bard"], "equipment": ["lyre of building"]}


def gained(table):
    return sum(done for done, _ in projects(table).values())


@pytest.mark.parametrize(
    ("harrow", "orders", "fit"),
    [
        ({"administration": 14}, [ROADS, ORPHANS], False),
        ({"administration": 15}, [ROADS, ORPHANS], True),
        ({"administration": 14, "improvements": ["messenger service"]}, [ROADS, ORPHANS], True),
        ({"administration": 15}, [POSTS, "Harrow: expand law enforcement"], False),
        ({"law": 14}, [POSTS, "Harrow: expand law enforcement"], False),
        ({"law": 15}, [POSTS, "Harrow: expand law enforcement"], True),
        ({"law": 15}, [ROADS, ORPHANS], False),
        ({"law": 15, "administration": 15}, [ROADS, POSTS, "Harrow: establish trade colony in Skerry"], True),
        ({"law": 15, "administration": 15}, [ROADS, ORPHANS, "Harrow: establish trade colony in Skerry"], False),
    ],
)
def test_ranks_of_15_give_further_actions_whatever_the_order_of_the_lines(harrow, orders, fit):
    for lines in permutations(orders):
        table = coast(harrow)
        if fit:
            play(table, *lines)
            assert (table.failures(), len(projects(table))) == ([], 2)
        else:
            refused(table, "none is left", *lines)


def test_an_order_fails_if_its_action_is_gone_by_the_time_it_runs():
    table = coast({"administration": 15})
    table.submit(f"{ROADS}\n{ORPHANS}", "Meridia")
    table.rule("set Harrow administration 14")
    play(table)
    assert list(projects(table)) == ["improve infrastructure"]
    assert "1 action a turn" in table.failures()[0]


def test_a_free_form_action_takes_an_idle_action_before_one_that_would_carry_on():
    table = coast()
    play(table, ROADS)
    play(table, "action: feast", "action: hunt")
    assert (gained(table), len(table.questions())) == (4, 2)
    play(table, "action: feast", "action: hunt", "action: pray")
    assert gained(table) == 4
    refused(table, "has an action left", ROADS, "action: feast", "action: hunt", "action: pray")


@pytest.mark.parametrize(
    ("quality", "goal"),
    [
        ("architect", "construct guard posts"),
        ("famous leader", "construct guard posts"),
        ("organizer", "establish orphanages"),
        ("business prodigy", "improve infrastructure"),
        ("lawgiver", "expand law enforcement"),
    ],
)
def test_a_quality_lets_a_hero_aid_its_type_of_work_with_bonus_dice(quality, goal):
    orders = f"Harrow: {goal}", f"Mira: {goal} in Harrow"
    refused(coast(), "Mira cannot take", *orders)
    table = coast(mira={"qualities": [quality]})
    play(table, *orders, dice=f"meridia/progress/mira/*/{quality.replace(' ', '-')} = 1 2")
    assert gained(table) == 2 + 2 + 3


@pytest.mark.parametrize(
    ("quality", "action", "gain"),
    [
        ("researcher", "research", 4),
        ("elusive shadow", "intrigue", 4),
        ("diplomat", "diplomacy", 4),
        ("diplomat", "research", 2),
        ("bard", "expedition", 2),
    ],
)
def test_every_hero_takes_the_four_common_actions(quality, action, gain):
    table = coast(mira={"qualities": [quality]}, goal=GOALS)
    refused(table, "none is left", f"Mira: great {action}", f"Mira: great {action}")
    play(table, f"Mira: great {action}")
    assert gained(table) == gain


@pytest.mark.parametrize(
    ("mira", "goal", "cost", "gain"),
    [
        (LYRE, "expand administration", 50_000 + 10_000, 4),
        (LYRE, "improve infrastructure", 50_000, 4),
        ({"equipment": ["lyre"], "actions": ["economy"]}, "improve infrastructure", 500_000, 4),
        ({"equipment": ["titan tools"]}, "improve infrastructure", 5_000, 8),
        ({"equipment": ["titan tools"], "actions": ["government"]}, "expand administration", 150_000, 4),
        ({"qualities": ["bard"], "equipment": ["lyre", "titan tools"]}, "improve infrastructure", 5_000, 8),
        ({"qualities": ["architect"], "actions": ["government"]}, "expand administration", 150_000, 4),
    ],
)
def test_the_better_tool_lowers_construction_costs(mira, goal, cost, gain):
    table = coast(mira=mira)
    play(table, f"Harrow: {goal}", f"Mira: {goal} in Harrow")
    assert (spent(table), gained(table)) == (cost, gain)


def test_a_lyre_is_no_use_where_nothing_is_constructed():
    refused(coast(mira=LYRE), "cannot take military", "Mira: increase manpower in Harrow")


def test_schools_help_one_action_in_or_by_their_province():
    table = coast({"improvements": ["public schools"]})
    refused(table, "no public schools", "Fenwick: school helps improve infrastructure")
    refused(table, "one action a turn", ROADS, *["Harrow: school helps improve infrastructure"] * 2)
    there = "improve infrastructure in Fenwick"
    assert play(table, f"Fenwick: {there}", f"Harrow: school helps {there}")
    assert gained(table) == 2
    play(table, f"Harrow: {there}", f"Harrow: school helps {there}")
    assert gained(table) == 2 + 6


def test_an_institute_researches_or_helps_within_its_focus():
    study = {"action": "research", "progress": 99}
    goals = [study | {"name": "Coinage", "topics": ["Economics"]}, study | {"name": "Runes", "topics": ["magic"]}]
    table, who = coast(institute=[{"province": "Fenwick", "focus": "economics"}], goal=goals), "Economics institute"
    refused(table, "does not match", f"{who} in Fenwick: runes")
    refused(table, "does not match", POSTS, f"{who} in Fenwick: helps construct guard posts in Harrow")
    helps = f"{who} in Fenwick: helps improve infrastructure in Harrow"
    refused(table, "none is left", ROADS, helps, f"{who} in Fenwick: coinage")
    play(table, ROADS, helps)
    play(table, f"{who} in Fenwick: coinage", "Mira: coinage")
    assert projects(table) == {"improve infrastructure": (6, 50), "coinage": (4, 99)}


def test_a_center_of_learning_adds_to_one_research_action_there_each_turn():
    institute = [{"province": "Harrow", "focus": "magic"}]
    table = coast({"qualities": ["center of learning"]}, goal=GOALS, institute=institute)
    play(table, "Mira: great research in Fenwick")
    assert gained(table) == 2
    play(table, "Mira: great research in Harrow")
    play(table)
    assert gained(table) == 2 + 4 + 4
    play(table, "magic institute in Harrow: great research")
    assert gained(table) == 10 + 6


def test_an_outpost_has_one_local_action_and_a_base_another_for_anywhere():
    table = coast(goal=GOALS, espionage=[{"owner": "Meridia", "province": "Dunmark"}])
    local, far = "base in Dunmark: great intrigue", "base in Dunmark: great intrigue in Harrow"
    refused(table, "no espionage base", local)
    refused(table, "only in its own province", "outpost in Dunmark: great intrigue in Harrow")
    refused(table, "none is left", *["outpost in Dunmark: great intrigue"] * 2)
    table.rule("set Meridia spies in Dunmark level base")
    refused(table, "none is left", far, far)
    play(table, local, far)
    assert len(table.rolls()) == 2


def occupied(men, **harrow):
    unit = [{"name": "Guard", "owner": "Meridia", "type": "levies", "men": men, "home": "Harrow"}]
    return coast({"administration": 4, "law": 9} | harrow, mira={"actions": ["military"]}, unit=unit)


MARTIAL = "Harrow: enforce martial law"
AIDS = ["Fenwick: enforce martial law in Harrow", "Mira: enforce martial law in Harrow"]


@pytest.mark.parametrize(
    ("orders", "men"),
    [([MARTIAL], 2_000), ([MARTIAL, AIDS[0]], 1_000), ([MARTIAL, *AIDS], 1_000), ([MARTIAL, MARTIAL, *AIDS], 500)],
)
def test_martial_law_needs_soldiers_and_fewer_for_more_actions(orders, men):
    for present, holds in ((men, True), (men - 1, False)):
        table = occupied(present, law=15)
        warnings = play(table, *orders)
        assert (not warnings, table["Harrow"].martial_law_penalty) == (holds, holds)
        assert gained(table) == 2 * len(orders) * holds


def test_martial_law_advances_both_projects_for_nothing_and_stops_at_ten():
    table = occupied(2_000)
    play(table, MARTIAL, dice="*/progress/* = 6 6")
    assert projects(table) == {"expand administration": (12, 20), "expand law enforcement": (12, 45)}
    assert spent(table) == 0
    for _ in range(4):
        play(table, MARTIAL, dice="*/progress/* = 6 6")
    assert (table["Harrow"].administration, table["Harrow"].law) == (6, 10)
    assert "expand law enforcement" not in projects(table)


def test_martial_law_costs_life_quality_which_comes_back_a_point_a_turn():
    table, seen = occupied(2_000), []
    for orders in ([MARTIAL], [MARTIAL], [], [], []):
        play(table, *orders)
        seen.append(table["Harrow"].life_quality)
    assert (seen, gained(table)) == ([5, 4, 5, 6, 6], 8)


def test_a_project_begun_under_martial_law_is_paid_for_when_civilians_take_it_over():
    table = occupied(2_000)
    play(table, MARTIAL)
    play(table, "Harrow: expand administration")
    assert (spent(table, "project_taken_up"), projects(table)["expand administration"]) == (60_000, (4, 20))


def test_a_hero_fights_once_a_turn_beside_its_action_but_not_for_its_own_expedition():
    table, fight = coast(goal=GOALS), "Mira: fight in great expedition"
    refused(table, "not an expedition", "Mira: fight in great research")
    refused(table, "one combat a turn", fight, fight)
    play(table, fight, "Mira: great research")
    assert (gained(table), len(table.questions())) == (2, 1)
    play(table, fight, "Mira: great expedition")
    assert table.failures() == ["Mira is part of that expedition."]
