"""`turnledger show`"""

import shutil

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, json_option, on_campaign, turn_option, viewer_option
from turnledger.commands.cli.printing import print_document, print_json


@command_with("show", "show realm", "show Aurel --turn 3", "show --as Brand --json")
@click.argument("entity", required=False)
@turn_option()
@viewer_option("gm")
@json_option
@on_campaign
def command(campaign: Campaign, entity: str | None, turn: int | None, viewer: str, as_json: bool) -> None:
    """Show the state: everything, one kind, or one entity."""
    if as_json:
        print_json(campaign.show(entity, turn, viewer))
    else:
        print_document(campaign.show_document(entity, turn, viewer, shutil.get_terminal_size((100, 0)).columns))
