"""The web app over loopback: a crowd of players submitting at once, and pages on a small and a large campaign.

python -m scripts.benchmark.web [--postgres URL] [--workers N] [--events N]
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from json import dumps
from pathlib import Path
from statistics import median
from threading import Barrier
from urllib.parse import urlencode, urlsplit
from uuid import uuid4

import click

from turnledger.commands import Campaign
from turnledger.commands.access import Access
from turnledger.commands.samples import sample_setup

PLAYERS, ROUNDS, RUNS = 50, 3, 5
FORM, JSON = "application/x-www-form-urlencoded", "application/json"


@contextmanager
def served(location: str, workers: int = 1) -> Iterator[str]:
    """Runs `serve`, and gives its host and port."""
    command = [sys.executable, "-m", "turnledger.commands.cli", "-L", location, "serve", "--port", "0"]
    with subprocess.Popen([*command, "--workers", str(workers)], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(urlsplit(line).netloc for line in server.stdout or () if "/join/" in line)
        finally:
            server.terminate()


def timed(host: str, token: str, path: str, body: str | None = None, content: str = FORM) -> float:
    """Milliseconds from connecting to the last byte. Any answer but 200 is an error."""
    start, headers = time.perf_counter(), {"Authorization": f"Bearer {token}", "Content-Type": content}
    with closing(HTTPConnection(host, timeout=120)) as connection:
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        text = response.read()
    if response.status != 200:
        raise RuntimeError(f"{path} answered {response.status}: {text[-2000:]!r}")
    return (time.perf_counter() - start) * 1000


def measure(location: str, workers: int = 1, rules: str = "dominions", api: bool = False) -> dict[str, float]:
    """Latencies of 50 players who all send their orders in the same instant, in each of three turns.

    It creates a campaign at `location`, and raises if a request fails or an order is missing afterwards.
    """
    with Campaign.create(location, sample_setup(rules, PLAYERS), "bench") as campaign:
        actors = [actor.id for actor in campaign.history().world.actors()]
        tokens, together, times = Access(campaign).invite(*actors), Barrier(PLAYERS), []
        with served(location, workers) as host, ThreadPoolExecutor(PLAYERS) as pool:

            def send(token: str, block: str) -> float:
                together.wait()
                if api:
                    return timed(host, token, "/api/orders", dumps({"text": block}), JSON)
                return timed(host, token, "/orders", urlencode({"orders": block}))

            for _ in range(ROUNDS):
                list(pool.map(lambda token: timed(host, token, "/orders"), tokens))
                blocks = [campaign.suggest(actor) for actor in actors]
                times += pool.map(send, tokens, blocks)
                if [each.orders for each in campaign.status().actors] != [b.splitlines()[1:-1] for b in blocks]:
                    raise RuntimeError("The orders on record are not those that were sent.")
                campaign.resolve()
            alone = median(timed(host, token, "/orders", "orders=ask:+Anyone?") for token in tokens[:RUNS])
    times.sort()
    return {"median": median(times), "95%": times[len(times) * 95 // 100], "slowest": times[-1], "alone": alone}


def page_times(campaign: Campaign) -> dict[str, float]:
    """Each page's median, after one request that warms the caches."""
    actor = campaign.history().world.actors()[0].id
    gm, player = Access(campaign).invite("gm", actor)
    roll = campaign.log(type="roll", viewer=actor, limit=1)[0].id
    pages = {
        "player's home": (player, "/"),
        "order editor": (player, "/orders"),
        "checking orders": (player, "/orders/edit", urlencode({"orders": campaign.suggest(actor)})),
        "diplomacy": (player, "/diplomacy"),
        "dice": (player, "/dice"),
        "chart": (player, "/chart"),
        "world": (player, "/world"),
        "report": (player, "/report"),
        "map": (player, "/map"),
        "why": (player, "/why?" + urlencode({"entity": actor, "field": campaign.rules.standings[0]})),
        "audit": (player, "/audit?" + urlencode({"roll": roll})),
        "chronicle": (player, "/chronicle"),
        "GM's turn": (gm, "/"),
        "desk": (gm, "/desk"),
        "timeline": (gm, "/timeline"),
        "SQL": (gm, "/sql", urlencode({"query": "SELECT purpose, count(*) FROM rolls GROUP BY ALL"})),
    }
    with served(str(campaign.ledger.path)) as host:
        return {name: median([timed(host, *ask) for _ in range(RUNS + 1)][1:]) for name, ask in pages.items()}


@contextmanager
def scratch_schema(url: str) -> Iterator[str]:
    import psycopg

    name = f"bench_{uuid4().hex}"
    try:
        yield f"{url}{'&' if '?' in url else '?'}campaign={name}"
    finally:
        with psycopg.connect(url) as db:
            db.execute(f"DROP SCHEMA IF EXISTS turnledger_{name} CASCADE")


@click.command()
@click.option("--postgres", envvar="TURNLEDGER_TEST_POSTGRES", metavar="URL", help="Measure on this database too.")
@click.option("--workers", "counts", multiple=True, type=int, default=[1, 2], help="Default: 1 and 2.")
@click.option("--events", "sizes", multiple=True, type=int, default=[1_000, 300_000], help="Sizes to time pages at.")
@click.option("--rules", default="dominions")
@click.option("--api", is_flag=True, help="Submit through the JSON API rather than the editor's form.")
def main(postgres: str | None, counts: tuple[int, ...], sizes: tuple[int, ...], rules: str, api: bool) -> None:
    """Prints Markdown tables of milliseconds."""
    from .__main__ import grown, heading, row

    with tempfile.TemporaryDirectory() as folder:
        heading("back end", "workers", "median", "95%", "slowest", "one player alone")
        for workers in counts:
            found = {"SQLite": measure(str(Path(folder, f"crowd-{workers}.ledger")), workers, rules, api)}
            if postgres:
                with scratch_schema(postgres) as location:
                    found["PostgreSQL"] = measure(location, workers, rules, api)
            for name, figures in found.items():
                row(name, workers, *(f"{each:,.0f}" for each in figures.values()))
        columns = []
        for size in sizes:
            with grown(Path(folder, f"{size}.ledger"), rules, 12, size)[0] as campaign:
                columns.append(page_times(campaign))
                campaign.drop_caches()
    click.echo()
    heading("page", *(f"{size:,} events" for size in sizes))
    for name in columns[0]:
        row(name, *(f"{column[name]:,.0f}" for column in columns))


if __name__ == "__main__":
    main()
