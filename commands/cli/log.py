"""`turnledger log`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, json_option, on_campaign, turn_option, viewer_option
from turnledger.commands.cli.printing import output
from turnledger.projections.log import log_document


@command_with("log", "log --turn 3 --actor Aurel", "log --type ruling --all", "log --as Brand --limit 20")
@turn_option("Only this turn; 0 is the setup.")
@click.option("--since", type=click.IntRange(0, 10**9), metavar="N", help="From this turn on.")
@click.option("--all", "everything", is_flag=True, help="From the setup on.")
@click.option("--actor", metavar="ACTOR|gm", help="Only this actor's events.")
@click.option("--type", metavar="TYPE", help="Only one type (order, roll, ruling...) or kind of outcome (computed...).")
@click.option("--limit", type=click.IntRange(1, 10**9), metavar="N", help="Only the last N, however far back.")
@viewer_option("gm")
@json_option
@on_campaign
def command(
    campaign: Campaign,
    turn: int | None,
    since: int | None,
    everything: bool,
    actor: str | None,
    type: str | None,
    limit: int | None,
    viewer: str,
    as_json: bool,
) -> None:
    """List events in words, with their ids.

    By default, those of the last turn resolved and of the open one.
    """
    if everything and since is not None:
        raise click.UsageError("Give --all or --since, not both.")
    output(as_json, campaign.log(turn, actor, type, viewer, limit, 0 if everything else since), log_document)
