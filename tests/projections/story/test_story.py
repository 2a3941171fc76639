"""Reports and the chronicle as a story: what leads, what is folded, and where an answer is told."""

import re
from itertools import groupby

import pytest

from tests import courts
from tests.campaigns import RULE_SETS
from tests.commands.stories import plain_text
from tests.vale import QUIET
from turnledger.commands import Campaign
from turnledger.domain.registry import rule_set
from turnledger.projections.formats import write, write_parts
from turnledger.projections.sentences import figures_in
from turnledger.projections.story.model import Deed
from turnledger.projections.story.prose import ProseWriter
from turnledger.projections.templates import TemplateNarrator, facts_of, faults_of

ACTION, ANSWER = "We besiege the old fort", "It falls in nine days."


def story(campaign, **options):
    return plain_text(campaign.chronicle_document(routine=False, **options))


def play(campaign, orders="", **options):
    if orders:
        campaign.submit(orders)
    campaign.resolve(dice=QUIET, **options)


@pytest.mark.parametrize("hold", [False, True])
def test_an_answer_is_told_once_beside_its_action_in_the_turn_of_the_action(stored_vale, hold):
    play(stored_vale, f"Orders for Aurel\naction: {ACTION}", hold=hold)
    stored_vale.rule([f"answer: {ANSWER}", "add Aurel treasury 7"], "a siege", answers="1/aurel/acted")
    assert plain_text(stored_vale.report_document(viewer="Aurel")).count(ANSWER) == 1
    for _ in range(1 + hold):
        stored_vale.resolve()
    first, second = (plain_text(stored_vale.report_document(turn, "Aurel")) for turn in (1, 2))
    assert (first.count(ANSWER), ANSWER in second) == (1, False)
    assert f"{ACTION} — done\n    The GM: “{ANSWER}”" in first
    [account] = stored_vale.report(1 if hold else 2, "Aurel").told.accounts
    assert 7 in [posting.change for posting in account.postings], "money is booked when it moved"
    chronicle = plain_text(stored_vale.chronicle_document(viewer="Aurel"))
    assert chronicle.count(ANSWER) == 1
    assert re.search(rf"Spring, year 1\n.*{ACTION}\s+— Aurel\s+> {ANSWER}.*Summer, year 1", chronicle, re.S)
    assert "1/aurel/acted" not in chronicle
    assert ANSWER not in plain_text(stored_vale.chronicle_document(viewer="Brand"))


def test_a_late_answer_is_told_when_it_is_given_with_its_question(stored_vale):
    play(stored_vale, f"Orders for Aurel\nask: {ACTION}")
    play(stored_vale)
    stored_vale.rule(f"answer: {ANSWER}", "at last", answers="1/aurel/asked")
    play(stored_vale)
    reports = [plain_text(stored_vale.report_document(turn, "Aurel")) for turn in (1, 2, 3)]
    assert [report.count(ANSWER) for report in reports] == [0, 0, 1]
    assert f"{ACTION}”\n    The GM: “{ANSWER}”" in reports[2]


def test_a_change_of_owner_by_ruling_is_news_and_other_rulings_stay_out_of_the_story(stored_vale):
    stored_vale.rule(["set 0302 owner Aurel", "set Aurel motto none", "set Brand motto Onward"], "private")
    play(stored_vale)
    news = "Possession of the forest south of Brand's capital (0302) passes from Brand to Aurel."
    report = plain_text(stored_vale.report_document())
    assert f"News\n----\n- {news}" in report
    assert "Nothing of note" not in report
    assert news in story(stored_vale)
    assert "motto" not in story(stored_vale)
    assert "is set up" not in plain_text(stored_vale.chronicle_document())


def test_rulings_keep_their_order_whether_or_not_their_reasons_are_shown(stored_vale):
    for motto, public in (("First", False), ("Second", True), ("Third", False)):
        stored_vale.rule(f"set Aurel motto {motto}", "why", public=public)
    play(stored_vale)
    assert re.findall(r"motto of Aurel to (\w+)", plain_text(stored_vale.report_document())) == [
        "First",
        "Second",
        "Third",
    ]


def test_headlines_and_then_prose_lead_the_turn(stored_vale):
    stored_vale.submit("Orders for Aurel\nbuild temple\nproclaim: We build.\nstory: We doubt.")
    stored_vale.note("Wolves howl.", public=True)
    stored_vale.note("The king is dead.", public=True, headline=True)
    stored_vale.note("The heir lives.", to="Aurel", headline=True)
    play(stored_vale)
    for text in (story(stored_vale), plain_text(stored_vale.report_document())):
        assert re.search(r"The king is dead.*Wolves howl.*We build.*completes the temple", text, re.S)
        assert "doubt" not in text and "heir" not in text
    assert "The heir lives. (to you)" in story(stored_vale, viewer="Aurel")


def test_repeats_are_folded_and_places_go_by_the_nearest_name(stored_vale):
    stored_vale.rule("set 0101 name Highkeep", "a charter")
    play(stored_vale)
    play(
        stored_vale, "Orders for Aurel\nhold simple festival\nbuild roads 0102\nOrders for Brand\nhold simple festival"
    )
    text = story(stored_vale)
    assert "Aurel and Brand hold festivities." in text
    assert "Aurel lays a road through the forest south of Highkeep (0102)." in text


def test_a_war_is_followed_across_turns_and_a_reign_keeps_to_its_actor(stored_vale):
    stored_vale.rule(["create realm Cinder alignment=CN", "set 0201 owner Aurel", "set Aurel military 5"], "setup")
    for target in ("0302", "0301"):
        stored_vale.submit(f"Orders for Aurel\nmake war on {target}\nOrders for Cinder\nproclaim: Far away.")
        stored_vale.resolve(dice=f"{QUIET}\naurel/war = 20")
    [thread] = stored_vale.chronicle().threads
    assert (thread.title, [moment.turn for moment in thread.moments]) == ("The war between Aurel and Brand", [1, 2])
    assert re.search(
        r"A war breaks out between Aurel and Brand.*The war between Aurel and Brand goes on", story(stored_vale), re.S
    )
    reign = story(stored_vale, reign="Brand")
    assert "the reign of Brand" in reign and "from Brand" in reign and "Far away" not in reign


@pytest.mark.parametrize(
    ("template", "deeds", "told"),
    [
        ("{actor} fortifies its {x}.", "A:port B:port C:port", "A, B and C fortify their port."),
        ("{actor} launches {x} ships.", "A:2 B:2", "A and B each launch 2 ships."),
        ("{actor} marches on {x}.", "A:X A:Y", "A marches on X and Y."),
        ("{actor} raises its {x} again.", "A:chi B:army", "A raises its chi again, and B its army again."),
        (
            "Fire strikes {actor} at {x}.",
            "A:X B:Y C:Z",
            "Fire strikes A at X; fire strikes B at Y; fire strikes C at Z.",
        ),
    ],
)
def test_any_rule_sets_sentences_are_folded_by_their_shape(template, deeds, told):
    narrator = TemplateNarrator(rule_set("houses"), str)
    narrator.wordings = lambda _: (template,)
    deeds = [Deed("x", actor, {"actor": actor, "x": x}, 1) for actor, x in (each.split(":") for each in deeds.split())]
    assert [sentence.text for sentence in ProseWriter(narrator).sentences(deeds)] == [told]


@pytest.mark.parametrize("rules", RULE_SETS)
def test_a_wording_uses_only_its_outcomes_figures_and_keeps_private_ones_optional(rules):
    found = rule_set(rules)
    narrator = TemplateNarrator(found, str)
    assert found.storytelling.wordings.keys() <= facts_of(found).keys()
    for kind, fact in facts_of(found).items():
        for wording in narrator.wordings(kind):
            assert list(faults_of(wording, fact)) == [], wording
            assert figures_in(wording) or not figures_in(fact.says) or kind == "milestone"


def repeated_patterns(campaign):
    """The sentences that the public's or the GM's chronicle has three times running, but for names and numbers."""
    names = "|".join(re.escape(fields["name"]) for fields in campaign.history().now.record.values())
    for viewer in ("public", "gm"):
        scenes = campaign.chronicle(viewer=viewer).scenes
        told = [each.text for scene in scenes for paragraph in scene.news for each in paragraph if each.text]
        patterns = [re.sub(rf"{names}|\d+", "_", text) for text in told]
        yield from (pattern for pattern, run in groupby(patterns) if len(list(run)) > 2)


def test_no_sentence_pattern_comes_three_times_running(played):
    assert list(repeated_patterns(played)) == []


@pytest.mark.parametrize("rules", ["blank", "factions", "freeform", "frontier", "quest"])
def test_a_shipped_rule_file_varies_its_sentences(make, rules):
    campaign = make(rules, turns=6)
    assert list(repeated_patterns(campaign)) == []
    told = story(campaign, viewer="gm")
    others = (wording for each in campaign.rules.storytelling.wordings.values() for wording in each[1:])
    assert any(max(re.split(r"\{.*?\}", wording), key=len) in told for wording in others)


def test_a_brief_report_is_one_message_with_the_commitments(played):
    for report, document in played.reports(brief=True):
        [message] = write_parts(document, "discord")
        assert report.commitments[report.turn + 1][report.viewer] in message


def test_a_brief_report_gives_up_others_news_and_long_words_before_the_results_of_orders(stored_vale):
    stored_vale.submit("Orders for Brand\n" + "\n".join(f"proclaim: {n} {'*hear* ' * 200}" for n in range(30)))
    play(stored_vale, f"Orders for Aurel\naction: {'march ' * 500}\ngive 900,000 to Brand\ntax low")
    stored_vale.rule(f"answer: {ANSWER}", "a siege", answers="1/aurel/acted")
    text = write(stored_vale.report_document(viewer="Aurel", brief=True), "discord")
    assert len(text) <= 2000
    assert all(
        words in text
        for words in (ANSWER, "failed. That costs", "Tax: medium → low", "orders for turn 2", "more items")
    )


@pytest.mark.parametrize(
    ("offerer", "orders"),
    [
        ("Aurel to Brand", "Orders for Brand\naccept Pact\nOrders for Aurel\nattack 0201"),
        ("Brand to Aurel", "Orders for Aurel\naccept Pact\nattack 0201"),
        ("Brand to Aurel", "Orders for Aurel\nattack 0201\naccept Pact"),
    ],
)
def test_a_treaty_that_is_breached_in_its_first_turn_is_told_before_the_attack(tmp_path, offerer, orders):
    (tmp_path / "setup.toml").write_text(courts.SETUP, encoding="utf-8")
    with Campaign.create(tmp_path / "campaign.ledger", tmp_path / "setup.toml", "seed") as campaign:
        campaign.submit("Orders for {}\noffer Pact to {}: peace".format(*offerer.split(" to ")))
        campaign.resolve()
        campaign.submit(orders)
        campaign.resolve(dice="*/war = 20")
        texts = [story(campaign, viewer=viewer) for viewer in ("public", "aurel", "brand", "gm")]
        texts += [plain_text(document) for brief in (False, True) for _, document in campaign.reports(brief=brief)]
    for text in (" ".join(text.split()) for text in texts):
        assert text.index("conclude “Pact”") < min(text.index("in breach of"), text.index("Aurel takes"))


def test_an_action_is_with_the_gm_in_the_full_and_the_brief_report_until_it_is_answered(stored_vale):
    def aurels_reports():
        reports = (each for brief in (False, True) for each in stored_vale.reports(brief=brief))
        return [plain_text(document) for report, document in reports if report.viewer == "aurel"]

    play(stored_vale, f"Orders for Aurel\naction: {ACTION}")
    assert [f"{ACTION} — with the GM" in text for text in aurels_reports()] == [True, True]
    stored_vale.rule(f"answer: {ANSWER}", "a siege", answers="1/aurel/acted")
    assert ["with the GM" in text for text in aurels_reports()] == [False, False]
