"""`turnledger import`"""

import sys

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, location
from turnledger.commands.cli.printing import say, warn


@command_with("-L restored.ledger import campaign.jsonl")
@click.argument("file")
def command(file: str) -> None:
    """Create a ledger from an export, hashes unchanged.

    FILE is what `export` wrote as JSON Lines; `-` is standard input.
    """
    with Campaign.import_(location(), sys.stdin.buffer if file == "-" else file) as campaign:
        ledger = campaign.ledger
        log, others = ledger.log(), len(ledger.branches()) - 1
        branches = f", and {others} other branch{'es' * (others > 1)}" if others else ""
        say(f"Imported into {ledger.location}: {log.branch} in turn {log.head.turn}{branches}.")
        say(f"Head: {log.head.hash}")
        for difference in campaign.differences:
            warn(str(difference))
