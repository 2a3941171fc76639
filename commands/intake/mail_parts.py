"""The text in a mail's body and attachments."""

import re
from collections.abc import Iterator
from email.errors import MessageError
from email.message import Message as Part

import webencodings
from msgspec.structs import replace

from turnledger.commands.intake.files import name_of, refuse, text_from
from turnledger.commands.intake.html_text import HtmlText
from turnledger.commands.intake.model import Message
from turnledger.domain import limits
from turnledger.domain.errors import Refusal

# Mail programs put these labels on UTF-8 and Windows-1252 alike, so they say no more than a text file does.
_LOOSE_CHARSETS = (None, "us-ascii", "utf-8", "iso-8859-1", "unknown-8bit")
# Guessing an encoding can take quadratic time, and anyone can send mail. A larger part is read by its label.
_LARGEST_GUESS = 100_000
_NEVER_ORDERS = re.compile(r"application/(?:x-)?(?:pgp|pkcs7)-signature|text/(?:x-)?(?:vcard|calendar|amp-html)")
_ADDED_SPACE = re.compile(r"(?<!^--) \r?\n(?!>)", re.M)
_UNWRAPPED = re.compile(r"^[^>\n].{88}.*? ", re.M)
_STUFFED_SPACE = re.compile(r"^ ", re.M)


def read_parts(mail: Part, envelope: Message) -> tuple[list[Message], list[Part]]:
    """The mail's body and its text attachments, each a copy of `envelope`, and the mails that it encloses."""
    body, attachments, unread, enclosed = envelope, [], [], []
    for part in _leaves(mail, envelope.source, 0):
        filename = " ".join(name_of(part.get_filename() or "").split())[: limits.NAME_LENGTH]
        kind = part.get_content_type()
        if kind == "message/rfc822":
            enclosed += [inner for inner in part.get_payload() if isinstance(inner, Part)]
        elif kind in ("text/plain", "text/html") and not filename:
            body = _with_text(body, part)
        elif not (_NEVER_ORDERS.fullmatch(kind) or (kind.startswith("image/") and part["content-id"])):
            attached = replace(
                envelope, source=f"{envelope.source} ({filename or kind})", is_attachment=True, is_forward=False
            )
            try:
                attachments.append(replace(_with_text(attached, part), wrapping=""))
            except Refusal:
                unread.append(filename or kind)
    return [replace(body, unread_files=tuple(unread)), *attachments], enclosed


def _leaves(part: Part, name: str, depth: int) -> Iterator[Part]:
    """The parts that hold content. Of several versions of one text, only the best is given."""
    if depth > limits.NESTING:
        refuse(f"This mail's parts are nested more than {limits.NESTING} deep.", name)
    kind = part.get_content_type()
    if not kind.startswith("multipart/"):
        yield part
        return
    if not part.is_multipart():
        raise MessageError
    inner = [child for child in part.get_payload() if isinstance(child, Part)]
    if len(inner) > limits.LIST_ITEMS:
        refuse(f"This mail has more than {limits.LIST_ITEMS:,} parts.", name)
    found = [list(_leaves(child, name, depth + 1)) for child in inner]
    if kind == "multipart/alternative":
        # Only the HTML version keeps strike-outs, and its long lines are not wrapped.
        found = sorted(filter(None, found), key=lambda parts: parts[0].get_content_subtype() != "html")[:1]
    for parts in found:
        yield from parts


def _with_text(message: Message, part: Part) -> Message:
    """The message with a part's text added to it."""
    text, wrapping, is_forward = _decoded(part, message.source), message.wrapping, message.is_forward
    if part.get_content_subtype() == "html":
        is_forward = is_forward or _encloses_forward(text)
        text = HtmlText(is_forward).read(message.source, text)
    elif str(part.get_param("format")).lower() == "flowed":
        text, wrapping = _unstuffed(text, str(part.get_param("delsp")).lower() == "yes"), "flowed"
    elif not _UNWRAPPED.search(text):
        wrapping = "hard"
    return replace(message, text=f"{message.text}{text}\n", wrapping=wrapping, is_forward=is_forward)


def _decoded(part: Part, source: str) -> str:
    data, charset = part.get_payload(decode=True), part.get_content_charset()
    if not isinstance(data, bytes):
        return ""
    if charset in _LOOSE_CHARSETS and len(data) <= _LARGEST_GUESS:
        return text_from(source, data)
    if part.get_content_maintype() != "text":
        refuse("This attachment is not text.", source)
    encoding = webencodings.lookup(charset or "utf-8")
    if encoding is None or encoding.name == "replacement":
        refuse(f'This mail is in the unknown charset "{charset}". Paste its text into a file.', source)
    return str(webencodings.decode(data, encoding)[0])


def _unstuffed(text: str, deletes_space: bool) -> str:
    """Flowed text without the spaces that its program added. A line that was wrapped still ends in one."""
    if deletes_space:
        # The program added a space at each of its breaks. Where that is the only one, it broke inside a word.
        text = _ADDED_SPACE.sub(lambda end: "\n" if end.string[end.start() - 1] == " " else "", text)
    return _STUFFED_SPACE.sub("", text)


def _encloses_forward(html: str) -> bool:
    """Whether the first mail that the HTML encloses is forwarded, whatever the subject says."""
    first = re.search(r"<blockquote|-{5} ?Forwarded message|Begin forwarded message", html, re.I)
    return bool(first and not first[0].startswith("<"))
