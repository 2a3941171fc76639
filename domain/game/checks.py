"""Checks with stakes: a roll, and the rulings that follow if it succeeds and if it fails."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any

from msgspec.structs import replace

from turnledger.domain import events as ev
from turnledger.domain.audience import among
from turnledger.domain.engine.turn import Turn
from turnledger.domain.errors import Illegal, Problem, Refusal
from turnledger.domain.game.free_rolls import free_roll_id, roll_freely, with_result
from turnledger.domain.ids import slug
from turnledger.domain.rulings.apply import apply_ruling
from turnledger.domain.rulings.judgements import Check, asker_of
from turnledger.domain.schema.forms import Ruling


def rehearse_check(turn: Turn, check: Check) -> ev.RollAsked:
    """The input that records a check, found by trying it with both of its stakes and then taking that back.

    The turn must have throwaway dice. A stake that was refused only on the real ones would show how they fell.
    """
    asked, mark = _request(turn, check), len(turn.recorder.events)
    try:
        result = roll_freely(turn, asked)
    except Illegal as error:
        raise Refusal(str(error), "Nothing was recorded.") from None
    turn.recorder.rewind(mark)
    turn.state.used.discard(asked.id)
    if result.success is None and list(check.success) != list(check.failure):
        raise Refusal('This roll can neither succeed nor fail. Write "vs" before the number to reach.')
    if not (check.success or check.failure):
        return asked
    # Each stake is tried with the narrowest result that leads to it.
    target = result.total if result.roll is None or result.roll.target is None else result.roll.target
    step = 1 if result.roll and result.roll.under else -1
    with with_result(turn, replace(result, total=target, margin=0)):
        asked.success = _read_stake(turn, check, check.success, "On success")
    with with_result(turn, replace(result, total=target + step, margin=-1)):
        asked.failure = _read_stake(turn, check, check.failure, "On failure")
    return asked


def _request(turn: Turn, check: Check) -> ev.RollAsked:
    asked = ev.RollAsked(free_roll_id(turn.state, check.audience), check.formula, check.purpose, check.audience)
    if check.questions:
        first = min(check.questions)
        asker = asker_of(check.questions[first])
        asked.id = f"{turn.number}/{asker}/asked/check/{_short_name(first, check.questions[first])}"
        asked.answers = ev.Answering(
            questions={key: question["audience"] for key, question in check.questions.items()},
            asker=asker,
            told=among(*map(asker_of, check.questions.values())),
            beacon=check.beacon,
            beacon_from=check.beacon_from,
        )
    return asked


def _short_name(key: str, question: Mapping[str, Any]) -> str:
    """A question's part of a roll's id. Its own id may name things that the roll's readers do not know of."""
    stem, _, repeat = key.partition("#")
    name = f"{question['turn']}-{slug(question['kind'])}"
    if not stem.endswith(f"/{slug(question['kind'])}"):
        return f"{name}-{sha256(key.encode()).hexdigest()[:6]}"
    return f"{name}-{repeat}" if repeat else name


def _read_stake(turn: Turn, check: Check, lines: Sequence[str | Ruling], when: str) -> ev.Ruled | None:
    """A stake as the ruling that it would be. Even an empty one settles the check's questions."""
    if not (lines or check.questions):
        return None
    waiting, mark = turn.state.campaign["questions"], len(turn.recorder.events)
    lapsed = {key: question for key, question in check.questions.items() if key not in waiting}
    stake = ev.Ruled("", [], check.purpose, check.audience, ",".join(check.questions) or None, lapsed=lapsed)
    try:
        apply_ruling(turn, stake, lines, check.plain_words)
    except Refusal as refusal:
        raise Refusal([Problem(f"{when}: {problem}") for problem in refusal.problems], *refusal.hints) from None
    turn.recorder.rewind(mark)
    return stake
