"""Takes the port, makes the GM's link, and runs the workers."""

import logging
import signal
import socket
from asyncio import CancelledError
from contextlib import suppress
from functools import partial
from ipaddress import ip_address
from typing import Self

import uvicorn
from msgspec.structs import replace
from uvicorn.supervisors import Multiprocess

from turnledger.commands.access import Access, digest_of, link_url, new_token
from turnledger.commands.web.app import create_app
from turnledger.commands.web.settings import Settings
from turnledger.commands.web.state import open_if_there
from turnledger.domain.errors import Refusal


class Server:
    """The web server. It listens from the moment that it is made, so the link works as soon as it is printed."""

    def __init__(self, settings: Settings, port: int, link: bool = True) -> None:
        # The port comes first: a second `serve` that cannot have it must not end the first one's link.
        self._socket = _listen(settings.host, port)
        bound, port = self._socket.getsockname()[:2]
        ip = ip_address(bound)
        name = socket.gethostname() if ip.is_unspecified else settings.host
        self.address = settings.url or f"http://{f'[{name}]' if ':' in name else name}:{port}"
        self.exposed = not ip.is_loopback and not self.address.startswith("https:")
        token = new_token() if link else ""
        self.link = token and link_url(self.address, token)
        self.settings, self.subject = settings, "a campaign that is yet to be created"
        try:
            self._prepare(token)
        except BaseException:
            self._socket.close()
            raise

    def _prepare(self, token: str) -> None:
        campaign = open_if_there(self.settings.location)
        if campaign is None:
            if not token:
                raise Refusal("There is no ledger here yet.", "Create it first, or leave out --no-link.")
            self.settings = replace(self.settings, founder=digest_of(token))
            return
        with campaign:
            self.subject, access = campaign.overview().name, Access(campaign)
            access.served_at(self.address)
            if token:
                access.adopt(digest_of(token))

    def run(self, workers: int = 1) -> None:
        config = uvicorn.Config(
            partial(create_app, self.settings, self.address),
            factory=True,
            workers=workers,
            # The default loop on Windows stops listening for good if a client hangs up while it is being accepted.
            loop="asyncio:SelectorEventLoop",
            ws="none",
            log_level="warning",
            # A sign-in link is a path, so requests are not logged.
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=5,
            # A worker answers only once it has imported the app. On a slow machine, 5 seconds would end each one first.
            timeout_worker_healthcheck=60,
        )
        # Uvicorn raises SIGTERM again once it has stopped. By default that ends the process with the ledger open.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        logging.getLogger("uvicorn.error").addFilter(_is_not_cancellation)
        with suppress(KeyboardInterrupt):
            if workers == 1:
                uvicorn.Server(config).run([self._socket])
            else:
                Multiprocess(config, sockets=[self._socket]).run()
                # Workers that close together can each leave it to another to fold SQLite's log into the file.
                if campaign := open_if_there(self.settings.location):
                    campaign.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()


def _is_not_cancellation(record: logging.LogRecord) -> bool:
    """A request that is cut short because the server is stopping needs no traceback."""
    return not (record.exc_info and isinstance(record.exc_info[1], CancelledError))


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, UnicodeError, TypeError) as error:
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise Refusal(f"Cannot listen on {host}, port {port}: {reason}.", "Try another --port or --host.") from None
    # Accepted sockets inherit this. Without it, a response's body waits for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
