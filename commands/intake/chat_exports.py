"""DiscordChatExporter's JSON and CSV files. Its HTML is read as a page, and its plain text as a thread."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import PurePosixPath
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from turnledger.commands.intake.files import refuse, strip_fence
from turnledger.commands.intake.grids import TITLE_ROWS, csv_grid, header_keys, header_score
from turnledger.commands.intake.model import Message

_COLUMNS = ("authorid", "author", "date", "content", "attachments")


class _Author(Struct):
    name: str
    nickname: str | None = None
    is_bot: bool = msgspec.field(default=False, name="isBot")


class _Attachment(Struct):
    file_name: str = msgspec.field(name="fileName")


class _ExportedMessage(Struct):
    id: str
    timestamp: str
    content: str
    author: _Author
    attachments: list[_Attachment] = []


class _Export(Struct):
    messages: list[_ExportedMessage]


def read_export(name: str, text: str) -> list[Message]:
    """One message for each in an export, or one empty message if the channel had none."""
    try:
        messages = list(_from_json(name, text) if text.lstrip().startswith("{") else _from_csv(name, text))
    except (msgspec.DecodeError, ValueError, OverflowError, RecursionError) as error:
        refuse(f"This starts like an export of a Discord channel, but cannot be read as one ({error}).", name)
    return messages or [Message(name, "")]


def _from_json(name: str, text: str) -> Iterable[Message]:
    for number, each in enumerate(msgspec.json.decode(text, type=_Export).messages, 1):
        yield Message(
            f"{name}#{number}",
            each.content,
            sent_at=_time(each.timestamp),
            author=each.author.name,
            also_known_as=(each.author.nickname,) if each.author.nickname else (),
            id=f"discord|{each.id}",
            passed_over="A bot wrote it." if each.author.is_bot else "",
            unread_files=tuple(attachment.file_name for attachment in each.attachments),
        )


def _from_csv(name: str, text: str) -> Iterable[Message]:
    records = csv_grid(name, strip_fence(text), _COLUMNS).records
    header = max(records[:TITLE_ROWS], key=lambda record: header_score(record, _COLUMNS))
    keys = header_keys(header)
    if missing := {"author", "content"} - set(keys.values()):
        refuse(f'This starts like an export of a Discord channel, but has no column "{min(missing)}".', name)
    for number, record in enumerate(records[records.index(header) + 1 :], 1):
        row = defaultdict(str, {keys.get(column): str(cell) for column, cell in record.cells.items()})
        files = [urlsplit(link).path for link in row["attachments"].split(",") if link]
        yield Message(
            f"{name}#{number}",
            row["content"],
            sent_at=_time(row["date"]),
            author=row["author"],
            id=row["date"] and f"{row['author']}|{row['date']}",
            unread_files=tuple(PurePosixPath(file).name for file in files),
        )


def _time(text: str) -> datetime | None:
    """A message's time. None for older exports, whose dates are in the exporter's own locale."""
    try:
        return datetime.fromisoformat(text).astimezone(UTC)
    except ValueError:
        return None
