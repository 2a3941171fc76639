"""`turnledger status`"""

from turnledger.commands import Campaign
from turnledger.commands.cli.shared import command_with, json_option, on_campaign, output, viewer_option
from turnledger.projections.status import status_document


@command_with("status")
@viewer_option("gm")
@json_option
@on_campaign
def command(campaign: Campaign, viewer: str, as_json: bool) -> None:
    """Show the open turn, who is late, warnings and questions."""
    output(as_json, campaign.status(viewer), status_document)
