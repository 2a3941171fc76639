"""`turnledger backup`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, location
from turnledger.commands.cli.printing import fail, say


@command_with("backup turn-12.ledger")
@click.argument("path")
def command(path: str) -> None:
    """Copy the ledger safely, even while it is in use.

    The copy is a ledger, with every branch and every secret. Open it with -L.
    """
    with Campaign.open(location()) as campaign:
        damage = campaign.backup(path)
    if damage:
        kept = f"{path} is a copy with the same damage, so keep your older backups."
        fail(*damage, kept, "`turnledger export` saves the intact part.")
    say(f"Backed up to {path}. It holds the campaign's secrets, so keep it from players.")
