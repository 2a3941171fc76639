"""What the commands that make files have in common: choosing a format, and saving without doing harm."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import click

from turnledger.commands import Campaign, Refusal
from turnledger.commands.cli.options import Decorator, location
from turnledger.commands.cli.printing import emit, print_document, say, warn
from turnledger.domain.audience import PUBLIC
from turnledger.domain.ids import slug
from turnledger.ledger_store.files import replace_file
from turnledger.projections.document import Document
from turnledger.projections.formats import FORMATS, write, write_parts

_BY_ENDING = {"": "text", ".htm": "html", ".markdown": "md"} | {f.ending: n for n, f in reversed(FORMATS.items())}
_SQLITE = b"SQLite format 3\0"


def path_option(help: str) -> Decorator:
    return click.option("-o", "--output", "path", metavar="PATH", type=click.Path(readable=False), help=help)


def text_options(function: Callable[..., None]) -> Callable[..., None]:
    """Adds `--format`, `--limit` and `--templates`."""
    for option in (
        click.option("--templates", metavar="FILE", help='Your own sentences: a TOML file of kind = "sentence".'),
        click.option(
            "--limit",
            type=click.IntRange(0),
            metavar="N",
            help="Split into posts of at most N characters; 0 never splits. Default: what the target takes.",
        ),
        click.option(
            "--format",
            type=click.Choice(list(FORMATS), case_sensitive=False),
            help="Default: by the ending of -o, else text. bbcode is for XenForo.",
        ),
    ):
        function = option(function)
    return function


def templates_from(campaign: Campaign, file: str | None) -> dict[str, str] | None:
    return None if file is None else campaign.read_templates(file)


def wants_json(as_json: bool, format: str | None, path: str | None) -> bool:
    """Whether `--json`, or else the path's ending, asks for data."""
    if as_json and format:
        raise click.UsageError("Give --json or --format, not both.")
    return as_json or (not format and (path or "").lower().endswith(".json"))


def format_for(format: str | None, path: str | None) -> str:
    """The format that was named, or else the one that the path's ending means."""
    if format or not path:
        return format or "text"
    refuse_ledgers(Path(path))
    ending = Path(path).suffix.lower()
    if ending not in _BY_ENDING:
        endings = ", ".join(sorted({each.ending for each in FORMATS.values()}))
        raise Refusal(f'The ending "{ending}" names no format.', f"End the name in one of {endings}, or add --format.")
    return _BY_ENDING[ending]


def posts(document: Document, format: str, limit: int | None) -> tuple[str, int]:
    """The document as text, with a cutting line between its posts, and the number of posts."""
    parts = [write(document, format)] if limit == 0 else write_parts(document, format, limit)
    cuts = [f"\n--------8<-------- part {number} of {len(parts)}\n\n" for number in range(2, len(parts) + 1)]
    return "".join(cut + part for cut, part in zip(["", *cuts], parts, strict=True)), len(parts)


def publish(document: Document, format: str, limit: int | None, path: str | None, viewer: str) -> None:
    """Prints a document, or saves it."""
    if path in (None, "-") and format == "text" and not limit:
        print_document(document)
        return
    text, count = posts(document, format, limit)
    print_or_save(text.encode(), path, viewer, f" It is in {count} parts, to post one by one." * (count > 1))


def print_or_save(data: bytes, path: str | None, viewer: str, remark: str = "") -> None:
    """Prints some data, or saves it at `path`. The file is for its owner only, unless `viewer` is the public."""
    if path is None or path == "-":
        emit(data)
        if remark:
            warn(remark.strip())
    elif Path(path).is_char_device() or Path(path).is_fifo():
        Path(path).write_bytes(data)
    else:
        private = slug(viewer) != PUBLIC
        refuse_ledgers(Path(path))
        save(Path(path).resolve(), data, private)
        say(f"Wrote {path}{', which is private' * private}.{remark}")


def save(path: Path, data: bytes, private: bool) -> None:
    refuse_ledgers(path)
    replace_file(path, data, private)


def refuse_ledgers(path: Path) -> None:
    """Refuses a ledger, and the files that SQLite keeps beside one."""
    if path.is_dir():
        raise Refusal(f"{path} is a folder.", "Give -o the name of a file.")
    main = Path(re.sub(r"-(?:wal|shm|journal)$", "", str(path), flags=re.IGNORECASE))
    if _is_database(path) or _is_database(main):
        raise Refusal(f"{path} is a ledger or another database, or part of one.", "Give -o another name.")


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    # The open ledger must not be read here: closing any handle on it would drop this process's locks.
    with suppress(OSError):
        if path.samefile(location()):
            return True
    with path.open("rb") as file:
        return file.read(len(_SQLITE)) == _SQLITE
