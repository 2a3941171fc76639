"""The app as the manual hosts it: behind nginx with TLS, with two workers on PostgreSQL."""

import re
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.commands.web.browser.driving import PHONE, add_order, free_port, go, listed, press, program
from tests.commands.web.serving import serving
from tests.vale import SETUP
from turnledger.commands import Campaign

expect = pytest.importorskip("playwright.sync_api").expect
MANUAL = Path(__file__).parents[4] / "docs" / "hosting.md"


@contextmanager
def nginx(folder, port, upstream):
    """Runs the manual's own `server` block, with this test's ports and a certificate made for it."""
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -days 1"
    subprocess.run(
        [program("openssl"), *request.split(), "-keyout", folder / "site.key", "-out", folder / "site.pem"],
        check=True,
        capture_output=True,
    )
    server = re.search(r"```nginx\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.S)[1]
    for old, new in [
        ("listen 443", f"listen 127.0.0.1:{port}"),
        ("/etc/ssl/games.example.org", f"{folder}/site"),
        ("games.example.org", "localhost"),
        (":8001", f":{upstream}"),
    ]:
        server = server.replace(old, new)
    temporary = "".join(
        f"{each}_temp_path {folder}/{each};" for each in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    http = f"http {{ access_log {folder}/access.log; {temporary} {server} }}"
    config = f"daemon off; master_process off; pid {folder}/pid; events {{}} {http}"
    (folder / "nginx.conf").write_text(config, encoding="utf-8")
    with subprocess.Popen([program("nginx"), "-e", folder / "error.log", "-c", folder / "nginx.conf"]) as proxy:
        try:
            while proxy.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            yield
        finally:
            proxy.terminate()


def play_a_turn(player, gm):
    go(player, "Write orders")
    add_order(player, "Guard", Hex="0102")
    player.reload()
    expect(player.locator(".orders .text")).to_have_text(["guard 0102"])
    go(player, "Map")
    player.locator('[data-place="0201"]').click()
    player.locator("#place").get_by_role("link", name="War").click()
    expect(player.locator(".orders .text")).to_have_text(["guard 0102"])
    press(player, "Add to my orders")
    assert listed(player) == ["guard 0102", "make war on 0201"]
    press(player, "Send orders")
    expect(player.get_by_text("This is your receipt")).to_be_visible()

    upload = {"name": "brand.txt", "mimeType": "text/plain", "buffer": b"Orders for Brand\ntax low"}
    gm.get_by_label("Or files").set_input_files(upload)
    press(gm, "Check only")
    press(gm, "Record orders")
    gm.get_by_label("hold the turn open").uncheck()
    press(gm, "Resolve turn 1")
    expect(gm.get_by_role("heading", name="Turn 1 is resolved")).to_be_visible()
    go(player, "Home")
    expect(player.get_by_text("make war on 0201")).to_be_visible()


def test_a_turn_is_played_through_nginx_with_tls_and_two_workers_on_postgresql(postgres, browse, tmp_path):
    (tmp_path / "setup.toml").write_text(SETUP, encoding="utf-8")
    location, port, upstream = postgres(), free_port(), free_port()
    options = ("--workers", "2", "--url", f"https://localhost:{port}/vale")
    with (
        Campaign.create(location, tmp_path / "setup.toml") as campaign,
        serving(location, *options, port=upstream) as (link, _),
        nginx(tmp_path, port, upstream),
    ):
        (invitation,) = campaign.invite("Aurel")
        player, gm = (
            browse(invitation.url, viewport=PHONE, ignore_https_errors=True),
            browse(link, ignore_https_errors=True),
        )
        play_a_turn(player, gm)
        assert [(cookie["secure"], cookie["path"]) for cookie in player.context.cookies()] == [(True, "/vale")]
        assert campaign.status().turn == 2
        # The first figures of the odds get through the proxy while the runs go on.
        gm.goto(f"https://localhost:{port}/vale/odds")
        gm.get_by_label("Runs").fill("600")
        gm.get_by_role("button", name="Play").click()
        gm.get_by_text("Still playing").wait_for()
        assert not gm.get_by_text("From 600 runs").count()
        gm.get_by_text("From 600 runs").wait_for()
    log = (tmp_path / "access.log").read_text(encoding="utf-8")
    assert ("/vale/orders" in log, invitation.token in log) == (True, False)
