"""`unlock`: reopens the open turn's orders."""

from turnledger.commands.arguments import checked_text, refuse_if_held
from turnledger.commands.drand import bind_due_round
from turnledger.commands.session import Session
from turnledger.commands.turn_secrets import set_dice
from turnledger.commands.unit_of_work import UnitOfWork, write
from turnledger.domain import events as ev
from turnledger.domain.errors import Refusal


def unlock(campaign: Session, reason: str) -> None:
    """Reopens orders, in public. A promised drand round that is already out still decides the dice."""
    reason = checked_text(reason, "The reason")
    write(campaign, "unlock", lambda work: reopen_orders(work, reason), same_turn=True)


def reopen_orders(work: UnitOfWork, reason: str) -> None:
    game, state = work.game, work.game.state
    refuse_if_held(state)
    if not (state.lock or (state.schedule and state.schedule.closed)):
        raise Refusal(f"Orders for turn {state.turn} are not locked.")
    if (dice := bind_due_round(state.dice, state, work.now)) != state.dice:
        set_dice(game, dice, state.reserved)
    game.emit(ev.Unlocked(state.next_id(f"{state.turn}/gm/unlock"), reason))
