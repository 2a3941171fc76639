"""Where two histories first part, and which inputs hold in one and not in the other."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter

import msgspec
from msgspec import Struct

from turnledger.domain import codec
from turnledger.domain import events as ev
from turnledger.domain.audience import sees
from turnledger.domain.schema.facts import COMPUTED, ORDER_FAILED
from turnledger.ledger_store import Entry
from turnledger.projections.arithmetic import roll_sum
from turnledger.projections.described import Describer
from turnledger.projections.history import History

_FAILURES = (re.compile(rb'order_failed",[^{]*\{"id":"([^"]*)"'), re.compile(rb'lapsed","([^"]*)"'))


class Parting(Struct):
    """The first turn that went differently, and what happened in it on each side alone, in order."""

    turn: int
    a: list[str]
    b: list[str]
    in_setup: bool


class Lapse(Struct):
    """An order or ruling, and why it did not hold."""

    id: str
    turn: int
    actor: str
    text: str
    reason: str


def parting(a: History, b: History, turns: Iterable[int], viewer: str) -> Parting | None:
    for turn in turns:
        stored = [b",".join(entry.payload[1:-1] for entry in side.entries(turn, turn)) for side in (a, b)]
        if stored[0] != stored[1]:
            ours, theirs = Counter(_told(a, turn, viewer)), Counter(_told(b, turn, viewer))
            if ours != theirs:
                return Parting(turn, [*(ours - theirs).elements()], [*(theirs - ours).elements()], turn == a.setup_turn)
    return None


def _told(history: History, turn: int, viewer: str) -> Iterator[str]:
    describer = Describer(history.rules, history.now.name_of, viewer)
    for _, event in history.seen(viewer, turn, turn):
        if isinstance(event, ev.Roll):
            # Its id is what pairs it with the same roll on the other side.
            yield f"{event.id}: {roll_sum(event)}"
        elif isinstance(event, ev.OrderGiven | ev.Ruled | ev.Noted) or (
            isinstance(event, ev.Outcome) and event.kind != COMPUTED.kind
        ):
            yield describer.text(event)


def lapses(
    a: History, b: History, first: int, last: int, viewer: str, most: int | None
) -> tuple[list[Lapse], list[Lapse], int]:
    """The inputs that both sides have and that fail in `b` alone, those that fail in `a` alone, and the last turn
    that was looked at: the search stops after the turn in which it has found `most`.
    """
    lapsed: list[Lapse] = []
    revived: list[Lapse] = []
    turns = (groupby(side.entries(first, last), key=attrgetter("turn")) for side in (a, b))
    for (turn, in_a), (_, in_b) in zip(*turns, strict=False):
        ours, theirs = list(in_a), list(in_b)
        if _failed_ids(ours) != _failed_ids(theirs):
            old, new = _inputs(a, turn, ours, viewer), _inputs(b, turn, theirs, viewer)
            lapsed += _failing_alone(new, old)
            revived += _failing_alone(old, new)
            if most is not None and len(lapsed) + len(revived) >= most:
                return lapsed, revived, turn
    return lapsed, revived, last


def _failed_ids(entries: list[Entry]) -> set[bytes]:
    """A cheap test that spares most turns a parse. Users' text cannot match, since its quotes are escaped."""
    return {found for entry in entries for pattern in _FAILURES for found in pattern.findall(entry.payload)}


def _failing_alone(side: dict[str, Lapse], other: dict[str, Lapse]) -> Iterator[Lapse]:
    for key, lapse in side.items():
        if lapse.reason and key in other and other[key].text == lapse.text and not other[key].reason:
            yield lapse


def _inputs(history: History, turn: int, entries: list[Entry], viewer: str) -> dict[str, Lapse]:
    """A turn's orders and rulings, each with the reason why it failed, if it did and the viewer may know."""
    inputs: dict[str, Lapse] = {}
    for event in (event for entry in entries for event in history.headlines_of(entry)):
        if isinstance(event, codec.Headline):
            if event.kind == ORDER_FAILED.kind and sees(viewer, event.audience):
                figures = msgspec.json.decode(event.figures)
                inputs[figures["id"]].reason = figures["reason"]
        elif isinstance(event, ev.OrderGiven):
            inputs[event.id] = Lapse(event.id, turn, history.now.name_of(event.actor), event.text, "")
        elif isinstance(event, ev.Ruled):
            inputs[event.id] = Lapse(event.id, turn, "GM", "; ".join(act.text for act in event.acts), "")
        elif isinstance(event, ev.Lapsed) and sees(viewer, event.audience):
            inputs[event.input].reason = event.reason
    return inputs
