"""Real mail servers on loopback: Debian's Dovecot for the GM's mailbox, and an SMTP server that can misbehave."""

import asyncio
import grp
import imaplib
import os
import pwd
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import format_datetime, localtime, make_msgid
from pathlib import Path
from uuid import uuid4

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

PASSWORD = "hunter2 XYZZY"
DOVECOT = shutil.which("dovecot", path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/sbin")
_CONFIG = """
base_dir = {home}/run
state_dir = {home}/state
log_path = {home}/log
protocols = imap
listen = 127.0.0.1
ssl = yes
ssl_cert = <{home}/server.pem
ssl_key = <{home}/server.pem
disable_plaintext_auth = no
auth_failure_delay = 0
login_trusted_networks = 127.0.0.1
mail_fsync = never
first_valid_uid = 1
default_login_user = {login}
default_internal_user = {internal}
default_internal_group = {group}
mail_location = maildir:{home}/mail/%n
passdb {{
  driver = passwd-file
  args = {home}/users
}}
userdb {{
  driver = static
  args = uid={uid} gid={gid} home={home}/mail/%n
}}
service anvil {{
  chroot =
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Dovecot:
    """The ports, users and settings of one Dovecot server."""

    def __init__(self, home):
        self.home, self.port, self.tls_port = home, free_port(), free_port()
        self.users = [f"gm{number}@example.org" for number in range(200)]

    def start(self, certificate):
        # Dovecot keeps no mail for root.
        owner = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
        own = {"login": owner.pw_name, "internal": owner.pw_name, "group": grp.getgrgid(owner.pw_gid).gr_name}
        accounts = {"login": "dovenull", "internal": "dovecot", "group": "dovecot"} if os.geteuid() == 0 else own
        self.home.chmod(0o755)
        (self.home / "mail").mkdir()
        os.chown(self.home / "mail", owner.pw_uid, owner.pw_gid)
        certificate.private_key_and_cert_chain_pem.write_to_path(self.home / "server.pem")
        (self.home / "users").write_text("".join(f"{user}:{{PLAIN}}{PASSWORD}\n" for user in self.users))
        (self.home / "conf").write_text(_CONFIG.format(**vars(self), **accounts, uid=owner.pw_uid, gid=owner.pw_gid))
        process = subprocess.Popen([DOVECOT, "-F", "-c", self.home / "conf"])
        while process.poll() is None:
            try:
                imaplib.IMAP4("127.0.0.1", self.port, timeout=20).logout()
                return process
            except ConnectionRefusedError:
                time.sleep(0.02)
        raise RuntimeError("Dovecot did not start. These settings are for its version 2.3.")


@contextmanager
def dovecot(certificate):
    with tempfile.TemporaryDirectory(prefix="turnledger-dovecot-", ignore_cleanup_errors=True) as home:
        server = Dovecot(Path(home))
        with server.start(certificate) as process:
            try:
                yield server
            finally:
                process.terminate()


class Mailbox:
    """The GM's own mailbox, as the GM's mail program and the players' servers reach it."""

    def __init__(self, server):
        self.server, self.address = server, server.users.pop()
        self.url = f"imap://{self.address}@127.0.0.1:{server.port}"

    @contextmanager
    def session(self):
        with imaplib.IMAP4("127.0.0.1", self.server.port) as imap:
            imap.login(self.address, PASSWORD)
            yield imap

    def receive(self, mail, folder="INBOX"):
        with self.session() as imap:
            imap.append(folder, None, None, mail if isinstance(mail, bytes) else mail.as_bytes(policy=policy.SMTP))

    def unread(self):
        with self.session() as imap:
            imap.select(readonly=True)
            return len(imap.search(None, "UNSEEN")[1][0].split())


class SmtpServer:
    """An SMTP server that keeps the mail it gets. `faults` maps an address to an error reply, or to `hang`."""

    def __init__(self, **options):
        self.port, self.options = free_port(), options
        self.url = f"smtp://gm@127.0.0.1:{self.port}"
        self.mails, self.faults, self.after_data = [], {}, None
        self._controller = None

    def start(self):
        def authenticate(_server, _session, _envelope, _mechanism, data):
            refusal = f"535 {data.password.decode()} is wrong"
            ok = data.password == PASSWORD.encode()
            return AuthResult(success=ok, handled=False, message=None if ok else refusal)

        options = {"authenticator": authenticate, "auth_require_tls": False, "server_hostname": "test", **self.options}
        self._controller = Controller(self, "127.0.0.1", self.port, ready_timeout=30, **options)
        self._controller.start()

    def stop(self):
        if self._controller:
            self._controller.stop()
            self._controller = None

    async def handle_RCPT(self, _server, _session, envelope, address, _options):
        if self.faults.get(address) == "hang":
            await asyncio.sleep(60)
        if address in self.faults:
            return self.faults[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, _server, _session, envelope):
        assert len(envelope.rcpt_tos) == 1
        self.mails.append((envelope.rcpt_tos[0], message_from_bytes(envelope.content, policy=policy.default)))
        if self.after_data:
            self.after_data()
        return "250 OK"

    def take(self):
        """The mails since the last call, by the name before the @ of their address."""
        taken = {}
        for address, mail in self.mails:
            taken.setdefault(address.partition("@")[0], []).append(mail)
        self.mails.clear()
        return taken


def text_of(mail):
    """A mail's plain text, with its lines joined."""
    return " ".join(mail.get_body(("plain",)).get_content().split())


def new_mail(sender, subject, text, **headers):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = sender, "gm@example.org", subject
    mail["Date"], mail["Message-ID"] = format_datetime(localtime()), make_msgid(uuid4().hex, "example.org")
    for name, value in headers.items():
        mail[name.replace("_", "-")] = value
    mail.set_content(text)
    return mail


def reply(to, text, sender=None, subject=None, **headers):
    """A reply as a player's mail program writes it, with the text on top and the whole mail quoted below."""
    quoted = "".join(f"> {line}\n" for line in to.get_body(("plain",)).get_content().splitlines())
    body = f"{text}\n\nOn Friday, {to['From']} wrote:\n{quoted}"
    thread = {"In_Reply_To": to["Message-ID"], "References": to["Message-ID"]}
    return new_mail(sender or str(to["To"]), subject or f"Re: {to['Subject']}", body, **thread, **headers)
