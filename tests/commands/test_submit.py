"""`submit` records only what is certain, and remembers the messages that it has filed."""

import pytest

from turnledger.commands import Refusal
from turnledger.commands.intake import Message, messages_from
from turnledger.projections.formats import write

HIGH, LOW = "Orders for Aurel\ntax high\nEnd\n", "Orders for Aurel\ntax low\nEnd\n"
REPLY = "\nVan: GM <gm@example.org>\nVerzonden: zondag 3 januari 2027 09:00\nAan: Ann\n\n"
LONG = "If the hill clans turn our envoys away this season, could we then"


def mail(text, hour=10, kind="text/plain", sender="ann@example.org"):
    headers = (
        f"From: {sender}\nDate: 4 Jan 2027 {hour}:00 +0000\nMessage-ID: <{hour}@example.org>\nContent-Type: {kind}"
    )
    return messages_from(f"{hour}.eml", f"{headers}\n\n{text}".encode())


def in_force(campaign, actor="aurel"):
    return [order.text for order in campaign.history().now.orders.get(actor, [])]


def refusal(campaign, orders, **options):
    head = campaign.head
    with pytest.raises(Refusal) as refused:
        campaign.submit(orders, **options)
    assert campaign.head == head
    return "\n".join(map(str, refused.value.problems))


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        (f"recruit\n{HIGH}", ':1: "recruit" looks like an order'),
        (f"{HIGH}build temple", ':4: "build temple" looks like an order'),
        (f"{HIGH}build tempel", ':4: "build tempel" looks like an order'),
        (f"{HIGH}EDIT: tax low", ':4: "EDIT: tax low" looks like an order'),
        ("Orders for Aurel\ntax high\n-- \nrecruit", ':4: "recruit" looks like an order'),
        (f"{HIGH}Brand's orders\ntax low", ':4: "Brand\'s orders" does not start a block. Write `Orders for Brand`'),
        (f"{HIGH}Ordres for Brand\ntxa low", ':4: "Ordres for Brand" does not start a block'),
        (f"{HIGH}\nBefehle:\nSteuern niedrig\nEnd", ':7: "End" ends no block'),
        (f"{HIGH}>>> Full granaries.\n{LOW}", ':5: "Orders for Aurel" comes after a >>>'),
        (f"{HIGH}Ann kirjoitti näin\n{LOW}", ":5: This message has two blocks for Aurel"),
        (f"Thanks!\n{REPLY}{LOW}", "These orders stand under a reply header"),
        ("Orders for Aurel\ntax high?", '"tax high?" is a question'),
        ("[10:00] Ann: Orders for Aurel\n[10:01] Bob: tax low", ':2: "tax low" looks like an order'),
    ],
)
def test_what_may_be_an_order_is_refused_and_quoted(stored_vale, text, quoted):
    assert quoted in refusal(stored_vale, text)


def test_skipping_bad_blocks_also_skips_the_block_beside_a_doubt(stored_vale):
    messages = [*mail(f"{HIGH}build temple"), Message("b", "Orders for Brand\ntax low")]
    assert [receipt.actor for receipt in stored_vale.submit(messages, skip_bad=True).receipts] == ["brand"]


def test_talk_is_not_refused_but_what_comes_near_to_an_order_is_listed(stored_vale):
    done = stored_vale.submit(
        f"My orders for Aurel are late, sorry.\n{HIGH}> tax low\nBuild temple?\nEDIT: a typo\nBye"
    )
    assert [problem.where for problem in done.passed_over] == ["orders:5", "orders:6", "orders:7"]


def test_an_old_block_under_a_reply_header_replaces_nothing(stored_vale):
    stored_vale.submit(mail(HIGH + REPLY + LOW))
    assert stored_vale.submit(mail(f"Thanks!\n{REPLY}{HIGH}", 11)).receipts == []
    assert in_force(stored_vale) == ["tax high"]


def test_a_post_that_repeats_replaced_orders_is_a_doubt_in_any_language(stored_vale):
    posts = [LOW, HIGH, f"ann a dit\n{LOW}"]
    thread = "".join(f"ann — Today at 9:1{n} PM\n{text}" for n, text in enumerate(posts))
    assert "which were replaced" in refusal(stored_vale, thread)


def test_the_form_in_a_report_replaces_nothing_until_it_is_filled_in(stored_vale):
    report = write(stored_vale.report_document(viewer="Aurel"), "text")
    stored_vale.submit(mail(f"{HIGH}\nunmarked\n{report}"))
    assert stored_vale.submit(mail(report, 11)).receipts == stored_vale.submit(report).receipts == []
    assert in_force(stored_vale) == ["tax high"]
    stored_vale.submit(mail(report.replace("\nEnd", "\ntax low\nEnd"), 12))
    assert in_force(stored_vale) == ["tax low"]
    stored_vale.submit(mail("Orders for Aurel\nEnd", 13))
    assert in_force(stored_vale) == []


def test_a_post_is_matched_to_its_actor_by_handle(stored_vale):
    stored_vale.rule("set Aurel handles ann_a; Ann A", "a player")
    assert "not among the handles of Aurel" in refusal(stored_vale, f"ann.a — Today at 9:14 PM\n{HIGH}")
    assert "plays Aurel" in refusal(stored_vale, "ann_a — Today at 9:14 PM\nOrders for Brand\ntax low")
    stored_vale.submit("ANN_A — Today at 9:14 PM\nOrders for turn 1\ntax high\nbo — Today at 9:15 PM\nGood luck")
    assert in_force(stored_vale) == ["tax high"]


def test_naming_the_actor_does_not_make_every_post_in_a_thread_its_orders(stored_vale):
    post = "ann — Today at 9:14 PM\ntax high\n"
    assert "in no block" in refusal(stored_vale, f"{post}bo — Today at 9:15 PM\ntax low", actor="Aurel")
    assert stored_vale.submit(post, "Aurel").receipts[0].understood == ["tax high"]


def test_a_message_is_filed_once_and_never_in_a_later_turn(stored_vale):
    gift = mail("More orders for Aurel\ngive 5 to Brand")
    done = stored_vale.submit(gift * 2)
    assert (len(done.receipts), str(done.passed_over[0])) == (
        1,
        "10.eml:1: These orders for Aurel were recorded before.",
    )
    stored_vale.resolve()
    head = stored_vale.head
    assert (stored_vale.submit(gift).receipts, stored_vale.head) == ([], head)
    assert stored_vale.submit(mail("More orders for Aurel\ntax low", "09")).receipts == [], "it is from the last turn"
    assert stored_vale.verify(rules=True).ok


def test_an_older_message_never_replaces_a_newer_but_may_add_to_one_that_adds(stored_vale):
    stored_vale.submit(mail(HIGH, 11) + mail("More orders for Aurel\nask: b", 13))
    for hour, text in (
        (10, LOW),
        (12, LOW),
        (10, "More orders for Aurel\nask: z"),
        (12, "More orders for Aurel\nask: a"),
    ):
        stored_vale.submit(mail(text, hour))
    assert in_force(stored_vale) == ["tax high", "ask: b", "ask: a"]


def test_an_edited_post_is_new_and_a_paste_without_an_id_is_no_duplicate(stored_vale):
    for text in (HIGH, LOW):
        assert stored_vale.submit([Message("post", text, id="7")]).receipts
    assert stored_vale.submit(HIGH).receipts and stored_vale.submit(HIGH).receipts


def test_taking_a_block_back_frees_its_message_and_a_what_if_ignores_the_memory(stored_vale):
    stored_vale.submit(mail(LOW))
    stored_vale.whatif("without", 1, drop=["1/aurel/orders"])
    stored_vale.promote("without", "the wrong file")
    assert stored_vale.submit(mail(LOW) + mail(HIGH, 11)).receipts[0].understood == ["tax low"]
    stored_vale.resolve()
    stored_vale.whatif("low", 1, orders=mail(LOW))
    assert stored_vale.on("low").show("Aurel").entities["aurel"]["tax"] == "low"


def test_one_unreadable_mail_does_not_hold_up_the_rest(stored_vale):
    done = stored_vale.submit(
        mail(HIGH) + mail("?", 11, "text/plain; charset=elvish") + mail("%PDF-", 12, "application/pdf")
    )
    assert (in_force(stored_vale), [problem.where for problem in done.skipped]) == (["tax high"], ["11.eml", "12.eml"])


@pytest.mark.parametrize(
    ("kind", "body", "expected"),
    [
        ("text/plain", f"ask: {LONG}\ngo round them?\ntax high", [f"ask: {LONG} go round them?", "tax high"]),
        ("text/plain", f"ask: {LONG} go?\ntax high", [f"ask: {LONG} go?", "tax high"]),
        ("text/plain", f"give 5 to Brand: Hi # {LONG[:48]}\ngo round them", ["give 5 to Brand: Hi"]),
        ("text/plain", "story:\n  It rained. # my own\n\ntax high", ["story: It rained.", "tax high"]),
        ("text/plain", "story: It rained.\n  - It poured.\ntax high", ["story: It rained. - It poured.", "tax high"]),
        ("text/plain", "tax high\n  recruit", ["tax high", "recruit"]),
        ("text/plain; format=flowed", "ask: is it \nfar? \ntax high", ["ask: is it far?", "tax high"]),
        ("text/plain; format=flowed; delsp=yes", "ask: is it  \nfa \nr?", ["ask: is it far?"]),
    ],
)
def test_free_text_goes_on_where_it_is_indented_or_wrapped(stored_vale, kind, body, expected):
    stored_vale.submit(mail(f"Orders for Aurel\n{body}\nEnd", kind=kind))
    assert in_force(stored_vale) == expected


@pytest.mark.parametrize(
    "body",
    [
        f"ask: {LONG}\nmake war on 0301?",
        f"proclaim: {LONG}\nmake war on 0301",
        f"proclaim: {LONG}\nmkae war on 0301",
        f"proclaim: {LONG}\nbuild tempel",
        "proclaim: Peace.\nAnd we shall invade",
        "proclaim: Peace.\n  make war on 0301",
    ],
)
def test_an_order_is_never_published_as_prose_nor_prose_carried_out(stored_vale, body):
    assert refusal(stored_vale, mail(f"Orders for Aurel\n{body}\nEnd")).startswith("10.eml:3: ")


def test_a_story_is_private_and_a_proclamation_public_and_neither_uses_an_action(vale):
    vale.submit("story: We doubt.\nproclaim: We rejoice.\nrecruit\nbuild temple", "Aurel")
    vale.resolve()
    assert ["We doubt" in str(vale.seen(viewer)) for viewer in ("aurel", "brand")] == [True, False]
    assert "Aurel proclaims: “We rejoice.”" in vale.sentences("public")


def test_same_as_last_turn_files_the_orders_that_ran_and_lists_them(stored_vale):
    assert "no orders from last turn" in refusal(stored_vale, "same as last turn", actor="Aurel")
    stored_vale.submit(LOW)
    stored_vale.submit("every turn: give 5 to Brand\nrecruit\nstory: Once.", "Aurel")
    stored_vale.submit("Secret orders for Aurel\nguard 0101")
    stored_vale.resolve()
    stored_vale.rule("set Brand name Ember", "renamed")
    [receipt] = stored_vale.submit("Same as last turn.\ntax high", "Aurel").receipts
    assert receipt.understood == ["every turn: give 5 to Ember", "recruit troops", "tax high"]
    assert stored_vale.submit("Secret orders for Aurel\nsame as last turn").receipts[0].understood == ["guard 0101"]


def test_secret_orders_are_a_second_set_that_shares_the_turns_actions(stored_vale):
    stored_vale.submit("Orders for Aurel\nrecruit\nSecret orders for Aurel\nguard 0101")
    stored_vale.submit("Secret orders for Aurel\nevery turn: guard 0102")
    [receipt] = stored_vale.submit("Orders for Aurel\nbuild temple").receipts
    assert (receipt.replaced, receipt.ended, in_force(stored_vale)) == (["recruit"], [], ["guard 0102", "build temple"])
    assert "this is the third" in refusal(stored_vale, "Orders for Aurel\nrecruit\nbuild temple")
    stored_vale.resolve()
    assert "0102" not in stored_vale.report(viewer="Aurel").template
    stored_vale.submit(HIGH)
    assert in_force(stored_vale) == ["guard 0102", "tax high"]
    assert stored_vale.verify(rules=True).ok


def test_a_receipt_gives_one_of_a_thing_in_the_singular(stored_vale):
    (receipt,) = stored_vale.submit("buy 1 resources\nsell 2 resource", "Aurel").receipts
    assert receipt.understood == ["buy 1 resource", "sell 2 resources"]


def test_pasting_todays_chat_again_does_not_undo_a_change_that_came_another_way(stored_vale):
    chat = "ann — Today at 9:14 PM\nOrders for Aurel\ntax high\nEnd\n"
    stored_vale.submit(chat)
    stored_vale.submit("tax low", "Aurel")
    for again in (chat, chat.replace("Today", "Yesterday")):
        assert not stored_vale.submit(again).receipts
    assert stored_vale.status().actors[0].orders == ["tax low"]
    assert stored_vale.submit(chat.replace("9:14", "9:50")).receipts
    stored_vale.resolve()
    assert stored_vale.submit(chat).receipts
