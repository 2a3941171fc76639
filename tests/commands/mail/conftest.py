import os
from datetime import UTC, datetime

import pytest
import trustme

from tests.drand import Clock
from tests.vale import SETUP
from turnledger.commands import Campaign

pytest.importorskip("pwd", reason="Dovecot needs a POSIX system")
from tests.mail_servers import DOVECOT, PASSWORD, Mailbox, SmtpServer, dovecot


@pytest.fixture(scope="session")
def authority():
    return trustme.CA()


@pytest.fixture(scope="session")
def imap_server(authority):
    if not (DOVECOT or os.environ.get("TURNLEDGER_TEST_NEEDS_DOVECOT")):
        pytest.skip("Dovecot is not installed")
    with dovecot(authority.issue_cert("127.0.0.1")) as server:
        yield server


@pytest.fixture
def mailbox(imap_server):
    return Mailbox(imap_server)


@pytest.fixture
def smtp():
    server = SmtpServer()
    server.start()
    yield server
    server.stop()


@pytest.fixture
def clock():
    return Clock(datetime.now(UTC))


@pytest.fixture
def unconnected(tmp_path, clock, monkeypatch):
    """The vale, where both realms have an email. Its seed gives turns in which the rules ask no question."""
    # Drawing is slow, and tested elsewhere.
    monkeypatch.setattr("turnledger.commands.mail.channel.to_png", lambda svg, sharpness: svg.encode())
    setup = tmp_path / "setup.toml"
    setup.write_text(SETUP.replace("military = 1 }", 'military = 1, email = "aurel@example.org" }'), encoding="utf-8")
    with Campaign.create(tmp_path / "campaign.ledger", setup, seed="mail") as campaign:
        yield campaign.acting_as(clock=clock)


@pytest.fixture
def campaign(unconnected, smtp, mailbox):
    unconnected.connect_mail(smtp.url, f"The GM <{mailbox.address}>", mailbox.url, PASSWORD)
    return unconnected


@pytest.fixture
def opening(campaign, smtp):
    """The first mail that each player got."""
    campaign.send()
    return {name: mails[0] for name, mails in smtp.take().items()}
