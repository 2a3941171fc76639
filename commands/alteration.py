"""What a what-if changes in one turn, and how that turn is played with the change."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from msgspec import Struct

from turnledger.commands.intake.batch import OrderBatch, file_screened, last_orders
from turnledger.commands.intake.screening import Screening
from turnledger.domain import events as ev
from turnledger.domain import hints
from turnledger.domain.audience import GM
from turnledger.domain.errors import Refusal, did_you_mean
from turnledger.domain.founding.rawsetup import RawSetup
from turnledger.domain.game import Game
from turnledger.domain.game.readjudication import RecordedInput, replay_input
from turnledger.domain.orders.filing import STANDING
from turnledger.domain.orders.verdicts import conditions_named
from turnledger.domain.table_dice import TableRolls
from turnledger.projections.history import History

_DROPPABLE = (ev.BlockFiled, ev.Ruled, ev.Noted, ev.RollAsked, ev.TableDice, ev.Judged, ev.Amended)


class Alteration(Struct):
    """What a what-if changes in its turn. With `in_place_of`, the one block of `orders` replaces that recorded one."""

    turn: int
    reason: str
    orders: OrderBatch | None = None
    throws: TableRolls | None = None
    rulings: Sequence[str] = ()
    drop: Sequence[str] = ()
    setup: RawSetup | None = None
    rules: ev.RuleSource | None = None
    in_place_of: str = ""
    verdicts: Mapping[str, bool] = {}

    def described(self) -> list[str]:
        return [
            *(["another setup"] if self.setup else ()),
            *([f"the rules of {self.rules.file}"] if self.rules else ()),
            *(f"orders for {block.actor}" for block in (self.orders.blocks if self.orders else ())),
            *(["table dice"] if self.throws else ()),
            *(["verdicts"] if self.verdicts else ()),
            *self.rulings,
            *(f"without {event}" for event in self.drop),
        ]


def correction_id(turn: int) -> str:
    """The id of the first ruling that a what-if adds to a turn."""
    return f"{turn}/gm/correction"


def make_rulings(game: Game, change: Alteration, taken: set[str]) -> None:
    """Makes the what-if's rulings, under an id that none of the recorded inputs has `taken`."""
    if not change.rulings:
        return
    with _reserved(game, taken):
        ruling_id = game.state.next_id(correction_id(change.turn))
    game.rule(change.rulings, change.reason, GM, None, ruling_id)


@contextmanager
def _reserved(game: Game, ids: set[str]) -> Iterator[None]:
    """Keeps new inputs from taking the ids of recorded ones that are still to be replayed."""
    to_come = ids - game.state.used
    game.state.used |= to_come
    yield
    game.state.used -= to_come


def without_dropped(inputs: list[RecordedInput], change: Alteration) -> list[RecordedInput]:
    """The inputs and orders that the what-if does not drop."""
    drop = {event.strip() for event in change.drop}
    known = [each.id for event, orders in inputs if isinstance(event, _DROPPABLE) for each in (event, *orders)]
    if stray := sorted(drop.difference(known)):
        raise Refusal(
            f'Turn {change.turn} has no input "{stray[0][:80]}" that can be dropped.{did_you_mean(stray[0], known)}',
            hints.LIST_INPUTS.format(turn=change.turn),
        )
    return [(event, [o for o in orders if o.id not in drop]) for event, orders in inputs if event.id not in drop]


def _replace_block(
    game: Game,
    inputs: list[RecordedInput],
    change: Alteration,
    screenings: list[Screening],
    replay: Callable[[RecordedInput], None],
) -> list[RecordedInput]:
    """Plays up to the block that is replaced, and files the new one there. Returns the inputs that follow it.

    A block of standing orders is no input, and is replaced at the turn's start.
    """
    if [len(each.candidates) for each in screenings] != [1]:
        raise Refusal("Give exactly one block of orders to take the place of a recorded one.")
    new, ids = screenings[0].candidates[0], [event.id for event, _ in inputs]
    place = ids.index(change.in_place_of) if change.in_place_of in ids else -1
    old = inputs[place][0] if place >= 0 else None
    if isinstance(old, ev.BlockFiled) and old.actor == new.actor:
        for recorded in inputs[:place]:
            replay(recorded)
        # The ledger must still remember the old block's message, and forget that of a paste which it took back.
        new.key, new.sent = old.message, old.sent
        if old.restores:
            replay((old, []))
    elif not (change.in_place_of == f"{change.turn}/{new.actor}/{STANDING}" and change.in_place_of in game.state.used):
        whose = game.state.name_of(new.actor)
        raise Refusal(f'{whose} has no block "{change.in_place_of[:80]}" in turn {change.turn}.')
    with _reserved(game, set(ids[place + 1 :])):
        file_screened(game, screenings[0], remember=False)
    return inputs[place + 1 :]


def play_altered(game: Game, inputs: list[RecordedInput], change: Alteration, history: History) -> None:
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
    last = {(event.actor, event.secret): event for event, _ in inputs if isinstance(event, ev.BlockFiled)}
    judged: set[str] = set()

    def file_the_rest() -> None:
        for key in [key for key in waiting if key not in last]:
            file_screened(game, waiting.pop(key), remember=False)

    def replay(recorded: RecordedInput) -> None:
        if isinstance(asked := recorded[0], ev.ResolveAsked) and game.runs_orders(asked.through):
            file_the_rest()
            judged.update(_judge(game, change.verdicts))
        replay_input(game, recorded, change.throws)

    if change.in_place_of:
        screenings, waiting = list(waiting.values()), {}
        inputs = _replace_block(game, inputs, change, screenings, replay)
    for event, orders in inputs:
        if isinstance(event, ev.BlockFiled) and (key := (event.actor, event.secret)) in waiting and last[key] is event:
            # The ledger must still remember the replaced block's message, and forget that of a paste taken back.
            if waiting[key].candidates[0].block.more or event.message or event.restores:
                replay((event, orders))
            file_screened(game, waiting.pop(key), remember=False)
        else:
            replay((event, orders))
    file_the_rest()
    if change.throws:
        change.throws.settle()
    if unused := sorted(change.verdicts.keys() - judged):
        raise Refusal(f'No order that is resolved in turn {change.turn} has the condition "{unused[0][:80]}".')


def _judge(game: Game, verdicts: Mapping[str, bool]) -> set[str]:
    """Gives those verdicts whose conditions are still to be decided, and returns the names that they were given by."""
    state = game.state
    named = {name: conditions_named(state, name) for name in verdicts}
    new = {key: verdicts[name] for name in named for key in named[name] if state.verdicts.get(key) != verdicts[name]}
    if new:
        game.emit(ev.Judged(state.next_id(f"{state.turn}/gm/verdicts/tried"), new))
    return {name for name, keys in named.items() if keys}
