"""`turnledger whatif`"""

from typing import Any

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, json_option, on_campaign, turn_option, viewer_option
from turnledger.commands.cli.printing import output, progress_bar
from turnledger.commands.cli.resolve import dice_file, dice_option
from turnledger.commands.intake import read_messages
from turnledger.domain.orders.verdicts import read_verdicts
from turnledger.projections.diff.document import comparison_document


@command_with("whatif fixed --turn 3 --orders aurel.txt", 'whatif richer --turn 0 --rule "add Aurel treasury 50,000"')
@click.argument("name")
@turn_option("The turn whose inputs change; 0 corrects the setup.", required=True)
@click.option(
    "--orders", multiple=True, metavar="FILE", type=click.Path(), help="Blocks that replace or add to the turn's."
)
@dice_option
@click.option("--rule", "rulings", multiple=True, metavar="TEXT", help="A ruling, made at the turn's start.")
@click.option(
    "--option", "options", multiple=True, metavar="KEY=VALUE", help="An option, or tables.PATH, from then on."
)
@click.option("--drop", multiple=True, metavar="EVENT", help="The id of an input to leave out, as `log` gives it.")
@click.option("--setup", metavar="SETUP.toml", type=click.Path(), help="With --turn 0, a whole corrected setup.")
@click.option("--rules", metavar="FILE", type=click.Path(), help="A rule file to play under from that turn on.")
@click.option(
    "--verdict", "verdicts", multiple=True, metavar="WORDS=yes|no", help="A verdict on a condition in words, or its id."
)
@viewer_option("gm")
@json_option
@on_campaign
def command(
    campaign: Campaign,
    orders: tuple[str, ...],
    dice: str | None,
    options: tuple[str, ...],
    verdicts: tuple[str, ...],
    as_json: bool,
    **given: Any,
) -> None:
    """Change a past turn, replay to the present, and show what differs.

    The result is a new branch. Every roll that keeps its id keeps its dice, and canon is not touched.
    """
    if any("=" not in option for option in options):
        raise click.UsageError("--option takes KEY=VALUE.")
    text, source = dice_file(dice)
    with progress_bar("Replaying") as progress:
        found = campaign.whatif(
            orders=read_messages(orders) if orders else None,
            dice=text,
            dice_source=source,
            options=dict(option.split("=", 1) for option in options),
            verdicts=read_verdicts(verdicts),
            progress=progress,
            **given,
        )
    promote = f"\nCanon is unchanged. `turnledger promote {found.b} --reason TEXT` would make {found.b} canon."
    output(as_json, found, comparison_document, then=promote if given["viewer"] == "gm" else "")
