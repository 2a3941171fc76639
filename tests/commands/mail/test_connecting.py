"""`connect mail`, and where its secrets may be."""

import shutil
import ssl

import pytest

from tests.mail_servers import PASSWORD, SmtpServer
from turnledger.commands import Campaign, Refusal
from turnledger.commands.mail.settings import MailServer, read_server


def test_passwords_come_from_standard_input_and_stay_in_one_private_file(unconnected, smtp, mailbox, shell, tmp_path):
    words = "connect", "mail", "--smtp", smtp.url, "--imap", mailbox.url, "--from", mailbox.address
    printed = shell(*words, stdin=f"{PASSWORD}\n")
    assert ("Mail is connected" in printed, smtp.mails) == (True, [])
    printed += shell("send", "--dry-run") + shell("status", "--json")
    assert smtp.mails == []
    printed += shell("send") + shell("export") + shell("backup", "copy") + shell("log")
    assert ("XYZZY" in printed, len(smtp.mails)) == (False, 2)
    (holder,) = (path for path in tmp_path.rglob("*") if path.is_file() and b"XYZZY" in path.read_bytes())
    assert (holder.stat().st_mode & 0o777, holder.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    shell("connect", "mail", "--off")
    assert b"XYZZY" not in holder.read_bytes()


@pytest.mark.parametrize("passwords", [("wrong-XYZZY", PASSWORD), (PASSWORD, "wrong-XYZZY")])
def test_a_wrong_password_is_refused_unquoted_and_nothing_is_kept(unconnected, smtp, mailbox, passwords):
    with pytest.raises(Refusal, match="password was refused") as refusal:
        unconnected.connect_mail(smtp.url, mailbox.address, mailbox.url, *passwords)
    assert ("XYZZY" in str(refusal.value), unconnected.deliveries()) == (False, [])


@pytest.mark.parametrize(
    "url",
    ["smtp://gm:XYZZY@127.0.0.1", "smtp://gm:XYZZY/x@127.0.0.1", "http://127.0.0.1/XYZZY", "XYZZY", "smtp://[XYZZY"],
)
def test_a_bad_url_is_refused_without_being_quoted(url):
    with pytest.raises(Refusal) as refusal:
        read_server(url, "smtp")
    assert "XYZZY" not in str(refusal.value)


def test_only_loopback_may_go_without_tls():
    hosts = ["127.0.0.1", "[::1]", "localhost", "192.0.2.1", "localhost.example.org", "127.0.0.1.example.org"]
    assert [read_server(f"smtp://{host}", "smtp").needs_starttls for host in hosts] == [False] * 3 + [True] * 3


def test_a_server_that_offers_no_tls_gets_no_password(unconnected, smtp, monkeypatch):
    monkeypatch.setattr(MailServer, "needs_starttls", True)
    with pytest.raises(Refusal, match="STARTTLS"):
        unconnected.connect_mail(smtp.url, "gm@example.org", password=PASSWORD)


@pytest.mark.parametrize("implicit", [True, False])
def test_tls_works_with_a_trusted_certificate_only(unconnected, mailbox, authority, monkeypatch, tmp_path, implicit):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    smtp = SmtpServer(**{"ssl_context" if implicit else "tls_context": context})
    urls = smtp.url, mailbox.address, mailbox.url
    if implicit:
        urls = f"smtps{smtp.url[4:]}", mailbox.address, f"imaps://{mailbox.address}@127.0.0.1:{mailbox.server.tls_port}"
    monkeypatch.setattr(MailServer, "needs_starttls", not implicit)
    smtp.start()
    try:
        with pytest.raises(Refusal, match="not trusted"):
            unconnected.connect_mail(*urls, PASSWORD)
        authority.cert_pem.write_to_path(tmp_path / "authority.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        unconnected.connect_mail(*urls, PASSWORD)
        assert (unconnected.tick().fetched.failures, len(smtp.mails)) == ([], 2)
    finally:
        smtp.stop()


def test_a_copy_of_the_whole_folder_sends_nothing(campaign, smtp, tmp_path, tmp_path_factory):
    copy = shutil.copytree(tmp_path, tmp_path_factory.mktemp("elsewhere") / "copy")
    with Campaign.open(copy / "campaign.ledger") as other:
        other.resolve()
        other.tick()
        with pytest.raises(Refusal, match="no connection"):
            other.send()
    assert smtp.mails == []
