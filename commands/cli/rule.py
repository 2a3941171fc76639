"""`turnledger rule`"""

import re

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.options import (
    addressed_to_many,
    answers_option,
    command_with,
    json_option,
    on_campaign,
    text_or_input,
)
from turnledger.commands.cli.printing import output
from turnledger.projections.entity_forms import ruling_form_document
from turnledger.projections.recap import ruling_document


@command_with(
    'rule "add Aurel treasury 5,000" --reason "A ransom is paid" --public',
    'rule "answer: The pass is open" --answers 3/aurel/asked --reason "Scouts went"',
    ignore_unknown_options=True,
)
@click.argument("rulings", metavar="TEXT...", nargs=-1)
@click.option("--reason", metavar="TEXT", help="Why, for the record. Needed unless nothing is recorded.")
@addressed_to_many
@answers_option
@click.option("--preview", is_flag=True, help="Show what would change, and record nothing.")
@click.option("--fields", is_flag=True, help="List the fields instead, with the values that each allows.")
@json_option
@on_campaign
def command(
    campaign: Campaign,
    rulings: tuple[str, ...],
    reason: str | None,
    public: bool,
    to: tuple[str, ...],
    answers: tuple[str, ...],
    preview: bool,
    fields: bool,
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
    if fields == bool(rulings):
        raise click.UsageError("Give either a ruling or --fields.")
    if fields:
        output(as_json, campaign.ruling_form(), ruling_form_document)
        return
    if reason is None and not preview:
        raise click.UsageError("Missing option '--reason'.")
    # No ruling is one word long, so one that seems so was typed without quotes.
    lines = rulings if " " in rulings[0].strip() else [text_or_input(" ".join(rulings))]
    told = campaign.rule(lines, "A preview" if reason is None else reason, public, to, answers, preview)
    output(as_json, told, ruling_document)
