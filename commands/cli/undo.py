"""`turnledger undo`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, json_option, on_campaign, reason_option
from turnledger.commands.cli.printing import print_json, say
from turnledger.projections.sentences import readers_text


@command_with('undo --reason "I resolved before reading Brand\'s mail"')
@reason_option
@click.option("--orders", is_flag=True, help="Take back the last orders recorded this turn, such as a wrong paste.")
@click.option("--for", "actor", metavar="ACTOR", help="Take back the last paste that had orders for this actor.")
@json_option
@on_campaign
def command(campaign: Campaign, reason: str, orders: bool, actor: str | None, as_json: bool) -> None:
    """Take back the GM's last command. Repeated, it walks back.

    Nothing is removed from the ledger, and the dice stay as they fell.
    """
    entry = campaign.undoable(orders=True, actor=actor).entry if actor else None
    undone = campaign.undo(reason, entry, orders or bool(actor))
    if as_json:
        print_json(undone)
        return
    say(f"Took back {undone.what}.")
    state = campaign.history().now
    say(f"Your reason is shown to {readers_text(undone.readers, state.name_of)}.")
    if state.held:
        say(f"Turn {undone.turn} is held open for your answers.")
    elif undone.command in ("resolve", "autoplay"):
        say(f"Turn {undone.turn} is open again, and locked. Resolving it gives the same dice; `unlock` reopens orders.")
