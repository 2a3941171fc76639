from decimal import Decimal

import pytest

from tests.campaigns import RULE_SETS, actors_of
from tests.commands.stories import TURNS, outcomes, plain_text
from turnledger.commands import Refusal
from turnledger.domain import events as ev
from turnledger.domain.dice import commitment, key_for
from turnledger.domain.engine.view import MANY_ACTORS
from turnledger.projections.arithmetic import roll_sum
from turnledger.projections.formats import FORMATS
from turnledger.projections.report.accounts import HIDDEN_CAUSE


def test_a_report_tells_every_outcome_and_roll_that_its_reader_sees(played):
    for viewer in ("public", "gm", actors_of(played)[0]):
        for turn in range(1, TURNS + 1):
            text = plain_text(played.report_document(turn, viewer))
            for outcome, sentence in outcomes(played, viewer, turn, turn):
                if outcome.kind != "computed":
                    assert (outcome.figures["reason"] if outcome.kind == "order_failed" else sentence) in text
            for _, roll in played.history().seen(viewer, turn, turn):
                if isinstance(roll, ev.Roll):
                    assert f"{roll_sum(roll)}  {roll.id}" in text


@pytest.mark.parametrize("format", FORMATS)
def test_the_public_report_has_every_public_sentence_in_every_format(played, format):
    text = plain_text(played.report_document(TURNS, pictures=format == "html"), format)
    assert [s for o, s in outcomes(played, "public", TURNS, TURNS) if o.kind != "computed" and s not in text] == []


def test_accounts_run_from_one_turns_balance_to_the_next(played):
    treasury = played.rules.treasury
    for turn in range(1, TURNS + 1):
        before, after = played.show(turn=turn - 1).entities, played.show(turn=turn).entities
        for report, _ in played.reports(turn):
            assert (report.viewer in [each.actor for each in report.told.accounts]) == (
                bool(treasury) and report.viewer != "public"
            )
            for account in report.told.accounts:
                balance = account.opening
                assert balance == before[account.actor][treasury.field]
                for posting in account.postings:
                    balance += posting.change
                    assert posting.balance == balance
                assert balance == account.closing == after[account.actor][treasury.field]


def test_money_that_moves_for_a_hidden_reason_is_in_the_accounts(make, monkeypatch):
    campaign = make()
    payer, receiver, _ = actors_of(campaign)
    # The gift is recorded as a rule set would record a theft: the victim sees the loss alone.
    monkeypatch.setattr("turnledger.domain.orders.common.among", lambda giver, _: giver)
    campaign.submit(f"give 7 to {receiver}: hush", payer)
    campaign.resolve()
    (account,) = campaign.report(viewer=receiver).told.accounts
    assert (7, HIDDEN_CAUSE) in [(posting.change, posting.why.text) for posting in account.postings]
    assert account.opening + sum(posting.change for posting in account.postings) == account.closing
    assert "gave" not in [posting.why.kind for posting in account.postings]
    assert "hush" not in plain_text(campaign.report_document(viewer=receiver))


def test_each_order_has_its_result_or_why_it_failed(make):
    campaign = make()
    giver, receiver, _ = actors_of(campaign)
    campaign.submit("tax low", giver)
    campaign.submit(f"give 5 to {receiver}\ngive 900,000,000 to {receiver}", giver)
    assert [order.status for order in campaign.report(1, giver).told.orders] == ["pending", "pending"]
    campaign.resolve()
    done, failed = campaign.report(viewer=giver).told.orders
    assert (done.status, [line.kind for line in done.results]) == ("done", ["gave"])
    assert (failed.status, failed.results) == ("failed", [])
    assert "900,000,000" in failed.reason
    assert failed.reason in plain_text(campaign.report_document(viewer=giver))


def test_before_any_turn_the_report_is_the_opening_one(make):
    campaign = make()
    report = campaign.report(viewer=actors_of(campaign)[0])
    assert (report.stage, report.turn, list(report.commitments)) == ("opening", 0, [1])
    assert len(report.standings.rows) == 3
    assert report.template.splitlines()[0].endswith("turn 1")
    with pytest.raises(Refusal, match="Turn 2 has not been resolved"):
        campaign.report(2)


def test_what_the_gm_does_after_a_resolve_is_in_the_next_report_printed(make):
    campaign = make(turns=1)
    actor = actors_of(campaign)[0]
    campaign.note("A comet.", public=True)
    campaign.rule(f"add {actor} treasury 11", "A legacy.", to=actor)
    campaign.roll("2d6", "the omens", public=True)
    text = plain_text(campaign.report_document(viewer=actor))
    assert all(words in text for words in ("A comet.", "A legacy.", "+11", "the omens"))
    assert "A comet." not in plain_text(campaign.report_document(1))
    campaign.resolve()
    assert "A comet." in plain_text(campaign.report_document())


def test_a_ruling_shows_its_change_without_a_reason_that_was_not_addressed(make):
    campaign = make()
    actor = actors_of(campaign)[0]
    campaign.rule(f"add {actor} treasury 11", "A bribe.")
    text = plain_text(campaign.report_document(viewer=actor))
    assert "changes by +11" in text
    assert "bribe" not in text


def test_whatever_bends_the_record_is_a_public_notice(make):
    campaign = make(turns=1)
    actor = actors_of(campaign)[0]
    campaign.lock()
    campaign.unlock("a late post")
    campaign.lock("Friday's lottery")
    campaign.rule(f"add {actor} treasury 1", "secret")
    campaign.resolve(beacon="4 8 15", dice="*/initiative = 3")
    campaign.undo("the wrong file")
    assert "undid the command “resolve” in turn 2: “the wrong file”" in plain_text(campaign.report_document())
    campaign.resolve()
    notices = " ".join(campaign.report().told.notices)
    for words in ("a late post", "Friday's lottery", "after orders were locked", "4 8 15", "table dice", "wrong file"):
        assert words in notices


def test_a_promotion_is_announced_with_its_flags(make):
    campaign = make(turns=2)
    actor, former = actors_of(campaign)[0], campaign.head
    campaign.whatif("hidden-name", 1, orders=f"orders for {actor}\ntax high")
    side = plain_text(campaign.on("hidden-name").report_document())
    assert "not canon" in side
    assert "hidden-name" not in side
    campaign.promote("hidden-name", "a misread order")
    text = plain_text(campaign.report_document())
    assert all(words in text for words in ("from turn 1 on", "a misread order", "locked or rolled for", former))
    assert "not canon" not in text
    assert "stopped being canon" in plain_text(campaign.on("main").report_document())


def test_only_a_seeded_campaign_says_that_it_is(make):
    assert "seeded" in plain_text(make(seed="hunter2").report_document())
    assert "seeded" not in plain_text(make(seed=None).report_document())
    assert "hunter2" not in plain_text(make(seed="hunter2").report_document(viewer="gm"))


def test_an_old_turns_report_keeps_its_head_figures_and_commitments(make):
    campaign = make()
    actor = actors_of(campaign)[0]
    secret = campaign.history().now.dice.secret
    campaign.resolve()
    then = campaign.report(viewer=actor)
    assert then.head == campaign.head
    assert then.commitments[1] == {name: commitment(key_for(secret, name)) for name in ("public", actor)}
    campaign.autoplay(2)
    later = campaign.report(1, actor)
    assert (later.head, later.commitments, later.told) == (then.head, then.commitments, then.told)
    assert (later.standings.rows, later.template) == (then.standings.rows, "")


def test_the_gms_own_fields_are_shown_to_their_audience(make):
    fields = {"player": {"type": "text", "audience": "public"}, "debt": {"type": "number", "audience": "gm"}}
    campaign = make(fields={"realm": fields})
    actor = actors_of(campaign)[0]
    campaign.rule([f"set {actor} player Robin", f"set {actor} debt 987.25"], "records")
    campaign.autoplay(2)
    assert "Robin" in plain_text(campaign.report_document())
    assert "987.25" not in plain_text(campaign.report_document(viewer=actor))
    assert Decimal("987.25") in campaign.report(viewer="gm").sheets[-1].rows[0]


def test_standings_have_only_public_fields_and_rank_by_the_first(played):
    table, public = played.report().standings, played.show(viewer="public").entities
    assert table.fields == [name for name in played.rules.standings if name in public[actors_of(played)[0]]]
    assert all(row.values == [public[row.actor][name] for name in table.fields] for row in table.rows)
    firsts = [row.values[0] for row in table.rows]
    assert [row.rank for row in table.rows] == [1 + sum(other > first for other in firsts) for first in firsts]


@pytest.mark.parametrize("rules", RULE_SETS)
def test_a_whole_report_sent_back_as_it_stands_keeps_standing_orders_and_adds_none(make, rules):
    campaign = make(rules)
    actor, other, _ = actors_of(campaign)
    campaign.submit("every turn: ask: What news? # of the war\nask: Only once.", actor)
    campaign.autoplay(1)
    for sender, expected in ((actor, 1), (other, 0)):
        (receipt,) = campaign.submit(plain_text(campaign.report_document(viewer=sender)), sender).receipts
        assert (len(receipt.understood), receipt.ended, receipt.replaced) == (expected, [], [])
    assert [order.standing for order in campaign.history().now.orders[actor]] == [True]


def test_the_template_keeps_orders_already_sent_and_sets_aside_those_no_longer_possible(make):
    campaign = make()
    actor, gone, renamed = actors_of(campaign)
    campaign.submit(f"every turn: give 1 to {gone}\nevery turn: give 2 to {renamed}\ntax high", actor)
    campaign.rule([f"remove {gone}", f"set {renamed} name New Name", f"set {actor} name Turn 9: Ours"], "changes")
    template = campaign.report(viewer=actor).template
    assert f"# No longer possible: give 1 to {gone}" in template
    (receipt,) = campaign.submit(template).receipts
    assert (receipt.understood[0], len(receipt.understood)) == ("every turn: give 2 to New Name", 2)
    assert receipt.ended == [f"give 1 to {gone}"]


def test_the_template_never_has_the_autoplayers_orders_and_is_withheld_while_locked(make):
    campaign = make()
    actor = actors_of(campaign)[0]
    campaign.rule(f"set {actor} npc true", "away")
    campaign.lock()
    assert campaign.history().now.orders[actor]
    assert campaign.report(viewer=actor).template == ""
    campaign.unlock("back")
    assert campaign.check(campaign.report(viewer=actor).template).receipts[0].understood == []


def test_in_mid_turn_the_template_adds_to_the_orders_in_force(make):
    campaign = make()
    actor = actors_of(campaign)[0]
    campaign.submit("every turn: tax high", actor)
    campaign.resolve(through=campaign.rules.phases[0].name)
    (receipt,) = campaign.submit(campaign.report(viewer=actor).template).receipts
    assert (receipt.more, receipt.ended) == (True, [])


def test_one_who_left_during_the_turn_gets_a_last_report(make):
    campaign = make(turns=1)
    gone = actors_of(campaign)[0]
    campaign.rule(f"remove {gone}", "left")
    campaign.resolve()
    assert [report.template for report, _ in campaign.reports() if report.viewer == gone] == [""]
    campaign.resolve()
    assert gone not in [report.viewer for report, _ in campaign.reports()]


@pytest.mark.parametrize("rules", RULE_SETS)
def test_in_a_large_campaign_an_actor_loses_none_of_its_own_news(make, rules):
    campaign = make(rules, 2, actors=MANY_ACTORS + 2)
    reports = {report.viewer: (report, document) for report, document in campaign.reports()}
    public = {sentence for _, sentence in outcomes(campaign, "public", 2, 2)}
    for actor in actors_of(campaign)[::9]:
        report, document = reports[actor]
        text = plain_text(document)
        assert report == campaign.report(viewer=actor)
        assert len(report.standings.rows) <= 11
        assert not report.standings.rows or actor in [row.actor for row in report.standings.rows]
        for outcome, sentence in outcomes(campaign, actor, 2, 2):
            if outcome.kind not in ("computed", "order_failed") and (outcome.actor == actor or sentence not in public):
                assert sentence in text
