"""Deadlines, and what a tick does about them."""

import json
import shutil

import pytest

from tests.drand import STAND_IN_KEY, relay
from turnledger.commands import Campaign, Refusal
from turnledger.ledger_store.transfer import Exporter
from turnledger.projections.formats import write


def test_by_default_a_deadline_only_locks(campaign, clock):
    campaign.set_deadline("Friday 20:00", "Europe/London")
    clock.advance(days=2, hours=7, minutes=59)
    assert campaign.tick().done == []
    clock.advance(minutes=1)
    assert (campaign.tick().done, campaign.tick().done) == (["Locked the orders of turn 1."], [])
    campaign.resolve()
    assert campaign.deadline() is None


def test_the_deadline_is_in_every_report_and_summer_time_does_not_move_it(weekly, clock):
    clock.advance(days=2, hours=8)
    weekly.tick()
    said = (
        "The deadline for turn 2 is Friday 5 April 2030, 20:00 Europe/London (19:00 UTC), and every 7 days after that."
    )
    for viewer in ("public", "Aurel", "gm"):
        for brief in (False, True):
            assert said in " ".join(write(weekly.report_document(viewer=viewer, brief=brief)).split())
    assert weekly.verify(rules=True).ok


def test_an_hour_that_summer_time_skips_moves_one_deadline_only(campaign):
    campaign.set_deadline("2030-03-30 01:30", "Europe/London", every="1d")
    dues = []
    for _ in range(2):
        campaign.resolve()
        dues.append(campaign.deadline().due)
    assert dues == ["2030-03-31T02:30:00+01:00", "2030-04-01T01:30:00+01:00"]


@pytest.mark.parametrize(("days", "due"), [(17, "2030-04-19"), (19, "2030-04-19"), (20, "2030-04-26")])
def test_a_computer_that_slept_plays_one_turn_and_the_next_gets_half_a_period(weekly, clock, days, due):
    clock.advance(days=days)
    weekly.tick()
    assert (weekly.tick().done, weekly.status().turn, weekly.deadline().due[:10]) == ([], 2, due)


@pytest.mark.parametrize("asked_in", [1, 2])
def test_a_tick_never_closes_a_turn_with_a_question_unanswered(weekly, clock, asked_in):
    weekly.submit("ask: Is it raining?", "Aurel")
    if asked_in == 1:
        weekly.resolve()
    turn = weekly.status().turn
    clock.advance(days=10)
    assert weekly.tick().waiting == f"Turn {turn} is held until you answer 1 question."
    clock.advance(days=30)
    assert (weekly.tick().done, weekly.status().held) == ([], True)
    weekly.rule("answer: Yes", "Weather", answers=weekly.status().questions[0].id)
    assert weekly.tick().done == [f"Closed turn {turn}."]


def test_one_actor_gets_more_time_while_the_others_close(weekly, clock):
    weekly.extend_deadline("Brand", "24h")
    clock.advance(days=2, hours=8)
    assert weekly.tick().done == ["Closed the orders of turn 1 to all but Brand."]
    with pytest.raises(Refusal, match="deadline has passed for Aurel"):
        weekly.submit("tax low", "Aurel")
    weekly.submit("tax low", "Brand")
    clock.advance(hours=23)
    assert weekly.tick().done == []
    clock.advance(hours=1)
    weekly.tick()
    assert (weekly.deadline().due, weekly.deadline().extensions) == ("2030-04-05T20:00:00+01:00", {})
    weekly.whatif("late", 1, orders="Orders for Aurel\ntax low")


def test_more_time_after_the_lock_reopens_one_actors_orders_in_public(campaign, clock):
    campaign.set_deadline("Friday 20:00", "UTC")
    clock.advance(days=3)
    campaign.tick()
    assert campaign.extend_deadline("Brand", "2h").extensions == {"Brand": "2030-03-30T14:00:00+00:00"}
    campaign.submit("tax low", "Brand")
    with pytest.raises(Refusal, match="deadline has passed"):
        campaign.submit("tax low", "Aurel")
    assert "Only for Brand" in write(campaign.report_document())
    clock.advance(hours=2)
    assert campaign.tick().done == ["Locked the orders of turn 1."]


def undo(campaign):
    campaign.note("A slip")
    campaign.undo("A slip")


def unlock(campaign):
    campaign.lock()
    campaign.unlock("More time")


def promote(campaign):
    campaign.whatif("other", 1, rulings="add Aurel treasury 1")
    campaign.set_deadline(judging="1h")
    campaign.promote("other", "A slip")
    assert campaign.deadline().judging == 3600


def restore(campaign):
    campaign.backup(campaign.ledger.path.with_name("backup"))
    Campaign.restore(campaign.ledger.path, campaign.ledger.path.with_name("backup"))


@pytest.mark.parametrize("correct", [undo, unlock, promote, restore])
def test_a_correction_pauses_the_schedule_until_it_is_resumed(weekly, clock, correct):
    weekly.resolve()
    correct(weekly)
    clock.advance(days=10)
    assert (weekly.tick().done, bool(weekly.status().deadline.paused)) == ([], True)
    assert weekly.resume_deadline().due == "2030-04-12T20:00:00+01:00"
    clock.advance(days=7)
    assert weekly.tick().done[-1] == "Resolved turn 2."


def test_a_pause_outlasts_a_turn_that_is_resolved_by_hand_and_is_not_shown_to_players(weekly):
    undo(weekly)
    weekly.resolve()
    assert (weekly.deadline().paused, weekly.status("Aurel").deadline.paused) == ("undo", "")


def test_a_backup_an_import_and_a_copy_start_paused(weekly, clock, tmp_path):
    weekly.backup(tmp_path / "backup")
    Campaign.import_(tmp_path / "import", Exporter(weekly.ledger)).close()
    shutil.copy(weekly.ledger.path, tmp_path / "copy")
    clock.advance(days=3)
    for name in ("backup", "import", "copy"):
        with Campaign.open(tmp_path / name) as other:
            assert (other.acting_as(clock=clock).tick().done, other.deadline().paused) == ([], "copy")


def test_the_record_says_what_the_schedule_did(weekly, clock):
    clock.advance(days=3)
    weekly.tick()
    said = [line.text for line in weekly.log(turn=1) if line.type == "by"]
    assert said == [f"The command “{command}” is given by the schedule." for command in ("lock", "resolve")]
    assert "by" not in {line.type for line in weekly.log(turn=1, viewer="Aurel")}


def test_with_drand_the_turn_waits_for_its_round_and_for_a_relay(weekly, clock, monkeypatch):
    monkeypatch.setattr("turnledger.projections.dice.drand.PUBLIC_KEY", STAND_IN_KEY)
    weekly.set_deadline(beacon="drand")
    clock.advance(days=3)
    with relay("refuses") as server:
        monkeypatch.setenv("TURNLEDGER_DRAND_RELAYS", server.url)
        assert "waits for drand round" in weekly.tick().waiting
        clock.advance(minutes=6)
        assert "No relay" in weekly.tick().waiting
        server.fault = ""
        assert weekly.tick().done == ["Resolved turn 1."]


def test_the_command_sets_shows_extends_and_removes_it(stored_vale, shell):
    assert "no deadline" in shell("deadline")
    assert "Say when" in shell("deadline", "--every", "7d", status=1)
    assert "the turn is resolved" in " ".join(shell("deadline", "Friday", "20:00", "--then", "resolve").split())
    assert "Brand" in json.loads(shell("deadline", "--extend", "brand", "24h", "--json"))["extensions"]
    assert "The deadline for turn 1 is Friday" in shell("status", "--as", "Aurel")
    assert "not paused" in shell("deadline", "--resume", status=1)
    assert "no deadline" in shell("deadline", "--off")
