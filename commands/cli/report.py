"""`turnledger report`"""

import sys
from hashlib import sha256
from pathlib import Path

import click

from turnledger.commands import Campaign, Refusal
from turnledger.commands.cli import writing
from turnledger.commands.cli.options import command_with, json_option, on_campaign, turn_option, viewer_option
from turnledger.commands.cli.printing import json_bytes, progress_bar, say
from turnledger.domain.audience import PUBLIC
from turnledger.domain.words import counted
from turnledger.projections.formats import FORMATS

_NAME_BYTES = 120


@command_with("report", "report --as Aurel --brief --format discord", "report --all --format bbcode -o reports")
@turn_option("Report this turn alone; 0 is the opening. Default: the last one resolved, and all since.")
@viewer_option(PUBLIC)
@click.option("--all", "everyone", is_flag=True, help="Write the public report and each actor's into the folder -o.")
@click.option("--brief", is_flag=True, help="Keep to what matters most, in one chat message.")
@writing.path_option("Write to this file, or with --all, into this folder.")
@writing.text_options
@json_option
@on_campaign
def command(
    campaign: Campaign,
    turn: int | None,
    viewer: str,
    everyone: bool,
    brief: bool,
    path: str | None,
    format: str | None,
    limit: int | None,
    templates: str | None,
    as_json: bool,
) -> None:
    """Write a turn's report, for the public or for one actor."""
    as_json = writing.wants_json(as_json, format, None if everyone else path)
    if everyone and (not path or path == "-" or viewer != PUBLIC):
        raise click.UsageError("--all writes every report into a folder: give it -o DIR, and no --as.")
    if brief and as_json:
        raise click.UsageError("--brief is for text. JSON always has the whole report.")
    sentences = writing.templates_from(campaign, templates)
    if everyone:
        _write_all(campaign, turn, Path(path or ""), "json" if as_json else format or "text", limit, sentences, brief)
    elif as_json:
        writing.print_or_save(json_bytes(campaign.report(turn, viewer, sentences)), path, viewer)
    else:
        format = writing.format_for(format, path)
        writing.publish(
            campaign.report_document(turn, viewer, sentences, format == "html", brief), format, limit, path, viewer
        )


def _write_all(
    campaign: Campaign,
    turn: int | None,
    folder: Path,
    format: str,
    limit: int | None,
    sentences: dict[str, str] | None,
    brief: bool,
) -> None:
    if folder.is_file():
        raise Refusal(f"{folder} is a file, and --all writes into a folder.", "Give -o the name of a folder.")
    ending, written, split = FORMATS[format].ending if format in FORMATS else ".json", [], 0
    with progress_bar("Writing reports") as progress:
        for report, document in campaign.reports(turn, sentences, format == "html", progress, brief):
            text, parts = (
                writing.posts(document, format, limit) if format in FORMATS else (json_bytes(report).decode(), 1)
            )
            written.append(folder / f"{_file_name(report.turn, report.viewer)}{ending}")
            folder.mkdir(parents=True, exist_ok=True)
            writing.save(written[-1], text.encode(), private=report.viewer != PUBLIC)
            split += parts > 1
    say(f"Wrote {written[0]}, and {counted(len(written) - 1, 'private report')} beside it.")
    if split:
        shorter = "" if brief else " Or add --brief, for short reports."
        say(f"{split:,} of them came to more than one post. Cut at the lines marked 8<.{shorter}")


def _file_name(turn: int, viewer: str) -> str:
    """A safe file name for a report. Starting with the turn keeps an id such as `con` from naming a device."""
    encoding = sys.getfilesystemencoding()
    kept = viewer.encode(encoding, "ignore")[:_NAME_BYTES].decode(encoding, "ignore")
    # Ids that are too long, or that this system cannot spell, must still get a file each.
    return f"turn-{turn}-{kept}" + ("" if kept == viewer else f"_{sha256(viewer.encode()).hexdigest()[:12]}")
