"""The use cases, a module for each. `Campaign` is their facade, and `cli` and `web` are fronts on it."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

__all__ = ["Campaign", "Refusal", "StoreError", "Unsound"]

if TYPE_CHECKING:
    from turnledger.commands import amend as amend
    from turnledger.commands import arguments as arguments
    from turnledger.commands import audit as audit
    from turnledger.commands import autoplay as autoplay
    from turnledger.commands import backup as backup
    from turnledger.commands import branches as branches
    from turnledger.commands import browse as browse
    from turnledger.commands import chart as chart
    from turnledger.commands import check as check
    from turnledger.commands import chronicle as chronicle
    from turnledger.commands import cli as cli
    from turnledger.commands import connect as connect
    from turnledger.commands import connect_discord as connect_discord
    from turnledger.commands import correct_order as correct_order
    from turnledger.commands import deadline as deadline
    from turnledger.commands import deliveries as deliveries
    from turnledger.commands import desk as desk
    from turnledger.commands import diff as diff
    from turnledger.commands import draft as draft
    from turnledger.commands import edit_orders as edit_orders
    from turnledger.commands import export as export
    from turnledger.commands import export_tables as export_tables
    from turnledger.commands import fairness as fairness
    from turnledger.commands import fetch as fetch
    from turnledger.commands import fork as fork
    from turnledger.commands import home as home
    from turnledger.commands import import_ as import_
    from turnledger.commands import intake as intake
    from turnledger.commands import invite as invite
    from turnledger.commands import join as join
    from turnledger.commands import letters as letters
    from turnledger.commands import lock as lock
    from turnledger.commands import log as log
    from turnledger.commands import map as map
    from turnledger.commands import new as new
    from turnledger.commands import note as note
    from turnledger.commands import odds as odds
    from turnledger.commands import promote as promote
    from turnledger.commands import proof as proof
    from turnledger.commands import replay as replay
    from turnledger.commands import report as report
    from turnledger.commands import resolve as resolve
    from turnledger.commands import restore as restore
    from turnledger.commands import roll as roll
    from turnledger.commands import rule as rule
    from turnledger.commands import rules as rules
    from turnledger.commands import send as send
    from turnledger.commands import show as show
    from turnledger.commands import sql as sql
    from turnledger.commands import status as status
    from turnledger.commands import submit as submit
    from turnledger.commands import suggest as suggest
    from turnledger.commands import templates as templates
    from turnledger.commands import tick as tick
    from turnledger.commands import treaties as treaties
    from turnledger.commands import undo as undo
    from turnledger.commands import unlock as unlock
    from turnledger.commands import verify as verify
    from turnledger.commands import whatif as whatif
    from turnledger.commands import why as why
    from turnledger.commands.campaign import Campaign
    from turnledger.commands.verify import Unsound
    from turnledger.domain.errors import Refusal
    from turnledger.ledger_store import StoreError
else:
    _CLASSES = {
        "Campaign": f"{__name__}.campaign",
        "Refusal": "turnledger.domain.errors",
        "StoreError": "turnledger.ledger_store",
        "Unsound": f"{__name__}.verify",
    }

    def __getattr__(name: str) -> Any:
        """Imports a class or a use case's module on first use, so that a command loads only what it needs."""
        if name in _CLASSES:
            return getattr(import_module(_CLASSES[name]), name)
        if find_spec(f"{__name__}.{name}") is None:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return import_module(f"{__name__}.{name}")
