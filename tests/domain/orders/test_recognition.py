import pytest

from tests.courts import courts
from turnledger.domain.orders.recognition import Likeness, OrderRecognizer


@pytest.mark.parametrize(
    ("line", "likeness"),
    [
        ("give 100 to Brand", Likeness.READS),
        ("give 100 to Brnad", Likeness.MISTYPED),
        ("offer Pact to Brand: we cede Corvne", Likeness.MISTYPED),
        ("if Aurel.tresury > 1000: ask: Well?", Likeness.MISTYPED),
        ("give me a moment", Likeness.STARTS),
        ("give up? Did you mean that", Likeness.STARTS),
        ("what a turn that was", Likeness.NONE),
    ],
)
def test_a_line_is_mistyped_only_if_one_of_its_words_is_near_a_known_one(line, likeness):
    assert OrderRecognizer(courts().view("aurel")).likeness(line) == likeness
