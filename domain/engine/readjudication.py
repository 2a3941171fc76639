"""TEMPORARY ALIASES"""

# ruff: noqa
from turnledger.domain.game.readjudication import RecordedInput, recorded_inputs, replay_input

Move, moves_in, retake = RecordedInput, recorded_inputs, replay_input
