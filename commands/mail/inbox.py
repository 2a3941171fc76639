"""Picks players' replies out of the GM's mailbox, and keeps them until they have been dealt with."""

import re
from contextlib import suppress
from email.errors import MessageError
from email.header import decode_header, make_header
from email.utils import parseaddr
from hashlib import sha256

from msgspec.structs import replace

from turnledger.commands.delivery.channel import DeliveryError
from turnledger.commands.delivery.connections import ConnectionStore
from turnledger.commands.delivery.outbox import Outbox
from turnledger.commands.intake import Message
from turnledger.commands.intake.mail import read_mail
from turnledger.commands.mail.imap import FolderPosition, ImapFolder, MailSummary, open_folder
from turnledger.commands.mail.keys import KEY, ReplyKeys, addresses
from turnledger.commands.mail.replies import Reply, keep_reply
from turnledger.commands.mail.settings import NAME, MailServer
from turnledger.commands.session import Session

MAIL_BYTES = 10_000_000
_SOURCE = "your mail"
_HEADER_LENGTH = 2_000
_OUR_ID = re.compile(rb"<([0-9a-f]{24})\.")


def _position_name(server: MailServer) -> str:
    return f"position {server.user} {server.host} {server.folder}"


def start_reading(campaign: Session, store: ConnectionStore, server: MailServer) -> None:
    """Checks the server. In a mailbox that is new to this ledger, all the mail so far is the GM's own."""
    with open_folder(server) as folder:
        if store.get(NAME, _position_name(server), FolderPosition) is None:
            store.put(NAME, _position_name(server), folder.end(campaign.clock().date()))


def keyless_senders(store: ConnectionStore, turn: int) -> list[str]:
    """The actors from whose address a mail about the game came, in a turn, without a valid key."""
    return store.get_all(NAME, f"keyless/{turn}/", str)


class Inbox:
    """One round of reading the GM's mailbox for replies and bounces."""

    def __init__(self, campaign: Session, store: ConnectionStore) -> None:
        self.campaign, self.store, self.history = campaign, store, campaign.history()
        self.keys = ReplyKeys(store, self.history)
        self.notes: list[str] = []

    def collect(self, server: MailServer) -> None:
        """Keeps each new reply. Of any other mail only a few headers are fetched, unless it is a bounce."""
        name, today = _position_name(server), self.campaign.clock().date()
        position = self.store.get(NAME, name, FolderPosition) or FolderPosition(0, 0, today)
        with open_folder(server) as folder:
            reached = position
            for mail in folder.after(position):
                self._sort(folder, mail)
                reached = FolderPosition(folder.validity, mail.uid, today)
        if reached != position:
            self.store.put(NAME, name, reached)

    def _sort(self, folder: ImapFolder, mail: MailSummary) -> None:
        subject, sender = _header(mail, "subject"), parseaddr(_header(mail, "from"))[1].casefold()
        # The subject and the mail that is answered come first, since a thread's references go back to older turns.
        newest_first = [subject, _header(mail, "in-reply-to"), *_header(mail, "references").split()[-1:]]
        if mail.headers.get_content_type() == "multipart/report":
            if mail.size <= MAIL_BYTES:
                self._note_bounce(folder.read(mail.uid))
        elif _is_from_robot(mail):
            return
        elif owner := self.keys.owner(" ".join(newest_first)):
            self._keep(folder, mail, sender, *owner)
        elif "order" in subject.casefold() or self.history.now.campaign["name"].casefold() in subject.casefold():
            for actor, address in addresses(self.history).items():
                if parseaddr(address)[1].casefold() == sender:
                    self.store.put(NAME, f"keyless/{self.history.open_turn}/{actor}", actor)
                    self.notes.append(keyless_text(self.history.now.name_of(actor)))

    def _keep(self, folder: ImapFolder, mail: MailSummary, sender: str, actor: str, turn: int) -> None:
        if mail.size > MAIL_BYTES:
            too_large = f"It is larger than {MAIL_BYTES // 10**6} MB. Send the orders without the attachments."
            messages = [Message(_SOURCE, "", sender, id=f"{mail.size} {mail.uid}", unreadable=too_large)]
        elif data := folder.read(mail.uid):
            # The key proves whose mail it is, even where the GM plays an actor from the game's own address.
            messages = read_mail(_SOURCE, re.sub(rb"(?im)^delivered-to:", b"X-Delivered-To:", data))
        else:
            return
        if any(message.passed_over for message in messages):
            return
        # Some mail programs quote the subject, and the key must never be recorded with the orders.
        messages = [replace(each, text=KEY.sub("…", each.text), source=KEY.sub("…", each.source)) for each in messages]
        content = repr([(actor, turn, each.id, each.sender, each.text) for each in messages])
        keep_reply(self.store, Reply(sha256(content.encode()).hexdigest()[:24], actor, turn, messages))

    def _note_bounce(self, data: bytes) -> None:
        """Marks one of our mails as failed, if this report (RFC 3464) says that it was not delivered."""
        outbox = Outbox(self.store, NAME)
        item = next(filter(None, (outbox.find(found.decode()) for found in _OUR_ID.findall(data)[:20])), None)
        if item and re.search(rb"(?im)^action:\s*failed", data):
            code = re.search(rb"(?im)^status:\s*([\d.]{5,12})", data)
            reason = f"It bounced{f', with the status {code[1].decode()}' if code else ''}. Check the address."
            outbox.mark_failed(item, DeliveryError(reason, permanent=True), self.campaign.clock())
            self.notes.append(f"A mail to {self.history.now.name_of(item.recipient)} bounced.")


def keyless_text(name: str) -> str:
    return f"A mail from the address of {name} showed no valid key, so it was left alone. Orders must be a reply."


def _is_from_robot(mail: MailSummary) -> bool:
    """Whether the headers forbid an answer (RFC 3834). Reading the whole mail finds more signs of a robot."""
    return (
        _header(mail, "precedence").casefold() in ("bulk", "junk", "list")
        or _header(mail, "return-path") == "<>"
        or _header(mail, "auto-submitted").casefold().startswith("auto")
    )


def _header(mail: MailSummary, name: str) -> str:
    value = str(mail.headers.get(name, ""))
    value = value[-_HEADER_LENGTH:] if name == "references" else value[:_HEADER_LENGTH]
    with suppress(MessageError, LookupError, ValueError):
        return " ".join(str(make_header(decode_header(value))).split())
    return value
