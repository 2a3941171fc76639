"""Keeps a what-if from rolling dice that canon has yet to roll."""

from collections.abc import Iterable, Iterator

from turnledger.domain import events as ev
from turnledger.domain.beacons import rolled_dice
from turnledger.domain.errors import Refusal
from turnledger.projections.history import History


def refuse_lookahead(turn: int, events: Iterable[ev.Event], source: History, canon: History) -> None:
    """Refuses a turn of a what-if on `source` that shows anything new of a secret which canon still has to play.

    Such a secret may serve the phases that canon has rolled, and the rolls that `source` has already made with it.
    """
    rolled_phases = {dice.secret: dice.beacons for dice in (rolled_dice(canon.now), *canon.now.reserved)}
    seen = {_identity(secret, roll) for secret, roll in _keyed_rolls(source.events(turn, turn))}
    for secret, roll in _keyed_rolls(events):
        if secret in rolled_phases and roll.phase not in rolled_phases[secret] and _identity(secret, roll) not in seen:
            raise Refusal(
                f"This would roll dice of turn {turn} that canon has yet to roll, and a what-if may not look at those.",
                "Make that ruling on canon.",
            )


def _keyed_rolls(events: Iterable[ev.Event]) -> Iterator[tuple[str, ev.Roll]]:
    secret = ""
    for event in events:
        if isinstance(event, ev.TurnOpened | ev.DiceSet):
            secret = event.dice.secret
        elif isinstance(event, ev.Roll) and event.source == "keyed":
            yield secret, event


def _identity(secret: str, roll: ev.Roll) -> tuple[object, ...]:
    return secret, roll.id, roll.audience, roll.beacon, roll.sides, len(roll.faces)
