"""Reads one folder over IMAP, without marking, moving or changing any mail."""

import imaplib
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, timedelta
from email import message_from_bytes
from email.message import Message as Headers

from imapclient import IMAPClient  # type: ignore[import-untyped]
from imapclient.exceptions import LoginError  # type: ignore[import-untyped]
from msgspec import Struct

from turnledger.commands.delivery.channel import DeliveryError
from turnledger.commands.mail import settings
from turnledger.commands.mail.settings import MailServer

_HEADERS = (
    "BODY.PEEK[HEADER.FIELDS (FROM SUBJECT IN-REPLY-TO REFERENCES CONTENT-TYPE PRECEDENCE RETURN-PATH AUTO-SUBMITTED)]"
)
_PAGE = 200
_OVERLAP = timedelta(days=7)


class FolderPosition(Struct, frozen=True):
    """How far a folder has been read, and on which day. UIDs hold only for as long as `validity` does."""

    validity: int
    uid: int
    day: date


class MailSummary(Struct):
    uid: int
    size: int
    headers: Headers


class ImapFolder:
    def __init__(self, client: IMAPClient, folder: str) -> None:
        self._client = client
        self.validity = int(client.select_folder(folder, readonly=True)[b"UIDVALIDITY"])

    def end(self, today: date) -> FolderPosition:
        return FolderPosition(self.validity, max(self._client.search(["UID", "*"]), default=0), today)

    def after(self, position: FolderPosition) -> Iterator[MailSummary]:
        """The size and a few headers of each later mail. If the folder was renumbered, recent mail comes again."""
        if position.validity == self.validity:
            # A range that ends in * always includes the last mail, even if that is before the range's start.
            uids = [uid for uid in self._client.search(["UID", f"{position.uid + 1}:*"]) if uid > position.uid]
        else:
            uids = self._client.search(["SINCE", position.day - _OVERLAP])
        uids.sort()
        for start in range(0, len(uids), _PAGE):
            page = self._client.fetch(uids[start : start + _PAGE], ["RFC822.SIZE", _HEADERS])
            for uid, fields in sorted(page.items()):
                if headers := next((value for name, value in fields.items() if name.startswith(b"BODY[")), None):
                    yield MailSummary(uid, fields[b"RFC822.SIZE"], message_from_bytes(headers))

    def read(self, uid: int) -> bytes:
        """A whole mail, or nothing if it has been deleted meanwhile."""
        return bytes(self._client.fetch([uid], ["BODY.PEEK[]"]).get(uid, {}).get(b"BODY[]") or b"")


@contextmanager
def open_folder(server: MailServer) -> Iterator[ImapFolder]:
    """Signs in and opens the server's folder. Any failure of the server, even in the block, is a `DeliveryError`."""
    context, client = ssl.create_default_context(), None
    try:
        client = IMAPClient(
            server.host, server.port, ssl=server.implicit_tls, ssl_context=context, timeout=settings.TIMEOUT_SECONDS
        )
        if server.needs_starttls:
            client.starttls(context)
        if server.user:
            # LOGIN takes only ASCII.
            sign_in = client.login if f"{server.user}{server.password}".isascii() else client.plain_login
            sign_in(server.user, server.password)
        yield ImapFolder(client, server.folder or "INBOX")
        with suppress(OSError, imaplib.IMAP4.error):
            client.logout()
    except (OSError, imaplib.IMAP4.error) as error:
        refused = isinstance(error, LoginError) and "timed out" not in str(error)
        why = "The user name or password was refused by" if refused else "Cannot fetch mail from"
        raise DeliveryError(f"{why} {server.explain(error)}", outage=True) from None
    finally:
        if client:
            with suppress(OSError):
                client.shutdown()
