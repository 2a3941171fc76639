"""`export`: the whole ledger as lines, or its tables as files."""

import os
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from msgspec import Struct

from turnledger.commands.arguments import unused_path
from turnledger.commands.backup import damage_of
from turnledger.commands.import_ import import_
from turnledger.commands.session import Location, Progress, Session
from turnledger.domain.errors import Problem, Refusal, did_you_mean
from turnledger.ledger_store.files import new_file
from turnledger.ledger_store.locations import file_at
from turnledger.ledger_store.transfer import Exporter
from turnledger.projections.sql.exporting import write_tables
from turnledger.projections.sql.tables import Layout
from turnledger.projections.sql.views import schema

FORMATS = ("jsonl", "parquet", "csv")


class Exported(Struct):
    """`entries` were saved. If there is `damage`, `left_out` more are stored and could not be."""

    files: list[str]
    entries: int
    left_out: int
    damage: list[str]


def export(
    campaign: Session, to: Location | BinaryIO, format: str = "jsonl", progress: Progress | None = None
) -> Exported:
    """Writes the whole ledger, secrets and all, to a new file or a stream; or the SQL views into a folder.

    Of a damaged ledger it writes what is intact, and says so in the result rather than by raising.
    """
    if format not in FORMATS:
        hint = f"The formats are {', '.join(FORMATS)}."
        raise Refusal(f'There is no format "{format[:60]}".{did_you_mean(format, FORMATS)}', hint)
    lines, files = campaign.ledger.export_lines(), []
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
        files = _export_intact_tables(campaign, lines, file_at(to), format, progress)
    else:
        files = _export_tables(campaign, file_at(to), format, progress)
    return Exported([*map(str, files)], lines.entries, lines.left_out, damage)


def _export_tables(campaign: Session, folder: Path, format: str, progress: Progress | None) -> list[Path]:
    history, new = campaign.history(), not os.path.lexists(folder)
    if not (new or folder.is_dir()):
        raise Refusal(Problem("This is a file, and tables go into a folder.", str(folder)), "Choose another name.")
    paths = {view.name: unused_path(folder / f"{view.name}.{format}") for view in schema(Layout.of(history))}
    folder.mkdir(0o700, exist_ok=True)
    try:
        # No file takes its name until all are written.
        with ExitStack() as stack:
            scratch = {name: stack.enter_context(new_file(path)) for name, path in paths.items()}
            write_tables(campaign.ledger, history, scratch, format, progress)
    except BaseException:
        with suppress(OSError):
            if new:
                folder.rmdir()
        raise
    return list(paths.values())


def _export_intact_tables(
    campaign: Session, lines: Exporter, folder: Path, format: str, progress: Progress | None
) -> list[Path]:
    with (
        TemporaryDirectory(prefix="turnledger-") as temporary,
        import_(Session, Path(temporary, "intact"), lines) as kept,
    ):
        return _export_tables(kept.on(campaign.branch), folder, format, progress)
