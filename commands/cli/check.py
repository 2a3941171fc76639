"""`turnledger check`"""

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, json_option, on_campaign
from turnledger.commands.cli.submit import actor_option, files_argument, print_receipts
from turnledger.commands.intake import read_messages
from turnledger.projections.receipts import outcome_text


@command_with("check orders.txt")
@files_argument
@actor_option
@json_option
@on_campaign
def command(campaign: Campaign, files: tuple[str, ...], actor: str | None, as_json: bool) -> None:
    """Read orders as `submit` would, and record nothing."""
    done = campaign.check(read_messages(files), actor)
    print_receipts(done, as_json, outcome_text(done, only_checked=True))
