"""Pages that depend on their audience, boxes that say who reads them, and figures that lead to their causes."""

import re
from html import unescape

import html5lib
import pytest

from tests.commands.web.serving import words
from tests.vale import QUIET

PAGES = """/report /map /chart /chronicle /world /world?entity=aurel /why?entity=aurel&field=hexes /dice /timeline
    /audit?roll=1/gm/free/public /fairness /compare?b=other /rules""".split()  # noqa: SIM905


@pytest.fixture
def played(site):
    campaign = site.campaign
    campaign.rule("set 0201 owner Aurel", "XYZZY")
    campaign.roll("1d6", "Luck", public=True)
    campaign.submit("ask: Is the pass open?", "Aurel")
    campaign.resolve(dice=QUIET)
    campaign.whatif("other", 1, rulings="add Brand treasury 1")


def parsed(response):
    assert response.status_code == 200, words(response)
    return html5lib.parse(response.text, namespaceHTMLElements=False)


def test_each_page_names_its_audience_can_switch_it_and_has_copy(gm, played):
    for path in PAGES:
        for viewer, label in (("gm", "GM only"), ("brand", "Private to Brand")):
            response = gm.get(f"{path}{'&' if '?' in path else '?'}as={viewer}")
            bar = next(each for each in parsed(response).iter("div") if "audience" in each.get("class", ""))
            assert [option.text for option in bar.iter("option") if "selected" in option.attrib] == [label], path
            assert "Public" in [option.text for option in bar.iter("option")]
            assert [button.text for button in bar.iter("button")] == ["Copy"], path
            assert viewer == "gm" or "XYZZY" not in response.text, path
    assert "for the GM only" in words(gm.get("/proof", **{"as": "gm"}))


def test_each_box_in_which_the_gm_writes_for_the_record_says_who_reads_it(gm, played):
    for path in ("/", "/desk", "/timeline", "/branches", "/compare?b=other"):
        for label in parsed(gm.get(path)).iter("label"):
            box = next((each for each in label if each.tag in ("input", "textarea")), None)
            if box is not None and box.get("name") in ("reason", "note", "purpose", "ruling", "rulings", "text"):
                assert "Read by" in "".join(label.itertext()), (path, box.get("name"))


def test_the_figures_of_a_report_lead_to_their_accounts(aurel, played):
    links = {unescape(each) for each in re.findall(r'href="(/why[^"]*)"', aurel.get("/report").text)}
    for entity, name in (("aurel", "treasury"), ("aurel", "military"), ("brand", "hexes")):
        assert f"/why?entity={entity}&field={name}&turn=2&as=aurel" in links
    assert {aurel.get(link).status_code for link in links} == {200}


def test_why_gives_the_cause_of_a_computed_value_newest_first_and_keeps_a_private_reason(site, gm, aurel, played):
    site.campaign.rule(["add Aurel treasury 9", "set 0103 owner Brand"], "Sold", public=True)
    seen = words(aurel.get("/why", entity="aurel", field="hexes"))
    assert re.search("4 → 3 .*0103.*Sold.* 3 → 4 .*What moved it in turn 1", seen)
    seen += words(aurel.get("/why", entity="aurel", field="hexes", turn=1))
    assert ("XYZZY" in seen, "treasury" in seen.partition("The rules behind")[0]) == (False, False)
    assert "XYZZY" in words(gm.get("/why", entity="aurel", field="hexes", turn=1))


@pytest.mark.parametrize("path", ["treasury", "*.treasury", "realm.treasury"])
def test_charts_and_odds_take_the_same_fields(stored_vale, path):
    assert list(stored_vale.chart(path, "gm").lines) == ["Aurel", "Brand"]
    assert [each.name for each in stored_vale.odds(path, 1, 1, workers=1).fields] == ["Aurel", "Brand"]


def test_charts_and_odds_are_chosen_from_lists(gm, aurel, played):
    page = aurel.get("/chart", figure="realm.hexes", of="brand")
    assert ("Brand 2" in words(page), "Aurel 4" in words(page)) == (True, False)
    assert "realm.treasury" not in gm.get("/chart").text
    odds = words(gm.post("/odds", figure=["realm.military"], of=["aurel", ""], turns=1, runs=2))
    assert re.search(r"Military Now .*? Aurel 1 ", odds)


def test_a_tapped_place_offers_its_orders_and_a_draft_is_drawn(aurel):
    page = aurel.post("/map?place=0201", orders="guard 0102")
    assert "/orders?layout=war.0&amp;slot.hexes=0201" in page.text
    assert "layout=guard" not in page.text
    assert re.search(r'class="marks".*>1</text>', page.text)
