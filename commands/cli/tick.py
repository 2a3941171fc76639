"""`turnledger tick`"""

from turnledger.commands.cli.options import command_with, json_option, open_campaign
from turnledger.commands.cli.printing import print_json, say
from turnledger.commands.tick import tick_lines


@command_with("tick")
@json_option
def command(as_json: bool) -> None:
    """Fetch, act on the deadline if it has passed, and send.

    It is safe to run at any time, and from cron. `serve` does it by itself. A service that fails is reported, and is
    tried again by the next tick.
    """
    with open_campaign() as campaign:
        ticked = campaign.tick()
    if as_json:
        print_json(ticked)
    else:
        say("\n".join(tick_lines(ticked)) or "Nothing is due.")
