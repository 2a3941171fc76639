import pytest

from tests.vale import QUIET
from turnledger.commands import Refusal
from turnledger.commands.promises.fixtures import events_of, faces_of
from turnledger.domain import events as ev
from turnledger.projections.formats import write


def notices(campaign, viewer="public"):
    return [(e.kind, e.reason) for _, e in campaign.history().seen(viewer) if isinstance(e, ev.Notice)]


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


def test_promotion_flags_changed_orders_and_rechecks_those_sent_since(stored_vale):
    stored_vale.resolve(dice=QUIET)
    stored_vale.whatif("fixed", 1, orders="orders for Aurel\ntax low", rulings="remove Brand")
    stored_vale.submit("orders for Aurel\ngive 5 to Brand\nbuild temple")
    done = stored_vale.promote("fixed", "misread")
    assert (done.orders_changed, done.carried, done.reroll) == ([(1, "aurel")], ["2/aurel/orders"], False)
    assert [line.split("”")[0] for line in done.lapsed] == ["2/aurel/orders.1 “give 5 to Brand"]
    assert notices(stored_vale) == [("promotion", "misread")]
    assert stored_vale.status().actors[0].orders == ["build temple"]


@pytest.mark.parametrize(
    ("since", "message"),
    [
        (lambda c: c.resolve(through="event"), "resolved a phase"),
        (lambda c: c.rule("add Aurel wisdom 1", "wise"), "taken a ruling"),
        (lambda c: c.undo("oops"), "had an undo"),
        (lambda c: (c.whatif("other", 1), c.promote("other", "first")), "before other became canon"),
    ],
)
def test_promotion_refuses_once_canon_has_moved_on(stored_vale, since, message):
    stored_vale.resolve()
    stored_vale.whatif("stale", 1)
    since(stored_vale)
    with pytest.raises(Refusal, match=message):
        stored_vale.promote("stale", "too late")


def test_a_whatif_with_other_dice_needs_reroll_and_the_former_canon_can_come_back(stored_vale):
    stored_vale.resolve(dice=QUIET)
    stored_vale.whatif("luck", 1, dice="aurel/hardship = 1")
    with pytest.raises(Refusal, match="1/aurel/hardship"):
        stored_vale.promote("luck", "typo")
    stored_vale.promote("luck", "typo", reroll=True)
    stored_vale.submit("orders for Brand\ntax low")
    assert stored_vale.promote("main", "no typo", reroll=True).carried == ["2/brand/orders"]
    assert (stored_vale.status().branch, faces_of(stored_vale)["1/aurel/hardship"]) == ("main", [20])


def test_a_fork_of_the_open_turn_gets_canons_dice_and_orders_when_promoted(stored_vale):
    stored_vale.resolve()
    stored_vale.submit("orders for Brand\ntax low")
    dice = stored_vale.history().now.dice
    stored_vale.fork("aside", 1)
    stored_vale.on("aside").rule("add Aurel wisdom 1", "tried aside")
    stored_vale.promote("aside", "keep it")
    assert (stored_vale.history().now.dice, stored_vale.status().late) == (dice, ["Aurel"])


def test_a_former_canon_does_not_roll_the_new_canons_dice(stored_vale):
    stored_vale.whatif("next", 1)
    stored_vale.promote("next", "why not")
    stored_vale.on("main").resolve()
    real = stored_vale.history().now.dice.secret
    assert [e.dice.secret for e in events_of(stored_vale.on("main"), 1, 1) if isinstance(e, ev.DiceSet)][-1] != real
