"""The use cases, as one Python API with two fronts: `cli` and `web`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from turnledger.domain.errors import Refusal

__all__ = ["Campaign", "Refusal", "StoreError"]

if TYPE_CHECKING:
    from turnledger.commands.campaign import Campaign
    from turnledger.ledger_store import StoreError
else:
    _HOMES = {"Campaign": "turnledger.commands.campaign", "StoreError": "turnledger.ledger_store"}

    def __getattr__(name: str) -> Any:
        """Loads the engine and the store on first use, so that the command line is in control before then."""
        if name not in _HOMES:
            raise AttributeError(name)
        return getattr(import_module(_HOMES[name]), name)
