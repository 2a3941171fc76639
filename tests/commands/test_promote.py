import pytest

from tests.campaigns import notices, report, treasury_deltas
from tests.vale import QUIET
from turnledger.commands import Refusal
from turnledger.commands.promises.fixtures import events_of, faces_of
from turnledger.domain import events as ev
from turnledger.projections.formats import write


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


def test_a_whatif_made_on_a_branch_and_its_promotion_show_the_whole_difference_from_canon(stored_vale, shell):
    stored_vale.resolve(dice=QUIET)
    stored_vale.whatif("rich", 1, rulings="add Aurel treasury 900,000")
    found = stored_vale.on("rich").whatif("richer", 1, rulings="add Aurel treasury 1,000")
    assert (treasury_deltas(found), treasury_deltas(found.from_canon)) == ({"aurel": 1_000}, {"aurel": 901_000})
    assert "+901,000" in shell("whatif", "again", "--branch", "rich", "--turn", 1, "--rule", "add Aurel treasury 1000")
    head = stored_vale.head
    assert ("+901,000" in shell("promote", "richer", "--preview"), stored_vale.head) == (True, head)
    assert "+901,000" in shell("promote", "richer", "--reason", "A slip")


def test_the_difference_covers_turns_that_only_the_branch_has_played(stored_vale):
    stored_vale.fork("ahead", 0)
    stored_vale.on("ahead").resolve(dice=QUIET)
    stored_vale.on("ahead").rule("add Aurel treasury 900,000", "found")
    assert treasury_deltas(stored_vale.promote("ahead", preview=True).difference)["aurel"] == 905_000


def test_a_promotion_is_refused_unless_it_is_the_one_that_was_shown_but_new_orders_carry_over(stored_vale):
    stored_vale.resolve(dice=QUIET)
    for name in ("fixed", "other"):
        stored_vale.whatif(name, 1, rulings="add Aurel treasury 1,000")
    shown = stored_vale.diff("canon", "fixed").shown
    stored_vale.on("fixed").rule("add Aurel treasury 900,000", "a co-GM tries something")
    with pytest.raises(Refusal, match='"fixed" has changed since'):
        stored_vale.promote("fixed", "a slip", shown=shown)
    with pytest.raises(Refusal, match="Canon has changed since"):
        stored_vale.promote("fixed", "a slip", shown=stored_vale.diff("other", "fixed").shown)
    shown = stored_vale.diff("canon", "fixed").shown
    stored_vale.submit("orders for Brand\ntax low")
    assert stored_vale.promote("fixed", "a slip", shown=shown).carried == ["2/brand/orders"]
    stored_vale.promote("main", "no slip", shown=stored_vale.diff("canon", "main").shown)


def test_every_report_of_a_rewritten_turn_tells_of_every_promotion_once(stored_vale):
    for _ in range(3):
        stored_vale.resolve(dice=QUIET)
    stored_vale.whatif("fixed", 2, rulings="add Aurel treasury 1")
    stored_vale.promote("fixed", "first thoughts")
    assert "stopped being canon: “first thoughts”" in report(stored_vale.on("main"))
    stored_vale.promote("main", "second thoughts")
    texts = [report(stored_vale, turn) for turn in (None, 2, 3, 4)] + [write(stored_vale.chronicle_document())]
    for text in (" ".join(text.split()) for text in texts):
        assert [text.count(words) for words in ("first thoughts", "second thoughts", "stopped being")] == [1, 1, 0]
    for _ in range(2):
        stored_vale.resolve(dice=QUIET)
    assert ["thoughts" in report(stored_vale, turn) for turn in (1, 2, 5)] == [False, True, False]


def test_a_promotion_brings_no_promise_of_a_beacon_but_canons(stored_vale):
    stored_vale.whatif("mine", 1)
    stored_vale.on("mine").lock("drand")
    stored_vale.promote("mine", "a round that only I knew of")
    assert stored_vale.status().beacon_from == ""
    stored_vale.unlock("again")
    stored_vale.lock("the lottery")
    stored_vale.whatif("free", 1)
    stored_vale.on("free").unlock("no beacon for me")
    stored_vale.promote("free", "tidying")
    assert stored_vale.status().beacon_from == "the lottery"
