"""With drand, the GM can neither foresee the dice nor choose them."""

import json
from contextlib import ExitStack

import pytest

from tests.commands.test_beacons import beacons, report
from tests.drand import REAL_ROUND, REAL_SIGNATURE, STAND_IN_KEY, Clock, relay, signature_of
from turnledger.commands import Refusal
from turnledger.commands.drand import BeaconNotReady
from turnledger.commands.verify import Unsound, verify_proof
from turnledger.projections.dice import drand

SOURCE = f"drand:{REAL_ROUND}"


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def relays(monkeypatch):
    """Starts a relay for each fault given, and makes them the only ones."""
    monkeypatch.setattr("turnledger.commands.drand._TIMEOUT_SECONDS", 0.5)
    with ExitStack() as stack:

        def start(*faults):
            started = [stack.enter_context(relay(fault)) for fault in faults]
            monkeypatch.setenv("TURNLEDGER_DRAND_RELAYS", " ".join(each.url for each in started))
            return started

        yield start


@pytest.fixture
def locked(stored_vale, clock):
    """The vale, locked five minutes before a round that drand really signed."""
    campaign = stored_vale.acting_as(clock=clock)
    campaign.submit("orders for Aurel\ntax high")
    campaign.lock("drand")
    return campaign


def test_the_lock_names_a_round_to_come_and_the_resolve_waits_for_it(locked, clock, relays):
    (server,) = relays("")
    assert locked.status().beacon_from == SOURCE
    with pytest.raises(BeaconNotReady, match="due at 2023-09-15 11:00:03 UTC"):
        locked.resolve()
    assert locked.resolve(preview=True).rolls and server.asked == []
    clock.advance(minutes=6)
    locked.resolve()
    assert (beacons(locked), server.asked) == ({REAL_SIGNATURE}, [REAL_ROUND])
    assert f"It is from drand round {REAL_ROUND}" in report(locked)
    assert locked.verify(rules=True).drand_rounds == 1
    proof = locked.proof(1, "gm")
    assert verify_proof(proof.text(), proof.commitments.values()).proven == len(proof.rolls)


def test_the_turn_waits_until_some_relay_gives_the_true_signature(locked, clock, relays):
    servers, head = relays("refuses", "garbles", "hangs", "lies"), locked.head
    clock.advance(minutes=6)
    with pytest.raises(BeaconNotReady, match=r"503.*timed out.*signature is false"):
        locked.resolve()
    assert locked.head == head
    servers[1].fault = ""
    locked.resolve()
    assert beacons(locked) == {REAL_SIGNATURE}


def test_a_signature_that_is_given_is_verified_and_needs_no_relay(locked):
    for false in (signature_of(REAL_ROUND + 1), "4 8 15", REAL_SIGNATURE[:-2], REAL_SIGNATURE + "00", "c0" + "00" * 47):
        with pytest.raises(Refusal, match="not the signature of drand round 657413"):
            locked.resolve(beacon=false)
    locked.resolve(beacon=f" {REAL_SIGNATURE[:40].upper()}\n{REAL_SIGNATURE[40:]}")
    assert beacons(locked) == {REAL_SIGNATURE}


@pytest.mark.parametrize(
    "source", ["drand:1", f"drand:{REAL_ROUND - 101}", "drand:9999999999", "drand:soon", "drand:0"]
)
def test_a_lock_names_only_a_round_that_is_still_to_come(stored_vale, clock, source):
    with pytest.raises(Refusal, match="round"):
        stored_vale.acting_as(clock=clock).lock(source)


@pytest.mark.parametrize("way", ["unlock", "undo", "fork"])
def test_a_round_that_is_out_binds_the_turn_and_later_orders_are_flagged(locked, clock, relays, way):
    relays("")
    clock.advance(minutes=6)
    if way == "fork":
        locked.fork("aside", 0)
        locked.promote("aside", "a way out")
    getattr(locked, way.replace("fork", "unlock"))("I have seen the round")
    locked.submit("orders for Brand\ntax low")
    for other in ("the lottery", f"drand:{REAL_ROUND + 1000}"):
        with pytest.raises(Refusal, match="is bound to"):
            locked.lock(other)
    with pytest.raises(Refusal, match="promised a beacon"):
        locked.autoplay(1)
    locked.lock("drand")
    locked.resolve()
    assert beacons(locked) == {REAL_SIGNATURE}
    assert "changed after its drand round was out: Brand." in report(locked)
    locked.verify(rules=True)


def test_a_paste_that_is_taken_back_once_the_round_is_out_is_flagged(locked, clock, relays):
    relays("")
    clock.advance(minutes=6)
    locked.unlock("I have seen the round")
    locked.undo("A wrong paste", orders=True)
    locked.resolve()
    assert "changed after its drand round was out: Aurel." in report(locked)


def test_orders_changed_after_an_undone_resolve_are_flagged_too(locked):
    locked.resolve(beacon=REAL_SIGNATURE)
    locked.undo("a late mail")
    locked.unlock("a late mail")
    locked.submit("orders for Brand\ntax low")
    locked.resolve()
    assert "changed after its drand round was out: Brand." in report(locked)


def test_a_promotion_to_an_earlier_turn_keeps_the_round(stored_vale, clock, relays):
    campaign = stored_vale.acting_as(clock=clock)
    campaign.resolve()
    campaign.lock("drand")
    clock.advance(minutes=6)
    campaign.fork("earlier", 0)
    campaign.promote("earlier", "from the start", reroll=True)
    campaign.resolve()
    assert campaign.status().beacon_from == SOURCE


def test_a_lock_taken_back_in_time_frees_the_turn_and_cannot_be_brought_back_once_its_round_is_out(
    locked, clock, relays, monkeypatch
):
    relays("")
    monkeypatch.setattr(drand, "PUBLIC_KEY", STAND_IN_KEY)
    locked.unlock("a late mail")
    clock.advance(minutes=6)
    with pytest.raises(Refusal, match="has come out since"):
        locked.undo("I like that round")
    locked.submit("orders for Brand\ntax low")
    locked.lock("drand")
    clock.advance(minutes=6)
    locked.resolve()
    assert beacons(locked) == {signature_of(REAL_ROUND + 120)}
    assert "changed after" not in report(locked)
    monkeypatch.undo()
    with pytest.raises(Unsound, match="not the signature of drand round 657533"):
        locked.verify()


def test_the_command_line_prints_the_round_and_what_to_do_next(stored_vale, shell):
    locked = json.loads(shell("lock", "--beacon-from", "Drand", "--json"))
    assert locked["beacon_from"] == f"drand:{locked['round']}"
    assert f"drand round {locked['round']}, due at" in shell("status")
    assert "The turn waits" in shell("resolve", status=1)
