"""Plays a history again from one turn, with that turn's inputs changed and every other die as it fell."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from turnledger.commands.intake.batch import OrderBatch, file_screened, last_orders
from turnledger.commands.intake.screening import Screening
from turnledger.commands.session import Progress
from turnledger.domain import events as ev
from turnledger.domain import hints
from turnledger.domain.audience import GM
from turnledger.domain.errors import Refusal, did_you_mean
from turnledger.domain.founding.rawsetup import RawSetup
from turnledger.domain.founding.setup import found
from turnledger.domain.game import EventBatch, Game
from turnledger.domain.game.readjudication import RecordedInput, recorded_inputs, replay_input
from turnledger.domain.table_dice import TableRolls
from turnledger.projections.diff.lapses import Lapses, headlines
from turnledger.projections.history import History

_DROPPABLE = (ev.BlockFiled, ev.Ruled, ev.Noted, ev.RollAsked, ev.TableDice)


class Alteration(Struct):
    """What a what-if changes in its turn."""

    turn: int
    reason: str
    orders: OrderBatch | None = None
    throws: TableRolls | None = None
    rulings: Sequence[str] = ()
    drop: Sequence[str] = ()
    setup: RawSetup | None = None

    def described(self) -> list[str]:
        return [
            *(["another setup"] if self.setup else ()),
            *(f"orders for {block.actor}" for block in (self.orders.blocks if self.orders else ())),
            *(["table dice"] if self.throws else ()),
            *self.rulings,
            *(f"without {event}" for event in self.drop),
        ]


def replayed(
    history: History, change: Alteration, lapses: Lapses, progress: Progress | None = None
) -> Iterator[EventBatch]:
    """The pages of the altered history, from the altered turn up to the present. It fills `lapses`."""
    turn, is_setup = change.turn, change.turn == history.setup_turn
    if is_setup and (change.orders or change.throws):
        raise Refusal("The setup has no orders or dice to change.", hints.CORRECT_SETUP)
    if change.setup and not is_setup:
        raise Refusal("Another setup goes with turn 0.")
    game = Game(history.rules, None if is_setup else history.state(turn - 1))
    turns = headlines(history, turn)
    recorded = next(turns)[1]
    moves = list(recorded_inputs(recorded))
    if change.setup:
        game = _refounded(history, change.setup)
    else:
        replay_input(game, moves[0])
    kept = _without(moves[1:], change)
    # Earlier corrections stand at the turn's start too, and the new one must have the last word.
    while kept and kept[0][0].id.startswith(_correction(turn)):
        replay_input(game, kept.pop(0))
    _rule(game, change, {event.id for event, _ in moves}, history)
    _play_altered(game, kept, change, history)
    lapses.add(turn, recorded, game.unsaved())
    for later, recorded in turns:
        yield from game.take_closed_batches()
        for move in recorded_inputs(recorded):
            replay_input(game, move)
        lapses.add(later, recorded, game.unsaved())
        if progress:
            progress(later - turn, history.open_turn - turn)
    yield from game.take_batches()


def _refounded(history: History, setup: RawSetup) -> Game:
    game, _ = found(setup, history.now.campaign["seed"])
    if (game.rules, game.state.turn) != (history.rules, history.setup_turn):
        raise Refusal("A corrected setup keeps the campaign's rules and its first turn.")
    return game


def _correction(turn: int) -> str:
    return f"{turn}/gm/correction"


def _rule(game: Game, change: Alteration, taken: set[str], history: History) -> None:
    if not change.rulings:
        return
    to_come = taken - game.state.used
    game.state.used |= to_come  # The recorded inputs keep their ids, so the new one needs another.
    ruling_id = game.state.next_id(_correction(change.turn))
    game.state.used -= to_come
    game.rule(change.rulings, change.reason, GM, None, ruling_id)
    if change.turn == history.open_turn and any(isinstance(event, ev.Roll) for event in game.unsaved()):
        raise Refusal("That ruling rolls dice, and a what-if may not look at the open turn's.", "Make it on canon.")


def _without(moves: list[RecordedInput], change: Alteration) -> list[RecordedInput]:
    drop = {event.strip() for event in change.drop}
    known = [each.id for event, orders in moves if isinstance(event, _DROPPABLE) for each in (event, *orders)]
    if stray := sorted(drop.difference(known)):
        raise Refusal(
            f'Turn {change.turn} has no input "{stray[0][:80]}" that can be dropped.{did_you_mean(stray[0], known)}',
            hints.LIST_INPUTS.format(turn=change.turn),
        )
    return [(event, [o for o in orders if o.id not in drop]) for event, orders in moves if event.id not in drop]


def _play_altered(game: Game, moves: list[RecordedInput], change: Alteration, history: History) -> None:
    """New blocks follow their actor's last, or replace it. If there is none, they go in just before orders are run."""
    waiting: dict[tuple[str, bool], Screening] = {}
    if change.orders:
        screening = change.orders.screen(game, last_orders(history, change.turn))
        if problems := [*screening.problems, *screening.unread]:
            raise Refusal(problems)
        if not screening.candidates:
            raise Refusal(screening.passed_over)
        for each in screening.candidates:
            waiting.setdefault((each.actor, each.block.secret), Screening()).candidates.append(each)
    last = {(event.actor, event.secret): event for event, _ in moves if isinstance(event, ev.BlockFiled)}

    def file_the_rest() -> None:
        for key in [key for key in waiting if key not in last]:
            file_screened(game, waiting.pop(key), remember=False)

    for event, orders in moves:
        if isinstance(event, ev.BlockFiled) and (key := (event.actor, event.secret)) in waiting and last[key] is event:
            # The ledger must still remember the replaced block's message, or it could be filed again.
            if waiting[key].candidates[0].block.more or event.message:
                replay_input(game, (event, orders))
            file_screened(game, waiting.pop(key), remember=False)
            continue
        if isinstance(event, ev.ResolveAsked) and game.runs_orders(event.through):
            file_the_rest()
        replay_input(game, (event, orders), change.throws)
    file_the_rest()
    if change.throws:
        change.throws.settle()
