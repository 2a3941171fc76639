"""The use cases, as one Python API with two fronts: `cli` and `web`."""

from turnledger.commands.campaign import Campaign
from turnledger.domain.errors import Refusal
from turnledger.ledger_store import StoreError

__all__ = ["Campaign", "Refusal", "StoreError"]
