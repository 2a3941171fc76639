"""`turnledger fairness`"""

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, json_option, on_campaign, viewer_option
from turnledger.commands.cli.printing import output, progress_bar
from turnledger.projections.dice.fairness import fairness_document


@command_with("fairness", "fairness --as Aurel")
@viewer_option("gm")
@json_option
@on_campaign
def command(campaign: Campaign, viewer: str, as_json: bool) -> None:
    """Say whether each actor's dice look fair."""
    with progress_bar("Counting") as progress:
        found = campaign.fairness(viewer, progress)
    output(as_json, found, fairness_document)
