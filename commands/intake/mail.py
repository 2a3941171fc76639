"""What the sender of a mail wrote, who that is, and when."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from email import message_from_bytes
from email.errors import MessageError
from email.message import Message as Part
from email.policy import Compat32
from email.utils import getaddresses, parsedate_to_datetime

from turnledger.commands.intake.files import name_of, refuse, text_from
from turnledger.commands.intake.messages import Message
from turnledger.commands.intake.pages import page_text
from turnledger.domain import limits
from turnledger.domain.errors import Problem, Refusal
from turnledger.domain.orders.blocks import find_blocks

_NEXT_MAIL = re.compile(rb"^From (?=[^\n]{0,300}\d:\d\d)[^\n]*+\n(?=[\w-]++:)", re.M)
_ESCAPED_FROM = re.compile(rb"^>(>*+From )", re.M)
# Mail programs put these labels on UTF-8 and Windows-1252 alike, so they say no more than a text file does.
_LOOSE_CHARSETS = (None, "us-ascii", "utf-8", "iso-8859-1", "unknown-8bit")


class _ShortHeaders(Compat32):
    """The standard library takes quadratic time over the parameters of a `Content-` header."""

    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        name, value = super().header_source_parse(sourcelines)
        if name.lower().startswith("content-") and len(value) > limits.LINE_LENGTH:
            raise MessageError
        return name, value


def read_mailbox(name: str, data: bytes) -> list[Message]:
    messages: list[Message] = []
    problems: list[Problem] = []
    for number, mail in enumerate(_NEXT_MAIL.split(data.partition(b"\n")[2]), 1):
        try:
            messages += read_mail(f"{name}#{number}", _ESCAPED_FROM.sub(rb"\1", mail))
        except Refusal as refusal:
            problems += refusal.problems
    if problems:
        raise Refusal(problems)
    return messages


def read_mail(name: str, data: bytes) -> list[Message]:
    """The body and text attachments that hold orders; or all of them, if none names an actor."""
    try:
        return _read_mail(name, message_from_bytes(data, policy=_ShortHeaders()))
    except (MessageError, RecursionError, TypeError, ValueError):
        refuse("This mail is damaged. Save it again, or paste its text into a file.", name)


def _read_mail(name: str, mail: Part) -> list[Message]:
    own: dict[str, str] = {}
    enclosed: dict[str, str] = {}
    for part, is_enclosed in _text_parts(mail, name, 0, enclosed=False):
        filename = " ".join(name_of(part.get_filename() or "").split())[: limits.NAME_LENGTH]
        source = f"{name} ({filename})" if filename else name
        texts = enclosed if is_enclosed else own
        texts[source] = texts.get(source, "") + _text(part, source) + "\n"
    # An enclosed mail may be the one that was answered, so it counts only if the sender wrote no orders.
    chosen = _with_orders(own) or _with_orders(enclosed) or {s: t for s, t in own.items() if t.strip()}
    sender, sent_at = _sender(mail), _sent_at(mail)
    return [Message(source, text, sender, sent_at) for source, text in (chosen or {name: ""}).items()]


def _with_orders(texts: dict[str, str]) -> dict[str, str]:
    return {source: text for source, text in texts.items() if find_blocks(text, source).blocks}


def _sender(mail: Part) -> str:
    headers = [_header(mail, "from")[: limits.LINE_LENGTH]]
    addresses = [address for _, address in getaddresses(headers) if "@" in address]
    return addresses[0].lower() if len(addresses) == 1 else ""


def _header(mail: Part, name: str) -> str:
    values = ", ".join(value for key, value in mail.raw_items() if key.lower() == name)
    return " ".join(values.encode(errors="surrogateescape").decode(errors="replace").split())


def _sent_at(mail: Part) -> datetime | None:
    try:
        sent = parsedate_to_datetime(_header(mail, "date"))
        return sent.astimezone(UTC) if sent.tzinfo else sent.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def _text_parts(part: Part, name: str, depth: int, enclosed: bool) -> Iterator[tuple[Part, bool]]:
    if depth > limits.NESTING:
        refuse(f"This mail's parts are nested more than {limits.NESTING} deep.", name)
    kind = part.get_content_type()
    if not part.is_multipart():
        if kind.startswith("multipart/"):
            raise MessageError
        if kind in ("text/plain", "text/html") or (part.get_filename() or "").lower().endswith((".txt", ".md")):
            yield part, enclosed
        return
    inner = [child for child in part.get_payload() if isinstance(child, Part)]
    if len(inner) > limits.LIST_ITEMS:
        refuse(f"This mail has more than {limits.LIST_ITEMS:,} parts.", name)
    found = [list(_text_parts(child, name, depth + 1, enclosed or kind == "message/rfc822")) for child in inner]
    if kind == "multipart/alternative":
        # Only the HTML version keeps strike-outs, and its long lines are not wrapped.
        found = sorted(filter(None, found), key=lambda parts: parts[0][0].get_content_subtype() != "html")[:1]
    for parts in found:
        yield from parts


def _text(part: Part, source: str) -> str:
    data, charset = part.get_payload(decode=True), part.get_content_charset()
    if not isinstance(data, bytes):
        return ""
    try:
        text = text_from(source, data if charset in _LOOSE_CHARSETS else data.decode(str(charset)).encode())
    except (LookupError, ValueError):
        refuse(f'This mail cannot be read as "{charset}", which it says it is in. Paste its text instead.', source)
    if part.get_content_subtype() == "html":
        return page_text(source, text)
    if str(part.get_param("format")).lower() == "flowed":
        return _unflow(text, str(part.get_param("delsp")).lower() == "yes")
    return text


def _unflow(text: str, delete_space: bool) -> str:
    """Joins the lines that the mail program wrapped, which end in a space (RFC 3676)."""
    out: list[str] = []
    flowing: int | None = None
    for line in re.split(r"\r?\n", text):
        words = line.lstrip(">")
        depth, words = len(line) - len(words), words.removeprefix(" ")
        if flowing != depth or words == "-- ":
            out.append("\n" + "> " * depth)
        flowing = depth if words.endswith(" ") and words != "-- " else None
        out.append(words[:-1] if delete_space and flowing is not None else words)
    return "".join(out)[1:]
