"""Players' messages from text files, saved pages, mails, mailboxes and folders of them."""

import glob
import os
import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from turnledger.commands.intake.files import check_size, name_of, read_bytes, refuse, text_from
from turnledger.domain.errors import Problem, Refusal

_SYSTEM_FILE = re.compile(r"\..*|~\$.*|.*~|.*\.msf|thumbs\.db|desktop\.ini|__macosx|icon\r", re.I)
_MAILBOX = re.compile(rb"From [^\r\n]*+\r?\n[\w-]++:")
_HEADERS = re.compile(rb"(?:[\w-]++:[^\n]*+\n(?:[ \t][^\n]*+\n)*+)++")
_MAIL_ONLY = re.compile(rb"^(?:mime-version|message-id|received|content-type):", re.I | re.M)
_PAGE = re.compile(r"\s*+<(?:!doctype html|html)\b", re.I)


class Message(Struct, frozen=True):
    """`sender` is None unless this is a mail; then it is the lower-case address, or "" if there is none."""

    source: str
    text: str
    sender: str | None = None
    sent_at: datetime | None = None


def read_messages(paths: Sequence[str]) -> list[Message]:
    """The messages in these files and folders, which may have wildcards, in the order in which they count."""
    messages: list[Message] = []
    problems: list[Problem] = []
    paths = [match for path in paths for match in _matches(path)]
    for path in paths:
        try:
            files = _files_in(path, paths)
        except Refusal as refusal:
            files, problems = [], problems + refusal.problems
        for file in files:
            try:
                messages += messages_from(name_of(file), read_bytes(file))
            except Refusal as refusal:
                problems += refusal.problems
    if problems:
        raise Refusal(problems)
    return in_order(messages)


def messages_from(name: str, data: bytes) -> list[Message]:
    """The messages in one file, known by the ending of its name or else by how it starts."""
    ending = name.rpartition(".")[2].lower()
    mail = check_size(name, data).removeprefix(b"\xef\xbb\xbf").lstrip()
    headers = _HEADERS.match(mail)
    if _MAILBOX.match(mail):
        from turnledger.commands.intake.mail import read_mailbox

        return in_order(read_mailbox(name, mail))
    if headers and (ending in ("eml", "mbox") or _MAIL_ONLY.search(headers[0])):
        from turnledger.commands.intake.mail import read_mail

        return read_mail(name, mail)
    text = text_from(name, data)
    if ending == "eml":
        refuse("This does not start with a mail's headers. Save the mail again, or name it .txt.", name)
    if ending in ("html", "htm") or _PAGE.match(text):
        from turnledger.commands.intake.pages import page_text

        text = page_text(name, text)
    return [Message(name, text)]


def in_order(messages: Sequence[Message]) -> list[Message]:
    """Dated mails trade places so that the one sent last comes last. The rest stay as they were given."""
    dated = sorted((message.sent_at, at) for at, message in enumerate(messages) if message.sent_at)
    mails = (messages[at] for _, at in dated)
    return [next(mails) if message.sent_at else message for message in messages]


def _matches(path: str) -> list[str]:
    """What `*` and `?` stand for, since the shells of Windows leave that to the program."""
    if not re.search(r"[*?]", path) or os.path.lexists(path):
        return [path]
    # Brackets are common in the names of saved mails, and are no wildcard on Windows.
    found = map(Path, glob.glob(path.replace("[", "[[]")))  # noqa: PTH207
    kept = [each for each in found if not _SYSTEM_FILE.fullmatch(each.name)]
    return [str(each) for each in sorted(kept, key=lambda each: (each.parent, _by_name(each)))] or [path]


def _files_in(path: str, given: Sequence[str]) -> list[str]:
    try:
        if path == "-" or not Path(path).is_dir():
            return [path]
        entries = [entry for entry in Path(path).iterdir() if not _SYSTEM_FILE.fullmatch(entry.name)]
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
    """As a file manager sorts, so that `aurel` comes before `aurel (2)` and that before `aurel (10)`."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.stem.casefold()), path.name
