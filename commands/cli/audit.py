"""`turnledger audit`"""

import click

from turnledger.commands import Campaign, Refusal
from turnledger.commands.cli.options import command_with, json_option, on_campaign, viewer_option
from turnledger.commands.cli.printing import output
from turnledger.projections.dice.audit import audit_document


@command_with("audit 3/aurel/discontent", "audit aurel/discontent --as Aurel")
@click.argument("roll", nargs=-1, required=True, metavar="ROLL")
@viewer_option("gm")
@json_option
@on_campaign
def command(campaign: Campaign, roll: tuple[str, ...], viewer: str, as_json: bool) -> None:
    """Show one roll in full: arithmetic, chance, effects and key."""
    found = campaign.audit(" ".join(roll), viewer)
    output(as_json, found, audit_document)
    if found.check.result == "differs":
        raise Refusal(f"The faces of {found.id} do not follow from its key.", "`turnledger verify` checks every roll.")
