"""The pages for the schedule, co-GMs, backups and restoring."""

from tests.commands.web.serving import Person, Site, words
from tests.ledger_store.helpers import raw_sql
from turnledger.commands.access import digest_of


def test_a_deadline_set_on_the_page_is_on_everyones_pages_for_their_own_clock(site, gm, aurel):
    settings = {"zone": "Europe/London", "every": "7 days", "then": "resolve", "beacon": "none", "judging": "12 hours"}
    assert "no time of day" in words(gm.post("/schedule/deadline", form="deadline", when="Friday", **settings))
    gm.post("/schedule/deadline", when="Friday 20:00", **settings)
    gm.post("/schedule/deadline", when="", **settings | {"then": "lock"})
    gm.post("/schedule/deadline", do="extend", actor="aurel", by="24 hours")
    deadline = site.campaign.deadline()
    assert (deadline.then, deadline.every, deadline.due[11:16]) == ("lock", 7 * 86_400, "20:00")
    for person, due in (
        (gm, deadline.due),
        (site.person("public"), deadline.due),
        (aurel, deadline.extensions["Aurel"]),
    ):
        assert f'<time datetime="{due}" data-local>' in person.get("/report").text
    assert aurel.api("/status").json()["deadline"]["due"] == deadline.due
    gm.api("/deadline/off", {})
    assert "<time" not in aurel.get("/report").text


def test_what_a_co_gm_does_is_recorded_under_their_name(site, gm, aurel, shell):
    mira = Person(site, shell("invite", "gm", "--name", "Mira").strip().rpartition("/")[2])
    gm.api("/note", {"text": "By the owner"})
    mira.api("/note", {"text": "By Mira", "public": True})
    mira.api("/resolve", {"turn": 1})
    mira.api("/whatif", {"name": "other", "turn": 1, "rulings": ["add Aurel treasury 1"]})
    site.campaign.promote("other", "A slip")
    said = [line.data["command"] for line in site.campaign.log(since=1) if line.type == "by" and "Mira" in line.text]
    assert said == ["note", "resolve", "whatif"]
    assert ("given by Mira" in words(gm.get("/timeline", turn=1)), "given by" in aurel.api("/log").text) == (
        True,
        False,
    )
    assert site.campaign.verify(rules=True).ok
    assert "Mira, a co-GM" in words(gm.get("/invites"))
    assert "Revoked 1 link" in shell("invite", "gm", "--name", "mira", "--revoke")
    assert (mira.get("/").status_code, gm.get("/").status_code) == (401, 200)
    assert "Only a link for the GM" in shell("invite", "Aurel", "--name", "Ann", status=1)


def test_a_damaged_ledger_gives_no_quiet_backup_and_is_restored_from_the_browser(site, gm, aurel):
    backup = gm.post("/downloads", what="backup").content
    site.campaign.resolve()
    site.campaign.note("Later")
    with raw_sql(str(site.campaign.ledger.path)) as run:
        run("UPDATE stored_events SET state = x'00' WHERE originator_version = 5")
    refused = gm.post("/downloads", what="backup")
    assert ("content-disposition" in refused.headers, "is damaged" in words(refused)) == (False, True)
    assert 'href="/restore"' in gm.get("/").text
    assert ("If you have none" in words(gm.get("/")), "turnledger verify" in words(gm.get("/"))) == (
        True,
        False,
    )
    assert "That file is not a Turnledger ledger" in words(gm.post("/restore", files={"backup": ("a", b"x" * 999)}))
    assert "turn 1 is open" in words(gm.post("/restore", files={"backup": ("backup.ledger", backup)}))
    assert "restored a backup" in words(aurel.get("/report"))
    assert aurel.api("/orders", {"text": "tax low"}).status_code == 200
    assert site.campaign.verify(rules=True).ok


def test_a_backup_starts_a_server_that_has_no_ledger(stored_vale, tmp_path):
    stored_vale.backup(tmp_path / "backup")
    with Site(tmp_path / "new.ledger", founder=digest_of("first")) as site:
        gm = Person(site, "first")
        gm.post("/restore", files={"backup": ("backup", (tmp_path / "backup").read_bytes())})
        assert gm.api("/me").json()["campaign"] == "The Sundered Vale"
