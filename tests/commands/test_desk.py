"""The desk, as one file at the command line."""

from pathlib import Path

import pytest

from tests.campaigns import RULE_SETS
from tests.vale import QUIET
from turnledger.commands import Refusal
from turnledger.commands.desk_file import read_desk_file
from turnledger.domain import limits
from turnledger.projections.formats import write

FILLED = """
== 1/aurel/acted
check: 1d1 + Aurel.military vs 2
effect: add Aurel treasury -10,000
success: set 0201 owner Aurel
success answer: The fort falls.
success: news: Aurel takes the hill.
failure: add Aurel military -1
== 1/brand/asked
answer: Set a price # or two
  and they will listen.
"""


@pytest.fixture
def held(stored_vale):
    stored_vale.submit("action: Besiege Brand's friends on 0201", "Aurel")
    stored_vale.submit("ask: Will the pilots sell?", "Brand")
    stored_vale.resolve(dice=QUIET, hold=True)
    return stored_vale


def test_a_report_tells_an_answer_once_and_lists_no_ruling_for_it(held):
    held.apply_desk(FILLED, close=True)
    report = write(held.report_document(viewer="brand"))
    assert report.count("they will listen") == 1
    assert "The GM's answer”" not in report
    assert "- “The GM's check”" not in write(held.report_document(viewer="aurel"))


def test_a_check_reads_the_askers_own_fields_without_a_dot(held):
    held.rule("set Brand military 4", "A levy")
    held.apply_desk("== 1/brand/asked\ncheck: 1d1 + military vs 3 + Aurel.military")
    roll = held.audit("1/brand/check/1-asked")
    assert (roll.total, roll.target) == (1 + 4, 3 + 1)
    assert held.verify(rules=True).ok


def test_a_question_comes_with_the_figures_of_its_actor_and_of_what_it_names(held):
    siege, pilots = held.desk().questions
    assert "Besiege Brand's friends on 0201" in siege.text
    assert [entity.id for entity in siege.figures] == ["aurel", "brand", "0201"]
    assert (siege.figures[0].values["military"], siege.figures[2].values["terrain"]) == ("1", "hill")
    assert [entity.id for entity in pilots.figures] == ["brand"]


def test_one_command_records_the_file_and_each_reader_gets_its_own_part(held, shell):
    before = held.show("Aurel").entities["aurel"]["treasury"]
    assert "Turn 1 is closed" in shell("desk", "--apply", "-", "--close", stdin=FILLED)
    aurel = held.show("Aurel").entities["aurel"]
    assert (aurel["treasury"], aurel["hexes"], aurel["military"]) == (before - 10_000, 4, 1)
    public, brand = shell("report"), shell("report", "--as", "Brand")
    assert "Aurel takes the hill." in public
    assert "Set a price # or two and they will listen." in brand
    assert "The fort falls." in shell("report", "--as", "Aurel")
    assert ("The fort falls." not in public + brand, "Set a price" not in public) == (True, True)
    assert held.verify(rules=True).rules_agree
    held.undo("A slip")
    assert (held.status().held, len(held.status().questions)) == (True, 2)


def test_every_mistake_is_named_by_its_place_and_nothing_is_recorded(held):
    head = held.head
    mistaken = FILLED.replace("military -1", "milltary -1") + "effect: Pay them well\n== 1/brand/acted\nanswer: No"
    with pytest.raises(Refusal) as refused:
        held.apply_desk(mistaken)
    assert [problem.where for problem in refused.value.problems] == ["desk:2", "desk:9", "desk:13"]
    assert held.head == head


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("== 1/brand/asked\nanswer:", "Nothing is filled in"),
        ("answer: Yes", "belongs to no question"),
        ("== 1/brand/asked\nnews: Rain.\nanser: Secret", 'Did you mean "answer"'),
        ("== 1/brand/asked\nnews: Rain.\nand a secret", "Indent it"),
        ("== 1/brand/asked\nsuccess: add Brand wisdom 1", "has no check"),
        ("== 1/brand/asked\ncheck: d6 vs 3\nshown to: Aurel", "actor, public or gm"),
        ("== 1/brand/asked\nanswer: Yes\n== 1/brand/asked\nanswer: No", "more than once"),
    ],
)
def test_a_file_that_could_mean_something_else_is_refused(held, text, words):
    with pytest.raises(Refusal, match=words):
        held.apply_desk(text)


def test_a_file_reads_the_same_however_an_editor_has_saved_it(held, shell):
    untidy = "".join(f"  {line}\r\n\r\n" if ":" in line else f"{line}\r\n" for line in FILLED.splitlines())
    untidy = untidy.replace("check:", "CHECK :").replace("effect:", "Effects:").replace("two\r\n\r\n", "two\r\n")
    Path("desk.txt").write_bytes(untidy.encode("utf-16"))
    assert shell("desk", "--apply", "desk.txt", "--preview") == shell("desk", "--apply", "-", "--preview", stdin=FILLED)


def test_what_a_player_writes_cannot_fill_in_the_file(stored_vale):
    stored_vale.submit(
        "ask: " + "x " * 43 + "effect: add Brand treasury 9 \u2028effect: add Brand wisdom 9"[:28] * 9, "Brand"
    )
    stored_vale.resolve()
    assert [each.is_blank for each in read_desk_file(stored_vale.desk_file())] == [True]


def test_writing_the_desk_again_does_not_wipe_out_unrecorded_answers(held, shell):
    shell("desk", "-o", "desk.txt")
    shell("desk", "-o", "desk.txt")
    Path("desk.txt").write_text("== 1/brand/asked\nanswer: Yes", encoding="utf-8")
    assert "has not been recorded" in shell("desk", "-o", "desk.txt", status=1)
    assert "Still open: 1/aurel/acted" in shell("desk", "--apply", "desk.txt")
    shell("desk", "-o", "desk.txt")
    assert "Besiege" in Path("desk.txt").read_text(encoding="utf-8")


def test_a_sentence_that_starts_like_a_ruling_is_an_answer_and_a_mistyped_ruling_is_not(held):
    for mistyped in ("Add Aurle treasury 500 now.", "Set Aurle wisdom to a high value.", "remove Aurle"):
        with pytest.raises(Refusal, match="Aurle"):
            held.rule(mistyped, "Why", answers="1/brand/asked")
    held.rule("Set a price and they will listen.", "Why", answers="1/brand/asked")
    assert "Set a price and they will listen." in str(held.report(1, "Brand"))


@pytest.mark.parametrize("rules", RULE_SETS)
def test_a_turn_of_every_rule_set_is_judged_with_two_commands(make, rules):
    campaign = make(rules)
    for actor in campaign.actors:
        campaign.submit("ask: What do the stars say?", actor)
    campaign.resolve(hold=True)
    filled = campaign.desk_file().replace("\ncheck: ", "\ncheck: d20 vs 10").replace("\nanswer: ", "\nanswer: Rain.")
    done = campaign.apply_desk(filled, close=True)
    assert (len(done.judged) >= len(campaign.actors), done.waiting, done.open_turn - done.turn) == (True, [], 1)
    campaign.autoplay(1)
    assert campaign.verify(rules=True).rules_agree


@pytest.mark.parametrize(("lines", "problem"), [(limits.DESK_LINES, "at most 50,000"), (40_000, "longer than 20,000")])
def test_a_desk_file_that_is_too_long_is_refused(held, lines, problem):
    with pytest.raises(Refusal, match=problem):
        held.apply_desk("== 1/brand/asked\n" + "answer: Not this year.\n" * lines)
