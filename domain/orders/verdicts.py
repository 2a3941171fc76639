"""The GM's verdicts on conditions in words."""

from collections.abc import Iterable, Mapping
from hashlib import sha256

from msgspec import Struct

from turnledger.domain import events as ev
from turnledger.domain import hints
from turnledger.domain.errors import Refusal, did_you_mean
from turnledger.domain.ids import sentence_key, slug
from turnledger.domain.schema.conditional import CONDITIONAL, phases_of
from turnledger.domain.state import State
from turnledger.domain.words import counted


class WordCondition(Struct):
    """A condition in words, with the `orders` that hang on it. `verdict` is None until the GM has given one."""

    id: str
    actor: str
    name: str
    text: str
    orders: list[str]
    verdict: bool | None


def verdict_key(actor: str, words: str) -> str:
    """The id of a condition in words.

    A verdict goes with an actor's words, so it holds for each of its orders that uses them, and for no others.
    """
    return f"{actor}/if-{sha256(sentence_key(words).encode()).hexdigest()[:8]}"


def word_conditions(state: State) -> list[WordCondition]:
    """The conditions in words of the orders that are still to be decided this turn."""
    found: dict[str, WordCondition] = {}
    for actor in sorted(state.orders):
        for given in state.orders[actor]:
            if given.form != CONDITIONAL or given.id in state.lapsed or set(phases_of(given)) <= set(state.done):
                continue
            position, held = state.choices.get(given.id, (0, False))
            for alternative in given.args["alternatives"][position + held :]:
                if words := alternative.get("words"):
                    key = verdict_key(actor, words)
                    blank = WordCondition(key, actor, state.name_of(actor), words, [], state.verdicts.get(key))
                    found.setdefault(key, blank).orders.append(alternative["text"])
    return list(found.values())


def unjudged(state: State) -> list[WordCondition]:
    """The conditions in words that wait for the GM. `resolve` takes each of them as no."""
    return [condition for condition in word_conditions(state) if condition.verdict is None]


def may_judge(state: State) -> bool:
    """Whether it is the time for verdicts: orders are locked, and no beacon has come into the turn."""
    return bool(state.lock) and not any((*state.done.values(), *state.dice.beacons.values(), state.dice.bound))


def conditions_notice(state: State) -> str:
    """A sentence for the GM about the conditions that still have no verdict, if there are any."""
    if not (waiting := unjudged(state)):
        return ""
    count = counted(len(waiting), "condition in words has", "conditions in words have")
    when = "" if state.lock else " Lock the orders, and judge at the desk."
    return f"{count} no verdict from you, which counts as no.{when}"


def verdict_event(state: State, verdicts: Mapping[str, bool]) -> ev.Judged:
    """The event that records verdicts, by the ids of their conditions. Raises `Refusal` if they cannot be given now."""
    known = [condition.id for condition in word_conditions(state)]
    for key in verdicts:
        if key not in known:
            raise Refusal(f'No condition "{key[:80]}" is waiting.{did_you_mean(key, known)}', hints.LIST_CONDITIONS)
    if not state.lock:
        raise Refusal("Conditions are judged once orders are locked, since any order may yet change.", hints.LOCK_FIRST)
    if not may_judge(state):
        raise Refusal(f"The beacon of turn {state.turn} is known, so it is too late to judge its conditions.")
    return ev.Judged(state.next_id(f"{state.turn}/gm/verdicts"), dict(verdicts))


def read_verdicts(lines: Iterable[str]) -> dict[str, bool]:
    """Reads lines such as `Brand marches north = yes`, each with the words or the id of a condition."""
    verdicts = {}
    for line in lines:
        condition, _, answer = line.rpartition("=")
        if not slug(condition) or slug(answer) not in ("yes", "no"):
            raise Refusal(f'"{line[:80]}" is not a verdict.', "Write CONDITION=yes or CONDITION=no.")
        verdicts[condition.strip()] = slug(answer) == "yes"
    return verdicts


def conditions_named(state: State, name: str) -> list[str]:
    """The ids of the conditions, still to be decided this turn, that have this id or these words."""
    key = sentence_key(name)
    return [each.id for each in word_conditions(state) if each.id == name or sentence_key(each.text) == key]
