"""Runs the rules again on recorded inputs, each at its recorded position."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from turnledger.domain import events as ev
from turnledger.domain.engine.game import Game
from turnledger.domain.errors import Problem, Refusal
from turnledger.domain.orders.filing import STANDING, refile
from turnledger.domain.table_dice import Throws

Move: TypeAlias = tuple[ev.Input, list[ev.OrderGiven]]
"""An input, with its orders if it is a block."""
_INPUTS = frozenset(ev.Input.__subclasses__())


def moves_in(events: Iterable[ev.Stored]) -> Iterator[Move]:
    """The inputs among some events. Standing orders are left out, since the rules file them."""
    moves: list[Move] = []
    for event in events:
        if type(event) is ev.OrderGiven:
            moves[-1][1].append(event)
        elif type(event) in _INPUTS:
            moves.append((event, []))  # type: ignore[arg-type]
    return (move for move in moves if not (isinstance(move[0], ev.BlockFiled) and move[0].source == STANDING))


def retake(game: Game, move: Move, throws: Throws | None = None) -> None:
    """Gives the game one recorded input. `throws` are further table dice, for the phases that it resolves."""
    event, orders = move
    if isinstance(event, ev.BlockFiled):
        refile(game.turn, event, orders)
    elif isinstance(event, ev.ResolveAsked):
        game.resolve(event, throws)
    elif isinstance(event, ev.TurnOpened):
        game.open(event)
    elif isinstance(event, ev.Ruled):
        from turnledger.domain.rulings.decree import redecree

        redecree(game.turn, event)
        game.computer.record()
    elif isinstance(event, ev.RollAsked):
        game.roll_freely(event)
    elif isinstance(event, ev.Founded):
        if problems := game.found(event):
            raise Refusal([Problem(str(error), f"the setup's {entity}") for entity, error in problems])
    else:
        game.emit(event)  # type: ignore[arg-type]
