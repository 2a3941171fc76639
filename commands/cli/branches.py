"""`turnledger branches`"""

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, json_option, on_campaign
from turnledger.commands.cli.printing import output
from turnledger.projections.branches import branches_document


@command_with("branches")
@json_option
@on_campaign
def command(campaign: Campaign, as_json: bool) -> None:
    """List the branches, and which is canon."""
    output(as_json, campaign.branches(), branches_document)
