"""The GM's pages: correcting mistakes, downloads, and staying signed in."""

from tests.commands.web.serving import Person, Site, field, words
from turnledger.commands.access import Access, digest_of


def orders_of(site):
    return {each.id: each.orders for each in site.campaign.status().actors}


def test_a_wrong_paste_is_taken_back_and_the_earlier_orders_stand_again(site, gm):
    site.campaign.submit("tax low", "Aurel")
    pasted = gm.post("/turn/submit", form="submit", orders="Orders for Aurel\ntax high\nOrders for Brand\nrelief 5")
    assert "Take this paste back" in words(pasted)
    undone = gm.post("/turn/undo", entry=field(pasted, "entry"), submitted="yes", reason="Last week's post")
    assert "read by Aurel, Brand and you" in words(undone)
    assert (orders_of(site), site.campaign.late()) == ({"aurel": ["tax low"], "brand": []}, ["Brand"])
    site.campaign.resolve()
    assert "took back orders" in words(site.person("Aurel").get("/report"))
    assert "Last week" not in words(site.person("public").get("/report"))
    site.campaign.verify(rules=True)


def test_a_paste_is_chosen_from_a_list_and_taken_back_after_others_have_sent_orders(site, gm):
    pasted = gm.post("/turn/submit", form="submit", orders="Orders for Aurel\ntax high")
    site.campaign.submit("tax low", "Brand")
    assert "The orders for Brand (“tax low”) The orders for Aurel (“tax high”)" in words(gm.get("/"))
    gm.post("/turn/undo", entry=field(pasted, "entry"), submitted="yes", reason="Oops")
    assert (orders_of(site), site.campaign.late()) == ({"aurel": [], "brand": ["tax low"]}, ["Aurel"])


def test_a_paste_from_last_turns_tab_is_not_filed(site, gm):
    site.campaign.resolve()
    refused = gm.post("/turn/submit", form="submit", turn=1, orders="Orders for Aurel\ntax high")
    assert (field(refused, "orders"), site.campaign.late()) == ("Orders for Aurel\ntax high", ["Aurel", "Brand"])


def test_an_order_is_corrected_in_the_timeline_and_the_rest_of_its_block_stays(site, gm):
    site.campaign.submit("every turn: tax high\ngive 5,000 to Brand\nask: Why?", "Aurel")
    site.campaign.resolve()
    assert field(gm.get("/timeline", turn=1, type="order"), "text") == "every turn: tax high"
    done = gm.post("/timeline/correct", order="1/aurel/orders.2", text="give 500 to Brand")
    assert done.headers["location"] == "/compare?a=main&b=aurel-turn-1"
    given = site.campaign.on("aurel-turn-1").log(1, "Aurel", "order")
    assert [each.data["text"] for each in given] == ["tax high", "give 500 to Brand", "ask: Why?"]
    assert given[0].data["standing"]


def test_an_empty_what_if_makes_no_branch(site, gm):
    site.campaign.resolve()
    assert "changes nothing" in words(gm.post("/branches/whatif", form="whatif", name="idle", turn=1, dice=" "))
    assert [each.name for each in site.campaign.branches()] == ["main"]


def test_table_dice_take_an_id_as_the_timeline_shows_it(site, gm):
    site.campaign.resolve(dice="[1/aurel/discontent] = 3")
    assert site.campaign.audit("1/aurel/discontent").faces == [3]
    assert "matches no roll" in words(gm.post("/turn/resolve", form="resolve", turn=2, dice="1/aurel/discontent = 3"))


def test_former_canons_and_stale_what_ifs_are_marked_before_a_reason_is_asked_for(site, gm):
    site.campaign.resolve()
    for name in ("first", "second"):
        site.campaign.whatif(name, 1, rulings="add Aurel treasury 1")
    site.campaign.promote("first", "A slip")
    marks = {each.name: (each.was_canon, bool(each.stale)) for each in site.campaign.branches()}
    assert marks == {"main": (True, False), "first": (False, False), "second": (False, True)}
    assert "main Former canon" in words(gm.get("/branches"))
    stale = gm.get("/compare", b="second")
    assert ("can no longer be promoted" in words(stale), 'name="reason"' in stale.text) == (True, False)


def test_downloads_are_named_by_campaign_turn_and_audience(site, gm):
    site.campaign.resolve()
    for path, query, name in [
        ("/map.png", {"turn": 0}, "turn-0-public-map.png"),
        ("/chronicle/download", {"as": "Brand", "format": "md"}, "turn-1-brand-chronicle.md"),
        ("/proof", {"as": "gm", "download": "yes"}, "turn-1-gm-proof.html"),
    ]:
        assert f'"the-sundered-vale-{name}"' in gm.get(path, **query).headers["content-disposition"]
    assert "vale-turn-1-gm-backup.ledger" in gm.post("/downloads", what="backup").headers["content-disposition"]


def test_a_browser_stays_signed_in_when_the_server_prints_another_link(site):
    access = Access(site.campaign)
    access.adopt(digest_of("first"))
    browser = Person(site, "first")
    access.adopt(digest_of("second"))
    assert (browser.get("/").status_code, site.client.get("/join/first").status_code) == (200, 401)
    access.revoke("gm")
    assert browser.get("/").status_code == 401


def test_the_founder_stays_signed_in_too(tmp_path):
    with Site(tmp_path / "new.ledger", founder=digest_of("first")) as site:
        created = Person(site, "first").post("/new", example="houses")
        site.app.state.access().adopt(digest_of("second"))
        cookie = {"Cookie": created.headers["set-cookie"].partition(";")[0]}
        assert field(site.client.get("/", headers=cookie), "key") == field(created, "key")
