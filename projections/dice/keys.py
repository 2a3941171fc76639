"""The commitments and keys that a viewer may have. No other module derives output from a turn's secret."""

from collections.abc import Iterable, Iterator

from turnledger.domain import events as ev
from turnledger.domain.audience import GM, PUBLIC
from turnledger.domain.dice import commitment, key_for
from turnledger.domain.schema.entities import Actor, kind_name
from turnledger.ledger_store import BranchLog
from turnledger.projections.history import History


def commitments(history: History, turn: int, viewer: str) -> dict[str, str]:
    """The viewer's commitments for an open or resolved turn, by audience. The setup has none."""
    dice = dice_in_force(history, turn)
    return commitments_of(dice, audiences(history, turn, viewer)) if dice else {}


def commitments_of(dice: ev.Dice, audiences: Iterable[str]) -> dict[str, str]:
    return {audience: commitment(key_for(dice.secret, audience)) for audience in audiences}


def keys_of(dice: ev.Dice, audiences: Iterable[str]) -> dict[str, str]:
    """Each audience's key, in hexadecimal. Call it only for dice of which `is_out` is true."""
    return {audience: key_for(dice.secret, audience).hex() for audience in audiences}


def dice_in_force(history: History, turn: int) -> ev.Dice | None:
    """The dice that a turn closed with, or has now."""
    dice = [event.dice for event in history.inputs(turn, turn) if isinstance(event, ev.TurnOpened | ev.DiceSet)]
    return dice[-1] if dice else None


def is_out(history: History, dice: ev.Dice) -> bool:
    """Whether the keys of these dice may be shown.

    A branch can have resolved a turn with canon's secret while canon, after an undo or a promotion, has that
    turn still to play.
    """
    log = history.log
    if dice.turn > history.resolved:
        return False
    if log.is_canon:
        return True
    name = log.catalogue.canon
    head = log.store.last(name)
    if head is None:
        return False
    if dice.turn < head.turn:
        return True
    canon = History(BranchLog(log.store, log.catalogue, name, head), history.rules).now
    return bool(dice.stand_in) and all(dice.secret != held.secret for held in (canon.dice, *canon.reserved))


def audiences(history: History, turn: int, viewer: str) -> list[str]:
    """The audiences whose keys a viewer gets: `public` and its own, or for the GM everyone's."""
    if viewer != GM:
        return list(dict.fromkeys([PUBLIC, viewer]))
    return [PUBLIC, GM, *sorted(set(_players(history, turn)) - {PUBLIC, GM})]


def _players(history: History, turn: int) -> Iterator[str]:
    kinds = {kind_name(cls) for cls in (history.rules.actor, *history.rules.entities) if issubclass(cls, Actor)}
    state = history.now if turn == history.open_turn else history.state(turn)
    yield from (entity for entity, fields in state.record.items() if fields[ev.KIND] in kinds)
    for event in history.events(turn, turn):
        if isinstance(event, ev.Roll):
            yield event.audience
        elif isinstance(event, ev.Outcome):
            yield from (c.entity for c in event.changes if c.field == ev.KIND and c.before in kinds)
