"""`export`: the whole ledger as lines, or its tables as files."""

import os
from pathlib import Path
from typing import BinaryIO

from msgspec import Struct

from turnledger import commands
from turnledger.commands.arguments import unused_path
from turnledger.commands.backup import damage_of
from turnledger.commands.session import Location, ProgressCallback, Session
from turnledger.domain.errors import Refusal, did_you_mean
from turnledger.ledger_store.files import new_file
from turnledger.ledger_store.locations import file_at
from turnledger.ledger_store.transfer import Exporter

FORMATS = ("jsonl", "parquet", "csv")


class Exported(Struct):
    """The result of an export: the files, how many `entries` they hold, and how many `damage` has `left_out`."""

    files: list[str]
    entries: int
    left_out: int
    damage: list[str]


def export(
    campaign: Session, to: Location | BinaryIO, format: str = "jsonl", progress: ProgressCallback | None = None
) -> Exported:
    """Writes the whole ledger, secrets and all, to a new file or a stream; or the SQL views into a folder.

    Of a damaged ledger it writes what is intact, and says so in the result rather than by raising.
    """
    if format not in FORMATS:
        hint = f"The formats are {', '.join(FORMATS)}."
        raise Refusal(f'There is no format "{format[:60]}".{did_you_mean(format, FORMATS)}', hint)
    lines, files = Exporter(campaign.ledger), []
    damage = damage_of(lines.verified)
    if not isinstance(to, str | os.PathLike):
        if format != "jsonl":
            raise Refusal("Tables go into a folder, a file for each.", "Name the folder with -o.")
        to.writelines(lines)
    elif format == "jsonl":
        with new_file(unused_path(file_at(to))) as scratch, scratch.open("wb") as file:
            file.writelines(lines)
        files = [Path(to)]
    elif damage:
        files = commands.export_tables.export_intact_tables(campaign, lines, file_at(to), format, progress)
    else:
        files = commands.export_tables.export_tables(campaign, file_at(to), format, progress)
    return Exported([*map(str, files)], lines.entries, lines.left_out, damage)
