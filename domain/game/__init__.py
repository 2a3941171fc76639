"""A campaign in play: takes inputs, runs the rules on them, and hands back the events."""

from turnledger.domain.game.batches import EventBatch
from turnledger.domain.game.game import Game, SecretSource
from turnledger.domain.game.throwaway import ThrowawayGame

__all__ = ["EventBatch", "Game", "SecretSource", "ThrowawayGame"]
