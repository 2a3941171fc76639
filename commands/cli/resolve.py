"""`turnledger resolve`"""

from typing import Any

import click

from turnledger import commands
from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, json_option, on_campaign, turn_option
from turnledger.commands.cli.printing import output
from turnledger.domain.errors import Problem, Refusal
from turnledger.domain.table_dice import TableRolls
from turnledger.projections.recap import resolve_document

dice_option = click.option(
    "--dice", metavar="FILE", type=click.Path(), help="Faces from real dice, as ID = FACE... on each line."
)


def dice_file(path: str | None) -> tuple[str, str]:
    """A dice file's text and name."""
    if path is None:
        return "", "dice"
    text = commands.intake.read_text(path)
    if not TableRolls(text, path).lines:
        raise Refusal(Problem("There are no dice in this file.", path), "A line reads `ACTOR/PURPOSE = FACE`.")
    return text, path


@command_with("resolve", "resolve --preview", "resolve --hold", "resolve --turn 3 --through PHASE --dice dice.txt")
@turn_option("Refuse unless this is the open turn.")
@click.option("--through", default="", metavar="PHASE", help="Stop after this phase.")
@dice_option
@click.option("--beacon", default="", metavar="TEXT", help="The public value that the lock promised.")
@click.option("--preview", is_flag=True, help="Try it on throwaway dice, and record nothing.")
@click.option("--hold", is_flag=True, help="Keep the turn open for your answers. The next resolve closes it.")
@json_option
@on_campaign
def command(campaign: Campaign, dice: str | None, as_json: bool, **options: Any) -> None:
    """Run the turn's remaining phases, and open the next turn."""
    text, source = dice_file(dice)
    told = campaign.resolve(dice=text, dice_source=source, **options)
    output(as_json, told, lambda _: resolve_document(told, campaign.branch))
