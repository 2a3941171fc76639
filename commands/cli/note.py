"""`turnledger note`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.options import addressed_to_many, command_with, on_campaign, text_or_input
from turnledger.commands.cli.printing import say
from turnledger.domain.audience import GM
from turnledger.projections.sentences import readers_text


@command_with(
    'note "A comet hangs over the vale." --public',
    'note "The old king is dead." --headline --public',
    "note - --to Aurel < letter.txt",
)
@click.argument("text")
@addressed_to_many
@click.option("--headline", is_flag=True, help="Make it a turning point, which leads its turn.")
@on_campaign
def command(campaign: Campaign, text: str, public: bool, to: tuple[str, ...], headline: bool) -> None:
    """Add a piece of story to reports and the chronicle.

    With `-` the text is read from standard input.
    """
    audience = campaign.note(text_or_input(text), public, to, headline)
    advice = "; --public or --to ACTOR shares a note" if audience == GM else ""
    say(f"Noted, for {readers_text(audience, campaign.history().now.name_of)}{advice}.")
