"""Beacons: public values that nobody knows when orders close, and that go into every die of a turn.

A beacon changes all the dice, so the GM must have no say in it. It is used only where a lock has named its source,
it has one spelling, and once a phase has been rolled its beacon never changes.
"""

import re
import unicodedata
from collections.abc import Sequence

from msgspec.structs import replace

from turnledger.domain import events as ev
from turnledger.domain import hints
from turnledger.domain.errors import Refusal
from turnledger.domain.schema.ruleset import Phase, RuleSet
from turnledger.domain.state import State


def plain_beacon(typed: str) -> str:
    """A beacon's one spelling: `04, 08 – 15` and `4 8 15` are both `4 8 15`."""
    letters = unicodedata.normalize("NFKD", typed).casefold()
    visible = "".join(char for char in letters if unicodedata.category(char) not in ("Cf", "Mn"))
    words = re.findall(r"[^\W_]+", visible)
    beacon = " ".join((word.lstrip("0") or "0") if word.isdigit() else word for word in words)
    if not beacon or not beacon.isascii():
        raise Refusal("A beacon is written in the letters a to z and the digits 0 to 9.")
    return beacon


def beacon_for(state: State, phases: Sequence[Phase], given: str) -> str:
    """The beacon with which to resolve some phases. Refuses a `given` one that would be the GM's own choice."""
    rolled = [state.dice.beacons[phase.name] for phase in phases if phase.name in state.dice.beacons]
    if promised := promised_source(state, phases):
        if not given:
            raise Refusal(f"The lock promised a beacon from: {promised}", hints.GIVE_BEACON)
        if given in state.dice.sources:
            raise Refusal(f'"{given}" was known before this lock, which promised a beacon from: {promised}')
        return given
    standing = next(filter(None, reversed([*state.done.values(), *rolled])), "")
    if given in ("", standing):
        return standing
    if standing or rolled:
        was = f'the beacon "{standing}"' if standing else "no beacon"
        raise Refusal(f"Turn {state.turn} was first rolled with {was}, and its dice stand.", hints.OMIT_BEACON)
    raise Refusal("No lock named a source for this beacon, so it would let the GM choose the dice.", hints.NAME_SOURCE)


def promised_source(state: State, phases: Sequence[Phase]) -> str:
    """The source whose value these phases need, if any. Phases that were rolled before an undo need none."""
    return state.promised_source if any(phase.name not in state.dice.beacons for phase in phases) else ""


def may_promise(state: State, rules: RuleSet) -> bool:
    """Whether a lock may name a source. It may not where an undo has taken back phases, since their dice stand."""
    return not any(phase.name in state.dice.beacons for phase in rules.phases if phase.name not in state.done)


def rolled_dice(state: State) -> ev.Dice:
    """The open turn's dice with the beacon of every phase resolved so far, to be kept when history is taken back."""
    return replace(state.dice, beacons=state.dice.beacons | state.done)
