"""Ranks and immunity, modifiers, intra-turn rolls and plans."""

import pytest

from tests.domain.rules.houses.court import court, modifier, play, totals_and_targets, use
from turnledger.domain.errors import Refusal


@pytest.mark.parametrize(
    ("fields", "rank", "immune"),
    [
        ({"chi": 1}, "major", None),
        ({"chi": 1, "modifiers": [modifier("chi", -1)]}, "major", None),
        ({"chi": 0}, "minor", "chi"),
        ({"chi": 0, "influence": 0}, "vulnerable", "influence"),
        ({"chi": 0, "influence": 0, "immune": "chi"}, "vulnerable", "chi"),
    ],
)
def test_zeros_decide_rank_and_immunity(fields, rank, immune):
    ash = court(ash=fields)["ash"]
    assert (ash.rank, ash.immune) == (rank, immune)


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"chi": 10}, "0 to 9"),
        ({"chi": -1}, "at least 0"),
        ({"immune": "chi"}, "Only a stat of zero"),
        ({"intents": {"attack Nobody chi": 1}}, "not a known house"),
        ({"intents": {"Trade": 1, "trade": 2}}, "twice"),
    ],
)
def test_a_setup_against_the_rules_is_refused(fields, why):
    with pytest.raises(Refusal, match=why):
        court(ash=fields)


def test_only_one_zero_is_immune_and_an_attack_on_the_other_is_for_the_gm():
    table = court({"attack_damage": 1}, ash={"chi": 0, "military": 0})
    with pytest.raises(Refusal, match="immune"):
        table.submit("week 1 offensive chi: attack Ash military", "birch")
    assert totals_and_targets(play(table, "* = 8", birch="week 1 offensive chi: attack Ash chi")) == [(1, 1)]
    assert table.questions() == ["1/birch/result/ash/chi"]


def test_immunity_stays_with_the_older_zero_until_that_stat_rises():
    table = court({"attack_damage": 1}, ash={"chi": 0, "resources": 1})
    play(table, "* = 1", birch="week 1 offensive chi: attack Ash resources")
    assert "Ash sinks to the rank of a vulnerable house." in table.sentences("public")
    assert table["ash"].immune == "chi"
    table.rule("set Ash chi 1")
    assert table["ash"].immune == "resources"
    table.rule("plan Ash resources succeeds")
    assert (table["ash"].immune, table["ash"].rank) == (None, "major")


def test_modifiers_add_up_and_the_current_stat_stops_at_zero_but_not_at_nine():
    table = court()
    table.rule("modifier Dove resources +2: Silk", "modifier Dove chi -1: Curse", "modifier Dove chi -2: Plague")
    assert (table["dove"].current_resources, table["dove"].current_chi, table["dove"].chi) == (11, 0, 2)


@pytest.mark.parametrize("which", ["chi", "chi: curse", ": Curse", "chi -1", "-1"])
def test_a_modifier_is_removed_by_as_much_as_tells_it_apart(which):
    table = court(ash={"modifiers": [modifier("chi", -1, "Curse"), modifier("military", 2)]})
    table.rule(f"remove modifier Ash {which}")
    assert table["ash"].modifiers == [modifier("military", 2)]


@pytest.mark.parametrize(("which", "why"), [("", "Say which"), ("influence", "no such"), (": Curze", '"Curse"')])
def test_removing_a_modifier_never_guesses(which, why):
    table = court(ash={"modifiers": [modifier("chi", -1, "Curse"), modifier("military", 2)]})
    with pytest.raises(Refusal, match=why):
        table.rule(f"remove modifier Ash {which}")


@pytest.mark.parametrize(("face", "success"), [(5, True), (6, False)])
def test_an_intra_turn_roll_needs_one_success_and_adds_debt_either_way(face, success):
    table = court({"must_exceed": True})
    roll = use(table, "use Ash influence: See the king", face)
    assert (roll.modifiers, roll.success) == ({"influence": 6}, success)
    assert (table["ash"].influence, table["ash"].current_influence) == (6, 5)


def test_debt_piles_up_in_several_stats_and_a_point_returns_after_each_full_turn_with_the_stat():
    table = court()
    use(table, "use Ash influence: See the king", 1)
    assert use(table, "use Ash influence: See the queen", 1).modifiers == {"influence": 6, "debt": -1}
    use(table, "use Ash military: Move the guard", 1)
    play(table, ash="week 1 defensive influence: Rest")
    assert table.rolls()["ash/defensive"].modifiers["debt"] == -2
    assert table["ash"].debt == {"influence": 1, "military": 1}
    assert play(play(table))["ash"].debt == {"military": 1}


def test_the_numbers_of_intra_turn_rolls_can_be_overridden():
    table = court(tables={"use_needs": 2, "use_debt": 3, "recovery": 2})
    assert not use(table, "use Ash influence: See the king", 5).success
    assert play(table, ash="week 1 defensive influence: Rest")["ash"].debt == {"influence": 1}


@pytest.mark.parametrize(
    ("verdict", "chi"), [("succeeds", 5), ("succeeds by 2", 6), ("succeeds by 8", 9), ("fails", 4)]
)
def test_only_the_gms_verdict_on_a_plan_raises_a_stat(verdict, chi):
    table = play(court(), ash="plan chi: Find a hermit")
    assert (table["ash"].chi, table.rolls()) == (4, {})
    table.rule(f"plan Ash chi {verdict}", answers="1/ash/planned/chi")
    assert (table["ash"].chi, table.questions()) == (chi, [])


def test_a_turn_never_raises_the_houses_own_stat():
    table = play(court(ash={"needs": {"Raise chi": 1}}), "* = 1", ash="week 1 offensive resources: Raise chi")
    assert (table["ash"].chi, len(table.outcomes("intent_succeeded"))) == (4, 1)


@pytest.mark.parametrize(("face", "chi"), [(3, 5), (4, 4)])
def test_a_gm_may_leave_plans_to_a_die(face, chi):
    table = play(court({"plan_chance": 3}), f"ash/plan/chi = {face}", ash="plan chi: Find a hermit")
    assert (table["ash"].chi, table.questions()) == (chi, [])


def test_no_stat_passes_the_highest_unless_the_table_is_overridden():
    table = court()
    assert table.submit("plan resources: More", "dove") == ["Dove has 9 resources already, and no stat goes higher."]
    for line in ("plan Dove resources succeeds", "add Dove resources 1"):
        with pytest.raises(Refusal, match="9"):
            table.rule(line)
    table = court(tables={"highest_stat": 12, "plan_gain": 2}, ash={"chi": 12})
    assert table.submit("plan resources: More", "dove") == []
    table.rule("plan Dove resources succeeds")
    assert table["dove"].resources == 11


def test_all_see_the_lesser_houses_and_what_modifiers_come_to_without_debt():
    table = court(ash={"chi": 0, "modifiers": [modifier("military", 2)], "debt": {"military": 1}})
    assert {sheet.title: sheet.rows for sheet in table.rules.sheets(table.view("public")) if sheet.rows} == {
        "Lesser houses": [("Ash", "minor", "chi")],
        "Temporary modifiers": [("Ash", "military", "+2", "Fortune", 7)],
    }
