"""The Python API. The command line and the web app are thin skins on it."""

from turnledger.commands.looking import Looking
from turnledger.commands.ordering import Ordering
from turnledger.commands.playing import Playing
from turnledger.commands.verifying import Verifying


class Campaign(Ordering, Playing, Looking, Verifying):
    """One campaign's ledger. Get one from `Campaign.create` or `Campaign.open`, and close it or use `with`.

    A command that is refused raises `Refusal`, and one that the store cannot serve `StoreError`. Either way
    nothing was written.
    """
