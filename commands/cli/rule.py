"""`turnledger rule`"""

import re

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.shared import (
    addressed_to_many,
    answers_option,
    command_with,
    json_option,
    on_campaign,
    output,
    reason_option,
    text_or_input,
)
from turnledger.projections.document import Document, Paragraph
from turnledger.projections.recap import Recap, recap_blocks


@command_with(
    'rule "add Aurel treasury 5,000" --reason "A ransom is paid" --public',
    'rule "answer: The pass is open" --answers 3/aurel/asked --reason "Scouts went"',
    ignore_unknown_options=True,
)
@click.argument("rulings", metavar="TEXT...", nargs=-1, required=True)
@reason_option
@addressed_to_many
@answers_option
@json_option
@on_campaign
def command(
    campaign: Campaign,
    rulings: tuple[str, ...],
    reason: str,
    public: bool,
    to: tuple[str, ...],
    answers: tuple[str, ...],
    as_json: bool,
) -> None:
    """Change the game by rulings: all of them, or none.

    A change is as visible as its field, and the reason goes to whoever you address. `turnledger rules NAME rulings`
    lists the rulings. With `-` they are read from standard input, one a line.
    """
    # Unknown options get this far so that `add Aurel gold -5` does.
    for word in rulings:
        if re.match(r"--?[a-zA-Z]", word):
            raise click.NoSuchOption(word.partition("=")[0], ctx=click.get_current_context())

    def document(told: Recap) -> Document:
        return Document("", [*recap_blocks(told, everything=True), Paragraph(f"Recorded as {told.ruling}.")])

    # No ruling is one word long, so one that seems so was typed without quotes.
    lines = rulings if " " in rulings[0].strip() else [text_or_input(" ".join(rulings))]
    output(as_json, campaign.rule(lines, reason, public, to, answers), document)
