import json
from fractions import Fraction

import pytest

from turnledger.domain.errors import Refusal
from turnledger.projections.dice.proof_check import check


@pytest.mark.parametrize(
    ("formula", "chance"),
    [
        ("2d6 + Aurel.military vs 8", Fraction(21, 36)),
        ("1d6 vs 1d6 + 1", Fraction(15, 36)),
        ("1d6 + 1d4 vs 9", Fraction(3, 24)),
        ("60 vs d%", Fraction(60, 100)),
        ("1d6 * 1000 vs 4,500", Fraction(2, 6)),
        ("1d6 / 2 vs 1.5", Fraction(4, 6)),
        ("min(1d20 + 3, 15) vs 16", Fraction(0)),
        ("max(1d6, 1d6) vs 6", Fraction(11, 36)),
        ("if(1d2 = 1, 1d4, 1d6) vs 4", Fraction(1, 8) + Fraction(1, 4)),
        ("1d6! vs 8", Fraction(5, 36)),
        ("1d6r1 vs 6", Fraction(1, 5)),
        ("1d6ro1 vs 6", Fraction(7, 36)),
        ("2d4r1kh1 vs 4", Fraction(5, 9)),
        ("4dF vs 3", Fraction(5, 81)),
        ("2d10>=7 vs 1", Fraction(64, 100)),
        ("dice(Aurel.hexes, 2) vs 6", Fraction(1, 8)),
    ],
)
def test_a_checks_audit_has_its_formula_and_exact_chance(stored_vale, formula, chance):
    roll = stored_vale.roll(formula, "a test")
    found = stored_vale.audit(roll.id)
    assert (found.formula, Fraction(found.chance)) == (formula, chance)
    assert found.success == (found.total <= found.target if found.under else found.total >= found.target)


@pytest.mark.parametrize(
    ("formula", "recorded"),
    [("1d1 vs 1.5", (1, 2, False)), ("1 vs 1d1 + 0.5", (2, 1, False)), ("1d1 vs 1", (1, 1, True))],
)
def test_a_check_that_fails_by_a_fraction_does_not_look_level(stored_vale, formula, recorded):
    roll = stored_vale.roll(formula, "a test")
    assert (roll.total, roll.target, roll.success) == recorded
    assert stored_vale.verify(rules=True).ok


def test_plain_dice_are_recorded_as_faces_and_a_bonus(stored_vale):
    roll = stored_vale.roll("4D6 kh3 + 3 - 1", "a test")
    assert (roll.keep, roll.modifiers, roll.formula) == (3, {"bonus": 2}, None)
    assert roll.total == sum(sorted(roll.faces)[1:]) + 2


def test_a_term_that_is_worked_out_from_a_field_is_named_after_it(stored_vale):
    stored_vale.rule("set Aurel treasury 7,000", "a test")
    assert stored_vale.roll("1d20 + Aurel.treasury / 1000", "a test").modifiers == {"for treasury of Aurel": 7}


def test_every_die_of_a_formula_is_in_the_proof(stored_vale):
    stored_vale.roll("20d6! + 20d4r1 vs 4dF", "a test", public=True)
    stored_vale.resolve()
    proof = stored_vale.proof()
    free = {roll.id: roll for roll in proof.rolls if "/free/" in roll.id}
    assert set(free) == {"1/gm/free/public", "1/gm/free/public/dice-2", "1/gm/free/public/dice-3"}
    faces = free["1/gm/free/public"].faces
    assert len(faces) == 20 + faces.count(6)
    assert check(proof).ok
    assert stored_vale.verify(rules=True).ok


def test_a_side_with_a_hidden_term_is_shown_only_to_those_who_see_the_term(stored_vale):
    roll = stored_vale.roll("1d6 + Aurel.treasury + 1234 vs 1d6 + Brand.treasury + 4321", "a bribe", public=True)
    seen = {viewer: stored_vale.audit(roll.id, viewer=viewer) for viewer in ("gm", "Aurel", "Brand", "public")}
    assert {viewer: (a.total is not None, a.target is not None, a.chance) for viewer, a in seen.items()} == {
        "gm": (True, True, "1"),
        "Aurel": (True, False, None),
        "Brand": (False, True, None),
        "public": (False, False, None),
    }
    assert all(audit.success and audit.faces == roll.faces for audit in seen.values())


def test_no_page_gives_a_hidden_term_away(stored_vale, shell):
    shell("roll", "1d6 + Aurel.treasury / 1000 + 7000 vs 8", "--for", "a bribe", "--public")
    shell("roll", "1d6 + Aurel.treasury vs 8", "--for", "a bribe", "--public")
    shell("resolve")
    pages = [
        shell(*command, "--as", "Brand")
        for command in (["report"], ["log"], ["chronicle"], ["fairness"], ["audit", "1/gm/free/public#2"])
    ]
    assert "hidden total" in pages[0]
    assert not any(figure in page for page in pages for figure in ("500,00", "50000", "7,50", " 750"))


def test_dice_whose_number_is_a_secret_are_not_rolled_in_public(stored_vale):
    with pytest.raises(Refusal, match="give away"):
        stored_vale.roll("dice(Aurel.treasury / 100,000, 6)", "a test", public=True)
    assert len(stored_vale.roll("dice(Aurel.treasury / 100,000, 6)", "a test", to="Aurel").faces) == 5


def test_a_what_if_works_the_formula_out_afresh_on_the_same_dice(stored_vale, shell):
    first = json.loads(shell("roll", "2d6 + Aurel.hexes vs 30", "--for", "a siege", "--json"))
    shell("resolve")
    shell("whatif", "wider", "--turn", 1, "--rule", "set 0201 owner Aurel")
    again = json.loads(shell("audit", first["id"], "--branch", "wider", "--json"))
    assert (again["faces"], again["total"]) == (first["faces"], first["total"] + 1)


def test_a_formula_with_no_dice_or_a_slip_is_refused(stored_vale):
    with pytest.raises(Refusal, match="rolls no dice"):
        stored_vale.roll("Aurel.military vs 3", "a test")
    with pytest.raises(Refusal, match='write "vs"'):
        stored_vale.roll("2d6 >= 8", "a test")
