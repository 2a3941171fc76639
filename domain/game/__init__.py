"""A campaign in play: takes inputs, runs the rules on them, and hands back the events."""

from turnledger.domain.game.batches import EventBatch
from turnledger.domain.game.game import Game, SecretSource, load_world

__all__ = ["EventBatch", "Game", "SecretSource", "load_world"]
