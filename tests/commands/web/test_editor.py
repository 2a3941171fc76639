"""The order editor's pages, without script."""

from tests.commands.web.serving import field, words


def orders_of(site):
    return site.campaign.status().actors[0].orders


def test_the_editor_starts_from_the_orders_on_record_and_keeps_standing_ones(site, aurel):
    assert "every turn: tax high" in words(aurel.post("/orders", orders="every turn: tax high\r\nrelief 1000"))
    site.campaign.resolve()
    assert field(aurel.get("/orders"), "orders") == "every turn: tax high"


def test_a_link_can_choose_an_order_and_a_name_but_no_sum_or_words(aurel):
    query = {"orders": "relief 9,999", "layout": "give.0", "slot.amount": "9,999", "slot.actor": "brand"}
    page = aurel.get("/orders", **query).text
    assert "9,999" not in page
    assert '<option value="brand" selected>' in page


def test_refused_orders_are_kept_with_the_problem_beside_its_line(aurel):
    text = "\ntax high\nbuild tempel </textarea><script>"
    response = aurel.post("/orders", orders=text)
    assert (response.status_code, field(response, "orders")) == (422, text)
    assert 'Did you mean "temple"?' in words(response).partition("build tempel")[2]
    assert "<script>" not in response.text


def test_orders_are_added_edited_moved_and_removed(site, aurel):
    def after(action, text, **controls):
        return field(aurel.post("/orders/edit", do=action, orders=text, **controls), "orders")

    gift = {"layout": "give.0", "slot.amount": "500", "slot.actor": "brand"}
    assert after("add", "tax low", repeat="every", **gift) == "tax low\nevery turn: give 500 to Brand"
    assert after("add", "give 5 to Brand\ntax low", row=0, **gift) == "give 500 to Brand\ntax low"
    assert after("up 1", "tax low\nrelief 5") == after("down 0", "tax low\nrelief 5") == "relief 5\ntax low"
    assert after("remove 0", "story: Once\n  upon a time\ntax low") == "tax low"
    assert field(aurel.post("/orders/edit", do="edit 0", orders="give 5,000 to Brand"), "slot.amount") == "5000"
    assert "Fill in “Amount”" in words(aurel.post("/orders/edit", do="add", layout="give.0"))
    assert "Aurel" in site.campaign.status().late


def test_send_includes_an_order_that_was_filled_in_but_not_added(site, aurel):
    half_filled = aurel.post("/orders", orders="", layout="give.0", **{"slot.amount": "5"})
    assert (half_filled.status_code, "Aurel" in site.campaign.status().late) == (422, True)
    aurel.post("/orders", orders="", layout="tax.0", **{"slot.rate": "high"})
    assert orders_of(site) == ["tax high"]


def test_an_empty_list_withdraws_the_orders(site, aurel):
    aurel.post("/orders", orders="tax high")
    aurel.post("/orders", orders="")
    assert orders_of(site) == []


def test_a_change_in_the_middle_of_a_turn_replaces_what_has_yet_to_run(site, aurel):
    site.campaign.resolve(through="initiative")
    aurel.post("/orders", orders="give 5000 to Brand")
    assert field(aurel.get("/orders"), "orders") == "give 5000 to Brand"
    aurel.post("/orders", orders="give 500 to Brand")
    assert orders_of(site) == ["give 500 to Brand"]


def test_adding_in_the_middle_of_a_turn_keeps_a_standing_order_that_has_run(site, aurel):
    aurel.post("/orders", orders="every turn: tax high")
    site.campaign.resolve(through="initiative")
    aurel.post("/orders", orders=field(aurel.get("/orders"), "orders") + "\nask: Now?")
    site.campaign.resolve()
    assert orders_of(site) == ["tax high"]


def test_orders_from_last_turns_page_are_filed_only_when_sent_again(site, aurel):
    site.campaign.resolve()
    refused = aurel.post("/orders", orders="tax low", turn=1)
    assert (refused.status_code, orders_of(site)) == (422, [])
    aurel.post("/orders", orders=field(refused, "orders"), turn=field(refused, "turn"))
    assert orders_of(site) == ["tax low"]


def test_the_list_can_start_from_last_turns_orders(site, aurel):
    aurel.post("/orders", orders="tax low\nrelief 5")
    site.campaign.resolve()
    assert field(aurel.post("/orders/edit", do="repeat"), "orders") == "tax low\nrelief 5"


def test_a_line_that_is_not_an_order_is_corrected_with_one_tap(aurel):
    text = "relief 5\nI raise the taxes to high"
    assert "Use “tax high”" in words(aurel.post("/orders/edit", orders=text))
    assert field(aurel.post("/orders/edit", do="correct 1 0", orders=text), "orders") == "relief 5\ntax high"


def test_an_order_gets_a_duration_a_condition_and_a_fallback_through_controls(site, aurel):
    guard = {"layout": "guard.0", "slot.hex": "0102", "repeat": "3", "condition": "Brand.hexes > 1"}
    first = aurel.post("/orders/edit", do="else", orders="", **guard)
    fallback = {"fallback_for": field(first, "fallback_for"), "layout": "recruit.0"}
    text = field(aurel.post("/orders/edit", do="add", orders=field(first, "orders"), **fallback), "orders")
    assert text == "for 3 turns: if Brand.hexes > 1: guard 0102\nelse recruit troops"
    opened = aurel.post("/orders/edit", do="edit 0", orders=text)
    assert (field(opened, "condition"), field(opened, "fallbacks")) == ("Brand.hexes > 1", "recruit troops")
    assert "Actions used 1 of 2" in words(opened)
    assert aurel.post("/orders", orders=text).status_code == 200


def test_a_condition_on_a_hidden_figure_is_refused_in_the_preview(aurel):
    page = aurel.post("/orders/edit", orders="", layout="recruit.0", condition="Brand.treasury > 1")
    assert 'class="preview refused"' in page.text
    assert "300,000" not in page.text


def test_an_offer_is_answered_from_a_menu_of_the_open_ones(site, aurel):
    assert 'value="open accept_treaty.0"' not in aurel.get("/orders").text
    site.campaign.submit("offer Long Peace to Aurel: peace", "Brand")
    site.campaign.resolve()
    assert '<option value="Long Peace">' in aurel.post("/orders/edit", do="open accept_treaty.0").text
    own = aurel.post("/orders/edit", do="edit 0", orders="offer Truce to Brand: peace; for 2 turns")
    assert "for 2 turns" in field(own, "slot.terms")


def test_an_order_sent_by_another_way_while_a_draft_is_open_joins_it_and_is_not_replaced(site, aurel):
    site.campaign.submit("tax low", "Aurel")
    draft = {"recorded": field(aurel.get("/orders"), "recorded"), "turn": 1, "orders": "tax high"}
    site.campaign.submit("More orders for Aurel\ntell Brand: Peace?", "Aurel")
    stopped = aurel.post("/orders", **draft)
    assert (stopped.status_code, orders_of(site)) == (422, ["tax low", "tell Brand: Peace?"])
    aurel.post("/orders", **{name: field(stopped, name) for name in draft})
    assert orders_of(site) == ["tax high", "tell Brand: Peace?"]
