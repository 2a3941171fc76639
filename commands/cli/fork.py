"""`turnledger fork`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.options import TURN, command_with, on_campaign
from turnledger.commands.cli.printing import say


@command_with("fork sandbox --after 3", "autoplay --turns 4 --branch sandbox")
@click.argument("name")
@click.option("--after", type=TURN, required=True, metavar="N", help="The last turn that it shares.")
@on_campaign
def command(campaign: Campaign, name: str, after: int) -> None:
    """Start a branch to play on from an earlier turn, with fresh dice."""
    branch = campaign.fork(name, after)
    say(f"Branch {branch} starts after turn {after}. Give any command `--branch {branch}` to play on it.")
