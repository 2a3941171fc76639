"""What is sent to whom, on a channel that only keeps what it is given."""

import pytest

from turnledger.commands import Campaign, Refusal
from turnledger.commands.delivery import channel
from turnledger.commands.delivery.connections import ConnectionStore
from turnledger.projections.formats import write


class Recording(channel.Channel):
    name = "list"
    sent, error = None, None

    def describe(self):
        return "A list."

    def recipients(self, history):
        return {name: name for name in ("public", "aurel", "brand", "gm")}

    def send(self, message):
        if Recording.error:
            raise Recording.error
        Recording.sent.append(message)


@pytest.fixture
def sent(stored_vale, monkeypatch):
    """Connects the channel. Calling it sends what is due, and gives each message's text by recipient and kind."""
    monkeypatch.setattr(channel, "Recording", Recording, raising=False)
    monkeypatch.setitem(channel.CHANNELS, "list", f"{channel.__name__}:Recording")
    monkeypatch.setattr(Recording, "error", None)
    with ConnectionStore(stored_vale.ledger) as store:
        store.connect("list", {})

    def send(how=stored_vale.send):
        Recording.sent = []
        how()
        texts = {f"{each.recipient} {each.kind}": " ".join(write(each.document).split()) for each in Recording.sent}
        assert len(texts) == len(Recording.sent)
        return texts

    return send


def everyone(kind):
    return {f"{name} {kind}" for name in ("public", "aurel", "brand")}


def test_connecting_late_sends_only_the_latest_report_and_only_once(stored_vale, sent):
    for _ in range(3):
        stored_vale.resolve()
    texts = sent()
    assert (set(texts), sent()) == (everyone("report"), {})
    assert all(text.startswith("The Sundered Vale: turn 3") for text in texts.values())


def test_each_report_has_only_what_its_reader_may_see(stored_vale, sent):
    stored_vale.note("XYZZY", to="Brand")
    stored_vale.resolve()
    assert [name for name, text in sent().items() if "XYZZY" in text] == ["brand report"]


def test_a_branch_and_a_held_turn_send_nothing(stored_vale, sent):
    sent()
    stored_vale.fork("other", 0)
    stored_vale.on("other").resolve()
    stored_vale.resolve(hold=True)
    assert sent() == {}
    with pytest.raises(Refusal, match="A branch sends"):
        stored_vale.on("other").send()
    stored_vale.resolve()
    assert set(sent()) == everyone("report")


def test_a_report_that_is_late_does_not_give_away_the_held_turn_after_it(stored_vale, sent):
    stored_vale.resolve()
    stored_vale.resolve(hold=True)
    assert sent()["aurel report"].startswith("The Sundered Vale: turn 1 ")


def test_an_undo_sends_a_correction_and_the_turn_is_sent_again_when_it_is_resolved(stored_vale, sent):
    sent()
    stored_vale.resolve()
    sent()
    stored_vale.undo("A slip")
    texts = sent()
    assert (set(texts), "A slip" in texts["aurel correction"]) == (everyone("correction") | everyone("lock"), True)
    stored_vale.resolve()
    assert set(sent()) == everyone("report")


def test_a_report_that_was_undone_before_it_went_out_never_does(stored_vale, sent):
    sent()
    stored_vale.resolve()
    stored_vale.send(dry_run=True)
    stored_vale.undo("A slip")
    assert set(sent()) & everyone("report") == set()


def test_the_undo_of_something_private_is_told_only_to_those_who_knew(stored_vale, sent):
    sent()
    for audience in ({}, {"to": "Brand"}):
        stored_vale.note("A plot", **audience)
        stored_vale.undo("XYZZY")
    assert set(sent()) == {"brand correction"}


def test_a_promotion_sends_a_correction_and_the_new_report(stored_vale, sent):
    stored_vale.resolve()
    sent()
    stored_vale.whatif("other", 1, rulings="add Aurel treasury 1")
    stored_vale.promote("other", "A slip")
    texts = sent()
    assert set(texts) == everyone("correction") | everyone("report")
    assert "replaced the history from turn 1 on (“A slip”)" in texts["public correction"]


def test_a_restore_sends_a_correction(stored_vale, sent, tmp_path):
    sent()
    stored_vale.backup(tmp_path / "backup")
    stored_vale.resolve()
    sent()
    Campaign.restore(stored_vale.ledger.path, tmp_path / "backup", "The disk failed")
    assert "The disk failed" in sent()["aurel correction"]


def test_a_lock_sends_its_hash(stored_vale, sent):
    sent()
    head = stored_vale.lock("the lottery")
    assert {name for name, text in sent().items() if head in text and "lottery" in text} == everyone("lock")


def test_a_deadline_is_announced_unless_a_report_is_about_to_give_it(stored_vale, sent):
    stored_vale.set_deadline("in 3 days", "UTC")
    assert set(sent()) == everyone("report")
    stored_vale.set_deadline("in 4 days")
    stored_vale.extend_deadline("Brand", "1d")
    texts = sent()
    assert (set(texts), "Brand has until" in texts["aurel deadline"]) == (everyone("deadline"), True)


def test_answers_given_after_the_report_went_out_reach_the_asker_in_one_message(stored_vale, sent):
    stored_vale.submit("ask: Is it raining?\nask: Is it cold?", "Aurel")
    stored_vale.resolve()
    sent()
    for question in stored_vale.status().questions:
        if "Is it" in question.text:
            stored_vale.rule("answer: XYZZY", "Weather", answers=question.id)
    assert sent(lambda: stored_vale.tick(retry="due")) == {}
    ((name, text),) = sent().items()
    assert (name, text.count("XYZZY")) == ("aurel report", 2)


def test_a_late_answer_arrives_though_the_next_turn_is_resolved_before_anything_is_sent(stored_vale, sent):
    stored_vale.submit("ask: Is it raining?", "Aurel")
    stored_vale.resolve()
    sent()
    done = stored_vale.rule("answer: XYZZY", "Weather", answers="1/aurel/asked")
    assert "post them again" in done.warnings[0]
    stored_vale.resolve()
    Recording.sent = []
    stored_vale.send()
    assert [each.recipient for each in Recording.sent if "XYZZY" in write(each.document)] == ["aurel"]
    assert "turn 1 are in that turn's report" in write(stored_vale.report_document(2, "aurel", brief=True))


def test_a_tick_keeps_to_the_pause_that_a_service_asks_for(stored_vale, sent):
    Recording.error = channel.DeliveryError("Slow down.", outage=True, retry_after=600)
    sent()
    Recording.error = None
    assert (sent(stored_vale.tick), set(sent())) == ({}, everyone("report"))
