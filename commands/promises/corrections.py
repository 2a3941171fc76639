"""Promises about corrections: a what-if changes only what was asked, and a promotion hides nothing."""

from unittest import mock

from msgspec.structs import replace

from turnledger.commands import Campaign
from turnledger.commands.promises.fixtures import CampaignFactory, PromiseFixtures, actors_of, digest_of, events_of
from turnledger.commands.promises.outputs import printed
from turnledger.commands.samples import sample_setup
from turnledger.domain import events as ev
from turnledger.domain.engine.turn import Turn
from turnledger.domain.schema.facts import FIELD_SET
from turnledger.projections.diff import BranchDifference


def _renamed(found: BranchDifference | None) -> set[str]:
    """The entities whose names differ."""
    assert found is not None
    return {each.entity for each in found.differences if each.field == "name"}


def _words(campaign: Campaign, *command: object) -> str:
    return " ".join(printed(campaign, *command).split())


class CorrectionPromises(PromiseFixtures):
    def test_more_orders_in_a_whatif_keep_the_turns_own(self, make: CampaignFactory) -> None:
        campaign = make()
        actor = actors_of(campaign)[0]
        campaign.submit(f"orders for {actor}\nask: First")
        campaign.resolve()
        campaign.whatif("more", 1, orders=f"more orders for {actor}\nask: Second")
        asked = str(campaign.on("more").status().questions)
        assert ("First" in asked, "Second" in asked) == (True, True)

    def test_a_whole_new_setup_is_not_corrected_again(self, make: CampaignFactory) -> None:
        campaign = make(1)
        founded = digest_of(campaign)
        campaign.whatif("first", 0, rulings=f"set {actors_of(campaign)[0]} name Corrected")
        campaign.promote("first", "a slip")
        campaign.whatif("second", 0, setup=sample_setup(self.rules, self.actors))
        assert digest_of(campaign.on("second")) == founded

    def test_a_promotion_shows_its_whole_difference_and_every_rewritten_turn_tells_of_it(
        self, make: CampaignFactory
    ) -> None:
        campaign = make(3)
        first, second = actors_of(campaign)[:2]
        campaign.whatif("one", 2, rulings=f"set {first} name Corrected")
        campaign.on("one").whatif("two", 3, rulings=f"set {second} name Amended")
        assert _renamed(campaign.promote("two", "first thoughts").difference) == {first, second}
        campaign.promote("main", "second thoughts")
        for turn in ((), ("--turn", 2)):
            report = _words(campaign, "report", *turn)
            assert [words in report for words in ("first thoughts", "second thoughts", "stopped being")] == [1, 1, 0]

    def test_a_change_of_rules_is_kept_apart_from_a_whatif_and_is_announced(self, make: CampaignFactory) -> None:
        campaign = make(2)
        first, second = actors_of(campaign)[:2]
        *phases, last = campaign.rules.phases

        def run_and_rename(turn: Turn) -> None:
            last.run(turn)
            actor = turn.get(turn.rules.actor, second)
            with turn.outcome(FIELD_SET, entity=actor, field="name", value="Amended"):
                turn.put(replace(actor, name="Amended"))

        rules = replace(campaign.rules, phases=(*phases, replace(last, run=run_and_rename)))
        with mock.patch.object(Campaign, "installed", rules):
            found = campaign.on(None).whatif("fixed", 2, rulings=f"set {first} name Corrected")
            campaign.on(None).promote("fixed", "a slip")
        assert (_renamed(found), _renamed(found.rule_changes)) == ({first}, {second})
        (notice,) = (event for event in events_of(campaign, 3) if isinstance(event, ev.Notice))
        assert notice.details["new_rules"]
        assert "rules have changed" in _words(campaign, "report")
