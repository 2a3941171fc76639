"""`turnledger promote`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.shared import command_with, json_option, on_campaign, output, reason_option, say
from turnledger.projections.promoted import promoted_document


@command_with('promote fixed --reason "I misread Aurel\'s orders in turn 3"')
@click.argument("name")
@reason_option
@click.option("--reroll", is_flag=True, help="Allow a branch whose dice are not canon's. The report flags it.")
@json_option
@on_campaign
def command(campaign: Campaign, name: str, reason: str, reroll: bool, as_json: bool) -> None:
    """Make a branch canon. The next report tells everyone why."""
    done = campaign.promote(name, reason, reroll)
    output(as_json, done, lambda _: promoted_document(done, campaign.on(done.branch).history().now.name_of))
    if not as_json:
        say("\n`turnledger report --all -o reports` writes the corrected reports.")
