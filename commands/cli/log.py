"""`turnledger log`"""

from typing import Any

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.options import (
    TURN,
    command_with,
    first_turn,
    json_option,
    on_campaign,
    turn_option,
    viewer_option,
)
from turnledger.commands.cli.printing import output
from turnledger.projections.log import log_document


@command_with("log", "log --turn 3 --actor Aurel", "log --type ruling --all", "log --as Brand --limit 20")
@turn_option("Only this turn; 0 is the setup.")
@click.option("--since", type=TURN, metavar="N", help="From this turn on.")
@click.option("--all", "everything", is_flag=True, help="From the setup on.")
@click.option("--actor", metavar="ACTOR|gm", help="Only this actor's events.")
@click.option("--type", metavar="TYPE", help="Only one type (order, roll, ruling...) or kind of outcome (computed...).")
@click.option("--limit", type=click.IntRange(1, 10**9), metavar="N", help="Only the last N, however far back.")
@viewer_option("gm")
@json_option
@on_campaign
def command(campaign: Campaign, since: int | None, everything: bool, as_json: bool, **filters: Any) -> None:
    """List events in words, with their ids.

    By default, those of the last turn resolved and of the open one.
    """
    output(as_json, campaign.log(since=first_turn(since, everything), **filters), log_document)
