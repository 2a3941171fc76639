import pytest

from tests.domain.rules.kingdom.march import KEY, finish, march, play
from turnledger.domain.errors import Refusal

NATURE = "pursue Roads with nature"


def bonus(table, name="ilse", skill="nature"):
    """What powers added to a check on Roads, which is 5 + 10 without them."""
    return table.rolls()[f"{name}/pursue/roads/{skill}"].total - 15


def block(standards, minors, *more):
    lines = [f"pursue Roads with {skill}" for skill in KEY[:standards]]
    return "\n".join([*lines, *(f"support Wells with {skill}" for skill in KEY[:minors]), *more])


@pytest.mark.parametrize(
    ("standards", "minors", "more", "tables"),
    [
        (2, 1, [], {}),
        (1, 2, ["ask: May I?", "ritual Augury: for luck"], {}),
        (0, 3, [], {}),
        (3, 1, ["spend an action point"], {}),
        (1, 1, ["action: I go fishing."], {}),
        (2, 0, ["transfer Roads to Tam"], {}),
        (2, 0, ["aid Tam with nature"], {}),
        (2, 0, ["ritual Augury as a minor action: for luck"], {}),
        (1, 2, [], {"standard_actions": 1, "minor_actions": 2}),
        (3, 1, ["spend ap"], {"standard_actions": 1, "actions_per_action_point": 2}),
    ],
)
def test_a_round_has_two_standard_actions_and_a_minor_one(standards, minors, more, tables):
    table = march(tables=tables)
    table.submit(block(standards, minors, *more), "Ilse")
    with pytest.raises(Refusal, match="none is left"):
        table.submit(block(standards, minors + 1, *more), "Ilse")


def test_a_minor_action_cannot_be_traded_up():
    with pytest.raises(Refusal, match="no standard one is left"):
        march().submit(block(3, 0), "Ilse")


@pytest.mark.parametrize(
    ("action", "standards", "minors"), [("standard", 1, 1), ("minor", 2, 0), ("move", 2, 0), ("free", 2, 1)]
)
def test_a_power_takes_its_own_action(action, standards, minors):
    table = march(power={"action": action, "bonus": 1})
    table.submit(block(standards, minors, "use Gift"), "Ilse")
    with pytest.raises(Refusal, match="left for this"):
        table.submit(block(standards + 1, minors, "use Gift"), "Ilse")


def test_one_action_point_may_be_spent_in_a_round():
    table = march(ilse={"action_points": 2})
    with pytest.raises(Refusal, match="may spend 1 action point a round"):
        table.submit("spend action point\nspend action point", "Ilse")
    assert play(table, tam="spend action point")["tam"].action_points == 0
    with pytest.raises(Refusal, match="has no action point"):
        table.submit("spend action point", "Tam")
    table = march(tables={"action_points_per_round": 2, "starting_action_points": 3})
    assert play(table, ilse=block(4, 1, "spend ap", "spend ap"))["ilse"].action_points == 1


def test_an_action_point_that_is_gone_by_the_time_buys_nothing():
    table = march()
    table.submit(block(3, 1, "spend action point"), "Ilse")
    table.rule("set Ilse action_points 0")
    table.resolve()
    assert (table["roads-for-ilse"].successes, table["wells-for-ilse"].successes) == (2, 1)
    assert table["ilse"].points_lacking == 0


def test_an_archetypes_ability_takes_the_rounds_action_point_and_gives_no_action():
    table = march(
        power={"archetype": "Envoy", "bonus": 5}, ilse={"archetype": "envoy", "powers": [], "action_points": 2}
    )
    for name, orders, problem in (
        ("Ilse", "use Gift\nspend action point", "1 action point a round"),
        ("Ilse", block(3, 0, "use Gift"), "no standard one"),
        ("Tam", "use Gift", "does not have the power"),
    ):
        with pytest.raises(Refusal, match=problem):
            table.submit(orders, name)
    play(table, ilse=block(2, 1, "use Gift"))
    assert (bonus(table, skill="history"), table["ilse"].action_points) == (5, 1)


@pytest.mark.parametrize(
    ("target", "on", "gains"), [("self", "", [3, 0, 0]), ("ally", " on Tam", [0, 0, 3]), ("all", "", [3, 3, 3])]
)
def test_a_bonus_comes_before_the_checks_of_those_it_is_for(target, on, gains):
    table = march(power={"bonus": 3, "target": target, "skills": ["nature"]})
    play(table, ilse=f"{NATURE}; pursue Roads with history; use Gift{on}", orrin=NATURE, tam=NATURE)
    assert [bonus(table, name) for name in ("ilse", "orrin", "tam")] == gains
    assert bonus(table, skill="history") == 0


@pytest.mark.parametrize(
    ("target", "on"), [("self", " on Tam"), ("all", " on Tam"), ("ally", ""), ("ally", " on Ilse")]
)
def test_a_power_is_refused_on_the_wrong_target(target, on):
    with pytest.raises(Refusal, match="Gift is for"):
        march(power={"bonus": 3, "target": target}).submit("use Gift" + on, "Ilse")


@pytest.mark.parametrize(("stack", "total"), [(False, 2), (True, 4)])
def test_the_best_bonus_counts_with_every_penalty_unless_powers_stack(stack, total):
    table = march(power={"bonus": 3}, options={"stack_powers": stack})
    table.rule("grant Tam Rally bonus=2 target=all", "grant Orrin Jinx bonus=-1 target=ally")
    assert bonus(play(table, ilse=f"use Gift; {NATURE}", tam="use Rally", orrin="use Jinx on Ilse")) == total


@pytest.mark.parametrize(
    ("duration", "gains"),
    [
        ("end-of-turn", [1, 0, 0]),
        ("start-of-next-turn", [1, 0, 0]),
        ("end-of-next-turn", [1, 1, 0]),
        ("sustained", [1, 1, 0]),
        ("encounter", [1, 1, 1]),
    ],
)
def test_a_power_lasts_for_its_duration(duration, gains):
    table = march(power={"bonus": 1, "duration": duration})
    assert [bonus(play(table, ilse=NATURE + use)) for use in ("; use Gift", "", "")] == gains


def test_an_encounter_long_power_ends_with_the_round_in_which_anyone_completes_a_policy():
    table = play(march(power={"bonus": 1, "duration": "encounter"}), ilse="use Gift")
    table.submit(NATURE, "Ilse")
    assert bonus(finish(table)) == 1
    assert bonus(play(table, ilse=NATURE)) == 0


@pytest.mark.parametrize(("tables", "dc"), [({}, 10), ({"save_dc": 15}, 15)])
def test_a_save_of_ten_ends_a_power(tables, dc):
    table = march(power={"bonus": 1, "duration": "save-ends", "target": "ally"}, tables=tables)
    play(table, f"tam/save/gift = {dc - 1}", ilse="use Gift on Tam")
    assert bonus(play(table, f"tam/save/gift = {dc}", tam=NATURE), "tam") == 1
    assert bonus(play(table, tam=NATURE), "tam") == 0


@pytest.mark.parametrize("action", ["minor", "move"])
def test_sustaining_takes_its_action_and_keeps_a_power_for_another_round(action):
    table = march(power={"bonus": 1, "sustain": action})
    with pytest.raises(Refusal, match="no Gift in force"):
        table.submit("sustain Gift", "Ilse")
    play(table, ilse="use Gift")
    with pytest.raises(Refusal, match="none is left"):
        table.submit(block(2, 1, "sustain Gift"), "Ilse")
    play(table, ilse=block(2, 0, "sustain Gift"))
    assert bonus(play(table, ilse=NATURE)) == 1
    assert bonus(play(table, ilse=NATURE)) == 0


def test_a_reroll_replaces_the_first_failed_check_of_the_round():
    table = march(power={"reroll": True, "action": "free"})
    play(table, "*/history = 1\n*/support/* = 1\n*/reroll/* = 5", ilse=block(2, 1, "use Gift"))
    assert [roll for roll in table.rolls() if "reroll" in roll] == ["ilse/reroll/roads/history"]
    assert (table["roads-for-ilse"].successes, table["roads-for-ilse"].failures) == (2, 0)


def test_a_power_helps_the_aid_check_and_can_enlarge_the_aid():
    table = march(power={"aid_bonus": 4, "bonus": 1})
    assert bonus(play(table, "*/aid/* = 1", ilse="use Gift; aid Tam with nature", tam=NATURE), "tam") == 4


def test_rituals_and_powers_with_no_effect_are_questions():
    table = play(march(power={}), ilse="use Gift on Tam: to calm him; ritual Far Sight: why: to see")
    assert table.questions() == ["1/ilse/power-asked/gift", "1/ilse/ritual/far-sight"]
    assert "Ilse performs the ritual Far Sight: “why: to see”" in table.sentences("public")


@pytest.mark.parametrize(
    ("usage", "tables", "encounters"),
    [("at-will", {}, 0), ("encounter", {}, 1), ("daily", {}, 3), ("daily", {"encounters_per_day": 2}, 2)],
)
def test_a_power_is_ready_again_after_its_encounters(usage, tables, encounters):
    table = march(power={"bonus": 1, "usage": usage}, tables=tables)
    with pytest.raises(Refusal, match="again this round"):
        table.submit("use Gift\nuse Gift", "Ilse")
    play(table, ilse="use Gift")
    for _ in range(encounters):
        with pytest.raises(Refusal, match="have not reset"):
            table.submit("use Gift", "Ilse")
        finish(table)
    assert bonus(play(table, ilse=f"use Gift; {NATURE}")) == 1


@pytest.mark.parametrize(
    ("tables", "points"),
    [({}, [1, 2, 2, 3]), ({"encounters_per_milestone": 3, "action_points_per_milestone": 2}, [1, 1, 3, 3])],
)
def test_every_second_encounter_is_a_milestone_worth_an_action_point(tables, points):
    table = march(tables=tables)
    assert [finish(table)["orrin"].action_points for _ in range(4)] == points


def test_several_policies_in_a_round_are_one_encounter():
    assert finish(march(), 5, 5, 5)["party"].encounters == 1


def test_encounters_may_go_by_five_complexity():
    table = march(options={"encounter": "complexity"})
    assert [finish(table, *done)["party"].encounters for done in ([4], [1], [3, 4], [4, 4])] == [0, 1, 2, 4]
    assert (table["party"].milestones, table["ilse"].action_points) == (2, 3)
    table = march(options={"encounter": "complexity"}, tables={"complexity_per_encounter": 4})
    assert finish(table, 4)["party"].encounters == 1


def test_encounters_may_go_by_xp():
    table = march(options={"encounter": "xp", "encounter_xp": 700})
    assert [finish(table, xp=xp)["party"].encounters for xp in (699, 1, 0)] == [0, 1, 1]


def test_an_adventure_starts_a_new_building_phase_and_policies_keep():
    table = march(power={"bonus": 1, "usage": "daily", "duration": "encounter"})
    play(finish(finish(table)), ilse=f"use Gift; {NATURE}")
    table.rule("adventure: The barrow opens.")
    assert (table["ilse"].action_points, table["ilse"].spent, "gift-by-ilse" in table) == (1, [], False)
    assert (table["party"].encounters, table["party"].milestones, table["roads-for-ilse"].successes) == (0, 0, 1)


def test_the_gm_grants_a_known_power_but_never_guesses_one():
    table = march(power={"bonus": 1})
    table.rule("grant Tam Gift")
    assert table["tam"].powers == ["gift"]
    with pytest.raises(Refusal, match='Did you mean "Gift"'):
        table.rule("grant Orrin Gifd")
