"""`turnledger unlock`"""

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, on_campaign, reason_option
from turnledger.commands.cli.printing import say


@command_with('unlock --reason "Brand\'s mail was stuck in my spam folder"')
@reason_option
@on_campaign
def command(campaign: Campaign, reason: str) -> None:
    """Reopen locked orders. The report tells everyone."""
    campaign.unlock(reason)
    say("Orders are open again. The turn's report will say so, with your reason.")
