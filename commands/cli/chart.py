"""`turnledger chart`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.cli import writing
from turnledger.commands.cli.options import command_with, json_option, on_campaign, viewer_option
from turnledger.commands.cli.pictures import publish_picture
from turnledger.commands.cli.printing import json_bytes
from turnledger.domain.audience import PUBLIC


@command_with("chart -o standings.png", "chart Aurel.treasury Brand.treasury --as gm -o gold.svg")
@click.argument("fields", nargs=-1, metavar="[ENTITY.FIELD]...")
@viewer_option(PUBLIC)
@writing.path_option("Write to this .svg, .png or .json file. Default: print SVG.")
@json_option
@on_campaign
def command(campaign: Campaign, fields: tuple[str, ...], viewer: str, path: str | None, as_json: bool) -> None:
    """Chart numbers through the turns, as SVG or PNG.

    KIND.FIELD or "*.FIELD" draws a line for each entity, and FIELD.KEY names one key of a map. With no field, it
    charts the first of the standings.
    """
    if writing.wants_json(as_json, None, path):
        writing.print_or_save(json_bytes(campaign.chart(fields, viewer)), path, viewer)
    else:
        publish_picture(lambda: campaign.chart_svg(fields, viewer), path, viewer)
