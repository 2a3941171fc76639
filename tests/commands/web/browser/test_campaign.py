"""A campaign from its founding to a promoted what-if, in browsers and beside the command line."""

import json

import pytest

from tests.commands.web.browser.driving import add_order, go, listed, press
from tests.commands.web.serving import serving
from tests.vale import SETUP

expect = pytest.importorskip("playwright.sync_api").expect


def test_two_players_and_the_gm_play_a_turn_audit_a_roll_and_promote_a_what_if(tmp_path, browse, shell):
    with serving(tmp_path / "campaign.ledger") as (link, server):
        gm = browse(link)
        gm.get_by_label("Or type it").fill(SETUP)
        press(gm, "Create the campaign")
        go(gm, "Invites")
        press(gm, "Make")
        links = [gm.get_by_role("textbox", name=name).input_value() for name in ("Aurel", "Brand")]

        aurel = browse(links[0], viewport={"width": 360, "height": 740})
        go(aurel, "Look up")
        go(aurel, "Dice")
        commitments = aurel.get_by_role("textbox", name="Commitments for turn 1").input_value()
        go(aurel, "Orders")
        aurel.get_by_text("Edit as text").click()
        aurel.get_by_label("One order a line").fill("build tempel")
        expect(aurel.get_by_text('Did you mean "temple"?')).to_be_visible()
        aurel.get_by_label("One order a line").fill("ask: Is the pass open?")
        add_order(aurel, "Tax", Rate="high")
        assert listed(aurel) == ["ask: Is the pass open?", "tax high"]
        press(aurel, "Send orders")
        expect(aurel.get_by_role("status")).to_contain_text("This is your receipt")
        assert aurel.evaluate("document.documentElement.scrollWidth") == 360

        brand = browse(links[1], java_script_enabled=False)
        go(brand, "Write orders")
        brand.get_by_role("button", name="Relief").click()
        brand.get_by_role("textbox", name="Gold").fill("1,000")
        brand.get_by_role("button", name="Add to my orders").click()
        brand.get_by_role("button", name="Send orders").click()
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

        go(aurel, "Story")
        expect(aurel.get_by_text("A comet hangs over the vale.")).to_be_visible()
        expect(aurel.get_by_text("It is snowed in.").first).to_be_visible()
        go(aurel, "Look up")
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
        whatif.locator("[name=name]").fill("gentler")
        whatif.get_by_label("Other orders").fill("Orders for Aurel\ntax low")
        press(gm, "Play it and compare")
        expect(gm.get_by_text("The histories part in turn 1")).to_be_visible()
        gm.get_by_label("Reason").fill("I misread the tax")
        press(gm, "Promote")
        expect(gm.get_by_role("status")).to_contain_text("gentler is now canon")

        aurel.goto(links[0])
        aurel.get_by_text("All its figures").click()
        go(aurel, "low")
        expect(aurel.get_by_text("tax low").first).to_be_visible()
        assert shell("sql", "SELECT tax FROM realm WHERE id = 'aurel' AND turn = 1", "--csv").split() == ["tax", "low"]
        server.terminate()
        assert server.stdout.read() == ""


def test_the_odds_show_their_first_figures_while_the_runs_go_on(stored_vale, visit):
    page = visit(stored_vale, "gm", "/odds")
    page.get_by_label("Runs").fill("600")
    page.get_by_role("button", name="Play").click()
    page.get_by_text("Still playing").wait_for()
    assert page.locator("#so-far table").count()
    page.get_by_text("From 600 runs").wait_for()
    assert not page.get_by_text("Still playing").count()
