"""Finds the questions that a ruling answers, including those that have lapsed from the waiting list."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import Any

from msgspec.structs import replace

from turnledger.domain import events as ev
from turnledger.domain import hints
from turnledger.domain.errors import Refusal, did_you_mean
from turnledger.domain.rulings.judgements import Check
from turnledger.domain.state import State
from turnledger.projections.checks import checks_since
from turnledger.projections.dice.beacons import beacon_sources
from turnledger.projections.history import History
from turnledger.projections.questions import asking_of


def joined_ids(answers: str | Sequence[str] | None) -> str | None:
    """One or several questions' ids, as a ruling stores them."""
    typed = [answers] if isinstance(answers, str) else answers or ()
    return ",".join(dict.fromkeys(each.strip() for ids in typed for each in ids.split(","))) if typed else None


def lapsed_questions(history: History, answers: str | None) -> dict[str, dict[str, Any]]:
    """The questions among `answers` that lapsed, as each was asked. Refuses one that has had its answer."""
    lapsed = {}
    for key in answers.split(",") if answers else ():
        if key not in history.now.campaign["questions"] and (found := asking_of(history, key)):
            asked = dict(found[1].after)
            if turn := _answered_in(history, key, asked["turn"]):
                raise Refusal(f'The question "{key}" was answered in turn {turn}.')
            lapsed[key] = asked
    return lapsed


def questions_named(history: History, state: State, answers: str | None) -> dict[str, dict[str, Any]]:
    """The questions in `answers`, waiting in `state` or lapsed, as each was asked. Refuses any other."""
    waiting = state.campaign["questions"]
    known = waiting | lapsed_questions(history, answers)
    keys = answers.split(",") if answers is not None else []
    for key in (key for key in keys if key not in known):
        raise Refusal(f'No question "{key[:80]}" is waiting.{did_you_mean(key, waiting)}', hints.LIST_QUESTIONS)
    return {key: known[key] for key in keys}


def _answered_in(history: History, key: str, first: int) -> int | None:
    for turn in range(first, history.open_turn + 1):
        events = list(history.inputs(turn, turn))
        failed = {event.input for event in events if isinstance(event, ev.Lapsed)}
        if any(isinstance(event, ev.Ruled) and key in event.questions and event.id not in failed for event in events):
            return turn
    return None


class QuestionHistory:
    """What the ledger says of some questions: their checks and their turns' beacons. Each turn is read only once."""

    def __init__(self, history: History) -> None:
        self.history = history
        self._checks = cache(partial(checks_since, history))
        self._beacon = cache(self._first_beacon)

    def checks_on(self, questions: Mapping[str, dict[str, Any]]) -> dict[str, ev.Roll]:
        """The check that has been rolled for each of some questions, if one has."""
        return {key: roll for key, asked in questions.items() if (roll := self._checks(asked["turn"]).get(key))}

    def tied_to(self, check: Check, questions: Mapping[str, dict[str, Any]]) -> Check:
        """A check as the one check of some questions, with the beacon of the turn that raised the first."""
        if not questions:
            return check
        for key, earlier in self.checks_on(questions).items():
            raise Refusal(f'The question "{key}" has had its check, {earlier.id}.', "Answer it with a ruling.")
        beacon, source = self._beacon(questions[min(questions)]["turn"])
        return replace(check, questions=questions, beacon=beacon, beacon_from=source)

    def _first_beacon(self, turn: int) -> tuple[str, str]:
        """The first beacon that a turn's phases were rolled with, and its source; both empty if there was none."""
        events = (event for event in self.history.inputs(turn, turn) if not isinstance(event, ev.RollAsked))
        return next(iter(beacon_sources(events).items()), ("", ""))
