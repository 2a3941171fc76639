"""Where a ledger's connection store is. This module is light, so that any command may ask whether there is one."""

from pathlib import Path
from typing import TYPE_CHECKING

from turnledger.domain.lazy import LazyModule
from turnledger.ledger_store import Ledger

if TYPE_CHECKING:
    import platformdirs
else:
    platformdirs = LazyModule("platformdirs")


def store_path(ledger: Ledger) -> Path:
    """The store's file. Its name depends on the ledger's place, so a copy of the folder has no connections."""
    name = f"{ledger.fingerprint}.db"
    if ledger.path:
        path = ledger.path.resolve()
        return path.with_name(f"{path.name}.connections") / name
    return platformdirs.user_state_path("turnledger", appauthor=False) / name


def has_store(ledger: Ledger) -> bool:
    return store_path(ledger).exists()
