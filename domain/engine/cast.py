"""TEMPORARY ALIASES"""

# ruff: noqa
from turnledger.domain.engine.index import EntityIndex

Cast = EntityIndex
