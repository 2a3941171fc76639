"""`turnledger roll`"""

import click
from msgspec.structs import asdict

from turnledger.commands import Campaign
from turnledger.commands.cli.shared import addressed, command_with, json_option, on_campaign, print_json, say
from turnledger.domain.codec import as_stored
from turnledger.projections.arithmetic import formula_of, roll_sum


@command_with(
    'roll 2d6+3 --for "Weather on the crossing" --public',
    'roll "2d6 + Aurel.military vs 2d6 + Brand.military" --for "The ford" --to Aurel',
)
@click.argument("dice", metavar="FORMULA")
@click.option("--for", "purpose", required=True, metavar="TEXT", help="What the roll decides.")
@addressed
@json_option
@on_campaign
def command(campaign: Campaign, dice: str, purpose: str, public: bool, to: str | None, as_json: bool) -> None:
    """Make a free roll or a check, on the record.

    A formula takes dice (4d6kh3, 3d6!, 2d6r1, 4dF, d%, 5d10>=7), fields (Aurel.military), arithmetic, and `vs` before
    the number to reach. Readers who may not see a field get neither the total nor the chance that it went into.
    """
    roll = campaign.roll(dice, purpose, public, to)
    if as_json:
        print_json(as_stored(asdict(roll)))
    else:
        say(f"{roll.id}  {formula_of(roll)} for {roll.note}: {roll_sum(roll)}")
