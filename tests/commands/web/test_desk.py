"""The Desk page, and the forms for a ruling, a check and a new player."""

import pytest

from tests.commands.web.serving import field, words
from tests.vale import QUIET

SIEGE, PILOTS = "1/aurel/acted", "1/brand/asked"
FILLED = {
    f"{SIEGE}|question": SIEGE,
    f"{SIEGE}|check": "1d1 vs 1",
    f"{SIEGE}|success.effects.entity": "0201",
    f"{SIEGE}|success.effects.field": "owner",
    f"{SIEGE}|success.effects.how": "set",
    f"{SIEGE}|success.effects.value": "Aurel",
    f"{PILOTS}|question": PILOTS,
    f"{PILOTS}|answer": "Set a price and they will listen.",
}


@pytest.fixture
def held(site, gm):
    site.campaign.submit("action: Besiege <b>0201</b>", "Aurel")
    site.campaign.submit("ask: Will the pilots sell?", "Brand")
    assert "Go to the Desk" in words(gm.post("/turn/resolve", form="resolve", turn=1, dice=QUIET, hold="yes"))
    return site.campaign


def test_one_action_records_every_answer_and_closes_the_turn(held, gm):
    assert "<b>0201" not in gm.get("/desk").text
    previewed = gm.post("/desk/preview", form="desk", turn=1, **FILLED)
    assert "Nothing was recorded" in words(previewed)
    assert field(previewed, rf"{PILOTS}\|answer") == "Set a price and they will listen."
    assert "Recorded 2 answers" in words(gm.post("/desk", form="desk", turn=1, close="yes", **FILLED))
    assert (held.status().turn, held.status().questions) == (2, [])
    assert held.show("0201").entities["0201"]["owner"] == "aurel"


def test_a_mistake_in_one_answer_keeps_every_box_filled_in(held, gm):
    refused = gm.post("/desk", form="desk", turn=1, **FILLED | {f"{PILOTS}|effects": "add Brand gold 5"})
    assert (refused.status_code, PILOTS in words(refused)) == (422, True)
    assert field(refused, rf"{SIEGE}\|check") == "1d1 vs 1"
    assert len(held.status().questions) == 2


def test_the_api_takes_the_same_judgements(held, gm):
    assert [each["id"] for each in gm.api("/desk").json()["questions"]] == [SIEGE, PILOTS]
    judgements = [{"question": SIEGE, "check": "1d1 vs 2", "failure": {"effects": ["add Aurel wisdom margin"]}}]
    assert gm.api("/desk", {"judgements": judgements, "turn": 1}).json()["waiting"] == [PILOTS]
    stakes = {"dice": "1d1 vs 4", "purpose": "Pilots", "failure": ["add Aurel wisdom margin"], "answers": [PILOTS]}
    assert gm.api("/roll", stakes).json()["success"] is False
    assert (held.show("Aurel").entities["aurel"]["wisdom"], held.status().questions) == (-4, [])


def test_the_untouched_form_adds_no_player_and_a_filled_one_does(site, gm):
    assert "name is empty" in words(gm.post("/players", form="join"))
    gm.post("/players", form="join", **{"field:name": "Corin", "field:alignment": "LG", "land:0201": "yes"})
    assert site.campaign.show("Corin").entities["corin"]["capital"] == "0201"


def test_a_ruling_built_with_the_controls_is_previewed_and_a_roll_takes_stakes(site, gm):
    controls = {"ruling.entity": "Aurel", "ruling.field": "treasury", "ruling.value": "-500"}
    assert "Nothing was recorded" in words(gm.post("/turn/rule/preview", form="rule", **controls))
    gm.post("/turn/rule", form="rule", reason="A fine", **controls)
    gm.post("/turn/roll", form="roll", notation="1d1 vs 1", purpose="Luck", success="add Aurel treasury 50")
    assert site.campaign.show("Aurel").entities["aurel"]["treasury"] == 499_550


def test_orders_pasted_into_a_page_of_an_earlier_turn_are_refused(site, gm):
    turn = field(gm.get("/"), "turn")
    site.campaign.resolve()
    refused = gm.post("/turn/submit", form="submit", turn=turn, orders="Orders for Aurel\ntax high")
    assert "Turn 1 has been resolved already" in words(refused)
    assert gm.api("/lock", {"turn": 1}).status_code == 422
