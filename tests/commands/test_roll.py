"""Checks with stakes, and the dice of a check that answers a question."""

import json

import pytest

from tests.vale import QUIET
from turnledger.commands import Refusal
from turnledger.commands.verify import verify_proof

RAID = "1/aurel/acted"
CHECK = "1/aurel/check/1-acted"
STAKES = {"success": "add Aurel treasury margin * 1000", "failure": "add Aurel military -1"}


@pytest.fixture
def raid(stored_vale):
    """Turn 1 is held, with Aurel's raid to judge."""
    stored_vale.submit("action: Raid the XYZZY caravan", "Aurel")
    stored_vale.resolve(dice=QUIET, hold=True)
    return stored_vale


def aurel(campaign):
    return campaign.show("Aurel").entities["aurel"]


def test_the_stake_that_follows_is_applied_with_the_margin(stored_vale):
    stored_vale.roll("1d1 + 9 vs 7", "The raid", **STAKES)
    assert (aurel(stored_vale)["treasury"], aurel(stored_vale)["military"]) == (503_000, 1)
    stored_vale.roll("1d1 vs 7", "Another raid", **STAKES)
    assert (aurel(stored_vale)["treasury"], aurel(stored_vale)["military"]) == (503_000, 0)
    assert stored_vale.verify(rules=True).rules_agree
    stored_vale.undo("A slip")
    assert aurel(stored_vale)["military"] == 1


@pytest.mark.parametrize(
    ("formula", "stakes", "words"),
    [
        ("1d1 vs 1", {"failure": "add Aurel tresury 1"}, "On failure: .*treasury"),
        ("1d1 vs 2", {"success": "set 0201 owner Nemo"}, "On success: .*Nemo"),
        ("2d6", STAKES, 'Write "vs"'),
        ("2d6 vs 7", {"answers": "1/brand/acted"}, "No question"),
    ],
)
def test_a_mistake_is_refused_even_in_the_stake_that_would_not_follow(raid, formula, stakes, words):
    head = raid.head
    with pytest.raises(Refusal, match=words):
        raid.roll(formula, "The raid", **stakes)
    assert raid.head == head


def test_a_stake_that_fails_only_on_the_real_result_lapses_and_the_dice_stand(raid):
    done = raid.roll_check("1d1 + 4 vs 3", "The raid", success="add Aurel treasury 6 / (margin - 2)", answers=RAID)
    assert "divided by 0" in done.lapsed
    assert raid.audit(CHECK).total == 5
    assert [question.id for question in raid.status().questions] == [RAID]


def test_a_check_on_a_question_has_the_same_dice_whoever_sees_it_and_whatever_was_rolled_before(raid):
    faces = []
    for readers in ({}, {"to": "Aurel"}, {"to": "Brand"}, {"public": True}):
        raid.roll("1d6", "Something else", **readers)
        faces.append(raid.roll("12d20 vs 100", f"Try {readers}", answers=RAID, **STAKES, **readers).faces)
        assert not raid.status().questions
        raid.undo("Again")
    assert faces == [faces[0]] * 4


def test_undoing_a_check_that_only_the_gm_saw_tells_the_actor_and_no_rival(raid):
    raid.roll("d20 vs 10", "In secret", answers=RAID)
    raid.undo("PLUGH")
    assert any("undid" in notice for notice in raid.report(1, "Aurel").told.notices)
    assert "PLUGH" not in str(raid.report(1, "Aurel"))
    assert "undid" not in str(raid.report(1, "Brand"))


def test_a_preview_has_throwaway_dice_and_records_nothing(raid):
    head = raid.head
    tried = raid.roll_check("12d20 vs 100", "The raid", answers=RAID, preview=True, **STAKES)
    assert raid.head == head
    assert tried.roll.faces != raid.roll("12d20 vs 100", "The raid", answers=RAID, **STAKES).faces


def test_a_question_has_one_check_and_a_later_answer_cites_it(raid):
    raid.roll("d20 vs 10", "The raid", answers=RAID)
    raid.resolve()
    with pytest.raises(Refusal, match="has had its check"):
        raid.roll("d20 vs 5", "The raid", answers=RAID)
    assert "d20 vs 10" in raid.desk().questions[0].check
    raid.rule("add Aurel wisdom 1", "Lessons learned", answers=RAID)
    assert CHECK in [cause.id for cause in raid.why("Aurel", "wisdom").changes[-1].causes]


@pytest.mark.parametrize("hold", [True, False])
def test_a_check_takes_the_beacon_of_its_questions_turn_and_is_proven_by_the_askers_key(stored_vale, hold):
    stored_vale.submit("action: Raid", "Aurel")
    stored_vale.lock("The lottery")
    stored_vale.resolve(beacon="4 8 15", hold=hold)
    roll = stored_vale.roll("2d6 + 1d4 vs 7", "The raid", public=True, answers=RAID, **STAKES)
    turn = stored_vale.resolve().turn
    assert roll.beacon == "4 8 15"
    own, public = stored_vale.proof(turn, "Aurel"), stored_vale.proof(turn)
    assert roll.id in [each.id for each in own.rolls]
    assert not verify_proof(own.text()).doubts
    assert (list(public.keys), roll.id in public.withheld) == (["public"], True)
    assert stored_vale.audit(roll.id, "Aurel").check.result == "matches"
    assert stored_vale.audit(roll.id, "Brand").check.key is None
    assert stored_vale.verify(rules=True).ok


def test_audit_and_why_tie_the_number_to_the_roll_and_the_question(raid, shell):
    stakes = ["--success", "add Aurel wisdom 2", "--failure", "add Aurel wisdom -1"]
    shell("roll", "2d6 + Aurel.military vs 8", "--for", "The raid", "--to", "Aurel", "--answers", RAID, *stakes)
    audit = shell("audit", CHECK)
    # 2d6 makes 7 or more in 21 throws of 36.
    for words in ("2d6 + Aurel.military vs 8", "exactly 7/12", "wisdom 2", "wisdom -1", "XYZZY", "Aurel, wisdom: 0 →"):
        assert words in audit
    for viewer in ("gm", "Aurel"):
        why = shell("why", "Aurel", "wisdom", "--as", viewer)
        assert (CHECK in why, why.count("XYZZY")) == (True, 1)


def test_a_public_check_shows_a_rival_neither_the_question_nor_the_stakes(raid, shell):
    stakes = {"success": ["set 0201 owner Aurel", "answer: XYZZY"], "failure": "set Aurel player XYZZY"}
    raid.roll("1d1 vs 1", "A raid", public=True, answers=RAID, **stakes)
    raid.resolve()
    for words in (["audit", CHECK], ["why", "0201", "owner"], ["log"], ["report"], ["chronicle"]):
        assert "XYZZY" not in shell(*words, "--as", "Brand") + shell(*words, "--as", "Brand", "--json")


def test_in_a_what_if_the_formula_is_worked_out_afresh_and_the_other_stake_applies(raid, shell):
    stakes = {"success": ["set 0201 owner Aurel", "news: The hill falls."], "failure": "news: The hill holds."}
    roll = raid.roll("1d20 + 100 * Aurel.wisdom vs 50", "The raid", answers=RAID, **stakes)
    raid.resolve()
    raid.whatif("wiser", 1, rulings="add Aurel wisdom 1")
    wiser = raid.on("wiser")
    assert (roll.success, wiser.audit(CHECK).success, wiser.audit(CHECK).faces) == (False, True, roll.faces)
    assert json.loads(shell("show", "0201", "--json", "--branch", "wiser"))["entities"]["0201"]["owner"] == "aurel"
    assert "The hill holds." in shell("report")
    assert "The hill holds." not in shell("report", "--branch", "wiser")
    assert wiser.verify(rules=True).ok


def test_a_what_if_from_before_a_check_with_stakes_cannot_be_promoted_over_it(raid):
    raid.whatif("other", 1)
    raid.roll("d20 vs 10", "The raid", **STAKES)
    with pytest.raises(Refusal, match="taken a ruling"):
        raid.promote("other", "A slip")
