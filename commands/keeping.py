"""Backups, exports and imports."""

import os
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Self

from msgspec import Struct
from msgspec.structs import replace

from turnledger.commands.collector import collecting_seldom
from turnledger.commands.session import Location, Progress, Session, drafts_of, drawer
from turnledger.domain.errors import Problem, Refusal, did_you_mean
from turnledger.ledger_store import Ledger, Verified, run_end
from turnledger.ledger_store.files import new_file
from turnledger.ledger_store.locations import file_at

if TYPE_CHECKING:
    from turnledger.ledger_store.transfer import Export

FORMATS = ("jsonl", "parquet", "csv")


class Exported(Struct):
    """`entries` were saved. If there is `damage`, `left_out` more are stored and could not be."""

    files: list[str]
    entries: int
    left_out: int
    damage: list[str]


class Keeping(Session):
    def backup(self, path: Location) -> list[str]:
        """Copies the ledger into a new file, even while it is in use. Returns the damage that was copied with it."""
        self.ledger.backup(_unused(file_at(path)))
        with Ledger.open(path) as copy:
            return _damage(copy.verify())

    def export(self, to: Location | BinaryIO, format: str = "jsonl", progress: Progress | None = None) -> Exported:
        """Writes the whole ledger, secrets and all, to a new file or a stream; or the SQL views into a folder.

        Of a damaged ledger it writes what is intact, and says so in the result rather than by raising.
        """
        if format not in FORMATS:
            hint = f"The formats are {', '.join(FORMATS)}."
            raise Refusal(f'There is no format "{format[:60]}".{did_you_mean(format, FORMATS)}', hint)
        lines, files = self.ledger.export_lines(), []
        damage = _damage(lines.verified)
        if not isinstance(to, str | os.PathLike):
            if format != "jsonl":
                raise Refusal("Tables go into a folder, a file for each.", "Name the folder with -o.")
            to.writelines(lines)
        elif format == "jsonl":
            with new_file(_unused(file_at(to))) as scratch, scratch.open("wb") as file:
                file.writelines(lines)
            files = [Path(to)]
        elif damage:
            files = self._export_intact_tables(lines, file_at(to), format, progress)
        else:
            files = self._export_tables(file_at(to), format, progress)
        return Exported([*map(str, files)], lines.entries, lines.left_out, damage)

    @collecting_seldom()
    def _export_tables(self, folder: Path, format: str, progress: Progress | None) -> list[Path]:
        from turnledger.projections.sql.exporting import write_tables
        from turnledger.projections.sql.tables import Layout
        from turnledger.projections.sql.views import schema

        history, new = self.history(), not os.path.lexists(folder)
        if not (new or folder.is_dir()):
            raise Refusal(Problem("This is a file, and tables go into a folder.", str(folder)), "Choose another name.")
        paths = {view.name: _unused(folder / f"{view.name}.{format}") for view in schema(Layout.of(history))}
        folder.mkdir(0o700, exist_ok=True)
        try:
            # No file takes its name until all are written.
            with ExitStack() as stack:
                scratch = {name: stack.enter_context(new_file(path)) for name, path in paths.items()}
                write_tables(self.ledger, history, scratch, format, progress)
        except BaseException:
            with suppress(OSError):
                if new:
                    folder.rmdir()
            raise
        return list(paths.values())

    def _export_intact_tables(
        self, lines: "Export", folder: Path, format: str, progress: Progress | None
    ) -> list[Path]:
        from tempfile import TemporaryDirectory

        with (
            TemporaryDirectory(prefix="turnledger-") as temporary,
            self.import_(Path(temporary, "intact"), lines) as kept,
        ):
            return kept.on(self.branch)._export_tables(folder, format, progress)

    @classmethod
    def import_(cls, location: Location, source: Location | Iterable[bytes]) -> Self:
        """Creates a ledger from an export, given as a file or as its lines, with every hash unchanged.

        A branch that damage cut short between two turns gets the next one opened, and `differences` says so.
        """
        with ExitStack() as stack:
            lines = stack.enter_context(_opened(Path(source))) if isinstance(source, str | os.PathLike) else source
            campaign = cls(Ledger.import_lines(location, lines))
        # A ledger whose rule set is missing or newer is still worth having, and says so when it is read.
        with suppress(Refusal), campaign.ledger.burst():
            for branch in campaign.ledger.branches():
                campaign.on(branch)._refill_snapshots()
                if campaign.ledger.line(branch).head.seal:
                    campaign.differences.append(campaign.on(branch)._open_turn())
        return campaign

    def _open_turn(self) -> Problem:
        line = self.ledger.line(self.branch)
        game = self._game(line)
        game.open_next(drawer(game.state.campaign["seed"], "" if line.is_canon else line.branch))
        # It completes the command that closed the turn, so that no undo can leave the branch between turns again.
        drafts = drafts_of(game.pages(), line.head.label, self.rules)
        self.ledger.append(line, (replace(draft, starts=False) for draft in drafts))
        lost = f"The export stops before turn {game.state.turn}, so that turn was opened anew."
        return Problem(f"{lost} Commitments published for it earlier may no longer hold.", line.branch)

    def _refill_snapshots(self) -> None:
        """Keeps the snapshots that playing the branch would have, each folded from the one before."""
        history = self.history()
        for entry in history.entries():
            if entry.seal and entry.branch == history.branch and entry.turn in (run_end(entry), history.resolved):
                self.ledger.keep_snapshot(entry, history.state_at(entry.position).snapshot())


def _damage(verified: Verified) -> list[str]:
    return [fault.message for fault in (*verified.damage.values(), *verified.faults)]


def _unused(path: Path) -> Path:
    if os.path.lexists(path):
        what = "This is a folder, and a file's name is needed." if path.is_dir() else "This file already exists."
        raise Refusal(Problem(what, str(path)), "Nothing is ever overwritten. Choose another name.")
    return path


def _opened(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise Refusal(Problem(f"This file cannot be read: {error.strerror}.", str(path))) from None
