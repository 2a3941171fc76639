"""Who reads the GM's answer to a question."""

import pytest


@pytest.mark.parametrize("shown_to", [{"public": True}, {"to": "Brand"}, {}])
def test_an_answer_stays_with_the_asker_whoever_is_shown_the_reason(stored_vale, shown_to):
    stored_vale.submit("ask: Is there a tunnel?", "Aurel")
    stored_vale.resolve()
    stored_vale.rule("answer: Under the east wall.", "A good question", answers="1/aurel/asked", **shown_to)
    readers = [
        viewer
        for viewer in ("public", "brand", "aurel")
        if any("east wall" in event.text for event in stored_vale.log(2, viewer=viewer))
    ]
    assert readers == ["aurel"]
