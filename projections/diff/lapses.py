"""The orders and rulings that hold in one history and not in another."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from turnledger.domain import events as ev
from turnledger.domain.audience import GM, sees
from turnledger.domain.codec import Headline
from turnledger.domain.orders.verdicts import verdict_key
from turnledger.domain.schema.conditional import CONDITIONAL
from turnledger.domain.schema.facts import ORDER_FAILED
from turnledger.projections.history import History

MOST_LAPSES = 200


class Lapse(Struct):
    """An order or ruling, and why it did not hold."""

    id: str
    turn: int
    actor: str
    text: str
    reason: str


class UnjudgedCondition(Struct):
    """A condition in words that counted as no, because the GM gave no verdict on it."""

    id: str
    turn: int
    actor: str
    text: str


_Listed = TypeVar("_Listed", Lapse, UnjudgedCondition)


class LapseCollector:
    """Collects the shared inputs that fail only in `b` (`lapsed`) or only in `a` (`revived`).

    For the GM, it also collects the conditions in words that are `unjudged` only in `b`.
    Unless `whole` is set, it stops after the turn in which it reaches `MOST_LAPSES`. That turn is `cut_at`.
    """

    def __init__(self, viewer: str, whole: bool = False) -> None:
        self.viewer = viewer
        self.whole = whole
        self.lapsed: list[Lapse] = []
        self.revived: list[Lapse] = []
        self.unjudged: list[UnjudgedCondition] = []
        self.cut_at: int | None = None

    def add(self, turn: int, a: Sequence[ev.Stored], b: Sequence[ev.Stored]) -> None:
        """Compares one turn's events on each side. Outcomes may be whole or headlines."""
        if self.cut_at is not None:
            return
        if self.viewer == GM and (unjudged := _unjudged(turn, b)):
            already = _unjudged(turn, a)
            self.unjudged += [each for key, each in unjudged.items() if key not in already]
        in_a, in_b = self._failures(a), self._failures(b)
        if differing := in_a.keys() ^ in_b.keys():
            shared = _inputs(b, differing)
            for key, (actor, text) in _inputs(a, differing).items():
                if shared.get(key) == (actor, text):
                    found, reasons = (self.lapsed, in_b) if key in in_b else (self.revived, in_a)
                    found.append(Lapse(key, turn, actor, text, reasons[key]))
            if not self.whole and len(self.lapsed) + len(self.revived) >= MOST_LAPSES:
                self.cut_at = turn

    def read(self, a: History, b: History, first: int, last: int) -> None:
        for (turn, ours), (_, theirs) in zip(headlines(a, first, last), headlines(b, first, last), strict=False):
            self.add(turn, ours, theirs)
            if self.cut_at is not None:
                break

    def _failures(self, events: Iterable[ev.Stored]) -> dict[str, str]:
        """Why each input failed, where the viewer may know."""
        reasons, failed = {}, ORDER_FAILED.kind
        for event in events:
            if type(event) is Headline or type(event) is ev.Outcome:
                if event.kind == failed and sees(self.viewer, event.audience):
                    figures = event.figures if isinstance(event.figures, dict) else msgspec.json.decode(event.figures)
                    reasons[figures["id"]] = figures["reason"]
            elif type(event) is ev.Lapsed and sees(self.viewer, event.audience):
                reasons[event.input] = event.reason
        return reasons


def headlines(history: History, first: int, last: int | None = None) -> Iterator[tuple[int, list[ev.Stored]]]:
    """Each turn of a range, with its inputs and the headlines of its outcomes."""
    for turn, entries in groupby(history.entries(first, last), key=attrgetter("turn")):
        events: list[ev.Stored] = []
        for entry in entries:
            events += history.headlines_of(entry)
        yield turn, events


def _unjudged(turn: int, events: Sequence[ev.Stored]) -> dict[str, UnjudgedCondition]:
    """The conditions in words that a turn was resolved without a verdict on, by id."""
    conditions = {}
    for order in [event for event in events if type(event) is ev.OrderGiven and event.form == CONDITIONAL]:
        for words in filter(None, (each.get("words") for each in order.args["alternatives"])):
            key = verdict_key(order.actor, words)
            conditions[key] = UnjudgedCondition(key, turn, order.actor, words)
    if not conditions or ev.ResolveAsked not in map(type, events):
        return {}
    judged = {key for event in events if type(event) is ev.Judged for key in event.verdicts}
    return {key: each for key, each in conditions.items() if key not in judged}


def named(lapses: list[_Listed], history: History) -> list[_Listed]:
    """The same list, with each actor's name in place of its id."""
    return [replace(each, actor="GM" if each.actor == GM else history.now.name_of(each.actor)) for each in lapses]


def _inputs(events: Iterable[ev.Stored], wanted: set[str]) -> dict[str, tuple[str, str]]:
    """The actor and the text of some orders and rulings, by id."""
    inputs = {}
    for event in events:
        if type(event) is ev.OrderGiven and event.id in wanted:
            inputs[event.id] = event.actor, event.text
        elif type(event) is ev.Ruled and event.id in wanted:
            inputs[event.id] = GM, "; ".join(act.text for act in event.acts)
    return inputs
