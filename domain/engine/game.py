"""TEMPORARY ALIASES"""

# ruff: noqa
from turnledger.domain.game import EventBatch, Game as Game, SecretSource

Page, Draw = EventBatch, SecretSource
