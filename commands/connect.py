"""`connect`: checks a connection to a service, and keeps it outside the ledger."""

from contextlib import closing

from msgspec.structs import replace

from turnledger.commands.arguments import actor_id
from turnledger.commands.deliveries import FETCH_ERROR, channel_status
from turnledger.commands.delivery.channel import refusing_if_unreachable
from turnledger.commands.delivery.connections import ConnectionStore
from turnledger.commands.mail.inbox import start_reading
from turnledger.commands.mail.keys import ReplyKeys, addresses
from turnledger.commands.mail.settings import NAME, MailServer, MailSettings, read_address, read_server
from turnledger.commands.mail.smtp import SmtpSession
from turnledger.commands.send import check_connected
from turnledger.commands.session import Session
from turnledger.domain.errors import Refusal
from turnledger.projections.deliveries import ChannelStatus


def connect_mail(
    campaign: Session,
    smtp: str,
    sender: str,
    imap: str | None = None,
    password: str = "",
    imap_password: str = "",
    notify: str = "",
) -> ChannelStatus:
    """Signs in to the servers that two URLs name, and keeps them if that works. Nothing is sent yet.

    `imap_password` is `password` unless it is given. `notify` is an address at which to tell the GM that a turn waits.
    """
    settings = MailSettings(
        smtp=_with_password(read_server(smtp, "smtp"), password),
        imap=_with_password(read_server(imap, "imap"), imap_password or password) if imap else None,
        sender=str(read_address(sender)),
        notify=notify and str(read_address(notify)),
    )
    with refusing_if_unreachable():
        with closing(SmtpSession(settings.smtp)) as session:
            session.connect()
        with ConnectionStore(campaign.ledger) as store:
            if settings.imap:
                start_reading(campaign, store, settings.imap)
            with store.transaction():
                ReplyKeys.create_secret(store)
                store.delete(NAME, FETCH_ERROR)
                store.connect(NAME, settings)
    return channel_status(campaign, NAME)


def _with_password(server: MailServer, password: str) -> MailServer:
    if server.user and not password:
        raise Refusal(f"The password of {server.user} at {server.host} is missing.")
    return replace(server, password=password) if server.user else server


def replace_mail_key(campaign: Session, actor: str) -> None:
    """Ends an actor's reply keys. Their latest report goes out again with a new one."""
    check_connected(campaign)
    history, who = campaign.history(), actor_id(campaign, actor)
    if who not in addresses(history):
        raise Refusal(f"{history.now.name_of(who)} has no email, and so has no key.")
    with ConnectionStore(campaign.ledger) as store, store.transaction():
        store.settings(NAME, MailSettings)
        ReplyKeys(store, history).replace(who)


def disconnect(campaign: Session, channel: str) -> None:
    """Forgets a connection with its secrets, and whatever was waiting to be sent over it."""
    check_connected(campaign)
    with ConnectionStore(campaign.ledger) as store:
        store.settings(channel, object)
        store.disconnect(channel)
