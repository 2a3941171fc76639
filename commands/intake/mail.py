"""Reads mails and mailboxes: who sent each mail and when, and whether it can hold a player's orders at all."""

import re
from datetime import UTC, datetime
from email import message_from_bytes
from email.errors import MessageError
from email.header import decode_header
from email.message import Message as Part
from email.policy import Compat32
from email.utils import getaddresses, parsedate_to_datetime

from msgspec.structs import replace

from turnledger.commands.intake.mail_parts import read_parts
from turnledger.commands.intake.model import Message
from turnledger.domain import limits
from turnledger.domain.errors import Refusal

# Thunderbird's separator may be a bare "From ". Other programs add the sender and a time.
_NEXT_MAIL = re.compile(rb"^From (?:(?=[^\n]{0,300}\d:\d\d)[^\n]*+|-?[ \r]*+)\n(?=[\w-]++:)", re.M)
_ESCAPED_FROM = re.compile(rb"^>(>*+From )", re.M)
_FORWARD_SUBJECT = re.compile(r"\W*(?:fwd?|wg|tr|rv|enc|doorst|i|vb|vl|pd|转发|轉寄|転送|пересл\w*) ?[:：]", re.I)
_MOZILLA_DELETED = {"x-mozilla-status": 0x0008, "x-mozilla-status2": 0x00200000}
_DAMAGED = "This mail is damaged. Save it again, or paste its text into a file."


class _ShortHeaders(Compat32):
    """Refuses a very long `Content-` header, over whose parameters the standard library takes quadratic time."""

    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        name, value = super().header_source_parse(sourcelines)
        if name.lower().startswith("content-") and len(value) > limits.LINE_LENGTH:
            raise MessageError
        return name, value


def read_mailbox(name: str, data: bytes) -> list[Message]:
    """The messages in an mbox. Mail from the address that the others were delivered to is the GM's own."""
    mails = [_parse(_ESCAPED_FROM.sub(rb"\1", mail)) for mail in _NEXT_MAIL.split(data.partition(b"\n")[2])]
    owners = {owner for mail in mails if mail is not None for owner in _owners(mail)}
    return [each for number, mail in enumerate(mails, 1) for each in _messages(f"{name}#{number}", mail, owners)]


def read_mail(name: str, data: bytes) -> list[Message]:
    """The body of a mail and each attachment that holds orders. A damaged mail is one `unreadable` message."""
    mail = _parse(data)
    return _messages(name, mail, set() if mail is None else _owners(mail))


def _parse(data: bytes) -> Part | None:
    try:
        return message_from_bytes(data, policy=_ShortHeaders())
    except (MessageError, RecursionError, TypeError, ValueError):
        return None


def _messages(name: str, mail: Part | None, owners: set[str]) -> list[Message]:
    if mail is None:
        return [Message(name, "", "", unreadable=_DAMAGED)]
    envelope = _envelope(name, mail)
    try:
        if reason := _why_no_orders(mail):
            return [replace(envelope, passed_over=reason)]
        messages, enclosed = read_parts(mail, replace(envelope, is_forward=_is_forward(mail)))
        is_own = envelope.sender in owners
        if is_own and not (messages[0].is_forward or enclosed):
            return [replace(envelope, passed_over="It is the GM's own mail.")]
        if is_own:
            messages = [replace(message, sender=_forwarded_sender(message)) for message in messages]
        if enclosed and not any(message.blocks().has_own_block for message in messages):
            # An enclosed mail may be the one that was answered, so it counts only if the sender wrote no orders.
            for number, inner in enumerate(enclosed, 1):
                messages += _enclosed(f"{name} (enclosed mail {number})", inner, None if is_own else envelope.sender)
        return messages
    except Refusal as refusal:
        return [replace(envelope, unreadable=refusal.problems[0].message)]
    except (MessageError, RecursionError, TypeError, ValueError):
        return [replace(envelope, unreadable=_DAMAGED)]


def _envelope(name: str, mail: Part) -> Message:
    senders = _addresses(mail, "from")
    sender, sent_at = senders[0] if len(senders) == 1 else "", _sent_at(mail)
    mail_id = _header(mail, "message-id") or (f"{sender}|{_header(mail, 'date')}" if sent_at else "")
    return Message(name, "", sender, sent_at, id=mail_id)


def _enclosed(name: str, mail: Part, sender: str | None) -> list[Message]:
    """An attached mail keeps its own time and id. Only the GM is believed about who sent it."""
    envelope = _envelope(name, mail)
    if reason := _why_no_orders(mail):
        return [replace(envelope, passed_over=reason)]
    envelope = replace(envelope, sender=envelope.sender if sender is None else sender, is_attachment=True)
    return read_parts(mail, envelope)[0]


def _forwarded_sender(message: Message) -> str | None:
    """The first address in a mail that the GM forwarded, which is the one in its `From` line."""
    address = re.search(r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+", message.text[: limits.TEXT_LENGTH])
    return address[0].lower() if address else message.sender


def _why_no_orders(mail: Part) -> str:
    labels = _header(mail, "x-gmail-labels").casefold().split(",")
    flags = (int(found[0], 16) & bit for key, bit in _MOZILLA_DELETED.items() if (found := _hex(mail, key)))
    if any(flags) or "D" in _header(mail, "x-status") or {"trash", "drafts", "draft"} & set(labels):
        return "It was deleted, or never sent."
    if _header(mail, "x-turnledger"):
        return "It is the GM's own mail."
    sender = _header(mail, "from").casefold()
    if mail.get_content_type() == "multipart/report" or "mailer-daemon" in sender or "postmaster@" in sender:
        return "It is a notice from a mail server."
    automatic = _header(mail, "auto-submitted").casefold().partition(";")[0].strip() not in ("", "no")
    if automatic or _header(mail, "x-autoreply") or _header(mail, "precedence").casefold() == "auto_reply":
        return "It is an automatic reply."
    return ""


def _hex(mail: Part, name: str) -> re.Match[str] | None:
    return re.fullmatch(r"[0-9a-fA-F]{1,8}", _header(mail, name))


def _is_forward(mail: Part) -> bool:
    start, charset = decode_header(_header(mail, "subject") or " ")[0]
    subject = (
        start.decode("utf-8" if charset == "utf-8" else "latin-1", "replace") if isinstance(start, bytes) else start
    )
    return bool(_FORWARD_SUBJECT.match(subject))


def _owners(mail: Part) -> set[str]:
    """The addresses of the mailbox's owner, as far as this mail shows them."""
    is_sent = "sent" in _header(mail, "x-gmail-labels").casefold().split(",")
    return set(_addresses(mail, "from" if is_sent else "delivered-to"))


def _addresses(mail: Part, name: str) -> list[str]:
    return [address.lower() for _, address in getaddresses([_header(mail, name)]) if "@" in address]


def _header(mail: Part, name: str) -> str:
    values = ", ".join(value for key, value in mail.raw_items() if key.lower() == name)[: limits.LINE_LENGTH]
    return " ".join(values.encode(errors="surrogateescape").decode(errors="replace").split())


def _sent_at(mail: Part) -> datetime | None:
    """The mail's date, but no later than it arrived: a clock that runs fast must not outrank later mail."""
    received = next((value for key, value in mail.raw_items() if key.lower() == "received"), "")
    times = (_time(_header(mail, "date")), _time(" ".join(received.rpartition(";")[2].split())[:100]))
    return min((time for time in times if time), default=None)


def _time(text: str) -> datetime | None:
    try:
        time = parsedate_to_datetime(text)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
