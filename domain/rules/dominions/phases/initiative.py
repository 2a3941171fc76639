"""The order in which the realms take their turns."""

from collections.abc import Iterator
from typing import Any

from turnledger.domain.kit import Roll, replace

from .. import facts
from ..formulas import benefits
from ..model import Realm, Turn

_MOST_ROLL_OFFS = 10
"""Table dice can tie for ever."""
_MOST_LISTED = 24
"""Of more realms than this, each is told its own place, since the list would swamp every report."""


def roll_initiative(turn: Turn) -> None:
    scores: list[tuple[Any, Realm]] = []
    rolls: list[Roll] = []
    for realm in turn.all(Realm):
        if realm.capital:
            modifiers = {"wisdom": realm.wisdom} | benefits(turn, realm, "initiative")
            rolls.append(turn.roll(facts.INITIATIVE, realm, modifiers=modifiers))
            scores.append(((rolls[-1].total, realm.wisdom), realm))
    order = list(_ranked(turn, scores, rolls, _MOST_ROLL_OFFS))
    if len(order) > _MOST_LISTED:
        _tell_each(turn, order, rolls)
    elif order:
        with turn.outcome(facts.ORDER_SET, because=rolls, realms=order):
            for place, realm in enumerate(order, start=1):
                turn.put(replace(realm, place=place))


def _tell_each(turn: Turn, order: list[Realm], rolls: list[Roll]) -> None:
    own: dict[str, list[Roll]] = {}
    for roll in rolls:
        own.setdefault(roll.actor, []).append(roll)
    for place, realm in enumerate(order, start=1):
        with turn.outcome(facts.PLACED, realm, because=own[realm.id], place=place, realms=len(order)):
            turn.put(replace(realm, place=place))


def _ranked(turn: Turn, scores: list[tuple[Any, Realm]], rolls: list[Roll], tries: int) -> Iterator[Realm]:
    """The realms from the highest score to the lowest. Those that tie roll off."""
    by_score: dict[Any, list[Realm]] = {}
    for score, realm in scores:
        by_score.setdefault(score, []).append(realm)
    for score in sorted(by_score, reverse=True):
        tied = by_score[score]
        if len(tied) == 1 or not tries:
            yield from tied
            continue
        again = [turn.roll(facts.ROLL_OFF, realm) for realm in tied]
        rolls += again
        new_scores = [(roll.total, realm) for roll, realm in zip(again, tied, strict=True)]
        yield from _ranked(turn, new_scores, rolls, tries - 1)
