"""`turnledger lock`"""

import click

from turnledger import commands
from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, json_option, on_branch, on_campaign, turn_option
from turnledger.commands.cli.printing import print_json, say, warn
from turnledger.domain import hints
from turnledger.domain.orders.verdicts import conditions_notice
from turnledger.projections.deliveries import delivery_lines
from turnledger.projections.dice.beacons import promise_text
from turnledger.projections.dice.drand import round_of


@command_with("lock --turn 3", "lock --beacon-from drand", 'lock --beacon-from "Saturday\'s national lottery numbers"')
@click.option("--beacon-from", default="", metavar="SOURCE", help="drand[:ROUND], or a public value still to come.")
@turn_option("Refuse unless this is the open turn.")
@json_option
@on_campaign
def command(campaign: Campaign, beacon_from: str, turn: int | None, as_json: bool) -> None:
    """Close orders, and print the head hash to publish."""
    turn = campaign.history().open_turn if turn is None else turn
    head = campaign.lock(beacon_from, turn)
    source = campaign.history().now.promised_source
    sent = commands.send.deliver(campaign, "waiting") if round_of(source) and not campaign.branch else []
    if as_json:
        print_json({"turn": turn, "head": head, "beacon_from": source, "round": round_of(source)})
        return
    say(f"Orders for turn {turn} are locked.\nHead: {head}")
    if notice := conditions_notice(campaign.history().now):
        warn(f"{notice} {hints.JUDGE_CONDITIONS.text}{' Do that before the beacon is out.' if source else ''}")
    if source:
        resolve = "resolve" if round_of(source) else "resolve --beacon VALUE"
        say(promise_text(source))
        for line in delivery_lines(sent) if sent else ():
            say(line)
        publish = "" if sent else "Publish this now. "
        say(f"{publish}Once the beacon is known, `turnledger {resolve}{on_branch(campaign)}`.")
