"""`turnledger fetch`"""

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, json_option, on_campaign
from turnledger.commands.cli.printing import fail, print_json, say


@command_with("fetch")
@json_option
@on_campaign
def command(campaign: Campaign, as_json: bool) -> None:
    """Take the orders in new mail.

    Your other mail is left unread. The receipts go out with the next `send` or `tick`.
    """
    fetched = campaign.fetch()
    if as_json:
        print_json(fetched)
    elif fetched.taken:
        say("\n".join([*fetched.taken, "`turnledger send` delivers the receipts."]))
    elif not fetched.failures:
        say("There is no new mail from players.")
    if fetched.failures:
        fail(*fetched.failures)
