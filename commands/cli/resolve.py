"""`turnledger resolve`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.shared import (
    command_with,
    json_option,
    on_branch,
    on_campaign,
    print_document,
    print_json,
    say,
    turn_option,
)
from turnledger.domain.errors import Problem, Refusal
from turnledger.projections.document import Document
from turnledger.projections.recap import recap_blocks
from turnledger.projections.sentences import few

dice_option = click.option(
    "--dice", metavar="FILE", type=click.Path(), help="Faces from real dice, as ID = FACE... on each line."
)


def dice_file(path: str | None) -> tuple[str, str]:
    """A dice file's text and name."""
    if path is None:
        return "", "dice"
    from turnledger.commands.intake import read_text
    from turnledger.domain.table_dice import TableRolls

    text = read_text(path)
    if not TableRolls(text, path).lines:
        raise Refusal(Problem("There are no dice in this file.", path), "A line reads `ACTOR/PURPOSE = FACE`.")
    return text, path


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
    text, source = dice_file(dice)
    silent = [] if as_json else campaign.late(standing=False)
    told = campaign.resolve(turn, through, text, beacon, preview, source)
    if as_json:
        print_json(told)
        return
    here = on_branch(campaign)
    if preview:
        title, closing = f"A preview of turn {told.turn}", "These are not the real dice. Nothing was recorded."
    elif told.open_turn > told.turn:
        title = f"Turn {told.turn} is resolved"
        closing = f"Turn {told.open_turn} is open. `turnledger report --all -o reports{here}` writes the reports."
    else:
        title = f"Turn {told.turn} is resolved through {told.phases[-1]}"
        closing = f"`turnledger report --turn {told.turn}{here}` tells it so far; `turnledger resolve{here}` goes on."
    print_document(Document(title, recap_blocks(told, everything=preview)))
    say("\n" + f"No orders came from {few(silent)}.\n" * bool(silent) + closing)
