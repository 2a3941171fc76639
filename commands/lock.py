"""`lock`: closes the open turn's orders."""

from turnledger.commands.arguments import checked_text, refuse_if_held
from turnledger.commands.drand import source_to_promise
from turnledger.commands.session import Session
from turnledger.commands.unit_of_work import UnitOfWork, write
from turnledger.domain import events as ev
from turnledger.domain.beacons import may_promise
from turnledger.domain.errors import Refusal
from turnledger.domain.orders.filing import autofile
from turnledger.domain.orders.verdicts import may_judge, word_conditions
from turnledger.domain.state import State


def lock(campaign: Session, beacon_from: str = "", turn: int | None = None) -> str:
    """Closes orders, and returns the head hash to publish. With `turn`, it refuses to lock any other.

    `beacon_from` is `drand`, `drand:ROUND`, or words that name a public value which nobody knows yet. A turn that
    was locked with none, so that its conditions in words could be judged first, may be locked again to name one.
    """
    typed = beacon_from and checked_text(beacon_from, "The beacon's source")

    def act(work: UnitOfWork) -> str:
        game, state = work.game, work.game.state
        refuse_if_held(state)
        if state.lock and not (typed and awaits_beacon(state)):
            raise Refusal(f"Orders for turn {state.turn} are locked already.")
        source = source_to_promise(typed, state, work.now)
        if typed and not (state.dice.bound or may_promise(state, game.rules)):
            problem = f"Turn {state.turn} was rolled before an undo, and its dice stand, so a beacon would not be used."
            raise Refusal(problem, "Lock it with no beacon.")
        autofile(game.turn, everyone=False)
        game.emit(ev.Locked(state.next_id(f"{state.turn}/gm/lock"), source))
        return work.append(game.take_batches()).head.hash

    return write(campaign.expecting(turn), "lock", act, same_turn=True)


def awaits_beacon(state: State) -> bool:
    """Whether a locked turn has conditions in words, and so may still be given the source of its beacon."""
    return may_judge(state) and not state.promised_source and bool(word_conditions(state))
