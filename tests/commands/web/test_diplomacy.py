"""The Diplomacy page, and conditions on the desk."""

from tests.commands.web.serving import words

OFFER = {
    "name": "Iron & Ash Pact",
    "to.brand": "yes",
    "peace": "yes",
    "turns": "4",
    "we.each": "1,000",
    "they.cede": "0302",
}


def test_a_player_offers_and_writes_and_the_other_accepts_with_one_button(site, aurel):
    campaign, brand, public = site.campaign, site.person("Brand"), site.person("public")
    campaign.submit("tax high", "Aurel")
    assert "Choose whom it goes to" in words(aurel.post("/diplomacy/letter", form="letter", text="Hello"))
    aurel.post("/diplomacy/letter", text="Dear <i>cousin,\r\nEnd\r\nwe are #1.", **{"to.brand": "yes"})
    aurel.post("/diplomacy/offer", promises='no "spies"; ever', **OFFER)
    assert len(campaign.status().actors[0].orders) == 3
    campaign.resolve()
    page = brand.get("/diplomacy")
    assert "<i>" not in page.text
    assert "Dear <i>cousin, End we are #1." in words(page)
    assert "peace; Aurel pays Brand 1,000 gold a turn; Brand cedes 0302 to Aurel; “no 'spies'; ever”" in words(page)
    assert "Pact" not in words(public.get("/diplomacy")) and public.api("/treaties").json()["offers"] == []
    [offer] = brand.api("/treaties").json()["offers"]
    assert "Ordered: accept treaty" in words(brand.post("/diplomacy/answer", line=offer["orders"]["accept"]))
    campaign.resolve()
    assert "Iron &amp; Ash Pact" in public.get("/diplomacy").text
    assert [letter["sender"] for letter in brand.api("/letters").json()] == ["Aurel"]


def test_the_gm_judges_a_condition_on_the_desk(site, gm):
    site.campaign.submit('if "It rains": tax high', "Aurel")
    site.campaign.lock()
    assert "“It rains” If so: tax high" in words(gm.get("/desk"))
    [condition] = site.campaign.desk().conditions
    gm.post("/desk", **{f"{condition.id}|question": condition.id, f"{condition.id}|verdict": "yes"})
    assert site.campaign.desk().conditions[0].verdict is True
