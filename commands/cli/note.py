"""`turnledger note`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.shared import addressed, command_with, on_campaign, say, text_or_input
from turnledger.domain.audience import GM, PUBLIC


@command_with('note "A comet hangs over the vale." --public', "note - --to Aurel < letter.txt")
@click.argument("text")
@addressed
@on_campaign
def command(campaign: Campaign, text: str, public: bool, to: str | None) -> None:
    """Add a piece of story to reports and the chronicle.

    With `-` the text is read from standard input.
    """
    audience = campaign.note(text_or_input(text), public, to)
    readers = {PUBLIC: "everyone", GM: "the GM alone; --public or --to ACTOR shares a note"}
    say(f"Noted, for {readers.get(audience) or campaign.history().now.name_of(audience)}.")
