"""`turnledger treaties`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.cli import writing
from turnledger.commands.cli.options import command_with, json_option, on_campaign, turn_option, viewer_option
from turnledger.commands.cli.pictures import publish_picture
from turnledger.commands.cli.printing import output
from turnledger.domain.audience import PUBLIC
from turnledger.projections.treaties import treaties_document


@command_with("treaties --as gm", "treaties --turn 4 -o treaties.png")
@turn_option()
@viewer_option(PUBLIC)
@writing.path_option("Draw who is bound to whom, in this .svg or .png file.")
@json_option
@on_campaign
def command(campaign: Campaign, turn: int | None, viewer: str, path: str | None, as_json: bool) -> None:
    """List treaties and open offers, or draw them.

    Offers and secret treaties are shown only with --as gm, or as one of their parties.
    """
    if path and as_json:
        raise click.UsageError("Give -o or --json, not both.")
    if path:
        publish_picture(lambda: campaign.treaties_svg(turn, viewer), path, viewer)
    else:
        output(as_json, campaign.treaties(turn, viewer), treaties_document)
