"""Reads a file or standard input, within the size limit, as bytes or as text."""

import errno
import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from turnledger.domain import limits
from turnledger.domain.errors import Problem, Refusal
from turnledger.domain.lazy import LazyModule

if TYPE_CHECKING:
    import ftfy
else:
    ftfy = LazyModule("ftfy")

AnyPath = str | os.PathLike[str]

_NOT_TEXT = {
    b"PK\x03\x04": "a Word, Excel or zip file",
    b"\xd0\xcf\x11\xe0": "a Word, Excel or Outlook file",
    b"%PDF-": "a PDF file",
    b"{\\rtf": "a rich text file",
}


def refuse(message: str, where: str) -> NoReturn:
    """Raises a refusal with one problem."""
    raise Refusal(Problem(message, where)) from None


def name_of(path: AnyPath) -> str:
    """A file's name for error messages, with any bytes that are not valid Unicode replaced."""
    return "stdin" if path == "-" else os.fspath(path).encode(errors="replace").decode()


def check_size(name: str, data: bytes) -> bytes:
    """Returns the data, or refuses a file that is past the size limit."""
    if len(data) > limits.FILE_BYTES:
        refuse(f"This file is larger than the limit of {limits.FILE_BYTES // 10**6} MB.", name)
    return data


def read_bytes(path: AnyPath) -> bytes:
    """The bytes of a file, or of standard input for `-`."""
    name = name_of(path)
    if path == "-":
        return check_size(name, sys.stdin.buffer.read(limits.FILE_BYTES + 1))
    try:
        if Path(path).is_dir():
            refuse("This is a folder, and a file is needed.", name)
        with Path(path).open("rb") as file:
            return check_size(name, file.read(limits.FILE_BYTES + 1))
    except (FileNotFoundError, ValueError):
        refuse("There is no such file.", name)
    except OSError as error:
        if error.errno == errno.EINVAL:  # Windows says so of a name that no file can have, such as one with a `*`.
            refuse("There is no such file.", name)
        refuse(f"This file cannot be read: {error.strerror}.", name)


def decode(data: bytes) -> str:
    """The text of UTF-8, UTF-16 with its mark, or Windows-1252. Raises `UnicodeError` if it is cut short."""
    return ftfy.guess_bytes(data)[0].removeprefix("\ufeff")


def text_from(name: str, data: bytes) -> str:
    """The text of a file, or a refusal that says what the file is instead."""
    for start, kind in _NOT_TEXT.items():
        if data.startswith(start):
            refuse(f"This is {kind}. Save it as plain text, or a mail as .eml.", name)
    try:
        text = decode(check_size(name, data))
    except UnicodeError:
        refuse("This text is damaged or cut short. Save it again as UTF-8.", name)
    if re.search("[\0\ud800-\udfff]", text):
        refuse("This is not a text file that can be read. Save it as plain text in UTF-8.", name)
    return text


def strip_fence(text: str) -> str:
    """A file's text without the code fence that comes along from a chat. Lines keep their numbers."""
    fence = re.match(r"```\w*", text)
    return text[fence.end() :].rstrip().removesuffix("```") if fence else text


def read_text(path_or_dash: AnyPath) -> str:
    """The text of a file, or of standard input for `-`."""
    return text_from(name_of(path_or_dash), read_bytes(path_or_dash))
