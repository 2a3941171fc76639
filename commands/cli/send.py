"""`turnledger send`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, json_option, on_campaign
from turnledger.commands.cli.printing import output
from turnledger.projections.deliveries import sent_document


@command_with("send", "send --dry-run")
@click.option("--dry-run", is_flag=True, help="List what would be sent, and send nothing.")
@json_option
@on_campaign
def command(campaign: Campaign, dry_run: bool, as_json: bool) -> None:
    """Deliver the reports, receipts and notices that are due.

    Earlier failures are tried again at once. It exits with 1 if any message is still unsent.
    """
    deliveries = campaign.send(dry_run)
    output(as_json, deliveries, sent_document, then="This was a dry run, and nothing went out." if dry_run else "")
    if not dry_run and any(delivery.status != "sent" for delivery in deliveries):
        raise click.exceptions.Exit(1)
