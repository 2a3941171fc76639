"""Where two histories first part, and which inputs hold in one and not in the other."""

from collections import Counter
from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Struct

from turnledger.domain import codec
from turnledger.domain import events as ev
from turnledger.domain.audience import sees
from turnledger.domain.schema.facts import COMPUTED, ORDER_FAILED
from turnledger.projections.arithmetic import roll_sum
from turnledger.projections.history import History
from turnledger.projections.sentences import Narrator


class Parting(Struct):
    """The first turn that went differently, and what happened in it on each side alone, in order."""

    turn: int
    a: list[str]
    b: list[str]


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
                return Parting(turn, list((ours - theirs).elements()), list((theirs - ours).elements()))
    return None


def _told(history: History, turn: int, viewer: str) -> Iterator[str]:
    narrator = Narrator(history.rules, history.now.name_of)
    for _, event in history.seen(viewer, turn, turn):
        if isinstance(event, ev.OrderGiven):
            yield f"{history.now.name_of(event.actor)} orders “{event.text}”."
        elif isinstance(event, ev.Ruled):
            yield f"The GM rules: {'; '.join(act.text for act in event.acts) or event.reason}"
        elif isinstance(event, ev.Noted):
            yield f"The GM notes: “{event.text}”"
        elif isinstance(event, ev.Roll):
            yield f"{event.id}: {roll_sum(event)}"
        elif isinstance(event, ev.Outcome) and event.kind != COMPUTED.kind:
            yield narrator.sentence(event)


def lapses(a: History, b: History, first: int, last: int, viewer: str) -> tuple[list[Lapse], list[Lapse]]:
    """The inputs that both sides have and that fail in `b` alone, and those that fail in `a` alone."""
    found: tuple[list[Lapse], list[Lapse]] = [], []
    for turn, ours, theirs in zip(range(first, last + 1), _turns(a, first, last), _turns(b, first, last), strict=False):
        for listed, (texts, failed), (other_texts, other_failed) in zip(
            found, (theirs, ours), (ours, theirs), strict=True
        ):
            for key, (actor, reason, audience) in failed.items():
                if key not in other_failed and other_texts.get(key) == texts[key] and sees(viewer, audience):
                    listed.append(Lapse(key, turn, b.now.name_of(actor) if actor != "gm" else "GM", texts[key], reason))
    return found


def _turns(history: History, first: int, last: int) -> Iterator[tuple[dict[str, str], dict[str, tuple[str, str, str]]]]:
    """For each turn, the text of its orders and rulings, and the actor, reason and audience of those that failed."""
    texts: dict[str, str] = {}
    failed: dict[str, tuple[str, str, str]] = {}
    for entry in history.entries(first, last):
        for event in history.headlines_of(entry):
            if isinstance(event, codec.Headline):
                if event.kind == ORDER_FAILED.kind:
                    figures = msgspec.json.decode(event.figures)
                    failed[figures["id"]] = event.actor, figures["reason"], event.audience
            elif isinstance(event, ev.OrderGiven):
                texts[event.id] = event.text
            elif isinstance(event, ev.Ruled):
                texts[event.id] = "; ".join(act.text for act in event.acts)
            elif isinstance(event, ev.Lapsed):
                failed[event.input] = event.actor, event.reason, event.audience
        if entry.seal:
            yield texts, failed
            texts, failed = {}, {}
    yield texts, failed
