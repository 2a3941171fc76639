"""`export --format csv|parquet`. It is apart from `export`, which then has no need to load DuckDB."""

import os
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from turnledger.commands.arguments import unused_path
from turnledger.commands.import_ import import_
from turnledger.commands.session import ProgressCallback, Session
from turnledger.domain.errors import Problem, Refusal
from turnledger.ledger_store.files import new_file
from turnledger.ledger_store.transfer import Exporter
from turnledger.projections.sql.export import write_tables
from turnledger.projections.sql.tables import TableLayout
from turnledger.projections.sql.views import schema


def export_tables(campaign: Session, folder: Path, format: str, progress: ProgressCallback | None) -> list[Path]:
    """Writes each SQL view into a new file in a folder, and returns the files."""
    history, new = campaign.history(), not os.path.lexists(folder)
    if not (new or folder.is_dir()):
        raise Refusal(Problem("This is a file, and tables go into a folder.", str(folder)), "Choose another name.")
    paths = {view.name: unused_path(folder / f"{view.name}.{format}") for view in schema(TableLayout.of(history))}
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


def export_intact_tables(
    campaign: Session, lines: Exporter, folder: Path, format: str, progress: ProgressCallback | None
) -> list[Path]:
    """The same for a damaged ledger, from a temporary import of its intact entries."""
    with (
        TemporaryDirectory(prefix="turnledger-") as temporary,
        import_(Session, Path(temporary, "intact"), lines) as kept,
    ):
        return export_tables(kept.on(campaign.branch), folder, format, progress)
