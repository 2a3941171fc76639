"""`turnledger restore`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, json_option, location
from turnledger.commands.cli.printing import output
from turnledger.commands.restore import restored_document


@command_with("restore turn-12.ledger", 'restore turn-12.ledger --reason "The disk failed"')
@click.argument("backup")
@click.option("--reason", default="", metavar="TEXT", help="Why, for the notice that every player reads.")
@json_option
def command(backup: str, reason: str, as_json: bool) -> None:
    """Put a backup in the ledger's place.

    The replaced ledger is kept beside it, and sign-in links stay as they are now. If play had gone past the backup,
    the next reports say so, and the dice stay as they were.
    """
    output(as_json, Campaign.restore(location(), backup, reason), restored_document)
