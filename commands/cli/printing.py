"""Prints results and progress, with nothing in them that a terminal would obey."""

import errno
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NoReturn

import click
import msgspec

from turnledger.commands.session import ProgressCallback
from turnledger.domain.errors import Refusal
from turnledger.projections.document import Document
from turnledger.projections.formats import write

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_RECORDING = {
    "amend", "autoplay", "backup", "deadline", "demo", "desk", "discord", "fetch", "fork", "import", "invite", "join",
    "lock", "mail", "new", "note", "promote", "resolve", "restore", "roll", "rule", "send", "submit", "tick", "undo",
    "unlock", "whatif",
}  # fmt: skip
"""The commands that have changed something by the time that they print."""


def emit(data: str | bytes) -> None:
    """Writes to standard output. If that fails after a command was recorded, it only warns."""
    try:
        click.echo(data, nl=False)
    except OSError as error:
        # What is still buffered would fail again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A reader that has left, as `head` does, is EINVAL on Windows.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            if click.get_current_context().info_name not in _RECORDING:
                raise Refusal(f"Cannot print the result: {error.strerror}.") from None
            warn(f"The command is done, but its result cannot be printed: {error.strerror}.")


def say(text: str) -> None:
    """Prints a line, with any control characters in it made harmless."""
    emit(_CONTROLS.sub("\ufffd", text) + "\n")


def warn(text: str) -> None:
    click.echo(_CONTROLS.sub("\ufffd", text), err=True)


def fail(*lines: str) -> NoReturn:
    """Ends a command that did only part of its work: says what went wrong, and exits with 1."""
    warn("\n".join(lines))
    raise click.exceptions.Exit(1)


def json_bytes(data: Any) -> bytes:
    encoded = msgspec.json.format(msgspec.json.Encoder(decimal_format="number").encode(data), indent=2)
    # JSON need not escape the upper controls, but a terminal obeys them.
    return re.sub(rb"\xc2([\x80-\x9f])", lambda found: b"\\u%04x" % found[1][0], encoded) + b"\n"


def print_json(data: Any) -> None:
    emit(json_bytes(data).decode())


def print_document(document: Document) -> None:
    emit(write(document, "text", colour=sys.stdout.isatty() and click.get_current_context().color is not False))


def output(as_json: bool, data: Any, document: Callable[[Any], Document], then: str = "") -> None:
    """Prints a result as JSON, or as the document that is made from it, with any line `then` below that."""
    if as_json:
        print_json(data)
    else:
        print_document(document(data))
        if then:
            say(then)


@contextmanager
def progress_bar(label: str) -> Iterator[ProgressCallback]:
    """A bar on standard error, where that is a terminal."""
    with ExitStack() as stack:
        bar, shown = None, 0

        def advance(done: int, total: int) -> None:
            nonlocal bar, shown
            if bar is None:
                steps = 1 + total // 200
                bar = click.progressbar(length=total, label=label, file=sys.stderr, update_min_steps=steps)
                stack.enter_context(bar)
            bar.update(done - shown)
            shown = done

        yield advance if sys.stderr.isatty() else lambda done, total: None
