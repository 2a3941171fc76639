import pytest

from tests.commands.web.serving import Person, Site, field, words
from turnledger.commands import Campaign
from turnledger.commands.access import digest_of
from turnledger.domain.registry import shipped_rule_file

BLANK = shipped_rule_file("blank")
MINE = BLANK.replace('"Might", "Wealth"', '"Steel", "Silver"')


@pytest.fixture
def founder(tmp_path):
    with Site(tmp_path / "new.ledger", founder=digest_of("first")) as site:
        yield Person(site, "first")


def test_a_gm_starts_from_a_shipped_file_checks_it_tries_it_founds_it_and_amends_it(founder, tmp_path):
    assert "The Heron Seat" in field(founder.get("/game", start="quest"), "rules")
    assert field(founder.get("/game"), "rules") == BLANK
    slip = founder.post("/game/check", rules=MINE.replace("vs difficulty", "vs dificulty"))
    assert 'Line 27, column 31 Nothing is called "dificulty" here. Did you mean "difficulty"?' in words(slip)
    assert "No mistakes" in words(founder.post("/game/check", rules=MINE))
    trial = founder.post("/game/try", rules=MINE, turns="2", form="game ")
    assert "turns to" in words(trial) and field(trial, "rules") == MINE
    assert not (tmp_path / "new.ledger").exists()

    setup = field(founder.post("/game/starter", rules=MINE, form="game "), "setup").replace("Brand", "Corvane")
    assert "The campaign is created" in words(founder.post("/game/found", rules=MINE, setup=setup))
    with Campaign.open(tmp_path / "new.ledger") as campaign:
        assert campaign.show("Corvane").entities["corvane"]["steel"] == 3
        campaign.autoplay(1)


def test_a_setup_that_is_written_beside_the_rule_file_need_not_name_it(founder):
    setup = 'name = "Mine"\n[[realm]]\nname = "Aurel"\nsteel = 5'
    assert "The campaign is created" in words(founder.post("/game/found", rules=MINE, setup=setup))


def test_a_gm_replays_the_past_under_new_rules_and_amends_them(tmp_path):
    setup = {"name": "Mine", "rules": "blank", "realm": [{"name": "Aurel"}]}
    harder = BLANK.replace("difficulty = 10", "difficulty = 12")
    with Campaign.create(tmp_path / "c.ledger", setup) as campaign, Site(tmp_path / "c.ledger", campaign) as site:
        campaign.autoplay(1)
        gm, aurel = site.person("gm"), site.person("Aurel")
        assert field(gm.get("/game"), "rules") == BLANK
        assert "/compare" in gm.post("/game/whatif", rules=harder, name="harder", turn="1").headers["location"]
        assert "difficulty is now 12" in words(gm.post("/game/amend", rules=harder, reason="Too easy"))
        assert "A game to grow your own from" not in aurel.get("/rules").text
        assert gm.api("/amend", {"rules": BLANK, "reason": "Too hard"}).json()["changes"] == ["difficulty is now 10."]
        assert gm.api("/amend", {"rules": "x = ", "reason": "A slip"}).status_code == 422
        assert gm.api("/source").json()["text"] == BLANK


def test_a_setup_is_uploaded_together_with_its_rule_file(founder):
    setup = 'name = "Mine"\nrules = "rules/mine.toml"\nrealm = [{ name = "Aurel", steel = 5 }]'
    files = [("files", ("mine.toml", MINE.encode())), ("files", ("setup.toml", setup.encode()))]
    assert "The campaign is created" in words(founder.post("/new", files=files))
