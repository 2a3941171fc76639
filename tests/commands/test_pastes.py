"""A wrong paste is taken back at any time in its turn, and the game goes on as if it had never been made."""

import pytest

from tests.campaigns import notices
from tests.vale import QUIET
from turnledger.commands import Refusal
from turnledger.commands.intake import Message

WRONG = "Orders for Aurel\ntax high\nOrders for Brand\nrelief 5"


def orders_of(campaign):
    return {each.id: (each.sent, each.orders) for each in campaign.status().actors}


def paste(campaign, orders=WRONG):
    campaign.submit(orders)
    return campaign.undoable(orders=True).entry


def test_earlier_orders_stand_again_and_all_that_came_since_stays(stored_vale):
    stored_vale.submit("every turn: tax low", "Aurel")
    wrong = paste(stored_vale)
    stored_vale.rule("add Aurel treasury 5", "a gift")
    roll = stored_vale.roll("d100", "an omen")
    stored_vale.submit("More orders for Aurel\nguard 0102")
    head = stored_vale.head
    stored_vale.undo("Last week's post", wrong, orders=True)
    assert orders_of(stored_vale) == {"aurel": ("yes", ["tax low", "guard 0102"]), "brand": ("no", [])}
    assert stored_vale.show("aurel").entities["aurel"]["treasury"] == 500_005
    assert stored_vale.audit(roll.id).faces == roll.faces
    assert (notices(stored_vale, "brand"), notices(stored_vale)) == ([("undo", "Last week's post")], [])
    stored_vale.resolve(dice=QUIET)
    stored_vale.verify(rules=True, head=head)
    assert orders_of(stored_vale)["aurel"] == ("standing", ["tax low"])


def test_a_later_block_of_a_pasted_actor_is_left_alone(stored_vale):
    wrong = paste(stored_vale)
    stored_vale.submit("tax low", "Brand")
    assert stored_vale.undo("Oops", wrong, orders=True).what == "the orders for Aurel (“tax high”)"
    assert orders_of(stored_vale) == {"aurel": ("no", []), "brand": ("yes", ["tax low"])}
    with pytest.raises(Refusal, match="no longer stand"):
        stored_vale.undo("Again", wrong, orders=True)


@pytest.mark.parametrize("newest_first", [True, False])
def test_two_pastes_are_taken_back_in_either_order_down_to_the_standing_orders(stored_vale, newest_first):
    stored_vale.submit("for 3 turns: tax low", "Aurel")
    stored_vale.resolve(dice=QUIET)
    before = orders_of(stored_vale)
    pastes = [paste(stored_vale), paste(stored_vale, "More orders for Aurel\nguard 0102")]
    stored_vale.note("A comet")
    for entry in reversed(pastes) if newest_first else pastes:
        stored_vale.undo("Oops", entry, orders=True)
    assert (orders_of(stored_vale), stored_vale.undoable_orders()) == (before, [])
    stored_vale.resolve(dice=QUIET)
    stored_vale.verify(rules=True)


def test_secret_orders_and_ordinary_ones_are_put_back_apart(stored_vale):
    stored_vale.submit("Secret orders for Aurel\nguard 0102")
    wrong = paste(stored_vale, "Secret orders for Aurel\nguard 0103")
    stored_vale.submit("tax low", "Aurel")
    stored_vale.undo("Oops", wrong, orders=True)
    given = stored_vale.history().now.orders["aurel"]
    assert [(each.text, each.secret) for each in given] == [("tax low", False), ("guard 0102", True)]


def test_a_mail_that_was_taken_back_can_be_filed_again(stored_vale):
    mail = [Message("mail", WRONG, id="<1@example.org>")]
    wrong = paste(stored_vale, mail)
    stored_vale.note("A comet")
    stored_vale.undo("Oops", wrong, orders=True)
    assert len(stored_vale.submit(mail).receipts) == 2


def test_locked_orders_are_reopened_in_public_first(stored_vale):
    wrong = paste(stored_vale)
    stored_vale.lock()
    with pytest.raises(Refusal, match="are locked"):
        stored_vale.undo("Oops", wrong, orders=True)
    stored_vale.unlock("A wrong paste")
    stored_vale.undo("Oops", wrong, orders=True)
    assert stored_vale.late() == ["Aurel", "Brand"]


def test_an_order_that_has_run_is_not_taken_back(make):
    campaign = make("regents")
    wrong = paste(campaign, "Orders for Marstead\ncourt 6")
    campaign.resolve(through="upkeep")
    with pytest.raises(Refusal, match="“court 6” of Marstead has been carried out"):
        campaign.undo("Oops", wrong, orders=True)


def test_a_paste_in_mid_turn_gives_back_a_standing_order_that_had_run(make):
    campaign = make("regents")
    campaign.submit("every turn: court 6\nadventure medium", "Marstead")
    campaign.resolve(through="upkeep")
    wrong = paste(campaign, "Orders for Marstead\nask: Why?")
    campaign.note("A comet")
    campaign.undo("Oops", wrong, orders=True)
    assert orders_of(campaign)["marstead"] == ("yes", ["court 6", "adventure medium"])
    campaign.resolve()
    assert orders_of(campaign)["marstead"] == ("standing", ["court 6"])
    campaign.verify(rules=True)


def test_undoing_an_earlier_command_does_not_bring_the_paste_back(stored_vale):
    wrong = paste(stored_vale)
    stored_vale.note("A comet")
    stored_vale.undo("Oops", wrong, orders=True)
    with pytest.raises(Refusal, match="would discard orders"):
        stored_vale.undo("No comet")


def test_the_command_line_finds_the_paste_by_an_actor_in_it(stored_vale, shell):
    stored_vale.submit("tax high", "Aurel")
    stored_vale.submit("tax low", "Brand")
    shell("-L", str(stored_vale.ledger.path), "undo", "--orders", "--for", "Aurel", "--reason", "Oops")
    assert stored_vale.late() == ["Aurel"]


def take_back_after_a_note(campaign, orders=WRONG):
    wrong = paste(campaign, orders)
    campaign.note("A comet")
    campaign.undo("Oops", wrong, orders=True)


def test_a_what_if_that_changes_a_standing_order_changes_it_after_a_paste_was_taken_back(stored_vale):
    stored_vale.submit("every turn: tax low", "Aurel")
    stored_vale.resolve(dice=QUIET)
    take_back_after_a_note(stored_vale)
    assert stored_vale.whatif("same", 1).identical
    stored_vale.whatif("guarded", 1, "Orders for Aurel\nevery turn: guard 0102")
    assert orders_of(stored_vale.on("guarded")) == {"aurel": ("standing", ["guard 0102"]), "brand": ("no", [])}
    stored_vale.on("guarded").verify(rules=True)


def test_a_promotion_does_not_put_back_the_orders_that_its_what_if_corrected(stored_vale):
    stored_vale.submit("tax low", "Aurel")
    stored_vale.whatif("guarded", 1, "Orders for Aurel\nguard 0102")
    take_back_after_a_note(stored_vale)
    with pytest.raises(Refusal, match="Canon has had an undo"):
        stored_vale.promote("guarded", "A slip")


def test_a_promoted_fork_keeps_its_own_standing_orders(stored_vale):
    stored_vale.submit("every turn: tax low", "Aurel")
    stored_vale.resolve(dice=QUIET)
    take_back_after_a_note(stored_vale)
    stored_vale.fork("later", 0)
    later = stored_vale.on("later")
    later.submit("every turn: guard 0102", "Aurel")
    later.resolve(dice=QUIET)
    stored_vale.promote("later", "A slip", reroll=True)
    assert orders_of(stored_vale.on(None)) == {"aurel": ("standing", ["guard 0102"]), "brand": ("no", [])}


@pytest.mark.parametrize("in_place_of", ["", "1/aurel/orders#3"])
def test_a_what_if_on_orders_that_were_put_back_still_forgets_the_wrong_mail(stored_vale, in_place_of):
    mail = [Message("mail", "Orders for Aurel\ntax high", id="<1@example.org>")]
    stored_vale.submit("tax low", "Aurel")
    take_back_after_a_note(stored_vale, mail)
    stored_vale.whatif("guarded", 1, "Orders for Aurel\nguard 0102", in_place_of=in_place_of)
    assert orders_of(stored_vale.on("guarded"))["aurel"] == ("yes", ["guard 0102"])
    assert stored_vale.on("guarded").submit(mail).receipts


def test_an_order_that_a_promoted_what_if_dropped_does_not_return_with_the_next_paste(stored_vale):
    stored_vale.submit("tax low\nguard 0102", "Aurel")
    take_back_after_a_note(stored_vale)
    stored_vale.whatif("less", 1, drop=["1/aurel/orders#3.1"])
    stored_vale.promote("less", "A slip")
    take_back_after_a_note(canon := stored_vale.on(None))
    assert orders_of(canon)["aurel"] == ("yes", ["guard 0102"])


def test_a_player_cannot_read_a_paste_that_was_taken_back_since_it_may_be_anothers(stored_vale):
    stored_vale.submit("tax low", "Aurel")
    take_back_after_a_note(stored_vale, "Orders for Aurel\nask: Can Brand surprise Aurel?")
    stored_vale.resolve(dice=QUIET)
    own, gm = (str(stored_vale.log(turn=1, viewer=viewer)) for viewer in ("aurel", "gm"))
    assert ("tax low" in own, "surprise" in own, "surprise" in gm) == (True, False, True)
