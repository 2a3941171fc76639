"""Finds the outcome that raised a question for the GM."""

from turnledger.domain import events as ev
from turnledger.domain.filter import UNEXPLAINED, seen_by
from turnledger.domain.state import CAMPAIGN
from turnledger.projections.history import History

ANSWER_REASON = "The GM's answer"
"""The reason of a ruling that answers a question, where the GM gives none."""
CHECK_PURPOSE = "The GM's check"
"""The purpose of a check from the desk, and so the reason of its stakes."""


def asking_of(history: History, key: str) -> tuple[ev.Outcome, ev.Change] | None:
    """The unfiltered outcome that raised a question, and its change. The id starts with the only turn to read."""
    turn = key.partition("/")[0]
    if not turn.isdecimal() or len(turn) >= 10:
        return None
    for outcome in (event for event in history.events(int(turn), int(turn)) if isinstance(event, ev.Outcome)):
        for change in outcome.changes:
            if (change.entity, change.field, change.key) == (CAMPAIGN, "questions", key) and change.after:
                return outcome, change
    return None


def question_as_seen(history: History, key: str, viewer: str) -> ev.Outcome | None:
    """That outcome as a viewer sees it, if the viewer knows of it."""
    found = asking_of(history, key)
    seen = seen_by(viewer, found[0]) if found else None
    return seen if isinstance(seen, ev.Outcome) and seen.kind != UNEXPLAINED else None
