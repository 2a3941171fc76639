"""`turnledger proof`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, on_campaign, turn_option, viewer_option
from turnledger.commands.cli.writing import print_or_save


@command_with("proof --turn 3", "proof --turn 3 --as Aurel -o aurel-3.html")
@turn_option("A resolved turn. Default: the last.")
@viewer_option("public")
@click.option("--html", is_flag=True, help="A page that checks the proof in a browser. So is a PATH ending in .html.")
@click.option("-o", "--output", "path", metavar="PATH", help="Save it here. Default: print it.")
@click.option("--json", "as_json", is_flag=True, hidden=True)
@on_campaign
def command(campaign: Campaign, turn: int | None, viewer: str, html: bool, path: str | None, as_json: bool) -> None:
    """Give a turn's rolls and keys, for players to check."""
    if html or (not as_json and (path or "").lower().endswith((".html", ".htm"))):
        text = campaign.proof_page(turn, viewer)
    else:
        text = campaign.proof(turn, viewer).text()
    print_or_save(text.encode(), path, campaign.history().viewer(viewer))
