"""The Python API. The command line and the web app are thin skins on it."""

from turnledger.commands.auditing import Auditing
from turnledger.commands.branching import Branching
from turnledger.commands.correcting import Correcting
from turnledger.commands.forecasting import Forecasting
from turnledger.commands.keeping import Keeping
from turnledger.commands.looking import Looking
from turnledger.commands.ordering import Ordering
from turnledger.commands.playing import Playing
from turnledger.commands.publishing import Publishing
from turnledger.commands.querying import Querying
from turnledger.commands.verifying import Verifying


class Campaign(
    Ordering, Playing, Looking, Publishing, Querying, Auditing, Verifying, Branching, Correcting, Forecasting, Keeping
):
    """One campaign's ledger. Get one from `Campaign.create` or `Campaign.open`, and close it or use `with`.

    A command that is refused raises `Refusal`, and one that the store cannot serve `StoreError`. Either way
    nothing was written.
    """
