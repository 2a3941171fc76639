"""Traces a value to its changes, and each change to its arithmetic, orders, rolls and rulings."""

from turnledger.projections.why.explanation import ValueChange, Why, why_document
from turnledger.projections.why.tracing import why

__all__ = ["ValueChange", "Why", "why", "why_document"]
