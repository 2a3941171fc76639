"""The settings of a mail connection, and how they are read from what the GM types."""

import ssl
from base64 import b64encode
from contextlib import suppress
from email.errors import MessageError
from email.headerregistry import Address
from email.utils import getaddresses
from ipaddress import ip_address
from urllib.parse import unquote, urlsplit

from msgspec import Struct

from turnledger.domain.errors import Refusal

NAME = "mail"
TIMEOUT_SECONDS = 20.0
_PORTS = {"smtp": 587, "smtps": 465, "imap": 143, "imaps": 993}


class MailServer(Struct, frozen=True):
    """An SMTP or IMAP server, with the account to use on it."""

    scheme: str
    host: str
    port: int
    user: str = ""
    folder: str = ""
    password: str = ""

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"

    def __repr__(self) -> str:
        return f"<MailServer {self}>"

    @property
    def implicit_tls(self) -> bool:
        return self.scheme.endswith("s")

    @property
    def needs_starttls(self) -> bool:
        """Whether a plain connection must be upgraded. Only loopback may go without TLS."""
        with suppress(ValueError):
            if ip_address(self.host).is_loopback:
                return False
        return not self.implicit_tls and self.host != "localhost"

    def explain(self, error: Exception) -> str:
        """Why talking to this server failed, without the password even if the server has quoted it."""
        if isinstance(error, TimeoutError) or "timed out" in str(error):
            return f"{self} did not answer within {TIMEOUT_SECONDS:g} seconds."
        if isinstance(error, ssl.SSLCertVerificationError):
            return f"The certificate of {self} is not trusted: {error.verify_message}."
        parts = [error.strerror] if isinstance(error, OSError) and error.strerror else error.args
        text = " ".join(part.decode(errors="replace") if isinstance(part, bytes) else str(part) for part in parts)
        for secret in (f"\0{self.user}\0{self.password}", self.password) if self.password else ():
            text = text.replace(b64encode(secret.encode()).decode(), "…").replace(secret, "…")
        return f"{self}: {' '.join(text.split())[:300].rstrip('.')}."


class MailSettings(Struct, frozen=True):
    """A mail connection.

    `sender` is the address that players see and reply to. `notify` is where the GM is told that a turn waits.
    """

    smtp: MailServer
    imap: MailServer | None
    sender: str
    notify: str = ""


def read_server(url: str, protocol: str) -> MailServer:
    """The server that an `smtp` or `imap` URL names. No error quotes the URL, in case it holds a password."""
    example = f"Write it like {protocol}s://gm@example.org@{protocol}.example.org, with the user name before the host."
    try:
        parts = urlsplit(url.strip())
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        raise Refusal(f"The {protocol.upper()} URL cannot be read.", example) from None
    if parts.password is not None:
        raise Refusal(f"Leave the password out of the {protocol.upper()} URL.", "It is asked for separately.")
    folder = unquote(parts.path).strip("/")
    if parts.scheme not in (protocol, f"{protocol}s") or not host or parts.query or parts.fragment or "@" in folder:
        raise Refusal(f"That is not an {protocol.upper()} URL.", example)
    # These ports speak TLS from the start, and a plain connection to one would only hang.
    scheme = f"{protocol}s" if port == _PORTS[f"{protocol}s"] else parts.scheme
    return MailServer(scheme, host, port or _PORTS[scheme], unquote(parts.username or ""), folder)


def read_address(text: str) -> Address:
    """One mail address, with or without a name before it."""
    found = getaddresses([text])
    if len(found) == 1 and text.isprintable():
        name, (user, _, domain) = found[0][0], found[0][1].rpartition("@")
        with suppress(ValueError, IndexError, MessageError):
            if user and domain:
                return Address(name, addr_spec=f"{user}@{domain.encode('idna').decode()}")
    raise Refusal(f'"{text[:80]}" is not a mail address.')
