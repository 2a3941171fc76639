"""Nothing that is typed or chosen is lost: over other buttons, other pages, and a slow or failing network."""

import pytest

from tests.commands.web.browser.driving import DESKTOP, add_order, go, listed, press, settle

expect = pytest.importorskip("playwright.sync_api").expect


def orders_of(campaign):
    return campaign.status().actors[0].orders


def test_two_orders_added_over_a_slow_network_both_arrive(stored_vale, visit):
    page = visit(stored_vale, "Aurel", "/orders")
    slow = {"offline": False, "latency": 600, "downloadThroughput": -1, "uploadThroughput": -1}
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.send("Network.emulateNetworkConditions", slow)
    # Each tap comes as soon as its button is there.
    for name, label, value in (("Tax", "Rate", "high"), ("Guard", "Hex", "0102")):
        page.get_by_role("button", name=name, exact=True).click()
        page.get_by_label(label).select_option(value)
        page.get_by_role("button", name="Add to my orders").click()
    page.get_by_role("button", name="Send orders").click()
    expect(page.get_by_text("This is your receipt")).to_be_visible()
    assert orders_of(stored_vale) == ["tax high", "guard 0102"]


def test_a_draft_outlives_the_map_a_dead_server_and_a_revoked_link(stored_vale, visit):
    page = visit(stored_vale, "Aurel", "/orders")
    add_order(page, "Guard", Hex="0102")
    go(page, "Map")
    expect(page.locator("#map .marks text")).to_have_text(["1"])
    page.locator('[data-place="0201"]').click()
    page.locator("#place").get_by_role("link", name="War").click()
    settle(page)
    press(page, "Add to my orders")
    assert listed(page) == ["guard 0102", "make war on 0201"]

    page.context.set_offline(True)
    page.get_by_text("Edit as text").click()
    page.get_by_label("One order a line").fill("guard 0102\ntax low")
    press(page, "Send orders")
    expect(page.get_by_role("alert")).to_contain_text("No answer came")
    page.context.set_offline(False)
    stored_vale.revoke("Aurel")
    press(page, "Send orders")
    expect(page.get_by_role("alert")).to_contain_text("revoked")

    page.goto(stored_vale.invite("Aurel", page.url.removesuffix("/orders"))[0].url)
    go(page, "Finish it")
    expect(page.locator(".orders .text")).to_have_text(["guard 0102", "tax low"])
    press(page, "Send orders")
    assert orders_of(stored_vale) == ["guard 0102", "tax low"]
    go(page, "Done")
    expect(page.get_by_text("You have a draft")).to_be_hidden()


def test_a_turn_resolved_under_the_editor_is_said_once_and_then_the_orders_go_in(stored_vale, visit):
    page = visit(stored_vale, "Aurel", "/orders")
    press(page, "Tax")
    page.get_by_label("Rate").select_option("high")
    stored_vale.resolve()
    press(page, "Send orders")
    expect(page.get_by_text("You began these in turn 1")).to_be_visible()
    assert orders_of(stored_vale) == []
    press(page, "Send orders")
    assert orders_of(stored_vale) == ["tax high"]


def test_the_gms_boxes_and_files_outlive_other_buttons_and_a_reload(stored_vale, visit):
    page = visit(stored_vale, "gm", viewport=DESKTOP)
    paste, upload = page.get_by_label("Posts or messages"), page.get_by_label("Or files")
    paste.fill("Orders for Aurel\ntax high")
    upload.set_input_files({"name": "brand.txt", "mimeType": "text/plain", "buffer": b"Orders for Brand\ntax low"})
    page.get_by_text("Add a note to the story").click()
    note = page.locator("form[name=note]")
    note.get_by_role("textbox").fill("A comet")
    note.get_by_role("combobox").select_option("brand")
    press(page, "Check only")
    page.reload()
    expect(page.get_by_text("This is a copy from when you chose it")).to_be_visible()
    expect(note.get_by_text("Read by Brand and you")).to_be_visible()
    press(page, "Add the note")
    expect(note.get_by_role("textbox")).to_be_empty()

    questions = []
    page.on(
        "dialog",
        lambda dialog: (questions.append(dialog.message), dialog.dismiss() if questions[1:] else dialog.accept()),
    )
    press(page, "Resolve turn 1")
    assert ("Aurel, Brand" in questions[0], "not been recorded" in questions[1]) == (True, True)
    press(page, "Record orders")
    assert [each.orders for each in stored_vale.status().actors] == [["tax high"], ["tax low"]]
    expect(paste).to_be_empty()
    page.reload()
    assert page.evaluate("restoreFiles(document.forms.submit.mail).then(() => document.forms.submit.mail.value)") == ""

    go(page, "SQL")
    page.get_by_label("One SELECT").fill("SELECT 42 AS answer")
    page.reload()
    expect(page.get_by_label("One SELECT")).to_have_value("SELECT 42 AS answer")


def test_an_answer_that_is_lost_on_its_way_back_does_not_make_a_ruling_twice(stored_vale, visit):
    page = visit(stored_vale, "gm", viewport=DESKTOP)
    page.get_by_text("Make a ruling").click()
    form = page.locator("form[name=rule]")
    form.locator("[name=ruling]").fill("add Aurel treasury 5")
    form.locator("[name=reason]").fill("A find")
    page.route("**/turn/rule", lambda route: (route.fetch(), route.abort()), times=1)
    press(page, "Rule")
    expect(page.get_by_role("alert")).to_contain_text("No answer came")
    press(page, "Rule")
    assert stored_vale.show("aurel").entities["aurel"]["treasury"] == 500_005


def test_a_thread_leaves_its_box_once_its_orders_are_recorded(stored_vale, visit):
    page = visit(stored_vale, "gm", "/draft")
    page.get_by_label("The thread").fill("Orders for Aurel\n- Put up a temple\n- Hold a festival\nEnd")
    press(page, "Read the posts")
    press(page, "Next doubt")
    expect(page.locator(".doubt")).to_be_focused()
    press(page, "Record these orders")
    expect(page.get_by_label("The thread")).to_be_empty()
    assert orders_of(stored_vale) == ["build temple"]


def test_orders_that_are_typed_and_sent_at_once_are_not_called_an_empty_list(stored_vale, visit):
    page = visit(stored_vale, "Aurel", "/orders")
    page.get_by_text("Edit as text").click()
    page.get_by_label("One order a line").fill("tax high")
    press(page, "Send orders")  # A question would be dismissed, and nothing sent.
    assert orders_of(stored_vale) == ["tax high"]
