"""`turnledger amend`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.amend import amendment_document
from turnledger.commands.cli.options import command_with, json_option, on_campaign, reason_option
from turnledger.commands.cli.printing import output


@command_with("rules --source > game.toml", 'amend game.toml --reason "Sieges were too cheap"')
@click.argument("rules", metavar="FILE", type=click.Path())
@reason_option
@json_option
@on_campaign
def command(campaign: Campaign, rules: str, reason: str, as_json: bool) -> None:
    """Change the rules from the open turn on, by a rule file.

    Everyone is told the reason and what has changed, but nothing that the file keeps secret. New fields get their
    starting values, and filed orders are checked again. It is refused while orders are locked, or if it would lose
    data. `whatif NAME --turn N --rules FILE` tries the file on past turns first.
    """
    output(as_json, campaign.amend(rules, reason), amendment_document)
