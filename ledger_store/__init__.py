"""The append-only store: hash-chained entries on branches, in SQLite or PostgreSQL. It knows no game."""

from .branch_log import BranchLog
from .catalogue import Branch, Promotion
from .chain import SNAPSHOT_TURNS, run_end
from .entries import CATALOGUE, FORMAT, MAIN, Entry, NewEntry
from .errors import Conflict, Damaged, StoreError
from .ledger import Ledger
from .locations import is_url
from .verification import ChainCheck

__all__ = [
    "CATALOGUE",
    "FORMAT",
    "MAIN",
    "SNAPSHOT_TURNS",
    "Branch",
    "BranchLog",
    "ChainCheck",
    "Conflict",
    "Damaged",
    "Entry",
    "Ledger",
    "NewEntry",
    "Promotion",
    "StoreError",
    "is_url",
    "run_end",
]
