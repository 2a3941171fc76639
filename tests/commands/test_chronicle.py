import re
import tomllib

import pytest

from tests.campaigns import RULE_SETS, actors_of
from tests.commands.stories import TURNS, outcomes, plain_text
from tests.projections.formats.readers import tree
from turnledger.commands import Refusal
from turnledger.domain import events as ev
from turnledger.domain.registry import rule_set
from turnledger.projections import document as doc
from turnledger.projections.chronicle.model import Scene
from turnledger.projections.chronicle.scenes import SceneWriter
from turnledger.projections.formats import FORMATS, write
from turnledger.projections.sentences import HIDDEN, figures_in, fill
from turnledger.projections.story.deeds import DeedReader
from turnledger.projections.templates import TemplateNarrator, checked_templates, default_templates, facts_of, faults_of


def blocks_of(document, kind):
    return [block for block in doc.walk(document.blocks) if isinstance(block, kind)]


@pytest.mark.parametrize("format", FORMATS)
def test_every_public_outcome_has_its_sentence_in_every_format(played, format):
    text = plain_text(played.chronicle_document(pictures=format == "html"), format)
    sentences = {
        sentence for outcome, sentence in outcomes(played, "public", first=1) if not outcome.figures.get("text")
    }
    assert len(sentences) > 20
    assert [sentence for sentence in sentences if sentence not in text] == []


def test_an_actors_and_the_gms_chronicles_leave_nothing_out_either(played):
    for viewer in ("gm", actors_of(played)[0]):
        text = plain_text(played.chronicle_document(viewer=viewer))
        assert [s for o, s in outcomes(played, viewer, first=1) if s not in text and not o.figures.get("text")] == []
        assert HIDDEN not in text


@pytest.mark.parametrize("rules", RULE_SETS)
def test_every_declared_kind_of_outcome_has_a_well_formed_sentence(rules):
    for fact in facts_of(rule_set(rules)).values():
        assert list(faults_of(fact.says, fact)) == []
        names = figures_in(fact.says)
        required = {name for name in names if HIDDEN in fill(fact.says, dict.fromkeys(names - {name}, 2))}
        # Optional parts side by side may be alternatives, of which one is always there.
        for given in [names] if "][" in fact.says else [names, required]:
            sentence = fill(fact.says, dict.fromkeys(given, 2))
            ends_in_figure = re.search(r"\}(?:\]|\[.*\])?$", fact.says)
            assert sentence[0].isupper() or sentence[0] in "2“", sentence
            assert sentence[-1] in ".?!”" or ends_in_figure, sentence
            assert not re.search(r"  | [,.;:]|[,;:.][,;.]|^ | $", sentence), sentence
            assert sentence.count("“") == sentence.count("”"), sentence


def test_chapters_follow_the_calendar_and_a_range_keeps_to_its_turns(played):
    dates = [played.history().date(turn) for turn in range(3, TURNS)]
    headings = blocks_of(played.chronicle_document(3, TURNS - 1), doc.Heading)
    labels = [date.label for date in dates]
    runs = [each.text.split(" to ") for each in headings if each.level == 3]
    assert [label for run in runs for label in labels[labels.index(run[0]) : labels.index(run[-1]) + 1]] == labels
    chapters = list(dict.fromkeys(date.chapter for date in dates))
    assert [each.text for each in headings if each.text in chapters] == chapters
    with pytest.raises(Refusal, match="no turns from 5 to 2"):
        played.chronicle_document(5, 2)


def test_the_page_stands_alone_and_every_link_lands(played):
    page = tree(write(played.chronicle_document(viewer="gm", pictures=True), "html"))
    ids = [each.get("id") for each in page.iter() if each.get("id")]
    links = [each.get("href") for each in page.iter("a")]
    assert len(ids) == len(set(ids))
    assert all(link[0] == "#" and link[1:] in ids for link in links)
    assert any(link.startswith("#at-roll.") for link in links)
    assert page.find(".//nav") is not None or played.history().date(1).chapter == played.history().date(TURNS).chapter
    assert page.find(".//input[@type='range']").get("max") == str(TURNS)
    assert not any(each.get("src") for each in page.iter())


def test_the_slider_has_a_bounded_number_of_frames_from_first_to_last(make):
    campaign = make("houses", 40)
    (slides,) = blocks_of(campaign.chronicle_document(pictures=True), doc.Slides)
    assert len(slides.frames) == 24
    assert (slides.frames[0][0], slides.frames[-1][0]) == ("At the start", campaign.history().date(40).label)


def test_the_lead_changes_only_when_the_leader_is_passed(make):
    campaign = make("houses")
    first, second, third = actors_of(campaign)
    stats = ("resources", "influence", "military", "chi")

    def turn(**levels):
        campaign.rule([f"set {house} {stat} {level}" for house, level in levels.items() for stat in stats], "test")
        campaign.resolve()
        story = plain_text(campaign.chronicle_document(routine=False))
        return re.findall(r"[^.\n]*\(power: \d+\)", story.rpartition(campaign.report().date + "\n")[2])

    turn(**{first: 6, second: 5, third: 2})
    assert turn(**{second: 6}) == []
    name, heir = map(campaign.history().now.name_of, (first, second))
    assert turn(**{second: 7}) == [f"The lead passes from {name} to {heir} (power: 28)"]


def test_notes_and_the_players_words_are_quoted(make):
    campaign = make()
    giver, receiver, _ = actors_of(campaign)
    campaign.note("A comet.\nIt has two tails.", public=True)
    campaign.submit(f"give 5 to {receiver}: For the widows", giver)
    campaign.resolve()
    quotes = blocks_of(campaign.chronicle_document(viewer=receiver), doc.Quote)
    name = campaign.history().now.name_of(giver)
    assert quotes == [doc.Quote("A comet.\nIt has two tails.", "The GM"), doc.Quote("For the widows", name)]


@pytest.mark.parametrize(
    ("face", "target", "remark"),
    [(20, 20, "favours"), (19, 19, "favours"), (20, 18, None), (1, 3, "deserts"), (1, 4, None), (1, 21, None)],
)
def test_news_that_hung_on_a_chance_of_one_in_ten_or_less_is_a_turning_point(stored_vale, face, target, remark):
    roll = ev.Roll("1/a/x", "p", "a", "x", "public", 20, [face], face, {}, "a", target, face >= target)
    figures = {"key": "k", "value": 1}
    news = ev.Outcome([], "option_set", "", "p", "a", "public", figures, causes={roll.id: "public"})
    reader = DeedReader(stored_vale.history().world, TemplateNarrator(stored_vale.rules, str.upper))
    writer = SceneWriter(reader, "public", dice=False)
    scene = writer.write(Scene(1, "", "", False), [roll, news])
    assert [sentence.text.split()[1] for sentence in scene.news[0][1:]] == ([remark] if remark else [])
    assert len(scene.turning_points) == (remark is not None)


def test_the_weightiest_paragraph_comes_first_and_routine_after_the_story(played):
    weights = {kind: fact.weight for kind, fact in facts_of(played.rules).items()}
    for turn in range(1, TURNS + 1):
        story, _, appendix = plain_text(played.chronicle_document(turn, turn, "gm")).partition("Appendix")
        routine = [s for o, s in outcomes(played, "gm", turn, turn) if not weights[o.kind]]
        assert all(sentence in appendix and sentence not in story.splitlines() for sentence in routine)
        assert story.rstrip() in plain_text(played.chronicle_document(turn, turn, "gm", routine=False))
    for scene in played.chronicle(viewer="gm").scenes:
        greatest = [
            max(sentence.weight for sentence in paragraph)
            for paragraph in scene.news
            if paragraph[0].kind != "lead_taken"
        ]
        assert greatest == sorted(greatest, reverse=True)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_printed_templates_read_back_as_the_usual_sentences(rules):
    found = rule_set(rules)
    read_back = checked_templates(tomllib.loads(default_templates(found)), found)
    assert read_back == {kind: fact.says for kind, fact in facts_of(found).items()}


def test_the_gms_sentences_replace_the_usual_ones(make):
    campaign = make()
    giver, receiver, _ = actors_of(campaign)
    campaign.submit(f"give 5 to {receiver}", giver)
    campaign.resolve()
    own = {"gave": "Lo, {sum|coin|coins}[ and a word, {text}]!"}
    assert "Lo, 5 coins!" in plain_text(campaign.chronicle_document(viewer=giver, templates=own))
    assert "Lo, 5 coins!" in plain_text(campaign.report_document(viewer=giver, templates=own))
    with pytest.raises(Refusal, match="sign of a figure that is not a number"):
        campaign.chronicle_document(viewer=giver, templates={"gave": "{receiver:+}"})


def test_every_fault_in_a_templates_file_is_named_with_its_line(make, tmp_path):
    path = tmp_path / "words.toml"
    path.write_text('\ufeffgaev = "x"\ngave = "{actor} pays {summ}."\nasked = 3\nacted = "{actor [acts."\n', "utf-8")
    with pytest.raises(Refusal) as refused:
        make().read_templates(path)
    problems = refused.value.problems
    assert [problem.where for problem in problems] == [f"{path}:{line}" for line in (1, 2, 3, 4)]
    for problem, words in zip(problems, ('mean "gave"', 'mean "sum"', "in quotes", "no partner"), strict=True):
        assert words in problem.message


def test_a_template_cannot_lean_on_a_private_figure():
    rules = rule_set("dominions")
    fact = next(fact for fact in rules.facts.values() if fact.private)
    with pytest.raises(Refusal, match="is private"):
        checked_templates({fact.kind: f"It is {{{fact.private[0]}}}."}, rules)
