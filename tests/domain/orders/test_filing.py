import pytest

from turnledger.domain.errors import Refusal


def texts(table, actor="aurel"):
    return [order.text for order in table.state.orders.get(actor, [])]


def test_a_block_replaces_earlier_orders_and_more_adds_to_them(vale):
    vale.submit("orders for Aurel\ntax low")
    vale.submit("orders for Aurel\nbuild temple\nmore orders for Aurel\nsell 1 resources")
    assert texts(vale) == ["build temple", "sell 1 resources"]
    with pytest.raises(Refusal, match="this is the third"):
        vale.submit("more orders for Aurel\naction: Hold a parade")


def test_with_no_orders_only_standing_ones_run(vale):
    vale.submit("every turn: give 1,000 to Brand\ngive 7 to Brand", "Aurel")
    for _ in range(3):
        vale.resolve()
    assert vale["aurel"].treasury == 500_000 + 3 * (30_000 - 25_000 - 1_000) - 7


def test_a_replacing_block_ends_standing_orders_and_more_does_not(vale):
    vale.submit("every turn: tax low", "Aurel")
    vale.resolve()
    vale.submit("more orders for Aurel\nask: Well?")
    vale.resolve()
    assert texts(vale) == ["tax low"]
    vale.submit("orders for Aurel\nask: And now?")
    vale.resolve()
    assert texts(vale) == []


def test_a_standing_order_that_is_no_longer_legal_lapses_with_its_reason(vale):
    vale.submit("every turn: give 1 to Brand", "Aurel")
    vale.rule("remove Brand")
    vale.resolve()
    assert list(vale.state.lapsed) == ["2/aurel/standing.1"]


def test_an_order_that_may_fail_is_taken_with_a_warning_and_costs_nothing(vale):
    assert "Brand has 300,000" in vale.submit("give 400,000 to Aurel", "Brand")[0]
    vale.resolve()
    assert vale["brand"].treasury == 300_000 + 23_000 - 25_000
    assert vale.failures() == ["That costs 400,000 gold, and Brand has 300,000 gold."]


def test_a_gift_is_paid_before_any_action_and_seen_by_the_two_parties_only(vale):
    vale.rule("set Aurel treasury 0")
    vale.submit("orders for Brand\ngive 100,000 to Aurel: For the gods\norders for Aurel\nbuild temple")
    vale.resolve()
    assert vale["0101"].structures == ["temple"]
    assert [len(vale.outcomes("gave", viewer)) for viewer in ("aurel", "brand", "public")] == [1, 1, 0]
    assert [change.entity for change in vale.outcomes("gave", "aurel")[0].changes] == ["aurel"]


def test_ask_and_action_are_private_questions(vale):
    vale.submit("ask: Who rules the hills?\naction: Send spies\nask: And the sea?", "Aurel")
    vale.resolve()
    assert sorted(vale.questions()) == ["1/aurel/acted", "1/aurel/asked", "1/aurel/asked#2"]
    assert "spies" not in str(vale.seen("brand"))


def test_orders_stay_open_until_their_phase_has_run(vale):
    vale.submit("tax low", "Aurel")
    vale.resolve(through="initiative")
    vale.submit("tax high", "Aurel")
    vale.resolve()
    assert vale["aurel"].treasury == 500_000 + 30 * 2_000 - 25_000


@pytest.mark.parametrize(
    ("text", "actor", "message"),
    [
        ("orders for Aurel, turn 2\ntax low", None, "the open turn is 1"),
        ("orders for Aurell\ntax low", None, 'Did you mean "Aurel"'),
        ("orders for Brand\ntax low", "Aurel", "only Aurel"),
        ("tax low", None, "no block of orders"),
    ],
)
def test_a_block_for_the_wrong_turn_or_actor_is_refused(vale, text, actor, message):
    with pytest.raises(Refusal, match=message):
        vale.submit(text, actor)


def test_an_npc_is_autoplayed_only_when_it_has_no_orders(vale):
    vale.rule("set Aurel npc yes", "set Brand npc yes")
    vale.submit("tax low", "Brand")
    vale.resolve()
    assert [event.actor for event in vale.last if getattr(event, "source", "") == "autoplayer"] == ["aurel"]
