"""`turnledger chronicle`"""

from typing import Any

import click

from turnledger.commands import Campaign
from turnledger.commands.cli import writing
from turnledger.commands.cli.options import TURN, command_with, json_option, on_campaign, viewer_option
from turnledger.commands.cli.printing import json_bytes, progress_bar
from turnledger.domain.audience import PUBLIC


@command_with(
    "chronicle -o story.html",
    "chronicle --reign Aurel --as Aurel",
    "chronicle --from 5 --to 8 --brief --format discord",
)
@click.option("--from", "first", type=TURN, metavar="N", help="Start at this turn. Default: the setup.")
@click.option("--to", "last", type=TURN, metavar="N", help="End with this turn. Default: the present.")
@viewer_option(PUBLIC)
@click.option("--reign", metavar="ACTOR", help="Tell only this actor's story. --as still says who may read it.")
@click.option("--brief", is_flag=True, help="Tell the story alone, without the routine business.")
@writing.path_option("Write to this file.")
@writing.text_options
@click.option("--print-templates", is_flag=True, help="Print every sentence instead, as a file for --templates.")
@json_option
@on_campaign
def command(
    campaign: Campaign,
    brief: bool,
    path: str | None,
    format: str | None,
    limit: int | None,
    templates: str | None,
    print_templates: bool,
    as_json: bool,
    **scope: Any,
) -> None:
    """Tell the campaign's story."""
    if print_templates:
        writing.print_or_save(campaign.default_templates().encode(), path, PUBLIC)
        return
    viewer, sentences = scope["viewer"], writing.templates_from(campaign, templates)
    if writing.wants_json(as_json, format, path):
        if brief:
            raise click.UsageError("--brief is for text. In JSON, each scene keeps its routine business apart.")
        with progress_bar("Reading turns") as progress:
            story = campaign.chronicle(templates=sentences, progress=progress, **scope)
        writing.print_or_save(json_bytes(story), path, viewer)
        return
    format = writing.format_for(format, path)
    with progress_bar("Reading turns") as progress:
        document = campaign.chronicle_document(
            templates=sentences, pictures=format == "html", routine=not brief, progress=progress, **scope
        )
    writing.publish(document, format, limit, path, viewer)
