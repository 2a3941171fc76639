"""Each test plays two games that differ in a secret, and compares all that a viewer gets."""

import pytest

from tests.domain.rules.houses.court import court, play
from turnledger.domain.audience import GM

RAID = "week 1 offensive resources: attack Birch military"


def known_to(viewer, table):
    view, rules = table.view(viewer), table.rules
    warnings = [list(rules.warnings(view, house)) for house in view.actors()]
    return table.seen(viewer), table.entities(viewer), list(rules.sheets(view)), rules.picture(view), warnings


def assert_hidden(viewers, one, other):
    assert known_to(GM, one) != known_to(GM, other)
    for viewer in viewers:
        assert known_to(viewer, one) == known_to(viewer, other)


@pytest.mark.parametrize("die", [1, 9])
def test_an_attacker_learns_neither_the_number_needed_nor_the_targets_debt(die):
    games = [play(court(birch={"debt": {"military": debt}}), f"* = {die}", ash=RAID) for debt in (1, 2)]
    assert_hidden(["ash", "public"], *games)


def test_the_number_that_the_gm_sets_is_the_gms_own():
    games = [court(), court()]
    for table, number in zip(games, (4, 5), strict=True):
        table.rule(f"needs Ash {number}: Trade")
    for viewer in ("ash", "public"):
        assert known_to(viewer, games[0]) == known_to(viewer, games[1])
    assert_hidden(["ash", "public"], *(play(table, "* = 8", ash="week 1 offensive chi: Trade") for table in games))


def test_a_target_learns_that_it_was_targeted_and_not_by_whom():
    games = [play(court(), birch="week 1 defensive chi: Ward", **{house: RAID}) for house in ("ash", "cedar")]
    assert "targeted" in games[0].rolls("birch")["birch/defensive"].modifiers
    assert_hidden(["birch", "dove", "public"], *games)


@pytest.mark.parametrize(("die", "banks"), [(9, (1, 2)), (3, (1, 5))])
def test_an_ally_does_not_learn_what_the_other_banked_or_who_gave_most(die, banks):
    games = [
        play(
            court({"attack_damage": 1}, cedar={"intents": {"attack Birch military": bank}}),
            f"* = {die}",
            ash=f"{RAID} (with Cedar)",
            cedar=f"{RAID} (with Ash)",
        )
        for bank in banks
    ]
    assert_hidden(["ash", "birch", "public"], *games)


def test_free_text_plans_and_intra_turn_rolls_are_the_houses_own():
    busy = court(ash={"needs": {"Trade": 1}})
    busy.rule("use Ash chi: Scry")
    assert list(busy.seen("birch")) == []
    play(busy, "* = 1", ash="week 1 offensive chi: Trade\nplan chi: A hermit")
    assert_hidden(["birch", "public"], busy, play(court()))


def test_the_picture_shows_attacks_that_succeeded_and_the_viewers_own_banks():
    table = play(court(), "ash/* = 1\ncedar/* = 6", ash=RAID, cedar=RAID)
    assert table.sentences("public") == ["An attack by Ash on the military of Birch succeeds."]

    def arrows(viewer):
        return [(edge.start, edge.end, edge.label) for edge in table.rules.picture(table.view(viewer)).edges]

    assert arrows("public") == arrows("birch") == [("ash", "birch", "1 won")]
    assert arrows("cedar") == arrows(GM) == [("ash", "birch", "1 won"), ("cedar", "birch", "2 banked on military")]


@pytest.mark.parametrize(("audience", "told"), [("ash", True), ("public", True), ("birch", False)])
def test_a_house_is_told_its_number_only_by_a_ruling_addressed_to_it_and_nobody_else_ever_is(audience, told):
    table = court(ash={"intents": {"Trade": 1}})
    game = table._game()
    game.rule(["needs Ash 4: Trade"], "test", audience)
    table._keep(game)
    assert table.sentences("ash") == ["Ash needs 4 successes for “Trade”."] * told
    assert table.sentences("birch") == table.sentences("public") == []
