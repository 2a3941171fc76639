import pytest

from tests.campaigns import report
from turnledger.commands import Refusal


@pytest.fixture
def asked(stored_vale):
    """Both realms asked something in turn 1, and questions lapse after two turns."""
    stored_vale.rule("option question_turns 2", "a brisk game")
    stored_vale.submit("orders for Aurel\naction: Marry the heir\norders for Brand\nask: Is it war?")
    stored_vale.resolve()
    return stored_vale


def test_one_ruling_answers_several_questions(asked, shell):
    shell("rule", "answer: Not yet.", "--answers", "1/aurel/acted", "--answers", "1/brand/asked", "--reason", "Winter")
    assert not {"1/aurel/acted", "1/brand/asked"} & {question.id for question in asked.status().questions}
    assert ["Not yet." in report(asked, viewer=viewer) for viewer in ("aurel", "brand", "public")] == [
        True,
        True,
        False,
    ]
    asked.verify(rules=True)


def test_a_question_is_announced_before_it_lapses_and_can_be_answered_after(asked, shell):
    asked.resolve()
    assert "lapses from this list after turn 3" in " ".join(shell("status").split())
    asked.resolve()
    assert "1/aurel/acted" not in shell("status")
    assert "can still answer it" in report(asked, viewer="gm")
    asked.rule("answer: She accepts.", "At last", public=True, answers="1/aurel/acted")
    assert ["She accepts." in report(asked, viewer=viewer) for viewer in ("aurel", "brand")] == [True, False]
    assert "Marry" not in str(asked.log(4, viewer="brand"))
    with pytest.raises(Refusal, match="was answered in turn 4"):
        asked.rule("answer: She declines.", "Twice", answers="1/aurel/acted")
    rows = asked.sql("select status, answer from questions where id in ('1/aurel/acted', '1/brand/asked') order by id")
    assert list(rows) == [{"status": "answered", "answer": "She accepts."}, {"status": "lapsed", "answer": None}]
    asked.verify(rules=True)


@pytest.mark.parametrize("question", ["1/aurel/asked", "9/aurel/acted", "soon", ""])
def test_a_question_that_never_arose_cannot_be_answered(asked, question):
    with pytest.raises(Refusal, match="No question"):
        asked.rule("answer: No.", "A slip", answers=["1/aurel/acted", question])
