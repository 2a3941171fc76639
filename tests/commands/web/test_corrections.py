"""Promotion, commitments and undo, as the pages give them."""

import pytest

from tests.commands.web.serving import field, words
from tests.vale import QUIET
from turnledger.commands.verify import verify_proof


@pytest.fixture
def stacked(site):
    """A what-if worth 1,000, made on a branch that is 900,000 richer than canon."""
    site.campaign.resolve(dice=QUIET)
    site.campaign.whatif("rich", 1, rulings="add Aurel treasury 900,000")
    site.campaign.on("rich").whatif("richer", 1, rulings="add Aurel treasury 1,000")
    return site.campaign


def test_the_promote_button_stands_under_the_difference_from_canon(stacked, gm):
    page = gm.get("/compare", a="rich", b="richer")
    compared, _, promoting = words(page).partition("Make richer canon")
    assert ("+1,000" in compared, "+901,000" in promoting) == (True, True)
    stacked.submit("orders for Brand\ntax low")
    done = gm.post("/branches/promote", a="rich", b="richer", shown=field(page, "shown"), reason="A slip")
    assert "+901,000" in words(done)
    assert (stacked.status().branch, stacked.status().late) == ("richer", ["Aurel"])


def test_a_promotion_whose_difference_has_changed_since_the_page_is_refused(stacked, gm):
    shown = field(gm.get("/compare", b="richer"), "shown")
    stacked.on("richer").rule("add Brand treasury 7", "a co-GM's idea")
    page = gm.post("/branches/promote", form="promote", b="richer", shown=shown, reason="A slip")
    assert "has changed since its difference from canon was shown" in words(page)
    assert "has changed since" in gm.api("/promote", {"name": "richer", "reason": "A slip", "shown": shown}).text
    assert stacked.status().branch == "main"


@pytest.mark.parametrize("query", [{}, {"turn": 2}, {"turn": 1}])
def test_the_commitments_on_a_turns_dice_page_prove_that_turn(site, aurel, query):
    site.campaign.resolve()
    site.campaign.resolve()
    proof = site.campaign.proof(query.get("turn"), "aurel")
    assert verify_proof(proof.text(), words(aurel.get("/dice", **query))).proven == len(proof.rolls)


def test_the_undo_box_says_who_will_read_the_reason(site, gm):
    site.campaign.note("A letter", to="Aurel")
    page = gm.get("/")
    assert "Read by Aurel and you" in words(page).partition("This takes back")[2]
    assert "read by Aurel and you" in words(gm.post("/turn/undo", entry=field(page, "entry"), reason="Too soon"))


def test_the_api_takes_several_readers_and_questions(site, gm):
    site.campaign.submit("orders for Aurel\nask: War?\norders for Brand\nask: Peace?")
    site.campaign.resolve(dice=QUIET)
    answers = ["1/aurel/asked", "1/brand/asked"]
    gm.api("/rule", {"rulings": ["answer: No"], "reason": "So", "to": ["Aurel", "Brand"], "answers": answers})
    assert site.campaign.status().questions == []


def test_the_api_takes_back_a_paste_that_is_not_the_last(site, gm):
    for text, actor in (("tax low", "Aurel"), ("tax high", "Aurel"), ("tax high", "Brand")):
        site.campaign.submit(text, actor)
    _, wrong = gm.api("/undo/orders").json()
    body = {"reason": "An old post", "entry": wrong["entry"]}
    assert gm.api("/undo/orders", body).json()["what"] == "the orders for Aurel (“tax high”)"
    assert [each.orders for each in site.campaign.status().actors] == [["tax low"], ["tax high"]]
    assert gm.api("/undo/orders", body).status_code == 422
