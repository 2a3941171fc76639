"""`turnledger resolve`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.shared import command_with, json_option, on_campaign, output, turn_option
from turnledger.projections.document import Document, Paragraph
from turnledger.projections.recap import Recap, recap_blocks

dice_option = click.option(
    "--dice", metavar="FILE", type=click.Path(), help="Dice thrown at a table: lines of ID = FACE..."
)


def dice_file(path: str | None) -> tuple[str, str]:
    """A dice file's text and name."""
    if path is None:
        return "", "dice"
    from turnledger.commands.intake import read_text

    return read_text(path), path


@command_with("resolve", "resolve --preview", "resolve --turn 3 --through PHASE --dice dice.txt")
@turn_option("Refuse unless this is the open turn.")
@click.option("--through", default="", metavar="PHASE", help="Stop after this phase.")
@dice_option
@click.option("--beacon", default="", metavar="TEXT", help="The public value that the lock promised.")
@click.option("--preview", is_flag=True, help="Try it on throwaway dice, and record nothing.")
@json_option
@on_campaign
def command(
    campaign: Campaign, turn: int | None, through: str, dice: str | None, beacon: str, preview: bool, as_json: bool
) -> None:
    """Run the turn's remaining phases, and open the next turn."""

    def document(told: Recap) -> Document:
        whole = told.open_turn > told.turn
        if preview:
            title, closing = (f"A preview of turn {told.turn}", "These are not the real dice. Nothing was recorded.")
        elif whole:
            title = f"Turn {told.turn} is resolved"
            closing = f"Turn {told.open_turn} is open. `turnledger report --all -o DIR` writes what players may see."
        else:
            title = f"Turn {told.turn} is resolved through {told.phases[-1]}"
            closing = f"`turnledger report --turn {told.turn}` tells it so far, and `turnledger resolve` goes on."
        return Document(title, [*recap_blocks(told, everything=preview), Paragraph(closing)])

    text, source = dice_file(dice)
    output(as_json, campaign.resolve(turn, through, text, beacon, preview, source), document)
