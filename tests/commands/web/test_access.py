"""Links, cookies, and the guards at the gate."""

import io
import json

import pytest

from tests.commands.web.serving import Person, Site, field, words
from tests.vale import SETUP
from turnledger.commands import Campaign, Refusal
from turnledger.commands.access import Access, digest_of
from turnledger.commands.web import settings
from turnledger.commands.web.server import Server

FOUND = "create realm Corin alignment=LG"


def test_a_link_becomes_a_guarded_cookie_and_can_be_followed_again(site, aurel):
    for ending in (
        "",
        ").",
    ):
        response = site.client.get(f"/join/{aurel.token}{ending}")
        assert (response.status_code, response.headers["location"]) == (303, "/")
        assert {"HttpOnly", "SameSite=lax"} <= set(response.headers["set-cookie"].split("; "))
        assert response.headers["referrer-policy"] == "strict-origin"
    assert aurel.token not in aurel.get("/").text


def test_behind_a_tls_proxy_the_cookie_is_secure_and_links_keep_the_base(stored_vale):
    (token,) = Access(stored_vale).invite("Aurel")
    with Site(stored_vale.ledger.path, url="https://games.example.org/vale") as site:
        response = site.client.get(f"/vale/join/{token}", headers={"Host": "games.example.org"})
        cookie = response.headers["set-cookie"].split("; ")
        assert response.headers["location"] == "/vale/"
        assert {"Secure", "Path=/vale"} <= set(cookie)
        for path in ("/vale/orders", "/orders"):
            assert 'action="/vale/orders"' in site.client.get(path, headers={"Cookie": cookie[0]}).text


def test_two_campaigns_share_neither_cookies_nor_tokens(site, aurel, tmp_path):
    with (
        Campaign.create(tmp_path / "other.ledger", tmp_path / "setup.toml") as campaign,
        Site(campaign.ledger.path, campaign) as other,
    ):
        assert other.person("Aurel").cookie["Cookie"].split("=")[0] != aurel.cookie["Cookie"].split("=")[0]
        assert other.client.get(f"/join/{aurel.token}").status_code == 401


def test_the_public_link_does_not_sign_a_player_out(site, aurel):
    assert "set-cookie" not in aurel.get(f"/join/{site.person('public').token}").headers


def test_a_token_is_in_neither_the_ledger_nor_an_export(site, aurel, tmp_path):
    exported = io.BytesIO()
    site.campaign.export(exported)
    site.campaign.backup(tmp_path / "copy")
    assert aurel.token.encode() not in (tmp_path / "copy").read_bytes() + exported.getvalue()
    assert digest_of(aurel.token).encode() not in exported.getvalue()


def test_invite_makes_a_link_and_revoke_ends_it_at_once(site, shell):
    player = Person(site, shell("invite", "aurel").strip().removeprefix("http://127.0.0.1:8000/join/"))
    assert player.api("/me").json()["viewer"] == "aurel"
    assert [each["viewer"] for each in json.loads(shell("invite", "--all", "--json"))] == ["brand"]
    assert shell("invite", "Aurel", "--revoke") == "Revoked 1 link.\n"
    assert (player.get("/").status_code, player.api("/me").status_code) == (401, 401)
    assert "Aurel" in shell("invite", "Aurle", status=1)


def test_the_gm_makes_and_revokes_links_on_a_page(site, gm):
    player = Person(site, words(gm.post("/invites", who="brand")).partition("/join/")[2].split()[0])
    assert player.api("/me").json()["viewer"] == "brand"
    gm.post("/invites/revoke", link=field(gm.get("/invites"), "link"))
    assert player.get("/").status_code == 401


def test_the_link_of_an_undone_actor_does_not_pass_to_a_namesake(site):
    site.campaign.rule(FOUND, "A new player")
    first = site.person("Corin")
    site.campaign.undo("They never came")
    assert first.get("/").status_code == 403
    site.campaign.rule(FOUND, "A new player")
    assert (first.api("/me").status_code, site.person("Corin").api("/me").status_code) == (403, 200)


def test_a_latecomer_keeps_their_link_through_what_ifs_that_replay_their_joining(site):
    site.campaign.rule(FOUND, "A new player")
    site.campaign.resolve()
    players = [site.person("Corin")]
    for name in ("first", "second"):
        site.campaign.whatif(name, 1, rulings="add Aurel treasury 1")
        site.campaign.promote(name, "A slip")
        players.append(site.person("Corin"))
        assert {player.api("/me").status_code for player in players} == {200}
    site.campaign.promote("first", "No slip after all")
    assert {player.api("/me").status_code for player in players} == {200}


def test_the_link_of_an_actor_that_a_what_if_left_out_does_not_pass_to_a_namesake(site):
    joining = site.campaign.rule(FOUND, "A new player").ruling
    first = site.person("Corin")
    site.campaign.whatif("without", 1, drop=[joining])
    site.campaign.promote("without", "They never came")
    site.campaign.rule(FOUND, "A new player")
    second = site.person("Corin")
    site.campaign.whatif("replayed", 1, rulings="add Aurel treasury 1")
    site.campaign.promote("replayed", "A slip")
    assert (first.api("/me").status_code, second.api("/me").status_code) == (403, 200)


def test_the_link_of_a_removed_actor_opens_nothing(site):
    brand = site.person("Brand")
    site.campaign.rule("remove Brand", "Conquest")
    assert (brand.get("/").status_code, brand.api("/show").status_code) == (403, 403)


def test_each_start_ends_the_link_of_the_last_but_a_failed_start_ends_none(stored_vale):
    access, chosen = Access(stored_vale), settings.Settings(str(stored_vale.ledger.path))
    (lasting,) = access.invite("gm")
    with Server(chosen, 0) as first, Server(chosen, 0) as second, pytest.raises(Refusal, match="Cannot listen"):
        Server(chosen, int(second.address.rpartition(":")[2]))
    tokens = [lasting, *(server.link.rpartition("/")[2] for server in (first, second))]
    assert [bool(access.find(token)) for token in tokens] == [True, False, True]
    assert access.address == second.address


@pytest.mark.parametrize(
    "forgery",
    [
        {"key": ""},
        {"key": "é" * 32},
        {"headers": {"Origin": "http://127.0.0.1:8001"}},
        {"headers": {"Origin": "null"}},
        {"headers": {"Sec-Fetch-Site": "same-site"}},
    ],
)
def test_a_form_from_another_site_is_refused(site, gm, forgery):
    assert gm.post("/turn/resolve", turn=1, **forgery).status_code == 403
    assert site.campaign.status().turn == 1


def test_the_api_takes_no_write_on_a_cookie(site, gm):
    assert site.client.post("/api/resolve", json={"turn": 1}, headers=gm.cookie).status_code == 401


@pytest.mark.parametrize(("host", "status"), [("other.example", 400), ("[", 400), ("localhost:1", 200), ("[::1]", 200)])
def test_the_host_header_is_checked(site, gm, host, status):
    assert site.client.get("/", headers={**gm.cookie, "Host": host}).status_code == status


def test_a_body_over_the_limit_is_refused_even_in_chunks(site, aurel):
    form = {**aurel.cookie, "Content-Type": "application/x-www-form-urlencoded"}
    api = {"Authorization": f"Bearer {aurel.token}", "Content-Type": "application/json"}
    body = b"x" * (settings.PLAYER_BYTES + 1)
    for path, headers in (("/orders", form), ("/api/orders", api)):
        for content in (body, iter([body[:60_000], body[60_000:]])):
            response = site.client.post(path, content=content, headers=headers)
            assert response.status_code == 413
            assert "limit of 100,000 bytes" in response.text


def test_rate_limits_count_each_link_apart(site, aurel, monkeypatch):
    monkeypatch.setattr("turnledger.commands.web.rate_limit.monotonic", lambda: 0)
    monkeypatch.setattr(settings, "SUBMISSIONS_A_MINUTE", 2)
    monkeypatch.setattr(settings, "FAILED_SIGN_INS_A_MINUTE", 1)
    assert [site.client.get("/").status_code for _ in range(2)] == [401, 429]
    assert [aurel.api("/orders", {"text": "tax low"}).status_code for _ in range(3)] == [200, 200, 429]
    assert field(aurel.post("/orders", orders="tax high"), "orders") == "tax high"
    assert site.person("Brand").api("/orders", {"text": "tax low"}).status_code == 200
    monkeypatch.setattr("turnledger.commands.web.rate_limit.monotonic", lambda: 60)
    assert aurel.api("/orders", {"text": "tax low"}).status_code == 200


def test_an_uploaded_setup_cannot_name_a_sheet_on_the_servers_disk(tmp_path):
    (sheet := tmp_path / "hexes.csv").write_bytes(b"id,terrain,owner,bases\n0101,plains,Aurel,1\n0301,plains,Brand,1\n")
    with Site(tmp_path / "new.ledger", founder=digest_of("first")) as site:
        refused = Person(site, "first").post("/new", setup=SETUP.partition("hex = [")[0] + f"hex = '{sheet}'")
        assert "Send one file of this name" in words(refused)


def test_the_founders_link_creates_the_campaign_from_an_upload_once(tmp_path):
    sheet = "id,terrain,owner,bases\n0101,plains,Aurel,1\n0301,plains,Brand,1\n"
    setup = SETUP.partition("hex = [")[0] + 'hex = "hexes.csv"'
    with Site(tmp_path / "new.ledger", founder=digest_of("first")) as site:
        gm = Person(site, "first")
        assert site.client.get("/join/other").status_code == 401
        assert {gm.get(path).status_code for path in ("/report", "/chart", "/downloads")} == {409}
        refused = gm.post("/new", form="setup", setup=setup)
        assert (refused.status_code, field(refused, "setup")) == (422, setup)
        assert not list(tmp_path.iterdir())
        created = gm.post("/new", files=[("files", ("vale.toml", setup)), ("files", ("hexes.csv", sheet))])
        assert "The Sundered Vale" in words(created)
        assert "never overwritten" in words(gm.post("/new", example="houses"))
        assert gm.api("/me").json()["rules"] == "dominions"
