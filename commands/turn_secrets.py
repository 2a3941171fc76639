"""Where a turn's secret comes from. Every die of the turn is derived from it."""

import secrets
from collections.abc import Iterable
from hashlib import sha256

from turnledger.domain import codec
from turnledger.domain import events as ev
from turnledger.domain.game import Game, SecretSource


def secret_source(seed: str | None, stand_in: str = "") -> SecretSource:
    """A function that draws turn secrets, at random or from a seed. `stand_in` names a branch that is not canon."""

    def draw(turn: int) -> ev.Dice:
        secret = secrets.token_hex(32) if seed is None else sha256(codec.encode([seed, stand_in, turn])).hexdigest()
        return ev.Dice(turn, secret, stand_in)

    return draw


def set_dice(game: Game, dice: ev.Dice, reserved: Iterable[ev.Dice] = ()) -> None:
    """Records other dice for the open turn, and those that are `reserved` for later turns."""
    game.emit(ev.DiceSet(game.state.next_id(f"{game.state.turn}/gm/dice"), dice, list(reserved)))


def use_throwaway_dice(game: Game) -> SecretSource:
    """Gives a game dice that say nothing of the real ones, and lifts any lock's demand for a beacon."""
    draw = secret_source(None, "throwaway")
    game.emit(ev.DiceSet("throwaway", draw(game.state.turn)), ev.Unlocked("throwaway", ""))
    return draw
