import pytest

from tests.domain.rules.kingdom.march import KEY, march, play, policy, undertaking
from turnledger.domain.errors import Refusal

MODERATE = "12 13 13 14 15 15 16 16 17 18 19 20 20 21 22 22 23 23 24 25 26 27 27 28 29 29 30 30 31 32"
HARD = "19 20 21 21 22 23 23 24 25 26 27 28 29 29 30 31 31 32 33 34 35 36 37 37 38 39 39 40 41 42"


def test_three_action_points_finish_complexity_five_in_a_round_and_open_what_follows():
    table = march(policy("Forts", complexity=5, unique=True), policy("Patrols", requires=["Forts"]))
    with pytest.raises(Refusal, match="must first own Forts"):
        table.submit("pursue Patrols with nature", "Ilse")
    work = [f"{'support' if skill == 'nature' else 'pursue'} Forts for Ilse with {skill}" for skill in KEY]
    play(table, **dict.fromkeys(("ilse", "orrin", "tam"), "; ".join(["spend action point", *work])))
    assert (table["forts-for-ilse"].successes, table["forts-for-ilse"].complete) == (12, True)
    assert (table["party"].encounters, table["tam"].action_points) == (1, 0)
    assert "Ilse may now take up Patrols." in table.sentences("public")
    play(table, "*/pursue/* = 3", ilse="pursue Patrols with nature", tam="aid Ilse with nature")
    assert (table["patrols-for-ilse"].successes, table["party"].encounters) == (1, 1)


def test_each_level_has_the_editions_dcs():
    table = march(*(policy(f"P{level}", level=level) for level in range(1, 31))).entities()
    assert " ".join(str(table[f"p{level}"]["check_dc"]) for level in range(1, 31)) == MODERATE
    assert " ".join(str(table[f"p{level}"]["hard_dc"]) for level in range(1, 31)) == HARD


@pytest.mark.parametrize(("complexity", "needed"), [(1, 4), (2, 6), (3, 8), (4, 10), (5, 12)])
def test_a_policy_needs_two_successes_and_two_for_each_complexity(complexity, needed):
    table = march(policy("Dam", complexity=complexity), undertaking=[undertaking("Dam", successes=needed - 2)])
    assert not play(table, ilse="pursue Dam with nature")["dam-for-ilse"].complete
    assert play(table, ilse="pursue Dam with nature")["dam-for-ilse"].complete


@pytest.mark.parametrize(
    ("order", "least", "setup"),
    [
        ("pursue Dam with nature", 5, {}),
        ("support Dam with nature", 10, {}),
        ("pursue Dam with arcana", 13, {}),
        ("pursue Dam with arcana", 13, {"ilse": {"level": 5}}),
        ("pursue Dam with arcana", 11, {"tables": {"untrained_level_divisor": 1}}),
        ("support Dam with nature", 7, {"tables": {"support_penalty": 2}}),
        ("pursue Dam with nature", 8, {"tables": {"moderate_dc": {"5": 18}}}),
    ],
)
def test_a_check_succeeds_by_reaching_the_dc(order, least, setup):
    table = march(policy("Dam"), **setup)
    work = play(table, f"* = {least - 1}", ilse=order)["dam-for-ilse"]
    assert (work.successes, work.failures) == (0, 1)
    assert play(table, f"* = {least}", ilse=order)["dam-for-ilse"].successes == 1


def test_a_policys_own_dc_replaces_that_of_its_level():
    table = play(march(policy("Dam", dc=20)), ilse="pursue Dam with nature")
    assert table.rolls()["ilse/pursue/dam/nature"].target == 20


def test_house_rules_for_successes_count_everywhere():
    table = march(tables={"base_successes": 0, "successes_per_complexity": 1})
    play(table, ilse="pursue Roads with nature")
    assert (table["roads"].needed, table["roads-for-ilse"].complete) == (1, True)
    assert "Ilse advances Roads with Nature: 1 of 1." in table.sentences()


def test_hard_successes_must_reach_the_hard_dc():
    table = march(policy("Dam", hard=1), undertaking=[undertaking("Dam", successes=3)])
    assert not play(table, "* = 11", ilse="pursue Dam with nature")["dam-for-ilse"].complete
    assert play(table, "* = 12", ilse="pursue Dam with nature")["dam-for-ilse"].complete


@pytest.mark.parametrize(("limit", "failures", "left"), [(None, 9, (2, 10)), (3, 1, (2, 2)), (3, 2, (0, 0))])
def test_failures_only_count_under_a_limit(limit, failures, left):
    table = march(options={"failure_limit": limit}, undertaking=[undertaking("Roads", successes=2, failures=failures)])
    work = play(table, "* = 1", ilse="pursue Roads with nature")["roads-for-ilse"]
    assert (work.successes, work.failures) == left


def test_the_last_success_beats_the_last_failure_of_the_same_round():
    table = march(options={"failure_limit": 3}, undertaking=[undertaking("Roads", successes=3, failures=2)])
    play(table, "*/history = 1", ilse="pursue Roads with history; pursue Roads with nature")
    assert table["roads-for-ilse"].complete


def test_a_skill_serves_once_a_round_for_each_character_and_policy():
    table = march(undertaking=[undertaking("Roads")])
    with pytest.raises(Refusal, match="once a round"):
        table.submit("pursue Roads with nature\nsupport Roads with nature", "Ilse")
    play(table, ilse="pursue Roads with nature; pursue Wells with nature", tam="pursue Roads for Ilse with nature")
    assert (table["roads-for-ilse"].successes, table["wells-for-ilse"].successes) == (2, 1)


@pytest.mark.parametrize(("face", "rolls", "refused"), [(4, 2, 0), (5, 1, 1)])
def test_with_retries_only_a_success_blocks_the_skill(face, rolls, refused):
    table = march(options={"retry_after_failure": True})
    play(table, f"*/pursue/* = {face}", ilse="pursue Roads with nature; support Roads with nature")
    assert (table["roads-for-ilse"].successes, len(table.rolls()), len(table.failures())) == (1, rolls, refused)


def test_a_success_with_another_skill_bars_that_character_on_that_undertaking():
    table = play(march(), "* = 12", ilse="pursue Roads with arcana")
    assert table["roads-for-ilse"].barred == {}
    play(table, "* = 18", ilse="support Roads with arcana")
    with pytest.raises(Refusal, match="Arcana is no key skill"):
        table.submit("pursue Roads with arcana", "Ilse")
    play(table, "* = 13", ilse="pursue Wells with arcana; aid Tam with arcana", tam="pursue Roads for Ilse with arcana")
    assert table["roads-for-ilse"].barred == {"ilse": ["arcana"], "tam": ["arcana"]}
    assert not table.failures()


@pytest.mark.parametrize(
    ("under_way", "order", "meant"),
    [
        ([], "pursue Roads with nature", "tam"),
        ([undertaking("Roads")], "pursue Roads with nature", "tam"),
        ([undertaking("Roads")], "pursue Roads for Tam with nature", "tam"),
        ([undertaking("Roads"), undertaking("Roads", "Tam")], "pursue Roads with nature", "tam"),
        ([undertaking("Roads"), undertaking("Roads", "Tam")], "pursue Roads using nature for Ilse", "ilse"),
        ([undertaking("Roads"), undertaking("Roads", "Orrin")], "pursue Roads with nature", "tam"),
        ([undertaking("Roads", complete=True)], "pursue Roads with nature", "tam"),
        (
            [undertaking("Roads", complete=True), undertaking("Roads", "Orrin")],
            "pursue Roads for Orrin with nature",
            "orrin",
        ),
    ],
)
def test_an_order_means_ones_own_undertaking_unless_it_names_another(under_way, order, meant):
    assert play(march(undertaking=under_way), tam=order)[f"roads-for-{meant}"].successes == 1


def test_two_who_begin_a_policy_in_one_round_each_own_one():
    table = play(march(), ilse="pursue Roads with nature", tam="pursue Roads with nature")
    assert table["roads-for-ilse"].successes == table["roads-for-tam"].successes == 1


def test_work_for_an_ally_needs_the_ally_to_begin_it_that_round():
    table = march()
    assert table.submit("pursue Roads for Tam with nature", "Ilse") == ["Tam has not begun Roads, and must this round."]
    table.resolve()
    assert (table.rolls(), len(table.failures())) == ({}, 1)
    play(table, ilse="pursue Roads for Tam with nature", tam="pursue Roads with nature")
    assert table["roads-for-tam"].successes == 2


@pytest.mark.parametrize(
    ("dice", "winner", "loser"),
    [
        ("ilse/roll-off/dam = 8", "ilse", "tam"),
        ("ilse/roll-off/dam = 6", "tam", "ilse"),
        ("*/tie-break/* = 2", "tam", "ilse"),
    ],
)
def test_rivals_for_a_unique_policy_roll_off_and_all_checks_count_for_the_winner(dice, winner, loser):
    table, order = march(policy("Dam", unique=True)), "pursue Dam with nature"
    play(table, f"*/roll-off/* = 7\n{dice}", ilse=order, tam=order, orrin=f"{order} for {loser}")
    assert table[f"dam-for-{winner}"].successes == 3
    with pytest.raises(Refusal, match="Only one character can own Dam"):
        table.submit(f"{order} for {loser}", loser)


def test_prerequisites_are_the_owners_and_any_ally_may_help():
    done = [undertaking("Roads", complete=True), undertaking("Wells", successes=3)]
    table = march(policy("Inn", requires=["Roads", "Wells"]), undertaking=done)
    with pytest.raises(Refusal, match="must first own Wells,"):
        table.submit("pursue Wells with nature\npursue Inn with nature", "Ilse")
    play(table, ilse="pursue Wells with nature")
    for name, order, problem in (("Tam", "Inn", "own Roads and Wells"), ("Ilse", "Wells", "completed Wells already")):
        with pytest.raises(Refusal, match=problem):
            table.submit(f"pursue {order} with nature", name)
    play(table, ilse="pursue Inn with nature", tam="pursue Inn for Ilse with nature")
    assert table["inn-for-ilse"].successes == 2


def test_a_policy_that_repeats_opens_afresh_and_stays_a_prerequisite():
    work = undertaking("Court", successes=3, barred={"Ilse": ["bluff"]})
    table = march(policy("Court", repeats=True), policy("Inn", requires=["Court"]), undertaking=[work])
    court = play(table, ilse="pursue Court with nature")["court-for-ilse"]
    assert (court.repetitions, court.successes, court.barred, table["party"].encounters) == (1, 0, {}, 1)
    play(table, ilse="pursue Court with nature; pursue Inn with nature")
    assert table["court-for-ilse"].successes == table["inn-for-ilse"].successes == table["ilse"].completed == 1


@pytest.mark.parametrize(
    ("face", "tables", "total"),
    [(1, {}, 15), (2, {}, 17), (2, {"aid_dc": 11}, 15), (4, {"aid_level_divisor": 1}, 15), (2, {"aid_bonus": 3}, 18)],
)
def test_aid_at_ten_and_half_the_level_gives_two(face, tables, total):
    table = play(march(tables=tables), f"*/aid/* = {face}", ilse="pursue Roads with nature", tam="aid Ilse with nature")
    assert table.rolls()["ilse/pursue/roads/nature"].total == total
    assert table["ilse"].aided == {}


@pytest.mark.parametrize(("aids", "tables", "bonus"), [(1, {}, 8), (3, {}, 8), (3, {"aid_limit": 11}, 11)])
def test_aid_stacks_up_to_eight(aids, tables, bonus):
    order = "aid Ilse with nature"
    table = play(
        march(tables=tables),
        ilse="pursue Roads with nature",
        tam="; ".join([order] * 3),
        orrin="; ".join([order] * aids),
    )
    assert table.rolls()["ilse/pursue/roads/nature"].total == 15 + bonus


@pytest.mark.parametrize(("on", "totals"), [("", [17, 15]), (" on Roads", [15, 17])])
def test_aid_goes_to_the_first_matching_check(on, totals):
    table = play(march(), ilse="support Wells with nature; pursue Roads with nature", tam="aid Ilse with nature" + on)
    assert [table.rolls()[f"ilse/{check}/nature"].total for check in ("support/wells", "pursue/roads")] == totals


def test_aid_needs_an_ally_who_uses_the_same_skill():
    table = play(march(), ilse="pursue Roads with nature", tam="aid Ilse with history")
    assert table.failures() == ["Ilse makes no History check in the open this round."]
    with pytest.raises(Refusal, match="not to oneself"):
        table.submit("aid Tam with nature", "Tam")


def test_a_transfer_needs_a_willing_ally_and_keeps_the_id():
    table = play(march(undertaking=[undertaking("Roads", complete=True)]), ilse="transfer Roads to Tam")
    assert (table["roads-for-ilse"].owner, table.failures()) == ("ilse", ["Tam does not accept Roads."])
    assert play(table, tam="accept Roads").failures() == ["Nobody transfers Roads to Tam this round."]
    play(table, ilse="transfer Roads to Tam", tam="accept Roads")
    assert (table["roads-for-ilse"].owner, table["tam"].completed, table["ilse"].completed) == ("tam", 1, 0)
    assert play(table, ilse="pursue Roads with nature")["roads-for-ilse-2"].owner == "ilse"


def test_a_policy_changes_hands_once_a_round():
    table = march(undertaking=[undertaking("Roads")])
    play(table, ilse="transfer Roads to Orrin", orrin="accept Roads; transfer Roads to Tam", tam="accept Roads")
    assert table["roads-for-ilse"].owner == "orrin"


def test_one_who_is_offered_a_policy_twice_must_say_whose_to_take():
    table, offer = march(undertaking=[undertaking("Roads"), undertaking("Roads", "Orrin")]), "transfer Roads to Tam"
    assert len(play(table, ilse=offer, orrin=offer, tam="accept Roads").failures()) == 3
    play(table, ilse=offer, orrin=offer, tam="accept Roads from Orrin")
    assert (table["roads-for-ilse"].owner, table["roads-for-orrin"].owner) == ("ilse", "tam")


@pytest.mark.parametrize(
    ("ruling", "problem"),
    [
        ("set Roads requires Inn", "own prerequisites"),
        ("set Roads hard 5", "needs 4 successes"),
        ("set Roads unique yes", "only one character"),
        ("set roads-for-tam owner Ilse", "cannot own Roads twice"),
        ("remove party", "cannot be removed"),
        ("create party Rivals", "There is one party"),
        ("create power Odd sustain=minor duration=encounter", "can be sustained"),
    ],
)
def test_no_ruling_can_leave_an_impossible_state(ruling, problem):
    table = march(policy("Inn", requires=["Roads"]), undertaking=[undertaking("Roads"), undertaking("Roads", "Tam")])
    with pytest.raises(Refusal, match=problem):
        table.rule(ruling)


def test_the_gm_adds_a_policy_in_one_line():
    table = march()
    table.rule("create policy Salt Pans level=7 complexity=2 key_skills=nature, history")
    play(table, "* = 6", ilse="pursue Salt Pans with history")
    assert "Ilse advances Salt Pans with History: 1 of 6." in table.sentences("public")


def test_a_policy_or_helper_may_be_removed_in_mid_round():
    table = march()
    table.submit("pursue Roads with nature\npursue Wells with nature", "Ilse")
    table.submit("aid Ilse with nature\naid Ilse with nature on Wells", "Tam")
    table.resolve(through="aid")
    table.rule("remove Roads", "remove Tam")
    table.resolve()
    assert (table["wells-for-ilse"].successes, table["ilse"].aided, len(table.failures())) == (1, {}, 1)


def test_a_success_beyond_the_last_is_told_as_spare():
    table = march(undertaking=[undertaking("Roads", successes=3)])
    play(table, ilse="pursue Roads with nature; pursue Roads with history")
    assert "Ilse advances Roads with History: 4 of 4, with 1 to spare." in table.sentences()


def test_a_character_who_starts_a_policy_a_round_after_another_begins_their_own():
    table = play(march(), Ilse="pursue Roads with nature")
    assert table.submit("pursue Roads with nature", "Tam") == [
        "This begins Tam's own Roads. To work on Ilse's instead, add: for Ilse"
    ]
    table.resolve()
    assert (table["roads-for-ilse"].successes, table["roads-for-tam"].successes) == (1, 1)


def test_a_check_on_anothers_unique_policy_counts_for_its_owner_and_the_receipt_says_so():
    table = play(march(policy("Keep", unique=True)), Ilse="pursue Keep with nature")
    assert table.submit("pursue Keep with nature", "Tam") == ["Tam cannot begin Keep, so this check counts for Ilse."]
    table.resolve()
    assert table["keep-for-ilse"].successes == 2
