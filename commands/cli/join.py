"""`turnledger join`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, json_option, on_campaign
from turnledger.commands.cli.printing import output
from turnledger.projections.entity_forms import join_form_document
from turnledger.projections.recap import ruling_document


@command_with("join", 'join "Dun Morrow" alignment=LN treasury=150,000 --land 0301 --land 0302')
@click.argument("words", metavar="[NAME [FIELD=VALUE]...]", nargs=-1)
@click.option(
    "--land", multiple=True, metavar="ENTITY", help="Something that the player starts with. Repeat it for more."
)
@click.option("--preview", is_flag=True, help="Show what would happen, and record nothing.")
@json_option
@on_campaign
def command(campaign: Campaign, words: tuple[str, ...], land: tuple[str, ...], preview: bool, as_json: bool) -> None:
    """Add a player to a running campaign.

    With no NAME it lists the fields, the values that each allows, and the land that is free.
    """
    if not (words or land):
        then = "\n`turnledger join NAME FIELD=VALUE... --land ENTITY` adds the player."
        output(as_json, campaign.join_form(), join_form_document, then)
        return
    first_field = next((place for place, word in enumerate(words) if "=" in word), len(words))
    fields: dict[str, str] = {}
    for word in words[first_field:]:
        key, equals, value = word.partition("=")
        if not equals:
            raise click.UsageError(f'"{word}" is not FIELD=VALUE. Put a value of several words in quotes.')
        if key in fields:
            raise click.UsageError(f"{key} is given twice.")
        fields[key] = value
    output(as_json, campaign.join(" ".join(words[:first_field]), fields, land, preview), ruling_document)
