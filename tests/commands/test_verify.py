"""`verify` and `replay`, on sound ledgers and doctored ones."""

import json
from unittest import mock

import pytest
from msgspec.structs import replace

from tests.campaigns import RULE_SETS, actors_of
from tests.commands.proving import invoke_on, played_campaign, rewritten_copy, rolls_of, tamper
from turnledger.commands import Campaign, Refusal, Unsound
from turnledger.commands.unit_of_work import encode_batches
from turnledger.domain import events as ev
from turnledger.domain.game import EventBatch
from turnledger.domain.state import State, apply
from turnledger.ledger_store.mapper import pack
from turnledger.ledger_store.recorder import ENTRIES, SNAPSHOTS

MOVE = f"UPDATE {ENTRIES} SET originator_version = ? WHERE originator_version = ?"
HARMS = {
    "altered": [(f"UPDATE {ENTRIES} SET state = 'junk' WHERE originator_version = 4",)],
    "removed": [(f"DELETE FROM {ENTRIES} WHERE originator_version = 4",)],
    "reordered": [(MOVE, 99, 4), (MOVE, 4, 5), (MOVE, 5, 99)],
}


@pytest.fixture
def campaign(tmp_path):
    with played_campaign(tmp_path) as campaign:
        yield campaign


@pytest.mark.parametrize("rules", RULE_SETS)
def test_an_eventful_history_verifies_on_every_branch(tmp_path, rules):
    with played_campaign(tmp_path, rules, turns=2) as campaign:
        me, turn = actors_of(campaign)[0], campaign.history().open_turn
        campaign.submit(f"orders for {me}\nevery turn: ask: any news?")
        campaign.rule(f"modify {me}/* 2 for 2 turns", "a blessing")
        campaign.lock("the lottery")
        campaign.resolve(through=campaign.rules.phases[0].name, beacon="17")
        campaign.resolve()
        campaign.undo("too soon")
        campaign.resolve()
        thrown = next(roll for roll in rolls_of(campaign, turn - 1) if roll.sides > 1)
        dice = f"{thrown.id.partition('/')[2]} = {'1 ' * len(thrown.faces)}"
        campaign.whatif("fixed", int(thrown.id.partition("/")[0]), dice=dice)
        campaign.whatif("asked", turn, orders=f"orders for {me}\nask: why?")
        campaign.whatif("founded", 0, options={"question_turns": 1})
        campaign.roll("2d6", "weather", public=True)
        campaign.submit(f"more orders for {me}\nask: and now?")
        campaign.promote("fixed", "a slip", reroll=True)
        campaign.autoplay(1)
        campaign.fork("side", turn)
        campaign.on("side").autoplay(2)
        for branch in campaign.ledger.branches():
            on = campaign.on(branch)
            found, history = on.verify(rules=True), on.history()
            assert (found.rules_agree, found.seals) == (True, history.open_turn - history.setup_turn)
            assert found.keyed_rolls + found.table_rolls == len(rolls_of(on))
            assert on.replay().digest == history.now.digest()
        assert campaign.verify().table_rolls >= 1


@pytest.mark.parametrize("harm", HARMS)
def test_the_first_damaged_entry_is_named_and_the_ledger_is_left_untouched(campaign, harm):
    campaign.close()
    tamper(campaign, *HARMS[harm])
    before = campaign.ledger.path.read_bytes()
    told = invoke_on(campaign, "verify", "--rules", "--json")
    assert (told.exit_code, json.loads(told.stdout)["intact"]) == (1, {"main": 3})
    assert f'entry 4 of branch "main" was {harm}' in told.stderr
    assert f"3 of {5 if harm == 'removed' else 6} stored entries are intact" in told.stderr
    assert invoke_on(campaign, "replay").exit_code == 1
    assert campaign.ledger.path.read_bytes() == before


def test_a_doctored_snapshot_is_caught_by_verify_and_replaced_by_replay(campaign):
    state = campaign.history().state(3)
    true = state.snapshot()
    state.record[actors_of(campaign)[0]]["treasury"] += 1
    tamper(campaign, (f"UPDATE {SNAPSHOTS} SET state = ?", pack(state.snapshot())))
    with pytest.raises(Unsound, match=r"snapshot at entry 5 .* is not the one that was sealed"):
        campaign.verify()
    found = campaign.replay()
    assert (found.dropped, found.refilled) == (True, 1)
    assert campaign.history().log.snapshot()[1] == true
    assert campaign.verify().ok


def test_a_snapshot_sealed_in_with_fresh_hashes_is_caught_by_the_fold(campaign):
    state = campaign.history().state(3)
    state.record[actors_of(campaign)[0]]["treasury"] += 1
    with rewritten_copy(campaign, seal=lambda e: state.digest() if e.turn == 3 and e.seal else e.seal) as forged:
        log = forged.history().log
        forged.ledger.keep_snapshot(log.at(log.end_of(3)), state.snapshot())
        assert forged.history().state(3).digest() == state.digest()
        for check in (forged.verify, forged.replay):
            with pytest.raises(Unsound, match="up to the end of turn 3 do not give the state"):
                check()
        assert forged.history().state(3).digest() == campaign.history().state(3).digest()


@pytest.mark.parametrize("stand_in", ["", "main"])
def test_a_secret_swapped_after_the_lock_is_caught(campaign, stand_in):
    head, swap = campaign.lock(), ev.DiceSet("4/gm/dice", ev.Dice(4, "ab" * 32, stand_in))
    campaign.ledger.append(campaign.ledger.log(), encode_batches([EventBatch(4, [swap])], "note", campaign.rules))
    campaign.resolve()
    with pytest.raises(Unsound, match="swaps the secret of turn 4"):
        campaign.verify(head=head)


def test_replay_gives_a_turns_seal_and_refills_snapshots_without_a_digest_each_turn(tmp_path, monkeypatch):
    with played_campaign(tmp_path, turns=35, actors=1) as campaign:
        log, taken, snapshot = campaign.history().log, [], State.snapshot
        for turn in (0, 7):
            assert campaign.replay(turn).digest == log.at(log.end_of(turn)).seal
        campaign.ledger.drop_snapshots()
        monkeypatch.setattr(State, "snapshot", lambda state: taken.append(state.turn) or snapshot(state))
        assert campaign.replay().refilled == 2
        assert taken == [31, 35, 36]
        assert (campaign.replay().refilled, campaign.head) == (0, log.head.hash)


def test_replay_reads_each_entry_once_even_with_no_snapshot(campaign):
    campaign.ledger.drop_snapshots()
    with mock.patch("turnledger.projections.history.apply", wraps=apply) as folded:
        found = campaign.replay()
    assert folded.call_count == found.entries


def test_seals_of_an_older_version_of_the_rules_are_not_compared(campaign):
    def upcast(event, version):
        if isinstance(event, ev.Outcome):
            event.changes = [replace(c, field="gold") if c.field == "treasury" else c for c in event.changes]
        return event

    campaign.rules = replace(campaign.rules, version=campaign.rules.version + 1, upcast=upcast)
    found = campaign.verify()
    assert (found.seals, found.old_seals, campaign.replay().sealed) == (0, 4, None)


def test_a_published_hash_catches_a_ledger_rewritten_or_cut_short(campaign):
    head = campaign.lock()
    assert campaign.verify(head=f" `{head[:16].upper()}` ").published.hash == head
    with rewritten_copy(campaign) as copy, pytest.raises(Unsound, match="rewritten or cut short"):
        assert copy.verify().ok
        copy.verify(head=head)
    tamper(campaign, (f"DELETE FROM {ENTRIES} WHERE originator_version = 7",))
    with Campaign.open(campaign.ledger.path) as cut, pytest.raises(Unsound, match="rewritten or cut short"):
        assert cut.verify().ok
        cut.verify(head=head)
    with pytest.raises(Refusal, match="12 to 64"):
        campaign.verify(head="")


def test_a_former_canons_hash_is_accepted_with_the_corrections_since_and_a_side_branchs_is_not(campaign):
    def since(head):
        found = campaign.verify(head=head).published
        return found.in_effect, [(each.kind, each.reason) for each in found.since]

    campaign.note("early")
    campaign.undo("before the hash")
    old = campaign.head
    campaign.note("late")
    undone = campaign.head
    campaign.undo("first")
    assert (since(old), since(undone)) == ((True, [("undo", "first")]), (False, [("undo", "first")]))
    campaign.whatif("fixed", 2)
    campaign.fork("side", 1)
    campaign.promote("fixed", "second")
    promoted = campaign.head
    campaign.note("later")
    campaign.undo("third")
    campaign.on("main").note("after its time")
    assert since(old) == (False, [("undo", "first"), ("promotion", "second"), ("undo", "third")])
    assert since(promoted) == (True, [("undo", "third")])
    assert "fixed became canon in place of main" in invoke_on(campaign, "verify", "--head", old).stdout
    for branch in ("side", "main"):
        with pytest.raises(Unsound, match="never canon"):
            campaign.verify(head=campaign.on(branch).head)


def test_the_first_result_that_the_rules_would_not_give_is_named(campaign):
    roll = next(roll for roll in rolls_of(campaign, 2) if roll.target is not None)

    def favour(event):
        if isinstance(event, ev.Roll) and event.purpose == roll.purpose and not event.id.startswith("1/"):
            event.modifiers["favour"], event.total = 3, event.total + 3

    with rewritten_copy(campaign, favour) as forged:
        assert forged.verify().ok
        told = invoke_on(forged, "verify", "--rules")
    where, recorded, ruled, _ = told.stderr.splitlines()
    assert (told.exit_code, where) == (1, f"Today's rules first differ in turn 2, {roll.phase} phase.")
    assert roll.id in recorded and roll.id in ruled
    assert "3 favour" in recorded and "favour" not in ruled


def test_a_changed_rule_is_a_difference(campaign):
    idle = tuple(replace(phase, run=lambda turn: None) for phase in campaign.rules.phases)
    campaign.rules = replace(campaign.rules, phases=idle)
    with pytest.raises(Unsound, match="first differ in turn 1"):
        campaign.verify(rules=True)


def test_a_reworded_failure_is_no_difference(campaign):
    me, rival, _ = actors_of(campaign)
    campaign.submit(f"orders for {me}\ngive 900,000,000 to {rival}")
    assert campaign.resolve().failures

    def reword(event):
        if isinstance(event, ev.Outcome) and event.kind == "order_failed":
            event.figures["reason"] = "As an older version put it."

    with rewritten_copy(campaign, reword) as older:
        assert older.verify(rules=True).rules_agree
