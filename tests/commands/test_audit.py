"""Proofs, audits and fairness, on whole campaigns."""

import hashlib
import json
from fractions import Fraction

import pytest

from tests.campaigns import RULE_SETS, actors_of
from tests.commands.proving import invoke_on, played_campaign, rewritten_copy, rolls_of
from tests.projections.dice.proofs import faces
from turnledger.commands import Refusal
from turnledger.commands.verify import verify_proof
from turnledger.domain import events as ev
from turnledger.projections.dice.audit import audit_document
from turnledger.projections.dice.keys import commitments
from turnledger.projections.formats import write


@pytest.fixture
def campaign(tmp_path):
    with played_campaign(tmp_path) as campaign:
        yield campaign


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_published_formula_gives_every_keyed_roll_from_the_proofs_alone(tmp_path, rules):
    with played_campaign(tmp_path, rules, turns=0) as campaign:
        first = campaign.history().open_turn
        campaign.roll("4d6kh3", "a bandit's strength", public=True)
        campaign.lock("the lottery")
        campaign.resolve(beacon="Ångström 17")
        campaign.autoplay(39)
        reproduced = {}
        for turn in range(first, first + 40):
            proof = json.loads(campaign.proof(turn, "gm").text())
            assert list(proof) == ["turn", "keys", "commitments", "rolls"] + (["sources"] if turn == first else [])
            for roll in proof["rolls"]:
                key = proof["keys"][roll["audience"]]
                assert hashlib.sha256(bytes.fromhex(key)).hexdigest() == proof["commitments"][roll["audience"]]
                reproduced[roll["id"]] = faces(key, roll["id"], roll["beacon"], roll["sides"], len(roll["faces"]))
        rolls = rolls_of(campaign)
        assert reproduced == {roll.id: roll.faces for roll in rolls}
        assert len(rolls) > 40
        for roll in {roll.purpose: roll for roll in rolls}.values():
            found = campaign.audit(roll.id)
            assert (found.check.result, found.worth + sum(found.modifiers.values())) == ("matches", roll.total)
            assert roll.id in write(audit_document(found))


def test_a_player_gets_its_own_and_the_public_keys_and_they_fit_the_earlier_commitments(campaign):
    me = actors_of(campaign)[0]
    promised = commitments(campaign.history(), 4, me)
    report = invoke_on(campaign, "report", "--as", me).stdout
    campaign.autoplay(1)
    proof = campaign.proof(4, me)
    assert verify_proof(proof.text(), report).proven == len(proof.rolls)
    assert list(proof.keys) == ["public", me]
    assert {roll.audience for roll in proof.rolls} == {"public", me}
    assert verify_proof(proof.text(), promised.values()).proven == len(proof.rolls)
    assert list(json.loads(invoke_on(campaign, "proof").stdout)["keys"]) == ["public"]


def test_an_actor_who_has_left_keeps_its_key(tmp_path):
    with played_campaign(tmp_path, "houses", turns=1) as campaign:
        leaver = actors_of(campaign)[0]
        campaign.rule(f"remove {leaver}", "left the game")
        campaign.autoplay(2)
        assert [leaver in campaign.proof(turn, "gm").keys for turn in (1, 2, 3)] == [True, True, False]
        assert campaign.proof(1, leaver).keys[leaver] == campaign.proof(1, "gm").keys[leaver]


def test_no_key_of_an_open_turn_comes_out(campaign):
    roll = campaign.roll("d20", "weather", public=True)
    campaign.resolve(through=campaign.rules.phases[0].name)
    campaign.fork("side", 3)
    for branch in (campaign, campaign.on("side")):
        with pytest.raises(Refusal, match="still open"):
            branch.proof(4, "gm")
    check = campaign.audit(roll.id).check
    assert (check.result, check.key) == ("waiting", None)
    assert check.commitment == commitments(campaign.history(), 4, "public")["public"]


@pytest.mark.parametrize("seed", ["proofs", None])
def test_a_branch_gives_no_key_to_dice_that_canon_has_taken_back(tmp_path, seed):
    with played_campaign(tmp_path, seed=seed) as campaign:
        campaign.whatif("copy", 2)
        copy, roll = campaign.on("copy"), rolls_of(campaign, 3)[0]
        real = copy.proof(3, "gm").keys
        campaign.undo("played too far")
        for turn in (1, 2, 3):
            with pytest.raises(Refusal, match="canon has yet to roll"):
                copy.proof(turn)
        assert copy.audit(roll.id).check.key is None
        campaign.autoplay(3)
        assert campaign.proof(3, "gm").keys == copy.proof(3, "gm").keys == real


def test_a_branch_that_finishes_canons_open_turn_proves_only_its_own_dice(campaign):
    early = campaign.roll("d20", "weather", public=True)
    campaign.whatif("ahead", 4)
    ahead = campaign.on("ahead")
    ahead.autoplay(1)
    proof = ahead.proof(4, "gm")
    assert (proof.withheld, proof.earlier) == ([early.id], [])
    campaign.autoplay(1)
    real = campaign.proof(4, "gm")
    assert not any(key in proof.text() for key in real.keys.values())
    later = ahead.proof(4, "gm")
    assert [roll.id for roll in later.earlier[0].rolls] == [early.id]
    assert verify_proof(later.text(), [real.commitments["public"]]).proven == 1


def test_an_audit_gives_the_chance_the_effects_and_the_source(campaign):
    me = actors_of(campaign)[0]
    campaign.resolve(dice=f"{me}/discontent = 1")
    found = campaign.audit(f"4/{me}/discontent", me)
    winning = sum(face + sum(found.modifiers.values()) >= found.target for face in range(1, 21))
    assert (found.faces, Fraction(found.chance), found.check.result) == ([1], Fraction(winning, 20), "table")
    citing = [
        e for _, e in campaign.history().seen(me, 4) if isinstance(e, ev.Outcome) and found.id in (e.causes or ())
    ]
    assert [effect.kind for effect in found.caused] == [outcome.kind for outcome in citing] != []
    assert campaign.fairness().table.rolls == 1


def test_an_id_is_taken_as_people_type_it(campaign):
    me = actors_of(campaign)[0]
    for typed in (
        f"`3/{me}/discontent`.",
        f"Turn 3, {me.title()} Discontent",
        f"{me}/discontent",
        f"3\\{me}\\discontent",
    ):
        assert campaign.audit(typed).id == f"3/{me}/discontent"
    for _ in range(2):
        campaign.roll("d6", "luck")
    assert [campaign.audit(typed).id[-2:] for typed in ("4/gm/free/gm", "4/gm/free/gm #2")] == ["gm", "#2"]
    with pytest.raises(Refusal, match=f"3/{me}/discontent"):
        campaign.audit(f"3/{me}/discontnet")


def test_a_rivals_private_roll_is_neither_shown_nor_hinted_at_nor_counted(campaign):
    me, rival, _ = actors_of(campaign)
    for typed in (f"3/{rival}/discontent", f"3/{rival}/discontnet", "3"):
        told = invoke_on(campaign, "audit", typed, "--as", me)
        assert told.exit_code == 1
        assert f"{rival}/discontent" not in told.stderr.replace(f'"{typed}"', "")
    mine = [roll for roll in rolls_of(campaign) if roll.audience in ("public", me)]
    assert json.loads(invoke_on(campaign, "fairness", "--as", me, "--json").stdout)["keyed"]["rolls"] == len(mine)
    assert campaign.fairness().keyed.rolls > len(mine)


def test_an_audit_fails_on_a_fudged_roll(campaign):
    roll = rolls_of(campaign, 2)[0]

    def fudge(event):
        if isinstance(event, ev.Roll) and event.id == roll.id:
            event.faces[0] = event.faces[0] % event.sides + 1

    with rewritten_copy(campaign, fudge) as fudged:
        told = invoke_on(fudged, "audit", roll.id)
        assert (told.exit_code, "DO NOT FOLLOW" in told.stdout) == (1, True)
        with pytest.raises(Refusal, match=f"{roll.id} shows"):
            fudged.verify()
        with pytest.raises(Refusal, match=f"{roll.id} shows"):
            verify_proof(fudged.proof(2, "gm").text())
