"""Follows an outcome's citations to the orders, rolls, rulings and questions behind it."""

from collections.abc import Iterator

from msgspec.structs import replace

from turnledger.domain import events as ev
from turnledger.domain.filter import seen_by
from turnledger.projections.arithmetic import workings
from turnledger.projections.described import Describer, EventDescription
from turnledger.projections.document import Inline, Mono
from turnledger.projections.history import History
from turnledger.projections.questions import question_as_seen
from turnledger.projections.search import RawEventSearch


class CauseFinder:
    """Describes the causes of one turn's outcomes, as far as the describer's viewer may see them."""

    def __init__(self, history: History, describe: Describer, turn: int, events: RawEventSearch) -> None:
        self.history, self.describe, self.turn, self.events = history, describe, turn, events

    def causes(self, cited: dict[str, str] | None, done: set[str]) -> Iterator[EventDescription]:
        """Orders, rolls and rulings, what the rolls cite in their turn, and the questions that were answered.

        Those in `done` are left out, and the others are added to it.
        """
        viewer, questions = self.describe.viewer, list[str]()
        for cause in cited or {}:
            if cause in done:
                continue
            done.add(cause)
            when, event = (self.turn, own) if (own := self.events.event(cause)) else self._in_another_turn(cause)
            if event is not None and (seen := seen_by(viewer, event)) is not None:
                told = self.describe(cause, when, seen)
                told.data = None
                yield told
                if isinstance(seen, ev.Roll):
                    told.text += "".join(f" The target: {text}." for text in workings(seen.target_terms))
                    if seen.keyed_to:
                        questions += seen.causes or ()
                    else:
                        yield from self.causes(seen.causes, done)
                elif isinstance(event, ev.Ruled):
                    questions += event.questions
        for key in dict.fromkeys(questions):
            if asking := question_as_seen(self.history, key, viewer):
                yield replace(self.describe(key, int(key.partition("/")[0]), asking), type="question", data=None)

    def _in_another_turn(self, cause: str) -> tuple[int, ev.Event | None]:
        """A cause such as the ruling behind a modifier. An id starts with its turn."""
        number = cause.partition("/")[0]
        turn = int(number) if number.isdecimal() else 0
        stored = turn or self.history.setup_turn
        return turn, RawEventSearch(self.history, self.history.entries(stored, stored)).event(cause)


def cause_line(cause: EventDescription, linked: bool) -> Inline:
    """A cause with its id. A page with links needs only the ids of rolls."""
    has_id = cause.id and (cause.type == "roll" or not linked)
    return (cause.text, "  ", Mono(f"[{cause.id}]")) if has_id else cause.text
