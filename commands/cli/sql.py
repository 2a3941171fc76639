"""`turnledger sql`"""

import io
import sys

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, json_option, on_campaign, text_or_input
from turnledger.commands.cli.printing import emit, json_bytes, output, progress_bar, say
from turnledger.commands.cli.writing import path_option, print_or_save
from turnledger.domain.audience import GM
from turnledger.projections.sql.results import result_document, write_csv
from turnledger.projections.sql.views import schema_document


@command_with(
    'sql "select actor, avg(total) from rolls group by actor"',
    'sql "from rolls" -o rolls.csv',
    "sql --schema",
    "sql - --csv < audit.sql",
)
@click.argument("query", required=False)
@click.option("--schema", is_flag=True, help="List the views and their columns.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@path_option("Write CSV to this file; JSON with --json, or if it ends in .json.")
@json_option
@on_campaign
def command(campaign: Campaign, query: str | None, schema: bool, as_csv: bool, path: str | None, as_json: bool) -> None:
    """Ask the record anything, in one SELECT.

    The query is DuckDB's SQL, and sees all that the GM does. With `-` it is read from standard input.
    """
    if schema == (query is not None):
        raise click.UsageError("Give either a query or --schema.")
    if as_csv and (as_json or schema):
        raise click.UsageError(f"--csv does not go with {'--json' if as_json else '--schema'}.")
    if path and schema:
        raise click.UsageError("-o does not go with --schema.")
    if query is None:
        output(as_json, campaign.sql_schema(), schema_document)
        return
    query = text_or_input(query)
    with progress_bar("Loading") as progress:
        answer = campaign.sql(query, progress=progress)
    if path and (as_json or (not as_csv and path.lower().endswith(".json"))):
        print_or_save(json_bytes(answer), path, GM)
        return
    if not (as_csv or path):
        output(as_json, answer, result_document)
        return
    text = io.StringIO(newline="")
    write_csv(answer.columns, (row.values() for row in answer), text)
    if path not in (None, "-"):
        # Excel reads a file without the mark in the system's own code page.
        print_or_save(text.getvalue().encode("utf-8-sig"), path, GM)
    elif sys.stdout.isatty():
        say(text.getvalue().replace("\r\n", "\n").removesuffix("\n"))
    else:
        emit(text.getvalue().encode())
