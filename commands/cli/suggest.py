"""`turnledger suggest`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, json_option, on_campaign
from turnledger.commands.cli.printing import json_bytes, say
from turnledger.commands.cli.writing import path_option, print_or_save


@command_with("suggest Aurel", "suggest Aurel -o aurel.txt")
@click.argument("actor")
@path_option("Write to this file.")
@json_option
@on_campaign
def command(campaign: Campaign, actor: str, path: str | None, as_json: bool) -> None:
    """Print the orders that the autoplayer would file for an actor."""
    block, whose = campaign.suggest(actor), campaign.actor(actor)
    if as_json:
        print_or_save(json_bytes({"actor": whose, "text": block}), path, whose)
    elif path not in (None, "-"):
        print_or_save(block.encode(), path, whose)
    else:
        say(block.rstrip("\n"))
