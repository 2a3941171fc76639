"""A real server on loopback: with a real browser, beside the command line, and under a crowd."""

import json
import os
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from urllib.request import Request, urlopen

import pytest

from tests.commands.web.serving import serving
from tests.ledger_store.conftest import fresh, postgres  # noqa: F401
from tests.vale import SETUP
from turnledger.commands import Campaign
from turnledger.commands.access import Access
from turnledger.commands.samples import sample_setup


@pytest.fixture
def browse():
    """Opens a link in a browser of its own. Any error in a page, or breach of its policy, fails the test."""
    api = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or pytest.skip("Chromium is not installed")
    errors = []
    with api.sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:

        def follow(link, **options):
            page = browser.new_context(**options).new_page()
            page.on("pageerror", errors.append)
            page.on("console", lambda said: "Content Security Policy" in said.text and errors.append(said.text))
            page.goto(link)
            return page

        yield follow
    assert not errors


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def go(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def test_two_players_and_the_gm_play_a_turn_audit_a_roll_and_promote_a_what_if(tmp_path, browse, shell):
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    with serving(tmp_path / "campaign.ledger") as (link, server):
        gm = browse(link)
        gm.get_by_label("Or type it").fill(SETUP)
        press(gm, "Create the campaign")
        go(gm, "Invites")
        press(gm, "Make")
        links = [gm.get_by_role("textbox", name=name).input_value() for name in ("Aurel", "Brand")]

        aurel = browse(links[0], viewport={"width": 360, "height": 740})
        go(aurel, "Dice")
        commitments = aurel.get_by_role("textbox", name="Commitments for turn 1").input_value()
        go(aurel, "Orders")
        aurel.get_by_label("Your orders").fill("build tempel")
        expect(aurel.get_by_role("alert")).to_contain_text('Did you mean "temple"?')
        aurel.get_by_label("Your orders").fill("ask: Is the pass open?")
        aurel.get_by_text("Tax free").click()
        aurel.get_by_role("combobox", name="Rate").select_option("high")
        press(aurel, "Add to my orders")
        expect(aurel.get_by_label("Your orders")).to_have_value("ask: Is the pass open?\ntax high")
        press(aurel, "Send orders")
        expect(aurel.get_by_role("status")).to_contain_text("This is your receipt")
        assert aurel.evaluate("document.documentElement.scrollWidth") == 360

        brand = browse(links[1], java_script_enabled=False)
        go(brand, "Write orders")
        brand.get_by_text("Relief free").click()
        brand.get_by_role("textbox", name="Gold").fill("1,000")
        press(brand, "Add to my orders")
        press(brand, "Send orders")
        expect(brand.get_by_role("status")).to_contain_text("1,000")

        shell("note", "A comet hangs over the vale.", "--public")
        go(gm, "Turn")
        expect(gm.get_by_text("2 of 2 in")).to_be_visible()
        gm.get_by_text("Lock orders first").click()
        press(gm, "Lock")
        press(gm, "Preview")
        expect(gm.get_by_role("status")).to_contain_text("not the real dice")
        gm.get_by_role("button", name="Resolve turn 1").dblclick()
        expect(gm.get_by_role("heading", name="Turn 1 is resolved")).to_be_visible()
        go(gm, "Go to the Desk")
        question = gm.locator(".question", has_text="Is the pass open?")
        question.get_by_role("textbox", name="Answer").first.fill("It is snowed in.")
        question.get_by_label("Who or what").first.fill("Aurel")
        question.get_by_label("Field", exact=True).first.fill("tax")
        expect(question.get_by_text("tax takes high | low | medium")).to_be_visible()
        question.get_by_label("Amount or value").first.fill("low")
        press(question, "Add")
        gm.reload()
        expect(question.get_by_role("textbox", name="Effects").first).to_have_value("set Aurel tax low")
        press(gm, "Record all and close the turn")
        expect(gm.get_by_role("status")).to_contain_text("Recorded 1 answer")
        assert json.loads(shell("status", "--json"))["turn"] == 2

        go(aurel, "Reports")
        expect(aurel.get_by_text("A comet hangs over the vale.")).to_be_visible()
        expect(aurel.get_by_text("It is snowed in.").first).to_be_visible()
        go(aurel, "Dice")
        go(aurel, "1/aurel/discontent")
        expect(aurel.get_by_text("The key gives these faces.")).to_be_visible()
        go(aurel, "Check the proof in your browser")
        expect(aurel.get_by_text("The faces fit the keys.")).to_be_visible()
        aurel.get_by_label("Commitments published").fill(commitments)
        expect(aurel.get_by_text("The keys match the published commitments.")).to_be_visible()

        go(gm, "Add a player")
        gm.get_by_role("textbox", name="Name", exact=True).fill("Corin")
        gm.get_by_label("Alignment").select_option("LG")
        press(gm, "Add the player")
        expect(gm.get_by_role("status")).to_contain_text("Corin enters the game")

        go(gm, "What-ifs")
        whatif = gm.locator("form[name=whatif]")
        whatif.get_by_role("textbox", name="Name", exact=True).fill("gentler")
        whatif.get_by_label("Other orders").fill("Orders for Aurel\ntax low")
        press(gm, "Play it and compare")
        expect(gm.get_by_text("The histories part in turn 1")).to_be_visible()
        gm.get_by_label("Reason").fill("I misread the tax")
        press(gm, "Promote")
        expect(gm.get_by_role("status")).to_contain_text("gentler is now canon")

        aurel.goto(links[0])
        go(aurel, "low")
        expect(aurel.get_by_text("tax low").first).to_be_visible()
        assert shell("sql", "SELECT tax FROM realm WHERE id = 'aurel' AND turn = 1", "--csv").split() == ["tax", "low"]
        server.terminate()
        assert server.stdout.read() == ""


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
