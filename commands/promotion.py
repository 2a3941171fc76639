"""Builds the entry with which a promoted branch starts as canon: canon's dice, and what canon has taken since."""

from datetime import datetime

from msgspec.structs import replace

from turnledger.commands.drand import bind_due_round
from turnledger.commands.pastes import without_taken_back
from turnledger.commands.turn_secrets import secret_source, set_dice
from turnledger.domain import events as ev
from turnledger.domain.beacons import rolled_dice
from turnledger.domain.errors import Refusal
from turnledger.domain.game import EventBatch, Game
from turnledger.domain.game.readjudication import RecordedInput, recorded_inputs, replay_input
from turnledger.domain.orders.filing import PLAYER
from turnledger.domain.state import State
from turnledger.projections.branches import BranchOrigin
from turnledger.projections.diff.flags import PlayedTurn
from turnledger.projections.history import History
from turnledger.projections.promotion import PromotionResult

_CARRIED = (ev.BlockFiled, ev.Noted, ev.RollAsked, ev.Locked, ev.Unlocked, ev.Notice, ev.Scheduled)
"""The inputs that change no result by themselves, and so can follow canon onto another history."""
_CHANGES = {
    ev.ResolveAsked: "resolved a phase",
    ev.TableDice: "resolved a phase",
    ev.Ruled: "taken a ruling",
    ev.RollAsked: "taken a ruling",
}


def _is_carried(event: ev.Input) -> bool:
    """Whether a promotion can carry an input over. It cannot carry a ruling, and a check with stakes is one."""
    return isinstance(event, _CARRIED) and not (isinstance(event, ev.RollAsked) and (event.success or event.failure))


def inputs_since(canon: History, branch: History, origin: BranchOrigin) -> list[RecordedInput]:
    """Canon's inputs that the branch knows nothing of. Refuses unless they can all be carried over."""
    again = "Make the what-if again on today's canon, under a new name."
    if origin.canon != canon.branch:
        raise Refusal(f'"{branch.branch}" was made before {canon.branch} became canon.', again)
    inputs: list[RecordedInput] = []
    for entry in canon.log.everything(origin.canon_position):
        for event, orders in recorded_inputs(canon.inputs_of(entry)):
            if entry.label == "undo" or not (_is_carried(event) or isinstance(event, ev.DiceSet | ev.Attributed)):
                did = "had an undo" if entry.label == "undo" else _CHANGES.get(type(event), "changed")
                raise Refusal(f'Canon has {did} since "{branch.branch}" was made.', again)
            inputs.append((event, orders))
    return inputs


def promotion_batch(
    canon: History,
    branch: History,
    since: list[RecordedInput],
    fresh: bool,
    done: PromotionResult,
    reason: str,
    now: datetime,
) -> EventBatch:
    """The new canon's first entry. It adds to `done` what was carried over, and what was not.

    A `fresh` branch comes from a fork, which replayed none of canon's inputs.
    """
    game = Game(branch.rules, branch.state())
    state, same_turn = game.state, branch.open_turn == canon.open_turn
    set_dice(game, *_dice(canon.now, branch.now, now))
    if fresh or not same_turn:
        own = _inputs_of(branch, canon.open_turn)
        since = [each for each in without_taken_back(_inputs_of(canon, canon.open_turn)) if each not in own]
    _carry_over(game, since, same_turn, done)
    _keep_promised_beacon(game, canon.now, same_turn)
    if same_turn and (closed := _closed_phases(canon)):
        arriving = PlayedTurn(branch, state.turn, game.unsaved())
        done.orders_changed += PlayedTurn(canon, state.turn).orders_changed(arriving, closed)
    texts = {order.id: order.text for order in game.unsaved() if isinstance(order, ev.OrderGiven)}
    done.lapsed = [f"{key} “{text}”: {state.lapsed[key]}" for key, text in texts.items() if key in state.lapsed]
    details = {
        "former_head": canon.log.head.hash,
        "from_turn": done.from_turn,
        "reroll": done.reroll,
        "orders_changed": done.orders_changed,
        "new_rules": done.new_rules,
    }
    game.emit(ev.Notice(state.next_id(f"{state.turn}/gm/promotion"), "promotion", reason, details))
    return game.take_batches()[0]


def _inputs_of(history: History, turn: int) -> list[RecordedInput]:
    return [each for entry in history.entries(turn, turn) for each in recorded_inputs(history.inputs_of(entry))]


def _dice(canon: State, branch: State, now: datetime) -> tuple[ev.Dice, list[ev.Dice]]:
    """The new canon's dice, and those reserved for later turns.

    Each secret that players hold a commitment to is kept, wherever it still can be. A branch's own secret never is,
    since another branch may share it and could roll it first.
    """
    held = {later.turn: later for later in canon.reserved}
    held[canon.turn] = bind_due_round(rolled_dice(canon), canon, now)
    dice = branch.dice
    if branch.turn in held and held[branch.turn].secret != dice.secret:
        dice = held[branch.turn]
    elif dice.stand_in:
        dice = secret_source(branch.campaign["seed"])(branch.turn)
    if branch.turn == canon.turn:
        dice = replace(dice, bound="")  # Canon's round is bound later, so that orders sent before it are not flagged.
    unrolled = [] if canon.done else [held[canon.turn]]
    return dice, [later for later in (*unrolled, *canon.reserved) if later.turn > branch.turn]


def _carry_over(game: Game, inputs: list[RecordedInput], same_turn: bool, done: PromotionResult) -> None:
    for event, orders in inputs:
        if _is_carried(event) and (same_turn or isinstance(event, ev.Noted | ev.Notice)):
            replay_input(game, _renumbered(game.state, event, orders))
            done.carried.append(event.id)
        elif isinstance(event, ev.DiceSet) and same_turn:
            _bind_round(game, event.dice.bound)
        elif isinstance(event, ev.Ruled | ev.RollAsked) or (
            isinstance(event, ev.BlockFiled) and event.source == PLAYER
        ):
            done.left_behind.append(event.id)


def _renumbered(state: State, event: ev.Input, orders: list[ev.OrderGiven]) -> RecordedInput:
    """The input, under a new id if the branch has given its own to another."""
    if event.id not in state.used and event.id.startswith(f"{state.turn}/"):
        return event, orders
    new_id = state.next_id(f"{state.turn}/{event.id.partition('/')[2].partition('#')[0]}")
    return replace(event, id=new_id), [replace(order, id=f"{new_id}.{n}") for n, order in enumerate(orders, start=1)]


def _keep_promised_beacon(game: Game, canon: State, same_turn: bool) -> None:
    """Leaves the turn owing the beacon that canon promised, and no other: a lock on a branch was never public."""
    state, promised = game.state, canon.lock_source if same_turn else ""
    if state.lock_source != promised:
        game.emit(ev.Locked(state.next_id(f"{state.turn}/gm/lock"), promised))
    held = [dice.bound for dice in (canon.dice, *canon.reserved) if dice.turn == state.turn]
    _bind_round(game, next(iter(held), ""))


def _bind_round(game: Game, source: str) -> None:
    if source != game.state.dice.bound:
        set_dice(game, replace(game.state.dice, bound=source), game.state.reserved)


def _closed_phases(canon: History) -> list[str]:
    """The open turn's phases whose orders are fixed: by a lock or a beacon, or by being rolled, even before an undo."""
    state = canon.now
    if state.lock or state.dice.bound:
        return [phase.name for phase in canon.rules.phases]
    return list(rolled_dice(state).beacons)
