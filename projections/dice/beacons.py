"""Where each of a turn's beacons came from, and how that is told. checker.js has the same doubts."""

import re
from collections.abc import Iterable

from turnledger.domain import events as ev
from turnledger.domain.state import State, apply
from turnledger.projections.dice import drand

_BEACON_EVENTS = (ev.TurnOpened, ev.DiceSet, ev.Locked, ev.Unlocked, ev.PhaseResolved)


def beacon_sources(events: Iterable[ev.Stored]) -> dict[str, str]:
    """Each beacon that one turn's events used, with the source that a lock named for it; "" if none did."""
    state, sources = State(), {}
    for event in events:
        if isinstance(event, _BEACON_EVENTS):
            apply(state, [event])
            if isinstance(event, ev.PhaseResolved) and event.beacon:
                sources[event.beacon] = state.dice.sources[event.beacon]
        elif isinstance(event, ev.RollAsked) and event.answers and event.answers.beacon:
            sources.setdefault(event.answers.beacon, event.answers.beacon_from)
    return sources


def doubt_about(beacon: str, source: str) -> str:
    """Why the GM could have chosen the dice through this beacon; "" if there is no such doubt.

    Only Turnledger 0.1 accepted such beacons.
    """
    if not source:
        return "No lock named a source for it, so the GM could have chosen these dice."
    if not _is_plain(beacon):
        return "It has characters that can hide other spellings, so the GM could have chosen these dice."
    return ""


def exact_text(beacon: str) -> str:
    """A beacon with every character that might not show, or might pass for another, written as its code."""
    return re.sub(r"[^ -~]|(?<= ) ", lambda found: f"<U+{ord(found[0]):04X}>", beacon)


def _is_plain(beacon: str) -> bool:
    return exact_text(beacon) == beacon


def source_text(source: str) -> str:
    number = drand.round_of(source)
    return f"drand round {number}, due at {drand.due_text(number)}" if number else f"“{source}”"


def promise_text(source: str) -> str:
    """What players are told, beside the lock's hash, of the beacon that a lock promises."""
    return f"The beacon will come from {source_text(source)}."
