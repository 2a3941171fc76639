"""A real server on loopback: stopped in the middle of its work, and under a crowd."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from urllib.request import Request, urlopen

import pytest

from tests.commands.web.serving import serving
from tests.ledger_store.conftest import fresh  # noqa: F401
from turnledger.commands import Campaign
from turnledger.commands.access import Access
from turnledger.commands.samples import sample_setup


@pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="Processes are listed through /proc")
@pytest.mark.parametrize("ctrl_c", [True, False])
def test_a_server_that_is_stopped_during_a_query_leaves_no_process_and_a_whole_file(stored_vale, tmp_path, ctrl_c):
    def running():
        """The command lines of the server and of all that it has started."""
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                found += (
                    [(process / "cmdline").read_text("latin-1")] if os.getpgid(int(process.name)) == server.pid else []
                )
        return "".join(found)

    def until(condition):
        for _ in range(600):
            if condition():
                return True
            time.sleep(0.1)
        return False

    stored_vale.backup(ledger := tmp_path / "served.ledger")
    with ThreadPoolExecutor() as pool, serving(ledger) as (link, server):
        address, token = link.split("/join/")
        headers = {"Authorization": f"Bearer {token}"}
        urlopen(Request(f"{address}/turn/note", b"note=Last+words", headers)).close()
        pool.submit(
            urlopen, Request(f"{address}/sql", b"query=SELECT sum(hash(range)) FROM range(1e13::int8)", headers)
        )
        assert until(lambda: running().count("projections.processes") == 2)  # The job, and its query.
        os.killpg(server.pid, signal.SIGINT) if ctrl_c else server.terminate()
        server.wait()
        assert until(lambda: not running())
        assert "Traceback" not in server.stdout.read()
    assert not list(tmp_path.glob("served.ledger-*"))
    with Campaign.open(ledger) as campaign:
        assert "Last words" in campaign.log(type="note")[0].text


def test_fifty_players_submitting_at_once_to_two_workers_lose_no_order(fresh):  # noqa: F811
    location = fresh()
    with Campaign.create(location, sample_setup("houses", 50)) as campaign:
        actors = [actor.id for actor in campaign.history().world.actors()]
        tokens = Access(campaign).invite(*actors)
        with serving(location, "--workers", "2") as (link, _), ThreadPoolExecutor(50) as pool:

            def send(actor, token):
                headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
                body = f'{{"text": "ask: Who is {actor}?"}}'.encode()
                with urlopen(Request(link.partition("/join/")[0] + "/api/orders", body, headers)) as response:
                    return response.status

            assert list(pool.map(send, actors, tokens)) == [200] * 50
        assert [each.orders for each in campaign.status().actors] == [[f"ask: Who is {actor}?"] for actor in actors]
