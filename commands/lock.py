"""`lock` and `unlock`: closing the open turn's orders, and reopening them."""

from turnledger.commands.arguments import checked_text, refuse_if_held
from turnledger.commands.session import Session
from turnledger.commands.unit_of_work import UnitOfWork, write
from turnledger.domain import events as ev
from turnledger.domain.errors import Refusal
from turnledger.domain.orders.filing import autofile


def lock(campaign: Session, beacon_from: str = "", turn: int | None = None) -> str:
    """Closes orders, and returns the head hash to publish. With `turn`, it refuses to lock any other."""
    source = beacon_from and checked_text(beacon_from, "The beacon's source")

    def act(work: UnitOfWork) -> str:
        game, state = work.game, work.game.state
        refuse_if_held(state)
        if state.lock:
            raise Refusal(f"Orders for turn {state.turn} are locked already.")
        autofile(game.turn, everyone=False)
        game.emit(ev.Locked(state.next_id(f"{state.turn}/gm/lock"), source))
        return work.append(game.take_batches()).head.hash

    return write(campaign.expecting(turn), "lock", act, same_turn=True)


def unlock(campaign: Session, reason: str) -> None:
    """Reopens orders, in public."""
    reason = checked_text(reason, "The reason")

    def act(work: UnitOfWork) -> None:
        game, state = work.game, work.game.state
        refuse_if_held(state)
        if not state.lock:
            raise Refusal(f"Orders for turn {state.turn} are not locked.")
        game.emit(ev.Unlocked(state.next_id(f"{state.turn}/gm/unlock"), reason))

    write(campaign, "unlock", act, same_turn=True)
