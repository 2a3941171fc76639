import json

import msgspec
import pytest

from turnledger.commands import Refusal
from turnledger.commands.promises.fixtures import faces_of


def test_the_log_has_the_last_turn_and_the_open_one_without_computed_fields(make):
    campaign = make(turns=3)
    lines = campaign.log()
    assert {line.turn for line in lines} == {3, 4}
    assert not [line for line in lines if line.data.get("kind") == "computed"]
    assert {line.data["kind"] for line in campaign.log(turn=0, type="computed")} == {"computed"}
    assert [line.id for line in campaign.log(turn=2, type="rolls")] == list(faces_of(campaign, 2, 2))
    assert [line.id for line in campaign.log(type="turn_closed", limit=2)] == ["2/gm/close", "3/gm/close"]
    assert {line.actor for line in campaign.log(actor=campaign.actors[1].upper())} == {campaign.actors[1]}
    with pytest.raises(Refusal, match='Did you mean "ruling"'):
        campaign.log(type="rulling")


def test_the_log_and_sql_describe_every_type_of_event_alike(make):
    campaign = make("houses", turns=1)
    campaign.note("A comet.", public=True)
    campaign.roll("2d6", "the weather")
    campaign.lock()
    campaign.unlock("late orders")
    campaign.rule(f"modify {campaign.actors[0]}/* 1", "a boon")
    campaign.resolve()
    campaign.undo("too soon")
    query = "select id, turn, phase, type, actor, audience, text, data from events"
    rows = campaign.sql(f"{query} where (data ->> 'kind') is distinct from 'computed' order by turn, seq")
    assert json.loads(msgspec.json.encode(campaign.log(since=0))) == rows


def test_a_rivals_log_does_not_move_with_what_is_hidden_from_it(make, cli):
    quiet, busy = make(), make()
    actor, rival, _ = busy.actors
    busy.note("MARKER", to=actor)
    busy.rule(f"add {actor} treasury 1", "MARKER")
    busy.submit(f"orders for {actor}\nask: MARKER")
    for campaign in (quiet, busy):
        campaign.note("A comet.", public=True)
        campaign.resolve()
    assert busy.log(viewer=rival, since=0) == quiet.log(viewer=rival, since=0)
    assert "MARKER" in cli(busy.ledger.path, "log", "--as", actor).stdout
    assert "a-marked-seed" not in cli(busy.ledger.path, "log", "--all", "--json").stdout
