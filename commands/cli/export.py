"""`turnledger export`"""

import sys
from pathlib import PurePath

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, on_campaign
from turnledger.commands.cli.printing import fail, progress_bar, say
from turnledger.commands.export import FORMATS
from turnledger.domain.words import counted


@command_with("export -o campaign.jsonl", "export --format csv -o tables")
@click.option("-o", "--output", "path", metavar="PATH", help="A new file, or for tables a folder. Default: print it.")
@click.option("--format", type=click.Choice(FORMATS), help="jsonl, the default, is the whole ledger; the rest tables.")
@on_campaign
def command(campaign: Campaign, path: str | None, format: str | None) -> None:
    """Write the whole ledger as JSON Lines, or its tables.

    JSON Lines hold every branch and every secret, and `import` reads them back. The tables are the views
    of `sql`. Of a damaged ledger, the intact part is written.
    """
    path = None if path == "-" else path
    ending = PurePath(path or "").suffix.lower()[1:]
    if format is None and ending in FORMATS[1:]:
        raise click.UsageError(f"For tables give --format {ending}, and a folder after -o.")
    with progress_bar("Loading") as progress:
        done = campaign.export(path or sys.stdout.buffer, format or "jsonl", progress)
    sys.stdout.buffer.flush()
    if done.damage:
        saved = f"Saved the {counted(done.entries, 'intact entry', 'intact entries')}{f' to {path}' if path else ''}"
        fail(*done.damage, f"{saved}, and left out {done.left_out:,}.")
    if path:
        what = counted(done.entries, "entry", "entries") if format in (None, "jsonl") else f"{len(done.files)} tables"
        say(f"Exported {what} to {path}. They hold what only the GM may see, so keep them from players.")
