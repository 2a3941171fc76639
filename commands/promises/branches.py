"""Promises about going back: what-ifs, forks, undo and promotion keep the dice honest."""

import shutil
from pathlib import Path

import pytest

from turnledger.commands import Campaign, Refusal
from turnledger.commands.promises.fixtures import (
    CampaignFactory,
    PromiseFixtures,
    actors_of,
    digest_of,
    faces_of,
    submit_suggestions,
)


def _same_where_shared(a: dict[str, list[int]], b: dict[str, list[int]]) -> bool:
    shared = [key for key in a.keys() & b.keys() if len(a[key]) == len(b[key])]
    assert len(shared) > 3
    return all(a[key] == b[key] for key in shared)


class BranchPromises(PromiseFixtures):
    def test_a_whatif_with_no_change_reproduces_canon(self, make: CampaignFactory) -> None:
        campaign = make(6)
        for turn in (0, 3, 7):
            assert campaign.whatif(f"same-{turn}", turn).identical
            assert digest_of(campaign.on(f"same-{turn}")) == digest_of(campaign)

    def test_a_roll_keeps_its_faces_when_another_order_changes(self, make: CampaignFactory) -> None:
        campaign = make(3)
        found = campaign.whatif("idle", 3, orders=f"orders for {actors_of(campaign)[0]}\nask: May I rest?")
        assert found.parting is not None
        assert found.parting.turn == 3
        assert _same_where_shared(faces_of(campaign, 3), faces_of(campaign.on("idle"), 3))
        campaign.on("idle").verify(rules=True)

    def test_an_undone_resolve_and_a_copied_file_give_the_same_dice(
        self, make: CampaignFactory, tmp_path: Path
    ) -> None:
        campaign = make(2, seed=None)
        submit_suggestions(campaign)
        shutil.copy(str(campaign.ledger.path), tmp_path / "copy.ledger")
        campaign.resolve()
        first = faces_of(campaign, 3), digest_of(campaign), campaign.history().now.dice.secret
        campaign.undo("testing")
        assert campaign.status().locked
        campaign.resolve()
        assert (faces_of(campaign, 3), digest_of(campaign), campaign.history().now.dice.secret) == first
        with Campaign.open(tmp_path / "copy.ledger") as copy:
            copy.resolve()
            assert faces_of(copy, 3) == first[0]
        campaign.verify(rules=True)

    def test_previews_and_branches_never_show_canons_next_dice(self, make: CampaignFactory) -> None:
        campaign = make(2, seed=None)
        submit_suggestions(campaign)
        head, preview = campaign.head, campaign.resolve(preview=True)
        assert campaign.head == head
        campaign.whatif("ahead", 2)
        campaign.fork("aside", 2)
        submit_suggestions(campaign.on("aside"))
        for branch in ("ahead", "aside"):
            campaign.on(branch).resolve()
        assert campaign.resolve().rolls != preview.rolls
        for branch in ("ahead", "aside"):
            assert not _same_where_shared(faces_of(campaign, 3, 3), faces_of(campaign.on(branch), 3, 3))

    def test_two_campaigns_made_in_one_process_have_different_secrets(self, make: CampaignFactory) -> None:
        assert make(seed=None).history().now.dice.secret != make(seed=None).history().now.dice.secret

    def test_stopping_after_any_phase_to_fork_or_undo_repeats_no_step(self, make: CampaignFactory) -> None:
        unbroken, broken = make(3), make(3)
        for campaign in (unbroken, broken):
            submit_suggestions(campaign)
        unbroken.resolve()
        for phase in broken.rules.phases:
            broken.resolve(through=phase.name)
            broken.undo("testing")
            broken.resolve(through=phase.name)
            assert broken.whatif(f"after-{phase.name}", 4).identical
        assert digest_of(broken) == digest_of(unbroken)

    def test_promotion_keeps_the_open_turns_dice_orders_notes_and_free_rolls(self, make: CampaignFactory) -> None:
        campaign = make(3, seed=None)
        first, second = actors_of(campaign)[:2]
        campaign.whatif("fixed", 2, rulings=f"set {first} name Corrected")
        campaign.submit(f"orders for {second}\nask: Sent since")
        campaign.note("Written since", public=True)
        roll, dice = campaign.roll("10d20", "Rolled since"), campaign.history().now.dice
        campaign.promote("fixed", "a slip")
        status = campaign.status()
        assert (status.branch, campaign.history().now.dice) == ("fixed", dice)
        assert [actor.orders for actor in status.actors if actor.id == second] == [["ask: Sent since"]]
        assert faces_of(campaign, 4) == {roll.id: roll.faces}
        assert campaign.show(first).entities[first]["name"] == "Corrected"
        assert campaign.on("main").show(first).entities[first]["name"] != "Corrected"
        campaign.verify(rules=True)

    def test_promoting_other_dice_needs_reroll(self, make: CampaignFactory) -> None:
        campaign = make(3)
        campaign.fork("luckier", 2)
        campaign.on("luckier").autoplay(1)
        with pytest.raises(Refusal, match="--reroll"):
            campaign.promote("luckier", "better dice")
        assert campaign.promote("luckier", "better dice", reroll=True).reroll
