"""Reading a thread in the browser."""

import html5lib

from tests.commands.web.serving import words

THREAD = "Orders for Aurel\n- Put up a temple\n- Hold a festival\nEnd\n- Send 3k to Aurel\n- Raise more troops"


def form_fields(response):
    """What the page's draft would send if its button were pressed."""
    form = html5lib.parse(response.text, namespaceHTMLElements=False).find(".//form[@action='/draft/record']")
    inputs = [each.attrib for each in form.iter("input")]
    boxes = {each.get("name"): each.text for each in form.iter("textarea") if each.text}
    fields = boxes | {e["name"]: e["value"] for e in inputs if e.get("type") != "radio" or "checked" in e}
    return {name: fields[name] for name in (each.get("name") for each in form.iter()) if name in fields}


def filed(campaign, actor):
    return [order.text for order in campaign.history().now.orders.get(actor, [])]


def test_a_doubt_is_settled_with_one_click_and_the_lot_recorded(gm, stored_vale):
    page = gm.post("/draft", files={"mail": ("thread.txt", THREAD.encode())})
    assert "Nothing is recorded yet" in words(page)
    assert filed(stored_vale, "aurel") == []
    done = gm.post("/draft/record", **form_fields(page) | {"aurel:2": "hold simple festival"})
    assert "The orders are recorded" in words(done)
    assert filed(stored_vale, "aurel") == ["build temple", "hold simple festival"]


def test_a_refusal_keeps_the_uploaded_thread_and_what_the_gm_typed(gm, stored_vale):
    page = gm.post("/draft", files={"mail": ("thread.txt", THREAD.encode())})
    refused = gm.post(
        "/draft/record", **form_fields(page) | {"aurel:1": "build tempel", "aurel:2": "hold simple festival"}
    )
    assert (refused.status_code, filed(stored_vale, "aurel")) == (422, [])
    assert "Aurel, “build tempel”" in words(refused) and "Tick the box" not in words(refused)
    fields = form_fields(refused)
    assert (fields["aurel:1"], fields["aurel:2"]) == ("build tempel", "hold simple festival")
    gm.post("/draft/record", **fields | {"aurel:1": "build library"})
    assert filed(stored_vale, "aurel") == ["build library", "hold simple festival"]


def test_a_post_by_nobody_known_is_given_to_an_actor_and_drafted(gm, stored_vale):
    page = gm.post("/draft", orders=THREAD)
    assert "nothing says whose they are" in words(page)
    page = gm.post("/draft", **form_fields(page) | {"owner of line:5": "brand"})
    gm.post("/draft/record", **form_fields(page))
    assert filed(stored_vale, "brand") == ["give 3,000 to Aurel", "recruit troops"]


def test_a_draft_from_an_earlier_turn_is_not_filed_into_the_next(gm, stored_vale):
    page = gm.post("/draft", orders=THREAD)
    stored_vale.resolve()
    assert "Turn 1 has been resolved already" in words(gm.post("/draft/record", **form_fields(page)))
    assert filed(stored_vale, "aurel") == []


def test_the_api_gives_the_draft_as_data(gm):
    draft = gm.api("/draft", {"text": "Put up a temple"}, **{"as": "Aurel"}).json()
    assert [line["order"] for line in draft["blocks"][0]["lines"]] == ["build temple"]
