"""`turnledger verify`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.shared import command_with, on_campaign, say


@command_with("verify --rules")
@click.option("--rules", is_flag=True, help="Also run the rules again on the recorded inputs.")
@on_campaign
def command(campaign: Campaign, rules: bool) -> None:
    """Check the ledger."""
    campaign.verify(rules)
    say("The ledger is sound.")
