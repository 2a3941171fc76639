"""`verify --rules` refuses whatever plain `verify` does, though it skips the checks that running the rules repeats."""

import pytest
from msgspec.structs import replace

from tests.commands.proving import played_campaign, rewritten_copy, rolls_of
from turnledger.commands import Campaign
from turnledger.commands.samples import sample_setup
from turnledger.commands.turn_secrets import secret_source
from turnledger.commands.unit_of_work import encode_batches
from turnledger.commands.verify import Unsound
from turnledger.domain.game import EventBatch, Game
from turnledger.domain.state import State
from turnledger.ledger_store import Ledger, NewEntry
from turnledger.projections.integrity import checks


@pytest.fixture
def campaign(tmp_path):
    with played_campaign(tmp_path) as campaign:
        yield campaign


def test_a_sound_ledger_is_not_read_a_second_time(campaign, monkeypatch):
    campaign.note("A comet")
    campaign.resolve()
    monkeypatch.delattr(checks, "_check_record")
    assert campaign.verify(rules=True).seals == 5


@pytest.mark.parametrize("rules", [False, True])
def test_a_seal_that_is_moved_to_an_earlier_entry_of_its_turn_is_caught(campaign, rules):
    campaign.note("A comet")
    campaign.resolve()
    *_, noted, closed = campaign.history().entries(4, 4)
    seals = {noted.position: closed.seal, closed.position: ""}
    forged = rewritten_copy(campaign, seal=lambda entry: seals.get(entry.position, entry.seal))
    with forged, pytest.raises(Unsound, match="up to the end of turn 4 do not give the state"):
        forged.verify(rules=rules)


@pytest.mark.parametrize("rules", [False, True])
def test_a_false_roll_before_the_setup_of_a_game_that_moved_in_is_caught(campaign, tmp_path, rules):
    roll = replace(rolls_of(campaign)[0], source="table")
    with Campaign.create(tmp_path / "moved.ledger", sample_setup("dominions", 2) | {"turn": 9}) as moved_in:
        entries = list(encode_batches([EventBatch(1, [roll])], "roll", moved_in.rules))
        entries += [NewEntry(e.turn, e.label, e.payload, e.schema, seal=e.seal) for e in moved_in.history().entries()]
        ledger = Ledger.create(tmp_path / "forged.ledger", entries, moved_in.ledger.branches()["main"].about)
    with Campaign(ledger) as forged, pytest.raises(Unsound, match=f"The roll {roll.id} shows"):
        forged.verify(rules=rules)


@pytest.mark.parametrize("rules", [False, True])
def test_a_second_setup_that_the_seal_leaves_out_is_caught(campaign, rules):
    game, draw = Game(campaign.rules, campaign.history().state()), secret_source("proofs")
    game.play(draw)
    game.found(replace(next(campaign.history().events()), name="Another", first_turn=6, entities=[]))
    game.play(draw)
    *batches, closed, opened = game.take_batches()
    state = State.restore(closed.snapshot)
    state.campaign.update(name=campaign.status().campaign, first_turn=1)
    batches += [replace(closed, seal=state.digest(), snapshot=state.snapshot()), opened]
    campaign.ledger.append(campaign.ledger.log(), encode_batches(batches, "resolve", campaign.rules))
    with pytest.raises(Unsound, match="up to the end of turn 5 do not give the state"):
        campaign.verify(rules=rules)
