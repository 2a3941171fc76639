"""`turnledger new`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, location
from turnledger.commands.cli.printing import say
from turnledger.projections.sentences import dated


@command_with("rules NAME --setup > setup.toml", "new setup.toml")
@click.argument("setup", metavar="SETUP.toml", type=click.Path())
@click.option("--seed", metavar="TEXT", help="Make the dice repeatable, for tests. Reports will say so.")
def command(setup: str, seed: str | None) -> None:
    """Create a campaign from a setup, and open its first turn."""
    with Campaign.create(location(), setup, seed) as campaign:
        status = campaign.status()
        say(f"Created {campaign.ledger.location}: {status.campaign}, under the {status.rules} rules.")
        if campaign.differences:
            say("Check these in the setup. Where a computed value differs from ours, ours stands:")
            say("\n".join(f"  {difference}" for difference in campaign.differences))
        say(f"Orders are open for {dated(status.turn, status.date)}.")
        say("`turnledger report --all -o reports` writes the opening reports, with a form for each player's orders.")
