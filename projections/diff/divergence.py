"""The first turn in which two histories differ."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import Struct

from turnledger.domain import codec
from turnledger.domain import events as ev
from turnledger.domain.filter import seen_by
from turnledger.domain.schema.facts import COMPUTED
from turnledger.projections.arithmetic import roll_sum
from turnledger.projections.described import Describer
from turnledger.projections.diff.states import differences
from turnledger.projections.history import History
from turnledger.projections.sentences import figure_text


class Divergence(Struct):
    """The first turn that went differently, and what happened in it on each side alone, in order."""

    turn: int
    a: list[str]
    b: list[str]
    in_setup: bool


def first_divergence(a: History, b: History, turns: Iterable[int], viewer: str) -> Divergence | None:
    for turn in turns:
        # Most events are the same on both sides, so they are compared as bytes and never decoded.
        in_a, in_b = _stored(a, turn), _stored(b, turn)
        ours, theirs = Counter(_told(a, in_a - in_b, viewer)), Counter(_told(b, in_b - in_a, viewer))
        if turn == a.setup_turn:
            # A setup's sentences name its entities, and give none of their values.
            for each in differences(a.view(viewer, turn), b.view(viewer, turn))[0]:
                ours[f"{each.name}, {each.field}: {figure_text(each.a)}"] += 1
                theirs[f"{each.name}, {each.field}: {figure_text(each.b)}"] += 1
        if ours != theirs:
            return Divergence(turn, [*(ours - theirs).elements()], [*(theirs - ours).elements()], turn == a.setup_turn)
    return None


def _stored(history: History, turn: int) -> Counter[bytes]:
    return Counter(event for entry in history.entries(turn, turn) for event in history.unparsed(entry))


def _told(history: History, events: Counter[bytes], viewer: str) -> Iterator[str]:
    describer = Describer(history.rules, history.now.name_of, viewer)
    for stored in codec.decode(b"[%b]" % b",".join(events.elements())):
        event = seen_by(viewer, stored)
        if isinstance(event, ev.Roll):
            # Its id is what pairs it with the same roll on the other side.
            yield f"{event.id}: {roll_sum(event)}"
        elif isinstance(event, ev.OrderGiven | ev.Ruled | ev.Noted) or (
            isinstance(event, ev.Outcome) and event.kind != COMPUTED.kind
        ):
            yield describer.text(event)
