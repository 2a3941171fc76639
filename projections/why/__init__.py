"""From a value to its changes, and from each change to its arithmetic, orders, rolls and rulings."""

from turnledger.projections.why.account import Step, Why, why_document
from turnledger.projections.why.tracing import why

__all__ = ["Step", "Why", "why", "why_document"]
