"""Every route, as every role."""

import re

import pytest

from tests.commands.web.serving import words
from turnledger.commands.web.app import FOR_ANYONE, FOR_GM, FOR_MEMBERS

# Written out, so that a new route fails here until somebody has decided who it is for.
PUBLIC = """GET / /static/app.css /report /map /map.png /chart.png /chart /chronicle /chronicle/download
    /dice /audit /proof /cause /world /why
    /fairness /api/openapi.json /api/me /api/report /api/chronicle /api/map /api/audit /api/proof
    /diplomacy /api/treaties POST /map /sign-out"""
PLAYERS = """GET /orders /rules /api/status /api/show /api/why /api/log /api/rules /api/orders
    /api/letters POST /diplomacy/answer /diplomacy/letter /diplomacy/offer
    /orders /orders/edit /api/orders /api/orders/check"""
GM = """GET /schedule /restore /api/deliveries /discord POST /discord/connect /discord/code
    POST /schedule/deadline /schedule/mail /schedule/delivery /restore /api/deadline /api/deadline/extend
    /api/deadline/resume /api/deadline/off /api/fetch /api/send /api/tick
    GET /game /api/source POST /api/amend /game/check /game/try /game/rulebook /game/starter /game/download
    /game/found /game/amend /game/whatif
    GET /starter /reports /timeline /sql /odds /branches /compare /invites /downloads /api/undo /api/branches
    /api/undo/orders /api/diff /draft /desk /players /api/desk /api/players /api/rule
    POST /new /turn/check /turn/preview /turn/submit /turn/lock /turn/unlock /turn/resolve /turn/rule /turn/note
    /turn/roll /turn/undo /sql /odds /timeline/correct
    /branches/whatif /branches/fork /branches/promote /invites /invites/revoke
    /downloads /downloads/verify /api/lock /api/unlock /api/resolve /api/rule /api/note /api/roll /api/undo /api/sql
    /api/whatif /api/promote /api/draft /draft /draft/record
    /api/undo/orders
    /desk /desk/preview /players /players/preview /turn/rule/preview /turn/roll/preview /api/desk /api/players"""
SECRETS = ("XYZZY", "654,321", "654321", "hidden-branch")


def routes(listed):
    parts = (part.split() for part in re.split(r"(?=GET|POST)", listed) if part)
    return [(method, path) for method, *paths in parts for path in paths]


def ask(person, method, path, **query):
    if path.startswith("/api/"):
        return person.api(path.removeprefix("/api"), None if method == "GET" else {"text": "tax low"}, **query)
    if method == "GET":
        return person.get(path, **query)
    return person.post(path + "?" + "&".join(f"{key}={value}" for key, value in query.items()))


@pytest.fixture
def secretive(stored_vale):
    """Brand and the GM have secrets, and canon is a branch with a telling name."""
    vale = stored_vale
    vale.rule(["set Brand treasury 654,321", "set Aurel player XYZZY"], "XYZZY", to="Brand")
    vale.note("XYZZY")
    vale.roll("1d6", "XYZZY", to="Brand")
    vale.submit("ask: XYZZY", "Brand")
    vale.resolve()
    vale.whatif("hidden-branch", 1, rulings="add Aurel treasury 1")
    vale.promote("hidden-branch", "A slip")
    vale.submit("ask: XYZZY", "Brand")


def test_the_lists_here_are_all_the_routes_there_are():
    for routers, listed in ((FOR_ANYONE, PUBLIC), (FOR_MEMBERS, PLAYERS), (FOR_GM, GM)):
        found = {(*route.methods, route.path.format(name="app.css")) for each in routers for route in each.routes}
        assert found == set(routes(listed))


def test_nothing_is_served_without_a_link(site, monkeypatch):
    monkeypatch.setattr("turnledger.commands.web.settings.FAILED_SIGN_INS_A_MINUTE", 1000)
    for method, path in [*routes(f"{PUBLIC} {PLAYERS} {GM}"), ("GET", "/docs"), ("GET", "/join/nonsense")]:
        for headers in ({}, {"Authorization": "Bearer nonsense"}):
            response = site.client.request(method, path, headers=headers)
            assert (response.status_code, "Vale" in response.text) == (401, False), path


@pytest.mark.parametrize(
    ("role", "allowed"), [("public", PUBLIC), ("aurel", f"{PUBLIC} {PLAYERS}"), ("gm", f"{PUBLIC} {PLAYERS} {GM}")]
)
def test_each_role_reaches_its_own_routes_and_no_secret(site, secretive, role, allowed):
    person, head = site.person(role), site.campaign.head
    for method, path in routes(f"{PUBLIC} {PLAYERS} {GM}"):
        query = {"entity": "brand", "field": "name", "roll": "1/brand/event", "b": "main"} if method == "GET" else {}
        response = ask(person, method, path, **query)
        assert response.status_code in ((200, 303, 422) if (method, path) in routes(allowed) else (403,)), path
        assert role == "gm" or not [secret for secret in SECRETS if secret in response.text], path
        assert "default-src 'none'" in response.headers["content-security-policy"]
    assert role != "public" or site.campaign.head == head


@pytest.mark.parametrize("query", [{"as": "brand"}, {"as": "gm"}, {"branch": "main"}, {"branch": "none-such"}])
def test_a_player_cannot_ask_for_other_eyes_or_another_branch(site, secretive, aurel, query):
    head = site.campaign.head
    for method, path in routes(f"{PUBLIC} {PLAYERS}"):
        response = ask(aurel, method, path, entity="brand", field="treasury", roll="1/brand/event", **query)
        assert response.status_code == 403, path
    assert site.campaign.head == head


def test_a_player_or_the_public_gets_no_account_of_what_is_hidden(site, secretive, aurel):
    public = site.person("public")
    for path in ("/world", "/world?entity=aurel", "/why?entity=brand&field=hexes"):
        seen = public.get(path)
        assert (seen.status_code, [secret for secret in SECRETS if secret in seen.text]) == (200, [])
    for response in (
        public.get("/why", entity="brand", field="treasury"),
        public.get("/why", entity="aurel", field="player"),
        aurel.get("/why", entity="brand", field="treasury"),
        aurel.get("/why", entity="aurel", field="player"),
        aurel.api("/why", entity="brand", field="treasury"),
    ):
        assert response.status_code == 422
        assert not [secret for secret in SECRETS if secret in response.text]
    assert "player" not in aurel.api("/rules").json()["fields"].get("realm", {})


def test_the_gm_sees_the_secrets_but_reports_are_public_unless_asked(secretive, gm):
    assert "XYZZY" in words(gm.get("/"))
    assert "XYZZY" not in gm.get("/report").text + gm.get("/report", format="discord").text + gm.api("/report").text
    assert "XYZZY" in gm.get("/report", **{"as": "Brand"}).text


def test_a_player_cannot_order_for_another(site, aurel):
    text = "Orders for Brand\ntax low"
    for response in (aurel.post("/orders", orders=text), aurel.api("/orders", {"text": text})):
        assert response.status_code == 422
        assert "only Aurel may be ordered for" in response.text
    assert site.campaign.status().late == ["Aurel", "Brand"]
