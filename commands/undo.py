"""`undo`: takes back the GM's last command by appending an entry that returns to the state before it."""

from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from turnledger.commands.arguments import actor_id, checked_text
from turnledger.commands.drand import bind_due_round, is_due
from turnledger.commands.pastes import Paste, pastes_in_force, restore_orders
from turnledger.commands.session import Session
from turnledger.commands.turn_secrets import set_dice
from turnledger.commands.unit_of_work import UnitOfWork, write
from turnledger.domain import events as ev
from turnledger.domain import hints, limits
from turnledger.domain.audience import GM, PUBLIC, among
from turnledger.domain.beacons import rolled_dice
from turnledger.domain.errors import Refusal
from turnledger.domain.filter import audiences_of
from turnledger.domain.game import EventBatch, Game
from turnledger.domain.state import State, apply
from turnledger.domain.words import excerpt
from turnledger.ledger_store import Entry
from turnledger.projections.history import History
from turnledger.projections.sentences import few

_FOUNDING = {
    "new": "the setup",
    "fork": "the fork",
    "whatif": "the what-if",
    "promote": "a promotion",
    "restore": "a restore",
}


class Undoable(Struct):
    """The command that an undo would take back. `entry` is the hash of its first entry.

    `readers` is the audience of the undo's reason: those who could read the command's own words.
    """

    command: str
    turn: int
    what: str
    entry: str
    position: int
    readers: str = PUBLIC


def undoable(campaign: Session, orders: bool = False, actor: str | None = None) -> Undoable:
    """The command that `undo` would take back. Raises `Refusal` where there is none.

    With `orders`, that is the last paste whose orders still stand, or the last one that has any for `actor`.
    """
    history = campaign.history()
    if not orders:
        return last_command(history)
    wanted = actor and actor_id(campaign, actor)
    for paste in pastes_in_force(history):
        if not wanted or any(block.actor == wanted for block in paste.blocks):
            return _as_undoable(paste, history)
    whose = f" for {history.now.name_of(wanted)}" if wanted else ""
    raise Refusal(f"No orders{whose} have been recorded in turn {history.open_turn} that could be taken back.")


def undoable_orders(campaign: Session) -> list[Undoable]:
    """The open turn's pastes whose orders still stand, newest first. `undo` takes the `entry` of any of them."""
    history = campaign.history()
    return [_as_undoable(paste, history) for paste in pastes_in_force(history)]


def undo(campaign: Session, reason: str, entry: str | None = None, orders: bool = False) -> Undoable:
    """Takes back the GM's last command. With `entry` from `undoable`, it refuses to take back any other.

    With `orders`, it takes back a paste of the open turn instead: the one at `entry`, by default the last.
    """
    reason = checked_text(reason, "The reason")
    if entry is None:  # A retry must not take back a command that someone else has just recorded.
        entry = undoable(campaign, orders).entry

    def take_back_command(work: UnitOfWork) -> Undoable:
        undone = last_command(work.history)
        if entry != undone.entry:
            raise Refusal(f"The last command has changed, and is now {undone.what}.", "Nothing was undone.")
        _return_to_before(work, undone, reason)
        return undone

    def take_back_paste(work: UnitOfWork) -> Undoable:
        paste = next((each for each in pastes_in_force(work.history) if each.entry.hash == entry), None)
        if paste is None:
            problem = "Those orders no longer stand: they have been replaced, taken back or resolved."
            raise Refusal(problem, "Nothing was undone.")
        undone = _as_undoable(paste, work.history)
        if paste.entry.hash == work.log.head.hash:
            _return_to_before(work, undone, reason)
        else:
            restore_orders(work.game, work.history, paste)
            work.game.emit(_notice(work.game.state, undone, reason, undone.readers))
        return undone

    return write(campaign, "undo", take_back_paste if orders else take_back_command)


def _return_to_before(work: UnitOfWork, undone: Undoable, reason: str) -> None:
    work.append([_undo_batch(work.history, undone, reason, work.now)], returns_to=undone.position - 1)


def last_command(history: History) -> Undoable:
    """The GM's last command. Refuses where there is nothing to undo, or where undoing it would discard orders."""
    orders: Entry | None = None
    for entry in history.log.backwards():
        if history.open_turn - entry.turn > limits.UNDO_TURNS:
            raise Refusal(f"An undo goes back at most {limits.UNDO_TURNS} turns.", hints.FORK_INSTEAD)
        # An undo that returns to no earlier entry has filed orders in place of a paste.
        if entry.label == "submit" or (entry.label == "undo" and entry.returns_to is None):
            orders = entry
        elif entry.label in _FOUNDING or (entry.starts and entry.label != "undo"):
            break
    if entry.label in _FOUNDING:
        raise Refusal(
            f"There is nothing to undo: the GM's last command was {_FOUNDING[entry.label]}.",
            "A new block replaces an actor's orders.",
            hints.PROMOTE_FORMER,
        )
    what = _described(entry, history)
    if orders:
        raise Refusal(
            f"Undoing {what} would discard orders that were sent after it.",
            hints.CORRECT_BY_WHATIF.format(turn=entry.turn),
        )
    return Undoable(entry.label, entry.turn, what, entry.hash, entry.position, _readers(entry, history))


def _as_undoable(paste: Paste, history: History) -> Undoable:
    """A paste in words. Its actors are told of an undo, and read its reason."""
    entry, actors = paste.entry, [*dict.fromkeys(block.actor for block in paste.blocks)]
    more = " and more" if paste.orders[1:] else ""
    first = f" (“{excerpt(paste.orders[0].text, 40)}”{more})" if paste.orders else ""
    what = f"the orders for {few([*map(history.now.name_of, actors)], 4)}{first}"
    return Undoable(entry.label, entry.turn, what, entry.hash, entry.position, among(*actors))


def _readers(entry: Entry, history: History) -> str:
    worded = (ev.Ruled, ev.Noted, ev.RollAsked)
    inputs = history.inputs_of(entry)
    if any(isinstance(event, ev.Judged) for event in inputs):
        return GM
    audiences = {event.audience for event in inputs if isinstance(event, worded)} - {PUBLIC}
    return GM if len(audiences) > 1 else next(iter(audiences), PUBLIC)


def _described(entry: Entry, history: History) -> str:
    if entry.label == "desk":
        return f"the answers from the desk of turn {entry.turn}"
    for event in history.inputs_of(entry):
        if isinstance(event, ev.Ruled):
            return f"the ruling “{'; '.join(act.text for act in event.acts)}”"
        if isinstance(event, ev.Amended):
            return f"the amendment “{excerpt(event.reason, 60)}”"
        if isinstance(event, ev.Noted):
            return f"the note “{excerpt(event.text, 60)}”"
        if isinstance(event, ev.RollAsked):
            return f"the roll of {event.notation} for “{excerpt(event.purpose, 60)}”"
        if isinstance(event, ev.ResolveAsked) and entry.label == "resolve":
            return f"the resolve of turn {entry.turn}" + f" through {event.through}" * bool(event.through)
    return f"the {entry.label} {'from' if entry.label == 'autoplay' else 'of'} turn {entry.turn}"


def _undo_batch(history: History, undone: Undoable, reason: str, now: datetime) -> EventBatch:
    """The events that an undo appends. They carry over the dice, and the notices of earlier undos."""
    returns_to = undone.position - 1
    game, latest = Game(history.rules, history.state_at(returns_to)), history.state_at(returns_to)
    state, turn = game.state, game.state.turn
    dice: dict[int, ev.Dice] = {}
    audiences: set[str] = set()
    closed = False
    for entry in history.log.entries(returns_to):
        for event in history.events_of(entry):
            if isinstance(event, ev.TurnClosed):
                _note_dice(dice, latest)
            apply(latest, [event])
            closed |= isinstance(event, ev.PhaseResolved | ev.Locked)
            if isinstance(event, ev.Notice):
                game.emit(replace(event, id=state.next_id(f"{turn}/gm/{event.kind}/{event.audience}")))
            elif entry.label != "undo":
                audiences.update(audiences_of(event))
    _note_dice(dice, latest)
    dice[latest.turn] = bind_due_round(dice[latest.turn], latest, now)
    notice = _notice(state, undone, reason, among(*audiences))
    if undone.command == "lock" and latest.lock_source:
        notice.details["beacon_from"] = latest.lock_source
    game.emit(notice)
    set_dice(game, dice[turn], [dice[n] for n in sorted(dice) if n > turn])
    if not state.dice.bound and is_due(state.lock_source, now):
        problem = f"That would bring back a lock's promise of {state.lock_source}, which has come out since."
        raise Refusal(problem, "Lock the turn again instead, with a new round.")
    if closed and not state.lock and dice[turn].beacons.keys() - state.done.keys():
        # Dice have been seen that these orders have yet to meet, so the orders may not change unnoticed.
        game.emit(ev.Locked(state.next_id(f"{turn}/gm/lock")))
    return game.take_batches()[0]


def _notice(state: State, undone: Undoable, reason: str, audience: str) -> ev.Notice:
    notice_id = state.next_id(f"{state.turn}/gm/undo/{audience}")
    details = {"command": undone.command, "turn": undone.turn}
    return ev.Notice(notice_id, "undo", reason, details, audience, undone.readers)


def _note_dice(dice: dict[int, ev.Dice], state: State) -> None:
    dice.update((later.turn, later) for later in state.reserved)
    dice[state.turn] = rolled_dice(state)
