"""Shows a result in the terminal while it is still being worked out."""

import shutil
import sys
from typing import Self

import click

from turnledger.projections.document import Document
from turnledger.projections.formats import write

# Without wrapping, each line takes one row, and so the way back up is known.
_WRAP_OFF, _WRAP_ON = "\x1b[?7l", "\x1b[?7h"
_UP_AND_ERASE = "\x1b[{}F\x1b[J"


class LiveDocument:
    """The top of a document on standard error, if that is a terminal. Each replaces the last, and none stays."""

    def __init__(self) -> None:
        self.is_shown = sys.stderr.isatty()
        self._takes_codes = click.get_current_context().color is not False
        self._rows = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.is_shown:
            click.echo(self._erase() if self._takes_codes else "", err=True, nl=not self._takes_codes)

    def show(self, status: str, document: Document) -> None:
        """A terminal that takes no control codes gets the `status` line alone."""
        if not self._takes_codes:
            click.echo(f"\r{status}", err=True, nl=False)
            return
        room = max(shutil.get_terminal_size().lines - 2, 1)
        lines = [status, "", *write(document, "text").splitlines()][:room]
        click.echo(self._erase() + _WRAP_OFF + "\n".join(lines) + _WRAP_ON, err=True)
        self._rows = len(lines)

    def _erase(self) -> str:
        return _UP_AND_ERASE.format(self._rows) if self._rows else ""
