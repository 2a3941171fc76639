"""The append-only store: hash-chained entries on branches, in SQLite or PostgreSQL. It knows no game."""

from .catalogue import Branch, Promotion
from .chain import SNAPSHOT_TURNS, run_end
from .entries import CATALOGUE, FORMAT, MAIN, Draft, Entry
from .errors import Conflict, Damaged, StoreError
from .ledger import Ledger
from .line import Line
from .locations import is_url
from .verification import Verified

__all__ = [
    "CATALOGUE",
    "FORMAT",
    "MAIN",
    "SNAPSHOT_TURNS",
    "Branch",
    "Conflict",
    "Damaged",
    "Draft",
    "Entry",
    "Ledger",
    "Line",
    "Promotion",
    "StoreError",
    "Verified",
    "is_url",
    "run_end",
]
