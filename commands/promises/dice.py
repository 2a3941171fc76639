"""Promises about dice: the GM cannot choose them through a beacon, or see them early through a branch."""

import shutil
from pathlib import Path

import pytest

from turnledger.commands import Campaign, Refusal
from turnledger.commands.promises.fixtures import (
    CampaignFactory,
    PromiseFixtures,
    actors_of,
    faces_of,
    submit_suggestions,
)
from turnledger.commands.promises.outputs import printed
from turnledger.commands.verify import verify_proof
from turnledger.domain.schema.entities import kind_name


class DicePromises(PromiseFixtures):
    def test_a_beacon_is_used_exactly_where_a_lock_promised_one(self, make: CampaignFactory) -> None:
        campaign = make()
        with pytest.raises(Refusal, match="No lock named"):
            campaign.resolve(beacon="tuesday")
        campaign.resolve()
        campaign.undo("testing")
        campaign.unlock("testing")
        with pytest.raises(Refusal, match="would not be used"):
            campaign.lock("the lottery")

    def test_a_beacon_that_reads_the_same_gives_the_same_dice(self, make: CampaignFactory, tmp_path: Path) -> None:
        campaign = make(2)
        submit_suggestions(campaign)
        campaign.lock("the lottery")
        shutil.copy(str(campaign.ledger.path), tmp_path / "copy.ledger")
        campaign.resolve(beacon="4 8 15")
        with Campaign.open(tmp_path / "copy.ledger") as copy:
            copy.resolve(beacon="4 8\u00a015\u200b")
            assert faces_of(copy, 3) == faces_of(campaign, 3) != {}

    def test_the_commitments_of_a_report_prove_the_next_turn_and_a_damaged_one_does_not(
        self, make: CampaignFactory
    ) -> None:
        campaign = make(2)
        report = printed(campaign, "report", "--as", "gm")
        campaign.autoplay(1)
        proof = campaign.proof(3, "gm")
        assert verify_proof(proof.text(), report).proven == len(proof.rolls)
        with pytest.raises(Refusal, match="is not a commitment"):
            verify_proof(proof.text(), report.replace(proof.commitments["gm"], proof.commitments["gm"][:-1]))

    @pytest.mark.parametrize("undone", [False, True])
    def test_no_whatif_on_a_branch_rolls_dice_that_canon_has_yet_to_roll(
        self, make: CampaignFactory, undone: bool
    ) -> None:
        campaign = make(1)
        campaign.rule(f"field {kind_name(campaign.rules.actor)} promised_luck integer", "testing")
        campaign.resolve()
        campaign.whatif("ahead", 3)
        campaign.on("ahead").resolve()
        if undone:
            campaign.undo("testing")  # Turn 3's dice are now reserved, while canon plays turn 2 again.
        with pytest.raises(Refusal, match="canon has yet to roll"):
            campaign.on("ahead").whatif("peek", 3, rulings=f"add {actors_of(campaign)[0]} promised_luck 1d1000")
