"""The mail channel."""

from contextlib import suppress
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime
from functools import lru_cache, partial

from turnledger.commands.delivery.channel import Channel, DeliveryError, Outgoing
from turnledger.commands.delivery.connections import ConnectionStore
from turnledger.commands.mail.inbox import Inbox, keyless_senders, keyless_text
from turnledger.commands.mail.keys import ReplyKeys
from turnledger.commands.mail.replies import file_replies
from turnledger.commands.mail.settings import NAME, MailSettings, read_address
from turnledger.commands.mail.smtp import SmtpSession
from turnledger.commands.session import Session
from turnledger.domain.audience import GM
from turnledger.domain.errors import Refusal
from turnledger.projections.document import Document, Paragraph
from turnledger.projections.formats import html, write
from turnledger.projections.history import History
from turnledger.projections.maps import draw_map
from turnledger.projections.pictures.png import to_png
from turnledger.projections.status import filing_of

_POLICY = SMTP.clone(cte_type="7bit")  # Not every server takes 8 bits.
_HOW_TO_REPLY = (
    "To give orders, reply to this mail and write them at the top, one a line. "
    "The subject holds your secret key, so leave it as it is, and do not forward this mail."
)


class MailChannel(Channel):
    """Mails each actor that has an `email`. With IMAP, each mail carries a key, and a reply to it gives orders."""

    name = NAME

    def __init__(self, campaign: Session, store: ConnectionStore) -> None:
        super().__init__(campaign, store)
        self.settings = store.settings(NAME, MailSettings)
        self._smtp = SmtpSession(self.settings.smtp)
        self._keys = lru_cache(maxsize=1)(partial(ReplyKeys, store))
        self._png = lru_cache(maxsize=1)(partial(to_png, sharpness=1))  # In most games all players see one map.

    def describe(self) -> str:
        imap = self.settings.imap
        replies = f"Replies are read from {imap.folder or 'the inbox'} at {imap}." if imap else "Replies are not read."
        return f"From {self.settings.sender}, through {self.settings.smtp}. {replies}"

    def recipients(self, history: History) -> dict[str, str]:
        gm = {GM: self.settings.notify} if self.settings.notify else {}
        return self._keys(history).holders() | gm

    def problems(self, history: History) -> list[str]:
        state, keyless = history.now, keyless_senders(self.store, history.open_turn)
        actors = (actor for actor in history.world.actors() if actor.id in keyless)
        return [keyless_text(actor.name) for actor in actors if filing_of(state, actor) != "yes"]

    def send(self, message: Outgoing) -> None:
        try:
            mail = self._mail(message)
        except Refusal as refusal:
            raise DeliveryError(str(refusal), permanent=True) from None
        self._smtp.send(mail)

    def _mail(self, message: Outgoing) -> EmailMessage:
        history, document, key = message.history, message.document, ""
        sender = read_address(self.settings.sender)
        addresses = {**self._keys(history).addresses, GM: self.settings.notify}
        recipient = read_address(addresses.get(message.recipient, ""))
        if self.settings.imap and message.recipient != GM:
            key = self._keys(history).key(message.recipient, message.turn)
            if history.now.takes_orders_from(message.recipient, message.turn):
                document = Document(document.title, [*document.blocks, Paragraph(_HOW_TO_REPLY)])
        mail = EmailMessage(_POLICY)
        mail["From"], mail["To"] = sender, recipient
        # A name that looks like an encoded word would be decoded, and could so bring a line break into the header.
        title = " ".join(document.title.replace("=?", "= ?").split())
        mail["Subject"] = f"{title} [{key}]" if key else title
        mail["Date"] = format_datetime(self.campaign.clock())
        mail["Message-ID"] = f"<{message.id}.{key or 'turnledger'}@{sender.domain}>"
        mail["Auto-Submitted"] = "auto-replied" if message.kind == "receipt" else "auto-generated"
        mail["X-Auto-Response-Suppress"] = "OOF, AutoReply"
        mail["X-Turnledger"] = "1"
        mail.set_content(write(document), cte="quoted-printable")
        mail.add_alternative(html.HtmlFragmentWriter(document).whole(), subtype="html", cte="quoted-printable")
        if message.report and history.rules.picture and not message.report.abridged:
            with suppress(Refusal):  # A campaign may have nothing to draw.
                svg = draw_map(history, history.view(message.recipient, message.report.turn), message.report.turn)
                mail.add_attachment(self._png(svg), "image", "png", filename=f"map-turn-{message.report.turn}.png")
        return mail

    def fetch(self) -> list[str]:
        if self.settings.imap is None:
            return []
        inbox = Inbox(self.campaign, self.store)
        try:
            inbox.collect(self.settings.imap)
        finally:
            filed = list(file_replies(self.campaign, self.store))
        return [*filed, *inbox.notes]

    def close(self) -> None:
        self._smtp.close()
