"""`turnledger suggest`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.shared import command_with, json_option, on_campaign, print_json, say


@command_with("suggest Aurel > aurel.txt")
@click.argument("actor")
@json_option
@on_campaign
def command(campaign: Campaign, actor: str, as_json: bool) -> None:
    """Print the orders that the autoplayer would file for an actor."""
    block = campaign.suggest(actor)
    if as_json:
        print_json({"actor": campaign.actor(actor), "text": block})
    else:
        say(block.rstrip("\n"))
