"""`turnledger serve`"""

import webbrowser
from functools import partial
from threading import Thread
from typing import TYPE_CHECKING

import click

from turnledger.commands.cli.options import command_with, location
from turnledger.commands.cli.printing import say, warn
from turnledger.commands.web.settings import SECONDS, Settings, checked_url
from turnledger.domain.lazy import LazyModule

if TYPE_CHECKING:
    from turnledger.commands import worker
    from turnledger.commands.web import server as web_server
    from turnledger.commands.web import state as web_state
else:
    worker = LazyModule("turnledger.commands.worker")
    web_server = LazyModule("turnledger.commands.web.server")
    web_state = LazyModule("turnledger.commands.web.state")


@command_with("serve --open", "serve --port 8001 --url https://games.example.org/vale --workers 2 --no-link")
@click.option("--host", default="127.0.0.1", metavar="H", help="The address to listen on. Default: loopback.")
@click.option("--port", default=8000, type=click.IntRange(0, 65535), metavar="P", help="Default: 8000; 0 is any.")
@click.option("--url", metavar="URL", help="Where players reach the app, if that is through a proxy.")
@click.option("--workers", default=1, type=click.IntRange(1, 64), metavar="N", help="Processes to run. Default: 1.")
@click.option(
    "--time-limit",
    default=SECONDS,
    type=click.FloatRange(0.1, 3600),
    metavar="SECONDS",
    help=f"When to stop a query, what-if or other long work. Default: {SECONDS:g}.",
)
@click.option("--no-link", is_flag=True, help="Make no link for the GM, as when the output goes to a log.")
@click.option("--open", "opens", is_flag=True, help="Open the GM's link in this computer's browser.")
def command(host: str, port: int, url: str | None, workers: int, time_limit: float, no_link: bool, opens: bool) -> None:
    """Start the web app, and print the GM's sign-in link.

    Where there is no ledger yet, the link leads to creating one. It works until `serve` prints another, but a
    browser that has followed it stays signed in. `turnledger invite gm` makes a link that lasts.
    While it runs, it keeps to the deadline, fetches and delivers.
    """
    if opens and no_link:
        raise click.UsageError("--open follows the GM's link, so it does not go with --no-link.")
    settings = Settings(location(), host, checked_url(url) if url else "", time_limit)
    with web_server.Server(settings, port, link=not no_link) as server:
        say(f"Serving {server.subject} at {server.address}. Keep this window open; Ctrl+C stops it.")
        if server.link:
            say(f"Open the GM's link in a browser, and keep it to yourself:\n{server.link}")
        if opens:
            # Some browsers do not return until they are closed.
            Thread(target=webbrowser.open, args=(server.link,), daemon=True).start()
        if server.exposed:
            warn("This is plain HTTP, so others on the network can read links and orders. Put a TLS proxy in front.")
        with worker.Worker(partial(web_state.open_if_there, settings.location), warn):
            server.run(workers)
