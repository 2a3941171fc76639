"""`turnledger diff`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, json_option, on_campaign, turn_option, viewer_option
from turnledger.commands.cli.printing import output
from turnledger.projections.diff.document import comparison_document


@command_with("diff main fixed", "diff main fixed --turn 4 --as Aurel")
@click.argument("a")
@click.argument("b")
@turn_option("Compare them as this turn left them.")
@click.option("--all", "whole", is_flag=True, help="List every difference, not just the first of each kind.")
@viewer_option("gm")
@json_option
@on_campaign
def command(campaign: Campaign, a: str, b: str, turn: int | None, whole: bool, viewer: str, as_json: bool) -> None:
    """Compare two branches."""
    compared = campaign.diff(a, b, turn, viewer, whole)
    output(as_json, compared, lambda found: comparison_document(found, None if whole else 12))
