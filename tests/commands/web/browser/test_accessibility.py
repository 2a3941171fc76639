"""Every page at both widths and in both colour schemes, and play by keyboard alone."""

from importlib.resources import files

import pytest

from tests.commands.web.browser.driving import DESKTOP, PHONE, listed, settle
from turnledger.commands import Campaign
from turnledger.commands.web.navigation import sections_for
from turnledger.projections.formats import write

OTHER_PAGES = {
    "gm": ["/reports", "/compare?b=other", "/proof", "/fairness", "/audit?roll=2/aurel/event"],
    "aurel": ["/orders?layout=build.0", "/map?place=0303", "/why?entity=aurel&field=hexes", "/world?entity=aurel"],
}
SERIOUS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
    .filter((each) => ["serious", "critical"].includes(each.impact))
    .map((each) => `${each.id}: ${each.nodes[0].html.slice(0, 160)}`)"""
SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("svg text")]
    .filter((text) => text.getClientRects().length)
    .map((text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a), 99)"""


@pytest.fixture
def campaign(tmp_path):
    with Campaign.create(tmp_path / "game.ledger", "examples/dominions/setup.toml", "seed") as campaign:
        campaign.autoplay(1)
        campaign.submit("ask: Is the pass open?", "Aurel")
        campaign.resolve()
        campaign.submit("guard 0403\ngive 9,000,000 to Brand", "Aurel")
        campaign.whatif("other", 1, rulings="add Aurel treasury 1")
        yield campaign


@pytest.mark.parametrize(("who", "scheme"), [("aurel", "light"), ("gm", "dark")])
def test_no_page_has_a_serious_fault_or_runs_off_a_phone(campaign, visit, who, scheme):
    axe = (files(pytest.importorskip("axe_playwright_python")) / "axe.min.js").read_text(encoding="utf-8")
    page, faults = visit(campaign, who, color_scheme=scheme), {}
    page.context.add_init_script(axe)
    for path in [*(path for section in sections_for(who) for path in section.pages), *OTHER_PAGES[who]]:
        assert page.goto(path).status == 200, path
        settle(page)
        found = page.evaluate(SERIOUS)
        found += ["too wide"] * (page.evaluate("document.documentElement.scrollWidth") > PHONE["width"])
        found += ["small text"] * (page.evaluate(SMALLEST_TEXT) < 10.95)
        faults |= {path: found} if found else {}
    assert not faults


def test_the_pictures_of_a_downloaded_chronicle_can_be_read_and_zoomed_on_a_phone(campaign, browse, tmp_path):
    (tmp_path / "story.html").write_text(write(campaign.chronicle_document(pictures=True), "html"), encoding="utf-8")
    page = browse((tmp_path / "story.html").as_uri(), viewport=PHONE)
    assert page.evaluate(SMALLEST_TEXT) >= 10.95
    assert page.get_by_text("Drag to see the rest.").is_visible()
    page.get_by_role("button", name="Fit it all in").click()
    assert page.locator(".frame svg").last.bounding_box()["width"] < PHONE["width"]


def test_the_map_is_dragged_and_zoomed_and_keeps_both_when_a_place_is_tapped(campaign, visit):
    page = visit(campaign, "Aurel", "/map")
    page.get_by_role("button", name="Zoom in").click()
    place = page.locator('[data-place="0403"]')
    before = place.bounding_box()
    page.mouse.move(200, 300)
    page.mouse.down()
    page.mouse.move(140, 300, steps=3)
    page.mouse.up()
    assert (round(before["x"] - place.bounding_box()["x"]), "place=" in page.url) == (60, False)
    place.click()
    page.get_by_role("heading", name="0403").wait_for()
    assert round(place.bounding_box()["width"]) == round(before["width"]) > 120


def test_orders_are_written_reordered_and_sent_by_keyboard_alone(stored_vale, visit):
    page = visit(stored_vale, "Aurel", "/orders", DESKTOP)

    def tab_to(words, backwards=False):
        named = "e => e.ariaLabel ?? e.labels?.[0]?.innerText ?? e.innerText"
        for _ in range(80):
            page.keyboard.press("Shift+Tab" if backwards else "Tab")
            if page.locator(":focus").count() and page.locator(":focus").evaluate(named).startswith(words):
                return
        pytest.fail(f"Tab never reaches {words}")

    def enter():
        page.keyboard.press("Enter")
        settle(page)

    for order, control, keys in (("Tax", "Rate", "h"), ("Relief", "Gold", "50")):
        tab_to(order)
        enter()
        tab_to(control)
        page.keyboard.type(keys)
        tab_to("Add to my orders")
        enter()
    tab_to("Move up: relief")
    enter()
    assert listed(page) == ["relief 50", "tax high"]
    tab_to("Send orders", backwards=True)
    enter()
    assert stored_vale.status().actors[0].orders == ["relief 50", "tax high"]


def test_two_fingers_zoom_the_map_and_copy_takes_the_text_of_the_audience_shown(campaign, visit):
    page = visit(campaign, "Aurel", "/map", has_touch=True, permissions=["clipboard-read", "clipboard-write"])
    picture, session = page.locator("#map svg"), page.context.new_cdp_session(page)
    before = picture.bounding_box()["width"]
    for kind, half in (("touchStart", 40), ("touchMove", 60), ("touchMove", 80), ("touchEnd", 0)):
        fingers = [{"x": 190 + side * half, "y": 300, "id": side + 1} for side in (-1, 1) if half]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert round(picture.bounding_box()["width"] / before, 1) == 2

    page.goto("/why?entity=aurel&field=treasury")
    page.get_by_role("button", name="Copy").click()
    page.get_by_role("button", name="Copied").wait_for()
    assert page.evaluate("navigator.clipboard.readText()").startswith("Aurel, treasury: ")
    page.goto("/report")
    page.get_by_role("button", name="Copy").click()
    page.get_by_role("button", name="Copied").wait_for()
    assert page.evaluate("navigator.clipboard.readText()") == write(campaign.report_document(viewer="aurel"))
