"""Runs the rules again on recorded inputs, each at its recorded position."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeAlias

from turnledger.domain import events as ev
from turnledger.domain.errors import Problem, Refusal
from turnledger.domain.game.game import Game
from turnledger.domain.lazy import LazyModule
from turnledger.domain.orders.filing import STANDING, refile
from turnledger.domain.rulings.apply import replay_ruling
from turnledger.domain.table_dice import TableRolls

if TYPE_CHECKING:
    from turnledger.domain.game import amendments, free_rolls
else:
    amendments = LazyModule("turnledger.domain.game.amendments")
    free_rolls = LazyModule("turnledger.domain.game.free_rolls")

RecordedInput: TypeAlias = tuple[ev.Input, list[ev.OrderGiven]]
"""An input, with its orders if it is a block."""
_INPUTS = frozenset(ev.Input.__subclasses__())


def recorded_inputs(events: Iterable[ev.Stored]) -> Iterator[RecordedInput]:
    """The inputs among some events. Standing orders and stakes are left out, since they follow from other inputs."""
    inputs: list[RecordedInput] = []
    for event in events:
        if type(event) is ev.OrderGiven:
            inputs[-1][1].append(event)
        elif type(event) in _INPUTS and not (type(event) is ev.Ruled and event.staked):
            inputs.append((event, []))  # type: ignore[arg-type]
    return (
        recorded
        for recorded in inputs
        if not (isinstance(recorded[0], ev.BlockFiled) and recorded[0].source == STANDING)
    )


def replay_input(game: Game, recorded: RecordedInput, throws: TableRolls | None = None) -> None:
    """Gives the game one recorded input. `throws` are further table dice, for the phases that it resolves."""
    event, orders = recorded
    if isinstance(event, ev.BlockFiled):
        refile(game.turn, event, orders)
    elif isinstance(event, ev.ResolveAsked):
        game.resolve(event, throws)
    elif isinstance(event, ev.TurnOpened):
        game.open(event)
    elif isinstance(event, ev.Ruled):
        replay_ruling(game.turn, event)
        game.computed.record()
    elif isinstance(event, ev.RollAsked):
        free_rolls.replay_roll(game.turn, event)
        game.computed.record()
    elif isinstance(event, ev.Amended) and event.source:
        amendments.replay_amendment(game, event)
    elif isinstance(event, ev.Founded):
        if problems := game.found(event):
            raise Refusal([Problem(str(error), f"the setup's {entity}") for entity, error in problems])
    else:
        game.emit(event)  # type: ignore[arg-type]
