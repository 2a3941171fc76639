"""`turnledger draft`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, json_option, on_campaign
from turnledger.commands.cli.printing import json_bytes
from turnledger.commands.cli.writing import path_option, print_or_save
from turnledger.commands.intake import read_messages
from turnledger.domain.audience import GM
from turnledger.projections.draft import draft_data, draft_summary, draft_text


@command_with("draft thread.txt -o orders.txt", "draft page.html --public -o orders.txt", "draft --as Aurel -")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path())
@path_option("Write the draft to this file.")
@click.option("--as", "actor", metavar="ACTOR", help="Take every post as this actor's.")
@click.option("--public", is_flag=True, help="The posts are public: role-play becomes `proclaim:`, not `story:`.")
@json_option
@on_campaign
def command(
    campaign: Campaign, files: tuple[str, ...], path: str | None, actor: str | None, public: bool, as_json: bool
) -> None:
    """Turn posts, as players wrote them, into orders for `submit`.

    It reads whatever `submit` does, guesses in the open, and records nothing. Read the lines marked `# ?`, and then
    submit the file.
    """
    draft = campaign.draft(read_messages(files), actor, public)
    data = json_bytes(draft_data(draft)) if as_json else draft_text(draft).encode()
    settle = "Settle the doubts, which are marked `# ?`" if draft.doubts else "Read it through"
    record = f"record it with `turnledger submit {path}`" if path else "give it to `turnledger submit`"
    next_step = f"\n{settle}, and then {record}."
    print_or_save(data, path, GM, "" if as_json else f" {draft_summary(draft)}{next_step}")
