"""`turnledger roll`"""

from typing import Any

import click
from msgspec.structs import asdict

from turnledger.commands import Campaign
from turnledger.commands.cli.options import addressed, answers_option, command_with, json_option, on_campaign
from turnledger.commands.cli.printing import print_json, say
from turnledger.domain.codec import as_stored
from turnledger.projections.checks import check_lines


@command_with(
    'roll 2d6+3 --for "Weather on the crossing" --public',
    'roll "2d6 + Aurel.military vs 2d6 + Brand.military" --for "The ford" --to Aurel',
    'roll "d20 vs 12" --for "The raid" --success "add Aurel treasury margin * 1000" --answers 3/aurel/acted',
)
@click.argument("dice", metavar="FORMULA")
@click.option("--for", "purpose", required=True, metavar="TEXT", help="What the roll decides.")
@click.option(
    "--success", multiple=True, metavar="RULING", help="What follows if the check succeeds. Repeat it for more."
)
@click.option("--failure", multiple=True, metavar="RULING", help="What follows if it fails.")
@answers_option
@addressed
@click.option("--preview", is_flag=True, help="Try it on throwaway dice, and record nothing.")
@json_option
@on_campaign
def command(campaign: Campaign, as_json: bool, **options: Any) -> None:
    """Make a free roll or a check, on the record.

    A formula takes dice (4d6kh3, 3d6!, 2d6r1, 4dF, d%, 5d10>=7), fields (Aurel.military), arithmetic, and `vs` before
    the number to reach. Readers who may not see a field get neither the total nor the chance that it went into.

    The stakes are rulings, which may use `total` and `margin`. They are recorded with the roll, and one is applied.
    """
    done = campaign.roll_check(**options)
    if as_json:
        print_json(as_stored(asdict(done.roll)) | {"results": done.results, "lapsed": done.lapsed})
    else:
        say("\n".join(check_lines(done)))
