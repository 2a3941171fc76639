"""`turnledger lock`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.shared import (
    command_with,
    json_option,
    on_branch,
    on_campaign,
    print_json,
    say,
    turn_option,
)


@command_with("lock", "lock --turn 3", 'lock --beacon-from "Saturday\'s national lottery numbers"')
@click.option("--beacon-from", default="", metavar="TEXT", help="Name a public value that nobody knows yet.")
@turn_option("Refuse unless this is the open turn.")
@json_option
@on_campaign
def command(campaign: Campaign, beacon_from: str, turn: int | None, as_json: bool) -> None:
    """Close orders, and print the head hash to publish."""
    turn = campaign.history().open_turn if turn is None else turn
    head = campaign.lock(beacon_from, turn)
    if as_json:
        print_json({"turn": turn, "head": head, "beacon_from": beacon_from})
        return
    say(f"Orders for turn {turn} are locked.\nHead: {head}")
    if beacon_from:
        say(f"The beacon will come from: {beacon_from}")
        say(f"Publish this now. Once the beacon is known, `turnledger resolve --beacon VALUE{on_branch(campaign)}`.")
