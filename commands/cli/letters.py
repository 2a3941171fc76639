"""`turnledger letters`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.options import TURN, command_with, json_option, on_campaign, viewer_option
from turnledger.commands.cli.printing import output
from turnledger.domain.audience import GM
from turnledger.projections.letters import letters_document


@command_with("letters --as Aurel", "letters --as Aurel --with Brand --since 4")
@viewer_option(GM)
@click.option("--with", "correspondent", metavar="ACTOR", help="Only letters from or to this actor.")
@click.option("--since", type=TURN, default=0, metavar="N", help="Only from this turn on.")
@json_option
@on_campaign
def command(campaign: Campaign, viewer: str, correspondent: str | None, since: int, as_json: bool) -> None:
    """Print a player's letters, or everyone's."""
    output(as_json, campaign.letters(viewer, correspondent, since), letters_document)
