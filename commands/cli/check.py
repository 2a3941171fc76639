"""`turnledger check`"""

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, json_option, on_campaign
from turnledger.commands.cli.submit import actor_option, files_argument, print_receipts
from turnledger.commands.intake import read_messages


@command_with("check orders.txt")
@files_argument
@actor_option
@json_option
@on_campaign
def command(campaign: Campaign, files: tuple[str, ...], actor: str | None, as_json: bool) -> None:
    """Read orders as `submit` would, and record nothing."""
    print_receipts(
        campaign.check(read_messages(files), actor), as_json, "These would be accepted. Nothing was recorded."
    )
