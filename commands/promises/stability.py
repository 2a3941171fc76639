"""Promises of stability: reading changes nothing, a round trip loses nothing, and no old order runs again."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from turnledger.commands import Campaign, Refusal
from turnledger.commands.promises.fixtures import (
    CampaignFactory,
    PromiseFixtures,
    actors_of,
    digest_of,
    events_of,
    faces_of,
    submit_suggestions,
)
from turnledger.commands.promises.outputs import printed, reads
from turnledger.commands.samples import sample_setup
from turnledger.domain import events as ev
from turnledger.domain.audience import GM, PUBLIC
from turnledger.domain.filter import UNEXPLAINED
from turnledger.domain.game import Game
from turnledger.domain.orders.filing import STANDING
from turnledger.domain.schema.facts import COMPUTED
from turnledger.domain.schema.shapes import shapes_of
from turnledger.ledger_store.transfer import Exporter
from turnledger.projections.formats import write
from turnledger.projections.sentences import Narrator


def _heads(campaign: Campaign) -> dict[str, str]:
    return {branch: campaign.on(branch).head for branch in campaign.ledger.branches()}


def _house_rules(campaign: Campaign) -> dict[str, int]:
    """One more than each plain number in the tables, where that is allowed."""
    history, changed = campaign.history(), {}
    for key, value in history.now.campaign["tables"].items():
        with suppress(Refusal):
            if type(value) is int:
                Game(campaign.rules, history.state()).rule([f"table {key} {value + 1}"], "testing")
                changed[key] = value + 1
    return changed


class StabilityPromises(PromiseFixtures):
    def test_no_read_of_an_old_turn_changes_the_ledger(self, make: CampaignFactory, tmp_path: Path) -> None:
        campaign = make(3, sample_setup(self.rules, 3))
        actor, before = actors_of(campaign)[0], list(Exporter(campaign.ledger))
        for words in (
            *reads(campaign, actor, 1),
            ("audit", next(iter(faces_of(campaign)))),
            ("diff", "main", "main", "--turn", 1),
            ("replay", "--turn", 1),
            ("verify", "--rules"),
            ("resolve", "--preview"),
            ("odds", "--runs", 2, "--turns", 1),
            ("suggest", actor),
            ("sql", "select count(*) from rolls where turn = 1"),
            ("backup", tmp_path / "backup.ledger"),
            ("branches",),
            ("rules",),
        ):
            assert printed(campaign, *words), words
        campaign.check(campaign.suggest(actor))
        assert list(Exporter(campaign.ledger)) == before

    def test_export_and_import_after_every_phase_keep_hashes_state_and_the_next_dice(
        self, make: CampaignFactory, tmp_path: Path
    ) -> None:
        original = make(3, sample_setup(self.rules, 3), seed=None)
        original.fork("aside", 1)
        original.on("aside").autoplay(1)
        submit_suggestions(original)
        for phase in original.rules.phases:
            with Campaign.import_(tmp_path / f"{phase.name}.ledger", Exporter(original.ledger)) as copy:
                assert _heads(copy) == _heads(original)
                assert digest_of(copy.on("aside")) == digest_of(original.on("aside"))
                for campaign in (original, copy):
                    campaign.resolve(through=phase.name)
                assert (digest_of(copy), faces_of(copy, 4)) == (digest_of(original), faces_of(original, 4))

    def test_every_public_outcome_is_in_the_chronicle(self, long: Campaign) -> None:
        history = long.history()
        narrator, text = Narrator(long.rules, history.now.name_of), write(long.chronicle_document())
        seen = [event for _, event in history.seen(PUBLIC, 1) if isinstance(event, ev.Outcome)]
        sentences = {narrator.sentence(event) for event in seen if event.kind not in (UNEXPLAINED, COMPUTED.kind)}
        assert sentences
        assert [sentence for sentence in sentences if sentence not in text] == []

    def test_only_standing_orders_run_when_nothing_is_sent(self, make: CampaignFactory) -> None:
        campaign = make(4)
        actor = actors_of(campaign)[0]
        submit_suggestions(campaign)
        campaign.submit(f"more orders for {actor}\nask: Once\nevery turn: ask: Always")
        for _ in range(3):
            campaign.resolve()
        events = events_of(campaign, 6, 7)
        assert [event.source for event in events if isinstance(event, ev.BlockFiled)] == [STANDING] * 2
        assert [event.text for event in events if isinstance(event, ev.OrderGiven)] == ["ask: Always"] * 2
        assert [question.turn for question in campaign.status(GM).questions if "Once" in question.text] == [5]
        campaign.submit(f"orders for {actor}")
        campaign.resolve()
        assert not any(isinstance(event, ev.OrderGiven) for event in events_of(campaign, 9))

    def test_an_overridden_number_counts_as_if_it_were_the_rule(self, make: CampaignFactory) -> None:
        usual, numbers = make(8), _house_rules(make())
        overridden = make(8, sample_setup(self.rules, self.actors) | {"tables": numbers})
        assert overridden.rulebook().tables.items() >= numbers.items()
        rolls = [[event for event in events_of(each) if isinstance(event, ev.Roll)] for each in (usual, overridden)]
        assert not numbers or (overridden.show().entities, rolls[1]) != (usual.show().entities, rolls[0])
        # A later version whose defaults are the new numbers agrees with both ledgers, so each used only its own.
        tables: Any = usual.rules.tables
        hints = {key: hint for base in tables.__mro__[-3::-1] for key, hint in base.__annotations__.items()}
        later = msgspec.defstruct(
            "Later", [(k, hints[k], v) for k, v in numbers.items()], bases=(tables,), kw_only=True
        )
        assert shapes_of(later).keys() == shapes_of(tables).keys()
        for campaign in (usual, overridden):
            campaign.rules = replace(campaign.rules, tables=later)
            campaign.verify(rules=True)
        ruled = make()
        ruled.rule([f"table {key} {value}" for key, value in numbers.items()] or "option question_turns 12", "testing")
        assert ruled.rulebook().tables == overridden.rulebook().tables
