"""Chances are exact, and luck is judged by a calibrated test."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest

from turnledger.domain.events import Roll
from turnledger.projections.dice.chance import chance_of_success
from turnledger.projections.dice.fairness import fairness, fairness_document
from turnledger.projections.dice.significance import chi_square_tail, holm
from turnledger.projections.formats import write


def roll(sides, faces, actor="a", modifiers=None, **fields):
    return Roll("1/a/x", "", actor, "x", "public", sides, faces, 0, modifiers or {}, "public", **fields)


@pytest.mark.parametrize(("sides", "count", "keep"), [(20, 1, 0), (6, 3, 0), (4, 4, 3), (5, 3, -2), (1, 2, 0)])
@pytest.mark.parametrize("naturals", [None, {1: -3, 4: 9}])
def test_a_chance_is_the_share_of_all_throws_that_succeed(sides, count, keep, naturals):
    kept = [sorted(throw) for throw in product(range(1, sides + 1), repeat=count)]
    kept = [throw[-keep:] if keep >= 0 else throw[:-keep] for throw in kept]
    worths = [sum((naturals or {}).get(face, face) for face in throw) for throw in kept]
    for sign, under, target in product((1, -1), (False, True), range(-30, 32)):
        wins = sum(sign * worth + 2 <= target if under else sign * worth + 2 >= target for worth in worths)
        fields = {"keep": keep, "naturals": naturals, "sign": sign, "under": under, "target": target}
        made = roll(sides, [1] * count, modifiers={"a": 5, "b": -3}, **fields)
        assert chance_of_success(made) == Fraction(wins, len(worths))


def test_huge_dice_get_an_exact_chance_or_none():
    assert chance_of_success(roll(10**6, [1, 1], target=2 * 10**6 - 1)) == Fraction(3, 10**12)
    assert chance_of_success(roll(6, [1] * 999, target=3497)) == Fraction(1, 2)
    assert chance_of_success(roll(10**6, [1] * 1000, target=5)) is None
    assert chance_of_success(roll(100, [1] * 100, target=5, keep=50)) is None


@pytest.mark.parametrize(("statistic", "degrees"), [(3.841, 1), (5.991, 2), (11.070, 5), (30.144, 19), (123.225, 99)])
def test_the_tabled_five_percent_points_of_chi_square_come_out(statistic, degrees):
    assert chi_square_tail(statistic, degrees) == pytest.approx(0.05, abs=1e-4)


def test_holm_multiplies_by_the_tests_left_and_never_steps_down():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def thrown(random, actors, each, dice=(20,), **fields):
    for actor in actors:
        for sides in random.choices(dice, k=each):
            yield roll(sides, [random.randint(1, sides)], actor, **fields)


@pytest.mark.parametrize(("actors", "dice"), [("a", (20,)), ("abcdefghijkl", (2, 6, 20, 100))])
def test_fair_dice_are_flagged_about_one_time_in_twenty_however_many_play(actors, dice):
    random = Random(1)
    flagged = sum(not fairness(thrown(random, actors, 25, dice), "gm", str).keyed.fair for _ in range(600))
    assert 6 <= flagged <= 44  # 30 are expected at most, with a deviation of 5.3.


@pytest.mark.parametrize(("luck", "verdict"), [(1, "unlucky"), (-1, "lucky")])
def test_a_loaded_die_is_caught_and_pinned_on_its_actor(luck, verdict):
    random = Random(2)
    loaded = [roll(20, [min(random.randint(1, 20), random.randint(1, 20))], "z", luck=luck) for _ in range(100)]
    found = fairness([*thrown(random, "abcdefgh", 100), *loaded], "gm", str)
    assert {each.actor: each.verdict for each in found.keyed.actors if each.verdict != "ordinary"} == {"z": verdict}
    assert f"z has been {verdict}" in write(fairness_document(found))


def test_a_die_with_a_fair_average_and_uneven_faces_is_caught():
    found = fairness([roll(6, [face]) for face in (3, 4) * 50], "gm", str).keyed
    assert (found.actors[0].verdict, found.dice[0].verdict, found.fair) == ("ordinary", "uneven", False)


def test_a_few_rolls_get_no_verdict_and_table_dice_are_counted_apart():
    found = fairness([roll(20, [1])] * 5 + [roll(20, [20], source="table")] * 30, "gm", str)
    assert (found.keyed.rolls, found.keyed.fair, found.keyed.actors[0].verdict) == (5, None, "too few")
    assert (found.table.rolls, found.table.actors[0].verdict) == (30, "lucky")
    assert "Too few to judge: 5 keyed rolls" in write(fairness_document(found))


def test_escaping_a_misfortune_counts_as_a_win():
    (luck,) = fairness([roll(20, [9], target=5, under=True, success=False)], "gm", str).keyed.actors
    assert (luck.checks, luck.won, luck.expected) == (1, 1, 0.75)
