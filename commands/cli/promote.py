"""`turnledger promote`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, json_option, on_campaign
from turnledger.commands.cli.printing import output
from turnledger.projections.promotion import promotion_document


@command_with("promote fixed --preview", 'promote fixed --reason "I misread Aurel\'s orders in turn 3"')
@click.argument("name")
@click.option("--reason", metavar="TEXT", help="Why. Everyone will read it. Needed unless this is a preview.")
@click.option("--reroll", is_flag=True, help="Allow a branch whose dice are not canon's. The report flags it.")
@click.option("--preview", is_flag=True, help="Show the difference from canon, and record nothing.")
@click.option("--shown", default="", metavar="CODE", help="Refuse unless the difference is the one previewed.")
@json_option
@on_campaign
def command(
    campaign: Campaign, name: str, reason: str | None, reroll: bool, preview: bool, shown: str, as_json: bool
) -> None:
    """Make a branch canon, and show all that changes. Reports tell everyone why."""
    if reason is None and not preview:
        raise click.UsageError("Missing option '--reason'.")
    done = campaign.promote(name, reason or "", reroll, shown, preview)
    then = "\n`turnledger report --all -o reports` writes the corrected reports."
    if preview and done.difference:
        options = f"--reason TEXT --shown {done.difference.shown}" + (" --reroll" if done.reroll else "")
        then = f"\n`turnledger promote {done.branch} {options}` makes exactly this canon."
    output(as_json, done, lambda _: promotion_document(done, campaign.on(done.branch).history().now.name_of), then)
