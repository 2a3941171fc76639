"""Segments: unchanging folders of Parquet files, each with one part's tables for a run of turns."""

import glob
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING
from zlib import crc32

import msgspec

from turnledger.ledger_store import BranchLog
from turnledger.projections.sql.connection import connect
from turnledger.projections.sql.tables import Columns, literal, literals

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

SCRATCH = "scratch-"
STATE = "state"
"""Beside the tables: the state at the segment's end, less its seed, for the next segment to start from."""
_MANIFEST = "manifest.json"
_NAME = re.compile(r"(\d+)-([0-9a-f]{20})-(\d+)-([0-9a-f]{20})-(closed|open)-([a-z]+)-([0-9a-f]{8})")


class Boundary(msgspec.Struct, frozen=True):
    """The entry at which a segment starts or ends. Its hash fixes all history before it, undos included."""

    position: int
    hash: str

    @classmethod
    def of(cls, position: int, hash: str) -> "Boundary":
        return cls(position, hash[:20])

    @classmethod
    def at(cls, log: BranchLog, position: int) -> "Boundary":
        """The boundary after a branch's entry, or for position 0, before its first."""
        return cls.of(position, log.at(position).hash if position else "0" * 64)


class Segment(msgspec.Struct, frozen=True):
    """A cached run of entries: those in effect after `start`, through `end`. A `closed` one ends a turn.

    `part` says which tables it has. `edition` stands for the code and the rule set that made the rows.
    """

    start: Boundary
    end: Boundary
    closed: bool
    part: str
    edition: str

    @property
    def name(self) -> str:
        ends = f"{self.start.position}-{self.start.hash}-{self.end.position}-{self.end.hash}"
        return f"{ends}-{'closed' if self.closed else 'open'}-{self.part}-{self.edition}"

    @classmethod
    def named(cls, name: str) -> "Segment | None":
        at = _NAME.fullmatch(name)
        return at and cls(Boundary(int(at[1]), at[2]), Boundary(int(at[3]), at[4]), at[5] == "closed", at[6], at[7])


class Manifest(msgspec.Struct):
    """A segment's checksums by table, with None for an empty table. `size` is the bytes of events loaded."""

    size: int
    sums: dict[str, int | None]


def file_of(folder: Path, table: str) -> Path:
    return folder / f"{table}.{'zst' if table == STATE else 'parquet'}"


def can_name(path: Path) -> bool:
    """Whether DuckDB can open a path, which it takes only as UTF-8."""
    return str(path).encode(errors="replace") == os.fsencode(path)


def pattern(path: Path) -> str:
    """A path escaped for DuckDB, which reads every path as a glob."""
    return glob.escape(str(path))


def scan(paths: Iterable[Path]) -> str:
    return f"read_parquet({literals(map(pattern, paths))}, hive_partitioning = false)"


def _checksum(segment: Segment, table: str, path: Path) -> int:
    """A file's checksum, which Parquet lacks. It covers the segment's name too, so a moved file fails it."""
    total = crc32(f"{segment.name}/{table}".encode())
    with path.open("rb") as file:
        while block := file.read(2**20):
            total = crc32(block, total)
    return total


def checked(cache: Path, segment: Segment, tables: Iterable[str]) -> Manifest | None:
    """A segment's manifest, if the files of these tables are as they were written."""
    folder = cache / segment.name
    with suppress(OSError, ValueError, KeyError):
        manifest = msgspec.json.decode((folder / _MANIFEST).read_bytes(), type=Manifest)
        sums = {table: manifest.sums[table] for table in tables}
        if all(sum is None or sum == _checksum(segment, t, file_of(folder, t)) for t, sum in sums.items()):
            return manifest
    return None


def discard(folder: Path) -> None:
    """Deletes a segment, renaming it first so that nobody finds half of it. On Windows, one in use stays."""
    with suppress(OSError):
        shutil.rmtree(folder.rename(folder.with_name(f"{SCRATCH}{os.urandom(8).hex()}")))


@contextmanager
def scratch_in(cache: Path) -> Iterator[Path]:
    folder = cache / f"{SCRATCH}{os.urandom(8).hex()}"
    folder.mkdir(0o700)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def publish(scratch: Path, segment: Segment, tables: Iterable[str], size: int) -> None:
    """Turns a scratch folder into a segment, unless another process has just made the same one."""
    paths = {table: file_of(scratch, table) for table in (*tables, STATE)}
    sums = {table: _checksum(segment, table, path) if path.exists() else None for table, path in paths.items()}
    (scratch / _MANIFEST).write_bytes(msgspec.json.encode(Manifest(size, sums)))
    for path in scratch.iterdir():
        path.chmod(0o600)
    target = scratch.with_name(segment.name)
    try:
        scratch.rename(target)
    except OSError:
        if not target.is_dir():
            raise


def writer() -> AbstractContextManager["DuckDBPyConnection"]:
    """A connection for copying rows in little memory."""
    return connect(threads=1)


def write_parquet(db: "DuckDBPyConnection", select: str, path: Path) -> None:
    options = "FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1, ROW_GROUP_SIZE 16384, USE_TMP_FILE false"
    db.execute(f"COPY ({select}) TO {literal(str(path))} ({options})")


def lines_scan(path: Path, columns: Columns, longest: int) -> str:
    types = ", ".join(f"{literal(name)}: {literal(type)}" for name, type in columns.items())
    options = f"format = 'newline_delimited', hive_partitioning = false, maximum_object_size = {longest + 2**20}"
    # One number too large for its column must not make a whole campaign unreadable; it is loaded as NULL.
    return f"read_json({literal(pattern(path))}, columns = {{{types}}}, {options}, ignore_errors = true)"
