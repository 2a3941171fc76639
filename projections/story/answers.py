"""Puts each of the GM's answers in the turn of the action that it answers.

A turn that is resolved without `--hold` closes before the GM has judged it, so its answers are recorded at the start
of the next. They are told with the earlier turn, and only there. A later answer stays where it was given, and its
question is told again beside it.
"""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from turnledger.domain import events as ev
from turnledger.domain.audience import GM
from turnledger.domain.schema.facts import ANSWERED, COMPUTED
from turnledger.domain.state import CAMPAIGN
from turnledger.projections.history import History

QUESTION = "question"
"""The figure that names the question, in an answer and, once they are placed, in the outcome that raised it."""


class PlacedEvents(Struct):
    """A turn's events, with those that are told beside them. Both sets hold places in `events`."""

    events: list[ev.Event]
    told_earlier: set[int] = set()
    """The turn's own events that are told with the turn before."""
    borrowed: set[int] = set()
    """Events of other turns that are told with this one."""


def place_answers(history: History, turn: int, events: list[ev.Event], following: Sequence[ev.Event]) -> PlacedEvents:
    """Moves answers to the turn of their actions.

    `events` are those of the turn and `following` those of the next, both unfiltered.
    """
    later = [following[place] for place in sorted(_prompt_answers(following, turn))]
    if not later and ev.Ruled not in map(type, events):
        return PlacedEvents(events)
    told_earlier = _prompt_answers(events, turn - 1)
    own = (event for place, event in enumerate(events) if place not in told_earlier)
    answered = {question for event in (*own, *later) if isinstance(event, ev.Ruled) for question in event.questions}
    earlier = [
        replace(asking, changes=[], causes=None)
        for old in sorted({_turn_of(question) for question in answered} - {turn})
        for event in history.events(old, old)
        if isinstance(asking := _marked(event, answered), ev.Outcome) and asking is not event
    ]
    placed: list[ev.Event] = [*earlier, *(_marked(event, answered) for event in events), *later]
    borrowed = {*range(len(earlier)), *range(len(earlier) + len(events), len(placed))}
    return PlacedEvents(placed, {place + len(earlier) for place in told_earlier}, borrowed)


def answers_in(events: Sequence[ev.Event]) -> dict[str, str]:
    """For each ruling whose answer is among some filtered events, the question that it answers, or the first."""
    answers = (event for event in reversed(events) if type(event) is ev.Outcome and event.kind == ANSWERED.kind)
    return {cause: answer.figures[QUESTION] for answer in answers for cause in answer.causes or ()}


def causes_of_open_questions(events: Sequence[ev.Event]) -> set[str]:
    """The causes of the questions that some unfiltered events raise in a player's sight, and do not settle."""
    causes: dict[str | None, Iterable[str]] = {}
    for event in events:
        if type(event) is not ev.Outcome:
            continue
        if event.kind == ANSWERED.kind:
            causes.pop(event.figures[QUESTION], None)
        elif event.changes and event.audience != GM:
            change = event.changes[-1]  # Raising a question is the last thing that an outcome does.
            if change.field == "questions" and change.entity == CAMPAIGN and change.after:
                causes[change.key] = event.causes or ()
    return {cause for each in causes.values() for cause in each}


def _turn_of(question: str) -> int:
    return int(question.partition("/")[0])


def _marked(event: ev.Event, questions: set[str]) -> ev.Event:
    """The event, with the figure `question` added if it raised one of these."""
    for change in event.changes if isinstance(event, ev.Outcome) else ():
        if (change.entity, change.field) == (CAMPAIGN, "questions") and change.after and change.key in questions:
            assert isinstance(event, ev.Outcome)
            return replace(event, figures={**event.figures, QUESTION: change.key})
    return event


def _prompt_answers(events: Sequence[ev.Event], asked_in: int) -> set[int]:
    """The places of the rulings that answer the questions of a turn before the next is played, with their checks."""
    places: set[int] = set()
    rolls: set[str] = set()
    for place, event in enumerate(events):
        if type(event) is ev.ResolveAsked:
            break
        if type(event) is ev.Ruled and event.answers and set(map(_turn_of, event.questions)) == {asked_in}:
            places.update(_places_of_ruling(events, place, event.id))
            rolls.update(event.rolls)
    if rolls:
        places.update(at for at, event in enumerate(events) if type(event) is ev.Roll and event.id in rolls)
    return places


def _places_of_ruling(events: Sequence[ev.Event], start: int, ruling: str) -> Iterator[int]:
    """A ruling and what follows from it."""
    yield start
    for place in range(start + 1, len(events)):
        event = events[place]
        if isinstance(event, ev.Input):
            break
        if isinstance(event, ev.Outcome | ev.Roll) and ruling in (event.causes or ()):
            if not (isinstance(event, ev.Outcome) and event.kind == COMPUTED.kind):
                yield place
        elif isinstance(event, ev.Lapsed) and event.input == ruling:
            yield place
