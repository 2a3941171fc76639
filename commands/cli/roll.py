"""`turnledger roll`"""

import click
from msgspec.structs import asdict

from turnledger.commands import Campaign
from turnledger.commands.cli.shared import addressed, command_with, json_option, on_campaign, print_json, say
from turnledger.projections.arithmetic import dice_of, roll_sum


@command_with('roll 2d6+3 --for "Weather on the crossing" --public', 'roll 4d6kh3 --for "The heir\'s wits" --to Aurel')
@click.argument("dice")
@click.option("--for", "purpose", required=True, metavar="TEXT", help="What the roll decides.")
@addressed
@json_option
@on_campaign
def command(campaign: Campaign, dice: str, purpose: str, public: bool, to: str | None, as_json: bool) -> None:
    """Make a free roll, on the record."""
    roll = campaign.roll(dice, purpose, public, to)
    if as_json:
        print_json(asdict(roll))
    else:
        say(f"{roll.id}  {dice_of(roll)} for {roll.note}: {roll_sum(roll)}")
