"""The work of a round of mail grows no faster than the mail."""

from tests.mail_servers import reply
from turnledger.domain.state import State


def test_more_replies_do_not_load_the_state_more_often(campaign, mailbox, opening, monkeypatch):
    restore, loads = State.restore, []
    monkeypatch.setattr(State, "restore", lambda snapshot: loads.append(1) or restore(snapshot))

    def loads_for(*texts):
        for text in texts:
            mailbox.receive(reply(opening["aurel"], text))
        loads.clear()
        assert sum("are recorded" in line for line in campaign.fetch().taken) == len(texts)
        return len(loads)

    assert 0 < loads_for("tax low") == loads_for("tax high", "relief 1,000", "relief 2,000")


def test_a_lock_between_two_replies_is_noticed(campaign, mailbox, opening, monkeypatch):
    for name in ("aurel", "brand"):
        mailbox.receive(reply(opening[name], "tax low"))
    monkeypatch.setattr("turnledger.commands.mail.replies.explain", lambda *_, **__: lock_once())

    def lock_once():
        if not campaign.history().now.lock:
            campaign.lock()
        return []

    assert campaign.fetch().taken == [
        "A mail from Aurel: orders for turn 1 are recorded.",
        "A mail from Brand: too late for turn 1.",
    ]
