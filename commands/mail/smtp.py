"""Sends mail over SMTP."""

import smtplib
import ssl
from contextlib import suppress
from email.message import EmailMessage

from turnledger.commands.delivery.channel import DeliveryError
from turnledger.commands.mail import settings
from turnledger.commands.mail.settings import MailServer

# Left alone, smtplib looks up this computer's name, which can be slow, and puts it in every mail's headers.
_LOCAL_NAME = "[127.0.0.1]"
_CLOSING = 421


class SmtpSession:
    """One connection, made when it is first needed and again after it breaks."""

    def __init__(self, server: MailServer) -> None:
        self.server = server
        self._client: smtplib.SMTP | None = None

    def connect(self) -> smtplib.SMTP:
        if self._client is None:
            try:
                self._client = client = self._open()
                if self.server.needs_starttls:
                    client.starttls(context=ssl.create_default_context())
                client.ehlo_or_helo_if_needed()
                if self.server.user:
                    client.login(self.server.user, self.server.password)
            except UnicodeError:
                self.abandon()
                raise DeliveryError("An SMTP user name and password must be ASCII.", outage=True) from None
            except OSError as error:
                self.abandon()
                refused = isinstance(error, smtplib.SMTPAuthenticationError)
                why = "The user name or password was refused by" if refused else "Cannot send through"
                raise DeliveryError(f"{why} {self.server.explain(error)}", outage=True) from None
        return self._client

    def _open(self) -> smtplib.SMTP:
        server, timeout = self.server, settings.TIMEOUT_SECONDS
        if server.implicit_tls:
            context = ssl.create_default_context()
            return smtplib.SMTP_SSL(server.host, server.port, _LOCAL_NAME, timeout=timeout, context=context)
        return smtplib.SMTP(server.host, server.port, _LOCAL_NAME, timeout)

    def send(self, mail: EmailMessage) -> None:
        client = self.connect()
        try:
            client.send_message(mail)
        except OSError as error:
            self.abandon()  # The next mail starts afresh, so that one recipient's trouble holds up no other.
            raise self._failure(error) from None

    def _failure(self, error: OSError) -> DeliveryError:
        if isinstance(error, smtplib.SMTPRecipientsRefused):
            error = smtplib.SMTPResponseException(*next(iter(error.recipients.values())))
        code = error.smtp_code if isinstance(error, smtplib.SMTPResponseException) else 0
        outage = code == _CLOSING or isinstance(error, smtplib.SMTPSenderRefused)
        return DeliveryError(self.server.explain(error), permanent=code >= 500 and not outage, outage=outage)

    def abandon(self) -> None:
        if self._client:
            self._client.close()
            self._client = None

    def close(self) -> None:
        if self._client:
            with suppress(OSError):
                self._client.quit()
        self.abandon()
