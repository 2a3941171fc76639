"""Sending through a server that refuses, hangs or is away, and by workers that race or are killed."""

import subprocess
import sys

import pytest

from tests.mail_servers import reply, text_of


def statuses(deliveries):
    return {each.recipient: each.status for each in deliveries}


def command(campaign, *words):
    arguments = [sys.executable, "-m", "turnledger.commands.cli", "-L", campaign.ledger.path, *words]
    return subprocess.Popen(arguments, stdout=subprocess.DEVNULL)


@pytest.mark.parametrize(
    ("fault", "status"), [("450 Busy", "waiting"), ("550 No such user", "failed"), ("hang", "waiting")]
)
def test_trouble_with_one_player_holds_up_no_other_and_loses_nothing(campaign, smtp, monkeypatch, fault, status):
    monkeypatch.setattr("turnledger.commands.mail.settings.TIMEOUT_SECONDS", 1.5 if fault == "hang" else 20)
    smtp.faults["aurel@example.org"] = fault
    assert statuses(campaign.send()) == {"aurel": status, "brand": "sent"}
    (unsent,) = (each for each in campaign.status().delivery[0].deliveries if each.status != "sent")
    assert ("did not answer" if fault == "hang" else fault) in unsent.error
    smtp.faults.clear()
    assert statuses(campaign.send()) == {"aurel": "sent"}
    assert {name: len(mails) for name, mails in smtp.take().items()} == {"aurel": 1, "brand": 1}


def test_an_outage_loses_no_turns_report(campaign, smtp, opening, shell):
    smtp.stop()
    for _ in range(2):
        campaign.resolve()
        assert set(statuses(campaign.tick().deliveries).values()) == {"waiting"}
    assert "Waiting: the report of turn 1 to Aurel and Brand, by mail. Cannot send through" in shell("status")
    shell("send", status=1)
    smtp.start()
    assert "Sent: the report of turn 2" in shell("tick")
    subjects = [mail["Subject"].partition(" [")[0] for mail in smtp.take()["aurel"]]
    assert subjects == ["The Sundered Vale: turn 1", "The Sundered Vale: turn 2"]


def test_a_kill_between_sending_and_noting_it_sends_the_same_mail_again(campaign, smtp):
    with command(campaign, "send") as sender:
        smtp.after_data = lambda: (sender.kill(), sender.wait())
    smtp.after_data = None
    campaign.send()
    mails = smtp.take()
    first, again = mails["aurel"]
    assert (first["Message-ID"], len(mails["brand"])) == (again["Message-ID"], 1)


def test_a_kill_between_recording_a_mail_and_noting_it_records_it_once(campaign, smtp, mailbox, opening, monkeypatch):
    mailbox.receive(reply(opening["aurel"], "More orders for Aurel\ngive 100 to Brand"))
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr("turnledger.commands.delivery.outbox.Outbox.add", lambda *_: sys.exit())
        campaign.fetch()
    campaign.tick()
    assert campaign.status().actors[0].orders == ["give 100 to Brand"]
    assert "give 100 to Brand" in text_of(smtp.take()["aurel"][0])


def test_two_workers_that_tick_at_once_play_one_turn_and_send_each_mail_once(campaign, smtp, mailbox, opening, clock):
    clock.advance(days=-30)
    campaign.set_deadline("in 1 day", "UTC", every="7d", then="resolve")
    mailbox.receive(reply(opening["aurel"], "tax low"))
    assert [worker.wait() for worker in [command(campaign, "tick") for _ in range(2)]] == [0, 0]
    campaign.send()
    assert (campaign.status().turn, campaign.history().now.record["aurel"]["tax"]) == (2, "low")
    ids = [mail["Message-ID"] for _, mail in smtp.mails]
    assert len(ids) == len(set(ids))
    assert sum("Vale: turn 1 [" in mail["Subject"] for _, mail in smtp.mails) == 2


def test_a_report_has_the_map_as_its_player_knows_it(campaign, opening):
    (picture,) = opening["brand"].iter_attachments()
    assert picture.get_content() == campaign.map_svg(0, "Brand").encode()


@pytest.mark.parametrize("address", ["a@example.org, b@example.org", "no address", "a@b@c"])
def test_a_bad_address_fails_alone_and_the_mended_one_gets_the_report(campaign, smtp, address):
    campaign.rule(f"set Aurel email {address}", "A slip")
    assert statuses(campaign.send()) == {"aurel": "failed", "brand": "sent"}
    campaign.rule("set Aurel email Ann <ann@example.org>", "Mended")
    assert (statuses(campaign.send()), set(smtp.take())) == ({"aurel": "sent"}, {"ann", "brand"})
