"""Playing through the pages and the API."""

import io
import re
import zipfile
from html import unescape

import pytest

from tests.commands.web.serving import Person, Site, field, words
from turnledger.commands import Campaign
from turnledger.commands.access import digest_of
from turnledger.commands.intake import Message
from turnledger.commands.web import jobs, settings
from turnledger.commands.web.cache import StateCache
from turnledger.projections.processes import ChildProcess


def treasury(site):
    return site.campaign.show("aurel").entities["aurel"]["treasury"]


@pytest.mark.parametrize("through", ["", "initiative"])
@pytest.mark.parametrize("second", ["same", "from another tab"])
def test_a_double_click_resolves_once(site, gm, through, second):
    answer = gm.post("/turn/resolve", form="resolve", turn=1, through=through, once="same")
    assert "Resolve turn" not in answer.text
    head = site.campaign.head
    gm.post("/turn/resolve", turn=1, through=through, once=second)
    assert (site.campaign.head, site.campaign.status().turn) == (head, 1 if through else 2)


def test_a_form_sent_twice_rules_once_even_through_two_workers(site, gm):
    ruling = {"ruling": "add Aurel treasury 5", "reason": "A find", "once": "same"}
    with Site(site.campaign.ledger.path) as other:
        assert gm.post("/turn/rule", **ruling | {"reason": ""}).status_code == 422
        gm.post("/turn/rule", **ruling)
        assert "sent twice" in words(Person(other, gm.token).post("/turn/rule", **ruling))
    assert treasury(site) == 500_005


def test_an_undo_takes_back_only_the_command_that_its_page_showed(site, gm):
    site.campaign.rule("add Aurel treasury 5", "First")
    entry = field(gm.get("/"), "entry")
    site.campaign.rule("add Aurel treasury 70", "Second")
    assert "last command has changed" in words(gm.post("/turn/undo", form="undo", entry=entry, reason="Oops"))
    assert gm.post("/turn/undo", reason="Oops").status_code == 422
    assert treasury(site) == 500_075
    gm.post("/turn/undo", entry=field(gm.get("/"), "entry"), reason="Oops")
    assert treasury(site) == 500_005


def test_what_was_typed_survives_its_form_leaving_the_page(site, gm):
    site.campaign.lock()
    assert "tax high" in words(gm.post("/turn/submit", form="submit", orders="Orders for Aurel\ntax high"))


def test_the_gm_uploads_orders_answers_a_question_and_copies_the_report(site, gm, aurel):
    gm.post(
        "/turn/submit", files={"mail": ("a.txt", "Orders for Aurel\nask: Is the <b>pass</b> open?".encode("utf-16"))}
    )
    assert "not the real dice" in words(gm.post("/turn/preview", turn=1))
    page = gm.post("/turn/resolve", turn=1)
    assert "<b>pass" not in page.text
    question = next(each.id for each in site.campaign.status().questions if "pass" in each.text)
    gm.post("/turn/rule", answers=question, ruling="It is snowed in.", to="aurel")
    assert "It is snowed in." in words(aurel.get("/report"))
    parts = gm.api("/report", format="discord", **{"as": "aurel"}).json()["parts"]
    assert gm.get("/report", format="discord", **{"as": "aurel"}).text.count("Copy: Part") == len(parts) > 0
    everyone = words(gm.get("/reports", format="discord"))
    assert "snowed in" not in everyone.partition("Aurel, part 1")[0] + everyone.partition("Brand, part 1")[2]
    assert "snowed in" in everyone


def test_a_bot_plays_a_turn_through_the_api(site, gm, aurel):
    assert aurel.api("/orders", {"text": "tax high"}).json()["receipts"][0]["understood"] == ["tax high"]
    assert gm.api("/status").json()["late"] == ["Brand"]
    assert [gm.api("/resolve", {"turn": 1}).status_code for _ in range(2)] == [200, 422]
    assert aurel.api("/report").json()["told"]["orders"][0]["status"] == "done"
    assert gm.api("/resolve", {}).json()["problems"] == [{"message": "Field required", "where": "body.turn"}]
    described = aurel.api("/openapi.json").json()
    assert set(re.findall(r"schemas/(\w+)", str(described))) == described["components"]["schemas"].keys()
    assert described["paths"]["/api/orders"]["post"]["security"] == [{"HTTPBearer": []}]


def test_slow_work_is_stopped_and_the_site_goes_on(stored_vale, monkeypatch):
    children = []
    monkeypatch.setattr(jobs, "ChildProcess", lambda grace: children.append(ChildProcess(grace)) or children[-1])
    with Site(stored_vale.ledger.path, stored_vale, seconds=0.3) as site:
        gm, query = site.person("gm"), "SELECT sum(hash(range)) FROM range(1_000_000_000_000)"
        stopped = gm.post("/sql", form="sql", query=query)
        assert ("stopped after 0.3 seconds" in words(stopped), field(stopped, "query")) == (True, query)
        assert "stopped after 0.3 seconds" in words(gm.post("/odds", turns=100, runs=10_000))
        assert not any(child.alive for child in children)
        assert gm.get("/").status_code == 200


def test_long_work_is_turned_away_when_the_queue_is_full(stored_vale, monkeypatch):
    monkeypatch.setattr(settings, "JOBS", 0)
    monkeypatch.setattr(settings, "WAITING_JOBS", 0)
    with Site(stored_vale.ledger.path, stored_vale) as site:
        for path in ("/fairness", "/chart"):
            response = site.person("Aurel").get(path)
            assert (response.status_code, response.headers["retry-after"]) == (503, "5")


def test_a_state_that_has_caught_up_with_orders_is_the_one_that_the_ledger_gives(stored_vale):
    states = StateCache()
    before = states.at_head(first := stored_vale.history())
    for block in ("every turn: tax high", "More orders for Aurel\nrelief 5", "tax low"):
        stored_vale.submit(block, "Aurel")
        stored_vale.submit([Message("mail", "ask: Why?", id=block)], "Brand")
        state = states.at_head(stored_vale.history())
        assert vars(state) == vars(stored_vale.history().state())
        assert state.record is before.record
    stored_vale.rule("add Aurel treasury 5", "A find")
    stored_vale.submit("tax high", "Aurel")
    assert states.at_head(stored_vale.history()).record["aurel"]["treasury"] == 500_005
    assert vars(before) == vars(first.state())


def test_pages_advise_their_own_controls_and_not_the_command_lines(site, gm):
    site.campaign.resolve()
    site.campaign.fork("other", 0)
    site.campaign.on("other").resolve()
    answers = [
        (gm.post("/downloads/verify", form="verify"), "“Run the rules again too” does that"),
        (gm.post("/branches/promote", form="promote", b="other", reason="Why not"), "tick the box"),
        (gm.post("/branches/promote", b="other", reason="Why not", reroll="yes"), "readable under What-ifs"),
        (gm.post("/turn/rule", form="rule", ruling="answer: No", reason="So"), "on the Desk"),
        (gm.post("/turn/rule", form="rule", ruling="set Aurel population 1", reason="So"), "on the World page"),
        (gm.post("/turn/check", form="submit", orders="Orders for Aurel\nrelief 1"), "Line 2: Relief"),
        (gm.get("/rules"), "It goes with the question"),
    ]
    for response, advice in answers:
        assert advice in words(response)
        assert not re.search(r" --[a-z]|turnledger [a-z]|`", words(response))


def test_the_api_describes_every_answer(gm):
    paths = gm.api("/openapi.json").json()["paths"]
    del paths["/api/openapi.json"]
    for path, methods in paths.items():
        assert all(each["responses"]["200"]["content"]["application/json"]["schema"] for each in methods.values()), path


def test_downloads_are_whole(site, gm, tmp_path):
    site.campaign.resolve()
    (tmp_path / "copy").write_bytes(gm.post("/downloads", what="backup").content)
    exported = gm.post("/downloads", what="jsonl").content.splitlines(keepends=True)
    with Campaign.open(tmp_path / "copy") as copy, Campaign.import_(tmp_path / "moved", exported) as moved:
        assert copy.head == moved.head == site.campaign.head
    assert "rolls.csv" in zipfile.ZipFile(io.BytesIO(gm.post("/downloads", what="csv").content)).namelist()
    assert gm.api("/sql", {"query": "SELECT count(*) AS n FROM realm WHERE turn = 1"}).json()["rows"] == [{"n": 2}]


@pytest.mark.parametrize("rules", ["dominions", "houses", "kingdom", "provinces", "regents"])
def test_every_rule_set_has_working_links_and_controls(rules, tmp_path):
    with Site(tmp_path / "new.ledger", founder=digest_of("first")) as site:
        gm = Person(site, "first")
        gm.post("/new", example=rules)
        site.campaign = campaign = site.enter_context(Campaign.open(tmp_path / "new.ledger"))
        actor = campaign.history().world.actors()[0].id
        player = site.person(actor)
        for turn in (1, 2, 3):
            assert "is not an order" in words(player.post("/orders", orders="biuld a thing", turn=turn))
            gm.post("/turn/lock", turn=turn)
            assert "ask the GM to reopen them" in words(player.post("/orders", orders="ask: Too late?"))
            gm.post("/turn/unlock", reason="A late player")
            block = campaign.suggest(actor).replace("\nEnd", "\nask: Is the pass open?\nEnd")
            assert "your receipt" in words(player.post("/orders", orders=block, turn=turn))
            assert f"Turn {turn} is resolved" in words(gm.post("/turn/resolve", turn=turn))
            gm.post("/turn/rule", answers=f"{turn}/{actor}/asked", ruling="Snowed in.", to=actor)
            assert "Snowed in." in words(player.get("/report"))
        for path in ("/", "/report", "/dice", "/orders", "/world", "/map", "/rules"):
            assert gm.get(path, **{"as": actor}).status_code == 200
            page = player.get(path)
            assert page.status_code == 200
            links = re.findall(r'href="(/(?:why|audit)[^"]*)"', page.text)
            assert links or path not in ("/", "/world")
            for link in links[:: len(links) // 4 + 1]:
                assert player.get(unescape(link)).status_code == 200, link
