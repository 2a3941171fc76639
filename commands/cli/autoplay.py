"""`turnledger autoplay`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, on_campaign
from turnledger.commands.cli.printing import progress_bar, say
from turnledger.domain.words import counted


@command_with("autoplay --turns 4")
@click.option("--turns", type=click.IntRange(1), default=1, metavar="N", help="How many turns. Default: 1.")
@on_campaign
def command(campaign: Campaign, turns: int) -> None:
    """Play whole turns, writing orders for actors who sent none."""
    with progress_bar("Playing") as progress:
        campaign.autoplay(turns, progress)
    say(f"Played {counted(turns, 'turn')}. Turn {campaign.history().open_turn} is open.")
