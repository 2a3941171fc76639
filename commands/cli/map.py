"""`turnledger map`"""

from turnledger.commands import Campaign
from turnledger.commands.cli import writing
from turnledger.commands.cli.options import command_with, on_campaign, turn_option, viewer_option
from turnledger.commands.cli.pictures import publish_picture
from turnledger.domain.audience import PUBLIC


@command_with("map -o map.png", "map --turn 3 --as Aurel -o aurel.svg")
@turn_option()
@viewer_option(PUBLIC)
@writing.path_option("Write to this .svg or .png file. Default: print SVG.")
@on_campaign
def command(campaign: Campaign, turn: int | None, viewer: str, path: str | None) -> None:
    """Draw the map, as SVG or PNG."""
    publish_picture(lambda: campaign.map_svg(turn, viewer), path, viewer)
