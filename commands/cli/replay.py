"""`turnledger replay`"""

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, json_option, on_campaign, turn_option
from turnledger.commands.cli.printing import output, progress_bar
from turnledger.commands.cli.verify import failure_as_json
from turnledger.projections.integrity.findings import replayed_document


@command_with("replay", "replay --turn 3")
@turn_option("Stop at the end of this turn; 0 is the setup.")
@json_option
@on_campaign
def command(campaign: Campaign, turn: int | None, as_json: bool) -> None:
    """Rebuild the state from the events alone, and print its digest."""
    with failure_as_json(as_json), progress_bar("Replaying") as progress:
        found = campaign.replay(turn, progress)
    output(as_json, found, replayed_document)
