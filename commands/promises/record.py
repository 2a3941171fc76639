"""Promises about the record: what it holds, and that it alone decides what happens."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

import msgspec
import pytest

from turnledger.commands import Campaign, Refusal
from turnledger.commands.promises.fixtures import (
    CampaignFactory,
    PromiseFixtures,
    actors_of,
    afresh,
    digest_of,
    events_of,
    submit_suggestions,
)
from turnledger.commands.samples import sample_setup
from turnledger.commands.turn_secrets import secret_source
from turnledger.domain import events as ev
from turnledger.domain.game import Game
from turnledger.domain.orders.filing import autofile
from turnledger.domain.schema.shapes import stored
from turnledger.domain.state import State
from turnledger.domain.worlds import load_world
from turnledger.ledger_store import NewEntry

_PLAY = """
import sys
from turnledger.commands import Campaign
from turnledger.commands.samples import sample_setup
with Campaign.create(sys.argv[1], sample_setup(sys.argv[2], int(sys.argv[3])), "promise") as campaign:
    campaign.autoplay(12)
    print(campaign.history().now.digest())
"""


class RecordPromises(PromiseFixtures):
    def test_folding_the_ledger_from_nothing_gives_the_live_state(self, long: Campaign) -> None:
        history = long.history()
        assert history.fold(State(), history.entries()).snapshot() == history.now.snapshot()
        assert history.state(self.long_turns).digest() == history.log.at(history.log.end_of(self.long_turns)).seal

    def test_live_entities_and_computed_fields_match_the_record_after_every_turn(self, make: CampaignFactory) -> None:
        campaign = make()
        game = Game(campaign.rules, campaign.history().state())
        for _ in range(20):
            autofile(game.turn, everyone=True)
            game.play(secret_source("live"))
            loaded = load_world(game.rules, game.state).index.entities
            assert {
                key: msgspec.structs.replace(live, rev=0) for key, live in game.turn.index.entities.items()
            } == loaded
            unprimed = Game(game.rules, game.state)
            unprimed.computed.record()
            assert unprimed.unsaved() == [], "a formula reads a field that is marked INERT"

    def test_the_rules_give_the_recorded_results_again(self, long: Campaign) -> None:
        long.verify(rules=True)

    def test_hash_seed_locale_and_time_zone_change_nothing(
        self, long: Campaign, make: CampaignFactory, tmp_path: Path
    ) -> None:
        env = os.environ | {"PYTHONHASHSEED": "4711", "LC_ALL": "C", "PYTHONUTF8": "0", "TZ": "Pacific/Chatham"}
        command = [sys.executable, "-c", _PLAY, str(tmp_path / "other.ledger"), self.rules, str(self.actors)]
        other = subprocess.run(command, env=env, capture_output=True, encoding="utf-8", check=True)
        assert other.stdout.strip() == digest_of(make(12))

    def test_the_order_of_submission_changes_nothing(self, make: CampaignFactory) -> None:
        forwards, backwards = make(4), make(4)
        for _ in range(3):
            blocks = [forwards.suggest(actor) for actor in actors_of(forwards)]
            for campaign, step in ((forwards, 1), (backwards, -1)):
                for block in blocks[::step]:
                    campaign.submit(block)
                campaign.resolve()
        assert digest_of(forwards) == digest_of(backwards)

    def test_stopping_after_every_phase_changes_nothing(self, make: CampaignFactory) -> None:
        unbroken, broken = make(8), make(8)
        for _ in range(3):
            for campaign in (unbroken, broken):
                submit_suggestions(campaign)
            unbroken.resolve()
            for phase in broken.rules.phases:
                afresh(broken).resolve(through=phase.name)
            assert digest_of(broken) == digest_of(unbroken)
        broken.verify(rules=True)

    def test_a_refused_command_writes_nothing(self, make: CampaignFactory) -> None:
        campaign = make(1)
        first, second = actors_of(campaign)[:2]
        before = campaign.head, digest_of(campaign)
        with pytest.raises(Refusal, match="orders:5"):
            campaign.submit(f"orders for {first}\nask: fine\nend\norders for {second}\nfly to the moon")
        with pytest.raises(Refusal, match="nonesuch"):
            campaign.rule([f"set {first} name Renamed", f"set {first} nonesuch 1"], "testing")
        with pytest.raises(Refusal, match="matches no roll"):
            campaign.resolve(dice="nobody/nothing = 1")
        assert (campaign.head, digest_of(campaign)) == before

    def test_snapshots_are_only_a_cache(self, make: CampaignFactory) -> None:
        campaign = make(5)
        before = campaign.show(), campaign.show(turn=3), campaign.head
        campaign.ledger.drop_snapshots()
        assert (campaign.show(), campaign.show(turn=3), campaign.head) == before

    def test_no_float_is_stored(self, long: Campaign) -> None:
        def refuse(text: str) -> NoReturn:
            raise AssertionError(f"{text} is a float")

        decoder = msgspec.json.Decoder(float_hook=refuse)
        assert all(decoder.decode(entry.payload) for entry in long.history().entries())

    def test_an_unknown_stored_name_is_an_error(self, make: CampaignFactory) -> None:
        campaign = make()
        change = ev.Change(actors_of(campaign)[0], "nonesuch", None, None, 1, "gm")
        payload = msgspec.json.encode([ev.Outcome([change], "field_set", "", "", "", "gm", {})])
        campaign.ledger.append(campaign.ledger.log(), [NewEntry(1, "rule", payload, campaign.rules.version)])
        with pytest.raises(Refusal, match="nonesuch"):
            campaign.show()

    def test_a_campaign_records_all_its_options_and_tables(self, make: CampaignFactory) -> None:
        setup = sample_setup(self.rules, self.actors)
        campaign = make(setup=setup)
        founded = events_of(campaign)[0]
        assert isinstance(founded, ev.Founded)
        for key, recorded in (("options", founded.options), ("tables", founded.tables)):
            defaults = msgspec.json.decode(msgspec.json.encode(stored(getattr(campaign.rules, key)())))
            assert recorded.keys() == defaults.keys()
            assert all(recorded[name] == defaults[name] for name in defaults.keys() - setup.get(key, {}).keys())
