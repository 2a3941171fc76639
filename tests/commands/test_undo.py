import pytest

from tests.campaigns import notices
from turnledger.commands import Refusal
from turnledger.commands.promises.fixtures import faces_of
from turnledger.domain import events as ev
from turnledger.projections.formats import write


def test_undo_walks_back_through_the_gms_commands_and_says_which(stored_vale):
    before = stored_vale.show()
    stored_vale.rule("add Aurel treasury 5", "a gift")
    stored_vale.resolve()
    stored_vale.note("A comet")
    undone = [stored_vale.undo(f"slip {n}").what for n in range(3)]
    assert undone == ["the note “A comet”", "the resolve of turn 1", "the ruling “add Aurel treasury 5”"]
    assert (stored_vale.show(), stored_vale.status().locked) == (before, True)
    assert notices(stored_vale) == [("undo", "slip 1")]
    assert notices(stored_vale, "aurel") == [("undo", "slip 1"), ("undo", "")]
    with pytest.raises(Refusal, match="nothing to undo"):
        stored_vale.undo("again")


@pytest.mark.parametrize("locked", [False, True])
@pytest.mark.parametrize(("address", "readers"), [({}, {"gm"}), ({"to": "Aurel"}, {"gm", "aurel"})])
def test_the_reason_for_an_undo_is_as_private_as_the_words_that_it_takes_back(stored_vale, locked, address, readers):
    if locked:
        stored_vale.lock()
    stored_vale.rule("set Brand motto Onward", "a spy's work", **address)
    stored_vale.undo("the spy was caught")
    stored_vale.note("A spy", **address)
    stored_vale.undo("the spy was caught")
    for viewer in ("gm", "aurel", "brand", "public"):
        report = write(stored_vale.report_document(viewer=viewer))
        everything = (
            f"{report} {stored_vale.log(1, viewer=viewer)} {write(stored_vale.chronicle_document(viewer=viewer))}"
        )
        assert "undid the command “rule”" in report
        assert ("was caught" in everything) == (viewer in readers)


def test_undo_refuses_rather_than_discard_orders(stored_vale):
    stored_vale.resolve()
    stored_vale.submit("orders for Aurel\ntax low")
    with pytest.raises(Refusal, match="would discard orders"):
        stored_vale.undo("too late")


def test_secrets_table_dice_and_the_beacon_survive_undoing_several_turns(stored_vale):
    stored_vale.lock("the lottery")
    with pytest.raises(Refusal, match="promised a beacon"):
        stored_vale.resolve()
    stored_vale.resolve(dice="aurel/hardship = 1", beacon="4 8 15")
    stored_vale.resolve()
    first, secret = faces_of(stored_vale), stored_vale.history().now.dice.secret
    stored_vale.undo("one")
    stored_vale.undo("two")
    for other in ({"beacon": "16 23 42"}, {"dice": "aurel/hardship = 20"}, {"dice": "brand/hardship = 20"}):
        with pytest.raises(Refusal, match="dice stand"):
            stored_vale.resolve(**other)
    stored_vale.resolve()
    stored_vale.resolve()
    assert (faces_of(stored_vale), stored_vale.history().now.dice.secret) == (first, secret)


def test_an_undone_free_roll_falls_the_same_way_whatever_it_is_said_to_be_for(stored_vale):
    first = stored_vale.roll("5d100", "the weather", public=True)
    stored_vale.undo("unlucky")
    assert stored_vale.roll("5d100", "the sky", public=True).faces == first.faces
    assert notices(stored_vale) == [("undo", "unlucky")]


def test_undo_takes_back_only_the_command_that_was_shown(stored_vale):
    stored_vale.note("first")
    shown = stored_vale.undoable()
    stored_vale.note("second")
    with pytest.raises(Refusal, match="has changed"):
        stored_vale.undo("stale page", shown.entry)


def test_a_lock_closes_orders_and_a_ruling_after_it_is_flagged_in_public(stored_vale):
    stored_vale.lock()
    with pytest.raises(Refusal, match="locked"):
        stored_vale.submit("orders for Aurel\ntax low")
    stored_vale.rule("add Aurel treasury 1", "private")
    assert [e.kind for _, e in stored_vale.history().seen("public", 1) if isinstance(e, ev.Outcome)] == [
        "ruled_after_lock"
    ]
    stored_vale.unlock("a late mail")
    assert stored_vale.submit("orders for Aurel\ntax low").receipts[0].understood == ["tax low"]
