"""A proof is checked with no ledger, and a doctored one fails."""

import json

import pytest

from tests.commands.proving import invoke_on
from tests.projections.dice.proofs import (
    BEACON_WARNINGS,
    COMMITMENTS,
    COMPLETE_COMMITMENTS,
    DAMAGED_COMMITMENTS,
    FAILING,
    MALFORMED,
    PASTED,
    altered_proof,
    roll,
    valid_proof,
    with_drand,
)
from turnledger.commands import Refusal
from turnledger.commands.verify import Unsound, verify_proof

HONEST = altered_proof(lambda proof: None)


def test_only_rolls_under_a_published_commitment_are_proven():
    assert [verify_proof(HONEST, list(COMMITMENTS.values())[:n]).proven for n in range(3)] == [0, 1, 3]
    told = invoke_on(None, "verify", "--proof", "-", "--commitment", COMMITMENTS["public"], input=HONEST)
    assert told.exit_code == 0
    assert COMMITMENTS["ærø"] in told.stdout.partition("Commitments still to be compared")[2]
    assert "draw 4" in told.stdout


@pytest.mark.parametrize("how", FAILING)
def test_a_doctored_proof_fails_and_says_why(how):
    change, words = FAILING[how]
    with pytest.raises(Unsound, match=words):
        verify_proof(altered_proof(change), COMMITMENTS.values())


def test_a_failed_proof_exits_1_and_still_gives_a_script_its_findings():
    told = invoke_on(None, "verify", "--proof", "-", "--json", input=altered_proof(FAILING["face"][0]))
    assert (told.exit_code, json.loads(told.stdout)["ok"]) == (1, False)
    assert "3/ærø/war shows" in told.stderr


def test_a_roll_passed_off_as_table_dice_is_named_and_not_proven():
    text = altered_proof(lambda proof: proof["rolls"][0].update(source="table", faces=[1, 1]))
    found = verify_proof(text, COMMITMENTS.values())
    assert (found.proven, found.table) == (2, ["3/ærø/war"])
    assert "3/ærø/war" in invoke_on(None, "verify", "--proof", "-", input=text).stdout.partition("no key proves")[2]


def test_a_roll_slipped_under_an_earlier_key_is_not_proven():
    earlier = {"keys": {"public": "22" * 32}, "commitments": {"public": COMMITMENTS["ærø"]}}
    earlier["rolls"] = [roll("3/ærø/siege", "public", 20, key="22" * 32)]
    found = verify_proof(altered_proof(lambda proof: proof.update(earlier=[earlier])), [COMMITMENTS["public"]])
    assert (found.keyed, found.proven) == (4, 1)


@pytest.mark.parametrize(
    "text",
    [
        *map(altered_proof, MALFORMED.values()),
        "",
        "no proof",
        HONEST[:300],
        '{"x":' + "[" * 100_000 + "}",
        " " * 20_000_001,
    ],
    ids=[*MALFORMED, "empty", "words", "cut short", "nested", "huge"],
)
def test_what_is_not_a_proof_is_refused_rather_than_judged(text):
    with pytest.raises(Refusal, match=r"^proof\.json: ") as raised:
        verify_proof(text, source="proof.json")
    assert not isinstance(raised.value, Unsound)


@pytest.mark.parametrize("how", PASTED)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_proof_as_pasted_or_saved_reads_like_a_clean_one(tmp_path, how, encoding):
    (tmp_path / "proof.txt").write_bytes(PASTED[how](HONEST).encode(encoding))
    told = invoke_on(None, "verify", "--proof", tmp_path / "proof.txt", "--json")
    assert (
        told.stdout == invoke_on(None, "verify", "--proof", "-", "--json", input=json.dumps(valid_proof())).stdout != ""
    )


def test_a_commitment_is_taken_as_it_is_copied_but_never_in_part():
    whole = COMMITMENTS["public"]
    for typed in (f"`{whole.upper()}`", f"Public: {whole}.", f"{whole[:40]}\n {whole[40:]}"):
        assert verify_proof(HONEST, [typed]).proven == 1
    for typed in (whole[:63], whole + "0", ""):
        with pytest.raises(Refusal, match="is not a commitment"):
            verify_proof(HONEST, [typed])


@pytest.mark.parametrize("how", DAMAGED_COMMITMENTS)
def test_a_damaged_commitment_is_refused_even_beside_a_whole_one(how):
    with pytest.raises(Refusal, match="is not a commitment"):
        verify_proof(HONEST, [DAMAGED_COMMITMENTS[how]])


@pytest.mark.parametrize("how", COMPLETE_COMMITMENTS)
def test_every_commitment_is_found_among_a_reports_other_hashes(how):
    assert verify_proof(HONEST, [COMPLETE_COMMITMENTS[how]]).proven == 3


@pytest.mark.parametrize(("sources", "words"), BEACON_WARNINGS)
def test_a_beacon_that_the_gm_could_have_chosen_proves_no_roll(sources, words):
    text = altered_proof(lambda proof: proof.update(sources=sources))
    assert verify_proof(text, COMMITMENTS.values()).proven == 0
    told = invoke_on(None, "verify", "--proof", "-", "--commitment", " ".join(COMMITMENTS.values()), input=text).stdout
    assert "Not proven" in told and words in told and "Proven" not in told


def test_a_drand_beacon_must_be_the_signature_of_the_round_named():
    assert verify_proof(altered_proof(with_drand), COMMITMENTS.values()).proven == 1
    with pytest.raises(Unsound, match="not the signature of drand round 657414"):
        verify_proof(altered_proof(lambda proof: with_drand(proof, 657414)))
