"""`turnledger why`"""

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
from turnledger.projections.why import why_document


@command_with("why Aurel treasury", "why Aurel treasury --as Aurel --since 3", "why Aurel.treasury --turn 2 --all")
@click.argument("entity")
@click.argument("field", required=False)
@turn_option()
@click.option("--since", type=TURN, metavar="N", help="Show every change from this turn on.")
@click.option("--all", "everything", is_flag=True, help="Show every change, not only the recent ones.")
@viewer_option("gm")
@json_option
@on_campaign
def command(campaign: Campaign, since: int | None, everything: bool, as_json: bool, **options: Any) -> None:
    """Account for a value, change by change.

    Each change comes with its rule, arithmetic, order, rolls and rulings. FIELD.KEY is one key of a map.
    With --as, the answer can be passed on to that player.
    """
    output(as_json, campaign.why(since=first_turn(since, everything), **options), why_document)
