"""A campaign that is played by mail, through real servers."""

import re
import time
from datetime import timedelta
from textwrap import indent

import pytest

from tests.commands.web.serving import serving
from tests.mail_servers import new_mail, reply, text_of
from turnledger.commands import Campaign
from turnledger.ledger_store.transfer import Exporter


def orders(campaign):
    return {actor.id: actor.orders for actor in campaign.status().actors if actor.orders}


def key_of(mail):
    return re.search(r"\[(tl.*)\]", mail["Subject"])[1]


def test_three_scheduled_turns_are_played_with_no_command_from_the_gm(campaign, smtp, mailbox, clock):
    campaign.set_deadline("in 7 days", "Europe/London", every="7d", then="resolve")
    campaign.tick()
    for turn, tax in enumerate(("low", "high", "low"), start=1):
        reports = smtp.take()
        assert {name: len(mails) for name, mails in reports.items()} == {"aurel": 1, "brand": 1}
        assert "Private to Aurel" in text_of(reports["aurel"][0])
        assert f"The deadline for turn {turn} is" in text_of(reports["brand"][0])
        mailbox.receive(reply(reports["aurel"][0], f"tax {tax}"))
        campaign.tick()
        ((receipt,),) = smtp.take().values()
        assert (receipt["To"], f"tax {tax}" in text_of(receipt)) == ("aurel@example.org", True)
        clock.advance(days=6, hours=12)
        campaign.tick()
        (reminder,) = smtp.take().pop("brand")
        assert f"No orders have come from Brand for turn {turn}" in text_of(reminder)
        mailbox.receive(reply(reminder, f"Orders for Brand\ntax {tax}"))
        clock.advance(hours=14)
        assert campaign.tick().done == [f"Locked the orders of turn {turn}.", f"Resolved turn {turn}."]
        smtp.mails = [(to, mail) for to, mail in smtp.mails if "are recorded" not in mail["Subject"]]
        assert {campaign.history().now.record[realm]["tax"] for realm in ("aurel", "brand")} == {tax}
        clock.advance(hours=-2)
    assert campaign.verify(rules=True).ok
    assert mailbox.unread() == 6


def test_serve_plays_the_turn_and_delivers_it_by_itself(campaign, smtp, mailbox, opening):
    mailbox.receive(reply(opening["aurel"], "tax low"))
    campaign.set_deadline("in 2 seconds", "UTC", then="resolve")
    with serving(campaign.ledger.path):
        patience = time.monotonic() + 60
        while sum("turn 1 [" in mail["Subject"] and "for turn" not in mail["Subject"] for _, mail in smtp.mails) < 2:
            assert time.monotonic() < patience
            time.sleep(0.05)
    assert (campaign.status().turn, campaign.history().now.record["aurel"]["tax"]) == (2, "low")


def test_a_mistake_gets_its_errors_and_a_reply_to_those_mends_it(campaign, smtp, mailbox, opening):
    mailbox.receive(reply(opening["aurel"], "tax lwo\nrelief 5,000"))
    campaign.tick()
    (errors,) = smtp.take()["aurel"]
    assert ("not recorded" in errors["Subject"], orders(campaign)) == (True, {})
    assert "“tax lwo”" in text_of(errors)
    assert "quoted" not in text_of(errors)
    assert 'Did you mean "low"?' in text_of(errors)
    assert "turnledger " not in text_of(errors)
    mailbox.receive(reply(errors, "tax low\nrelief 5,000", subject="my orders, again"))
    campaign.tick()
    assert orders(campaign) == {"aurel": ["tax low", "relief 5,000"]}


@pytest.mark.parametrize("quote", ["> ", ""], ids=["quoted", "under a header"])
def test_a_mail_in_the_players_own_words_gets_a_block_to_send_back(campaign, smtp, mailbox, opening, quote):
    mailbox.receive(reply(opening["aurel"], "- Put up a temple\n- Hold a festival"))
    campaign.tick()
    (errors,) = smtp.take()["aurel"]
    text = errors.get_body(("plain",)).get_content().replace("\r", "")
    block = re.search(r"^Orders for Aurel, turn 1$.*?^End$", text, re.M | re.S)[0]
    assert "# Left out, as it is unclear: Hold a festival" in block
    assert orders(campaign) == {}
    answer = reply(errors, "")
    answer.set_content(f"{block}\n\n-----Original Message-----\n" + indent(text, quote))
    mailbox.receive(answer)
    campaign.tick()
    assert orders(campaign) == {"aurel": ["build temple"]}


def test_a_warning_quotes_its_order(campaign, smtp, mailbox, opening):
    mailbox.receive(reply(opening["aurel"], "relief 90,000,000"))
    campaign.tick()
    assert "Warnings - “relief 90,000,000”: " in text_of(smtp.take()["aurel"][0])


def test_a_deadline_that_has_closed_the_orders_is_not_announced(campaign, smtp, opening, clock):
    campaign.set_deadline("in 1 minute", "UTC")
    clock.advance(minutes=2)
    assert {delivery.kind for delivery in campaign.tick().deliveries} == {"lock"}


@pytest.mark.parametrize("text", ["", "Thanks!"])
def test_a_reply_with_no_orders_leaves_those_on_record(campaign, smtp, mailbox, opening, text):
    campaign.submit("tax low", "Aurel")
    mailbox.receive(reply(opening["aurel"], text))
    campaign.tick()
    assert orders(campaign) == {"aurel": ["tax low"]}
    assert "Your orders on record for turn 1" in text_of(smtp.take()["aurel"][0])


def test_the_senders_address_is_not_enough(campaign, smtp, mailbox, opening):
    guessed = re.sub(r"-\w{4}", "-0000", key_of(opening["aurel"]))
    for subject in ("Orders", f"Orders [{guessed}]"):
        mailbox.receive(new_mail("aurel@example.org", subject, "Orders for Aurel\ntax high"))
    campaign.tick()
    assert (orders(campaign), smtp.take()) == ({}, {})
    assert "Aurel showed no valid key" in campaign.deliveries()[0].problems[0]


def test_a_key_is_for_one_actor_and_receipts_go_to_the_address_on_record(campaign, smtp, mailbox, opening):
    mailbox.receive(reply(opening["brand"], "Orders for Aurel\ntax high", Reply_To="elsewhere@example.org"))
    mailbox.receive(reply(opening["aurel"], "tax high", sender="brand@example.org"))
    campaign.tick()
    receipts = {name: text_of(mail) for name, (mail,) in smtp.take().items()}
    assert (orders(campaign), set(receipts)) == ({}, {"aurel", "brand"})
    assert "only Brand may be ordered for" in receipts["brand"]
    assert "A mail from brand@example.org showed your key" in receipts["aurel"]


def test_a_key_is_in_no_body_and_is_never_recorded(campaign, mailbox, opening):
    key = key_of(opening["aurel"])
    assert not [part for part in opening["aurel"].walk() if key.encode() in (part.get_payload(decode=True) or b"")]
    mailbox.receive(reply(opening["aurel"], f"tax low  # {key}\nask: Is {key.upper()} my key?"))
    campaign.fetch()
    assert len(orders(campaign)["aurel"]) == 2
    assert key.encode() not in b"".join(Exporter(campaign.ledger)).lower()


@pytest.mark.parametrize("command", [Campaign.lock, Campaign.resolve])
def test_a_closed_turns_key_is_told_that_it_is_too_late(campaign, smtp, mailbox, opening, command):
    command(campaign)
    campaign.send()
    smtp.take()
    mailbox.receive(reply(opening["aurel"], "tax high"))
    campaign.tick()
    assert (orders(campaign), "too late" in text_of(smtp.take()["aurel"][0])) == ({}, True)


def test_orders_that_came_too_late_count_once_the_gm_gives_more_time(campaign, smtp, mailbox, opening):
    campaign.set_deadline("in 1 day", "UTC")
    campaign.lock()
    for name in ("aurel", "brand"):
        mailbox.receive(reply(opening[name], "tax high"))
    campaign.tick()
    campaign.extend_deadline("Aurel", "1h")
    campaign.tick()
    assert orders(campaign) == {"aurel": ["tax high"]}


@pytest.mark.parametrize(
    ("text", "recorded"),
    [
        ("Hi GM,\n\ntax low\nrelief 5,000\n\nThanks!\nAnn\n\nSent from my iPhone", ["tax low", "relief 5,000"]),
        ("tax low\nCheers, Ann", ["tax low"]),
        ("Hello!\nMore orders for Aurel\ntax low", ["tax low"]),
        ("tax low\nThanks\nrelief 5,000", None),
        ("Hi, tax low\nrelief 5,000", None),
        ("Hello GM\nThanks!", None),
    ],
)
def test_a_greeting_and_a_sign_off_are_passed_over_but_never_an_order(campaign, mailbox, opening, text, recorded):
    mailbox.receive(reply(opening["aurel"], text))
    campaign.fetch()
    assert orders(campaign).get("aurel") == recorded


def test_a_replaced_key_is_dead_and_the_new_one_is_sent(campaign, smtp, mailbox, opening):
    campaign.replace_mail_key("Aurel")
    mailbox.receive(reply(opening["aurel"], "tax high"))
    campaign.tick()
    ((again,),) = smtp.take().values()
    assert orders(campaign) == {}
    mailbox.receive(reply(again, "tax low"))
    campaign.fetch()
    assert orders(campaign) == {"aurel": ["tax low"]}


@pytest.mark.parametrize(
    "headers",
    [
        {"Auto_Submitted": "auto-replied"},
        {"X_Autoreply": "yes"},
        {"Precedence": "bulk"},
        {"Return_Path": "<>"},
        {"sender": "MAILER-DAEMON@example.org"},
    ],
)
def test_a_robot_is_never_answered(campaign, smtp, mailbox, opening, headers):
    mailbox.receive(reply(opening["aurel"], "tax high", **headers))
    campaign.tick()
    assert (orders(campaign), smtp.take()) == ({}, {})


def test_a_bounce_is_not_answered_and_shows_as_a_failure(campaign, smtp, mailbox, opening):
    mailbox.receive(
        b"From: Mail Delivery <mailer-daemon@example.org>\r\nSubject: Undelivered\r\n"
        b'Content-Type: multipart/report; report-type=delivery-status; boundary="b"\r\n\r\n'
        b"--b\r\nContent-Type: message/delivery-status\r\n\r\nAction: failed\r\nStatus: 5.1.1\r\n\r\n"
        b"--b\r\nContent-Type: message/rfc822\r\n\r\n" + opening["brand"].as_bytes() + b"\r\n--b--\r\n"
    )
    campaign.tick()
    failed = [each for each in campaign.deliveries()[0].deliveries if each.status == "failed"]
    assert ([(each.name, "5.1.1" in each.error) for each in failed], smtp.take()) == ([("Brand", True)], {})


def test_the_gms_other_mail_is_left_unread_and_unanswered(campaign, smtp, mailbox, opening):
    mailbox.receive(new_mail("aunt@example.org", "Your order of socks", "Orders for Aurel\ntax high"))
    assert campaign.tick().fetched.taken == []
    assert (mailbox.unread(), orders(campaign), smtp.take()) == (1, {}, {})


def test_a_mail_counts_once_even_if_it_comes_twice_or_the_folder_is_renumbered(unconnected, smtp, mailbox):
    campaign = unconnected

    def new_folder():
        with mailbox.session() as imap:
            imap.delete("Game")
            imap.create("Game")

    new_folder()
    campaign.connect_mail(smtp.url, mailbox.address, f"{mailbox.url}/Game", "hunter2 XYZZY")
    campaign.send()
    report = smtp.take()["aurel"][0]
    gift, later = (reply(report, f"More orders for Aurel\ngive {amount} to Brand") for amount in (100, 200))
    for mail in (gift, gift, gift):
        mailbox.receive(mail, "Game")
    campaign.tick()
    new_folder()
    for mail in (later, gift):
        mailbox.receive(mail, "Game")
    campaign.tick()
    assert orders(campaign) == {"aurel": ["give 100 to Brand", "give 200 to Brand"]}
    assert len(smtp.take()["aurel"]) == 2


def test_orders_stay_open_while_the_mailbox_cannot_be_reached(campaign, mailbox, opening, clock, monkeypatch):
    campaign.set_deadline("in 1 day", "UTC", then="resolve")
    mailbox.receive(reply(opening["aurel"], "tax low"))
    clock.now += timedelta(days=2)
    with monkeypatch.context() as patch:
        patch.setattr("imapclient.IMAPClient.select_folder", lambda *_, **__: (_ for _ in ()).throw(TimeoutError()))
        assert "Orders stay open" in campaign.tick().waiting
        assert "did not answer" in campaign.status().delivery[0].problems[0]
    campaign.tick()
    assert (campaign.history().now.record["aurel"]["tax"], campaign.status().delivery[0].problems) == ("low", [])


def test_after_a_restore_no_mail_is_missed(campaign, smtp, mailbox, opening, tmp_path):
    campaign.backup(tmp_path / "backup")
    mailbox.receive(reply(opening["aurel"], "tax low"))
    campaign.fetch()
    campaign.resolve()
    campaign.send()
    second = smtp.take()
    mailbox.receive(reply(second["aurel"][-1], "tax high"))
    campaign.tick()
    Campaign.restore(campaign.ledger.path, tmp_path / "backup")
    mailbox.receive(reply(second["brand"][-1], "relief 5,000"))
    campaign.tick()
    assert orders(campaign) == {"aurel": ["tax low"]}
    assert any("The GM restored a backup" in text_of(mail) for mail in smtp.take()["brand"])
    campaign.resolve()
    campaign.tick()
    assert orders(campaign) == {"aurel": ["tax high"], "brand": ["relief 5,000"]}


def test_a_word_of_thanks_is_not_told_to_send_its_orders_again(campaign, smtp, mailbox, opening):
    for text in ("tax high", "Thanks, got it!"):
        mailbox.receive(reply(opening["aurel"], text))
        campaign.tick()
    receipt = smtp.take()["aurel"][-1]
    assert "are unchanged" in receipt["Subject"] and "Your earlier orders stand" in text_of(receipt)
    assert orders(campaign) == {"aurel": ["tax high"]}
