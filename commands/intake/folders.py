"""Finds the files that a path names: one file, a folder, or a pattern with wildcards."""

import glob
import os
import re
from collections.abc import Sequence
from pathlib import Path

from turnledger.commands.intake.files import name_of, refuse
from turnledger.domain.errors import Problem, Refusal

_SYSTEM_FILE = re.compile(r"\..*|~\$.*|.*~|.*\.msf|thumbs\.db|desktop\.ini|__macosx|icon\r", re.I)


def expand_wildcards(path: str) -> list[str]:
    """The paths that `*` and `?` match. The shells of Windows leave this to the program."""
    if not re.search(r"[*?]", path) or os.path.lexists(path):
        return [path]
    # Brackets are common in the names of saved mails, and are no wildcard on Windows.
    found = map(Path, glob.glob(path.replace("[", "[[]")))  # noqa: PTH207
    kept = [each for each in found if not _SYSTEM_FILE.fullmatch(each.name)]
    return [str(each) for each in sorted(kept, key=lambda each: (each.parent, _by_name(each)))] or [path]


def files_in(path: str, given: Sequence[str]) -> list[str]:
    """The path itself, or the files of a folder in the order of their names. `given` are all the paths named."""
    try:
        if path == "-" or not Path(path).is_dir():
            return [path]
        entries = [entry for entry in Path(path).iterdir() if not _SYSTEM_FILE.fullmatch(entry.name)]
        # A browser saves a page's pictures in a folder beside it.
        saved = {f"{entry.stem}_files" for entry in entries if entry.suffix.lower() in (".html", ".htm")}
        entries = [entry for entry in entries if entry.name not in saved]
        named = set(map(Path, given))
        entries = sorted((entry for entry in entries if entry.is_file() or entry not in named), key=_by_name)
        others = [entry for entry in entries if not entry.is_file()]
    except OSError as error:
        refuse(f"This cannot be read: {error.strerror}.", name_of(path))
    if others:
        # An inner folder may hold this turn's orders or last turn's, so it is neither read nor skipped.
        message = "Only the files in a folder are read. Name this too, or move it out."
        raise Refusal(Problem(message, name_of(entry)) for entry in others)
    if not entries:
        refuse("This folder holds no files.", name_of(path))
    return list(map(str, entries))


def _by_name(path: Path) -> tuple[str, str]:
    """A sort key like a file manager's, so that `aurel` comes before `aurel (2)` and that before `aurel (10)`."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.stem.casefold()), path.name
