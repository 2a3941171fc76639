"""A beacon changes every die, so the GM must have no say in it."""

import gzip
from pathlib import Path

import pytest

from tests.campaigns import report
from turnledger.commands import Campaign, Refusal
from turnledger.commands.verify import verify_proof
from turnledger.domain.beacons import plain_beacon
from turnledger.projections.dice.beacons import exact_text


def beacons(campaign):
    return {roll.beacon for roll in campaign.proof(1, "gm").rolls}


@pytest.mark.parametrize(
    "typed",
    ["4 8 15", " 4  8\t15", "4 8 1\u200b5", "4\xa08\u2009 15", "04, 08, 15.", "4–8–15", "４ ８ １５", "4 8 15\ufe0f"],
)
def test_a_beacon_has_one_spelling(typed):
    assert plain_beacon(typed) == "4 8 15"


@pytest.mark.parametrize("typed", ["b\u0435acon", "4\u3164 8", "\u200b", "--"])
def test_a_beacon_with_letters_that_pass_for_others_or_with_nothing_in_it_is_refused(typed):
    with pytest.raises(Refusal, match="a to z"):
        plain_beacon(typed)


def test_the_report_prints_exactly_what_was_hashed(stored_vale):
    stored_vale.lock("the lottery")
    stored_vale.resolve(beacon="Draw 04,\u200b 08")
    assert beacons(stored_vale) == {"draw 4 8"}
    assert "the beacon “draw 4 8”. It is from “the lottery”." in report(stored_vale)
    assert exact_text("4  8\u200b") == "4 <U+0020>8<U+200B>"


@pytest.mark.parametrize("before", ["", "lock", "lock-source unlock", "lock-source undo"])
def test_a_beacon_needs_a_lock_that_names_its_source(stored_vale, before):
    for step in before.split():
        {"lock": stored_vale.lock, "lock-source": lambda: stored_vale.lock("the lottery")}.get(
            step, lambda step=step: getattr(stored_vale, step)("a slip")
        )()
    with pytest.raises(Refusal, match="No lock named a source"):
        stored_vale.resolve(beacon="tuesday")
    stored_vale.resolve()
    assert ("did not use the beacon promised from “the lottery”" in report(stored_vale)) == ("source" in before)


def test_one_lock_gives_one_beacon_and_a_second_lock_needs_its_own(stored_vale):
    stored_vale.lock("the lottery")
    stored_vale.resolve(through="event", beacon="1")
    with pytest.raises(Refusal, match="its dice stand"):
        stored_vale.resolve(beacon="2")
    stored_vale.unlock("to answer the events")
    stored_vale.lock("the next lottery")
    for given, words in (("", "promised a beacon"), ("1", "known before this lock")):
        with pytest.raises(Refusal, match=words):
            stored_vale.resolve(beacon=given)
    stored_vale.resolve(beacon="2")
    assert stored_vale.proof().sources == {"1": "the lottery", "2": "the next lottery"}


def test_undoing_the_lock_does_not_free_later_phases_of_the_beacon(stored_vale):
    stored_vale.lock("the lottery")
    stored_vale.resolve(through="event", beacon="4 8 15")
    stored_vale.undo("one")
    stored_vale.undo("two")
    stored_vale.resolve()
    assert (beacons(stored_vale), stored_vale.proof().sources) == ({"4 8 15"}, {"4 8 15": "the lottery"})
    assert "It is from “the lottery”" in report(stored_vale)
    assert stored_vale.verify(rules=True).doubts == []


@pytest.mark.parametrize("through", ["", "event"])
def test_no_lock_promises_a_beacon_for_dice_that_have_fallen(stored_vale, through):
    stored_vale.resolve(through=through)
    stored_vale.undo("a late mail")
    stored_vale.unlock("a late mail")
    with pytest.raises(Refusal, match="would not be used"):
        stored_vale.lock("the lottery")
    stored_vale.lock()


@pytest.mark.parametrize(
    ("turn", "beacon", "doubt"),
    [(1, "tuesday", "No lock named a source"), (2, "4 8 15<U+200B> 16", "hide other spellings"), (3, "4 8 15", "")],
)
def test_a_beacon_that_version_0_1_let_the_gm_choose_is_flagged_wherever_dice_are_checked(
    tmp_path, turn, beacon, doubt
):
    """That version played three turns: a beacon with no lock, one with a hidden character, and an honest one."""
    kept = Path(__file__).parents[1] / "reliability" / "format-1" / "beacons.jsonl.gz"
    with Campaign.import_(tmp_path / "old.ledger", gzip.decompress(kept.read_bytes()).splitlines()) as campaign:
        proof = campaign.proof(turn, "gm")
        found = verify_proof(proof.text(), proof.commitments.values())
        assert found.proven == (0 if doubt else len(proof.rolls))
        assert f"the beacon “{beacon}”" in report(campaign, turn)
        verified = [each for each in campaign.verify().doubts if each.startswith(f"Turn {turn} ")]
        for text in (report(campaign, turn), str(verified), campaign.audit(proof.rolls[0].id).beacon_doubt):
            assert doubt in text and ("could have chosen" in text) == bool(doubt)
