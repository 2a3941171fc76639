"""`turnledger odds`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.live import LiveDocument
from turnledger.commands.cli.options import command_with, json_option, on_campaign, viewer_option
from turnledger.commands.cli.printing import output
from turnledger.commands.odds import RUNS, TURNS
from turnledger.domain import limits
from turnledger.projections.dice.odds import Odds, odds_document


@command_with("odds", "odds --turns 8 --runs 500 aurel.treasury")
@click.argument("fields", nargs=-1, metavar="[ENTITY.FIELD]...")
@click.option(
    "--turns", default=TURNS, metavar="N", help=f"How far ahead, up to {limits.ODDS_TURNS}. Default: {TURNS}."
)
@click.option("--runs", default=RUNS, metavar="N", help=f"How many times, up to {limits.ODDS_RUNS:,}. Default: {RUNS}.")
@viewer_option("gm")
@json_option
@on_campaign
def command(campaign: Campaign, fields: tuple[str, ...], turns: int, runs: int, viewer: str, as_json: bool) -> None:
    """Play the future many times on throwaway dice, for the spread.

    KIND.FIELD follows every entity of a kind, and FIELD alone every actor. With none, it follows the standings.
    In a terminal, the first figures show at once and settle as the runs come in.
    """
    with LiveDocument() as live:

        def show(so_far: Odds) -> None:
            live.show(f"Playing: {so_far.runs:,} of {runs:,} runs", odds_document(so_far))

        found = campaign.odds(fields, turns, runs, viewer, so_far=show if live.is_shown else None)
    output(as_json, found, odds_document)
