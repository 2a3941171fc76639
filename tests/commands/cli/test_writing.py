import json
import os
import re
import subprocess
import sys

import pytest

from tests.campaigns import actors_of
from tests.commands.stories import TURNS, run_cli
from turnledger.commands import Refusal
from turnledger.projections.history import History


def test_a_chart_has_each_value_as_each_turn_left_it(played):
    shown = [played.show(turn=turn).entities for turn in range(TURNS + 1)]
    for field in played.rules.standings:
        assert played.chart(f"*.{field}", "gm").lines == {
            shown[0][actor]["name"]: [(turn, entities[actor][field]) for turn, entities in enumerate(shown)]
            for actor in actors_of(played)
        }


def test_a_chart_of_a_private_field_is_refused_in_public_and_has_only_ones_own_line(make):
    campaign = make(turns=1)
    actor, rival, _ = actors_of(campaign)
    for spec, viewer in (("*.treasury", "public"), (f"{actor}.treasury", "public"), (f"{actor}.treasury", rival)):
        with pytest.raises(Refusal, match=r"(?s)is private.*--as gm"):
            campaign.chart_svg([spec], viewer)
    assert list(campaign.chart("realm.treasury", actor).lines) == [campaign.history().now.name_of(actor)]


@pytest.mark.parametrize(
    ("spec", "words"),
    [("hexs", '"hexes"'), ("*.hexs", '"hexes"'), ("realm.name", "not a number"), ("nowhere.hexes", "nowhere")],
)
def test_a_field_that_cannot_be_charted_is_refused_with_the_cause(make, spec, words):
    assert words in run_cli(make("dominions").path, "chart", spec, code=1).output


def test_a_chart_and_the_chronicle_print_as_data(make):
    campaign = make("houses")
    house, rival, _ = actors_of(campaign)
    campaign.rule(f"set {house} victories.{rival} 3", "History")
    campaign.note("A comet is seen.", public=True)
    campaign.note("It is a fake.")
    campaign.resolve()
    chart = json.loads(run_cli(campaign.path, "chart", f"{house}.victories.{rival}", "--as", "gm", "--json").output)
    assert chart["lines"] == {campaign.history().now.name_of(house): [[0, 0], [1, 3]]}
    for viewer, notes in (("public", ["A comet is seen."]), ("gm", ["A comet is seen.", "It is a fake."])):
        (scene,) = json.loads(run_cli(campaign.path, "chronicle", "--to", 1, "--as", viewer, "--json").output)["scenes"]
        assert (scene["turn"], [note["text"] for note in scene["notes"]]) == (1, notes)
    assert "not both" in run_cli(campaign.path, "chronicle", "--json", "--format", "md", code=2).output
    assert "--brief is for text" in run_cli(campaign.path, "chronicle", "--json", "--brief", code=2).output


def test_the_ending_picks_the_format_unless_one_is_named(make, tmp_path):
    ledger = make("houses", 1).path
    for command, name, more, start in (
        ("report", "r.HTML", [], b"<!doctype"),
        ("report", "r.md", [], b"# "),
        ("report", "r.json", [], b"{"),
        ("report", "r.html", ["--format", "md"], b"# "),
        ("chronicle", "c.wiki", [], b"="),
        ("chronicle", "c.json", [], b"{"),
        ("chart", "n.JSON", [], b"{"),
        ("map", "m.png", [], b"\x89PNG"),
        ("chart", "c.svg", [], b"<svg"),
    ):
        run_cli(ledger, command, "-o", tmp_path / name, *more)
        assert (tmp_path / name).read_bytes().startswith(start)
    assert ".html" in run_cli(ledger, "report", "-o", tmp_path / "r.pdf", code=1).output
    assert ".png" in run_cli(ledger, "map", "-o", tmp_path / "m.jpg", code=1).output
    assert "Cannot write" in run_cli(ledger, "report", "-o", tmp_path / "missing" / "r.md", code=1).output


@pytest.mark.parametrize("command", [["report", "--format", "md"], ["chronicle", "--format", "md"], ["map"], ["chart"]])
def test_no_output_overwrites_a_ledger(make, tmp_path, command):
    campaign, other = make("houses"), make("houses")
    other.close()
    disguised = tmp_path / "ledger.svg"
    disguised.write_bytes(before := other.path.read_bytes())
    head = campaign.head
    for path in (campaign.path, f"{campaign.path}-wal", other.path, disguised):
        assert "is a ledger" in run_cli(campaign.path, *command, "-o", path, code=1).output
    assert (campaign.head, other.path.read_bytes(), disguised.read_bytes()) == (head, before, before)


def test_all_writes_each_report_under_a_safe_name_and_refreshes_them(make, tmp_path):
    campaign = make("houses")
    campaign.rule(
        [f"create house {name} resources=5 influence=5 military=5 chi=5" for name in ("CON", "龍" * 100)], "join"
    )
    campaign.autoplay(1)
    folder = tmp_path / "new" / "reports"
    run_cli(campaign.path, "report", "--all", "-o", folder)
    (folder / "mine.txt").write_text("kept")
    campaign.note("Afterthought", public=True)
    run_cli(campaign.path, "report", "--all", "-o", folder)
    files = sorted(folder.glob("turn-1-*.txt"))
    assert (len(files), len(list(folder.iterdir()))) == (6, 7)
    assert all("Afterthought" in file.read_text("utf-8") and len(file.name.encode()) < 255 for file in files)
    assert (folder / "turn-1-con.txt").read_text("utf-8") == run_cli(campaign.path, "report", "--as", "con").stdout
    if os.name == "posix":
        assert {file.stat().st_mode & 0o777 for file in files if "public" not in file.name} == {0o600}
    run_cli(campaign.path, "report", "--all", code=2)
    assert "is a file" in run_cli(campaign.path, "report", "--all", "-o", campaign.path, code=1).output


def test_all_gives_each_actor_a_file_where_the_locale_cannot_spell_their_names(make, tmp_path):
    campaign, names = make("houses"), ("Дом", "龍")
    campaign.rule([f"create house {name} resources=5 influence=5 military=5 chi=5" for name in names], "join")
    campaign.autoplay(1)
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "turnledger.commands.cli", "-L", campaign.path, "report", "--all", "-o"]
    subprocess.run([*command, tmp_path / "reports"], env=plain, check=True, capture_output=True)
    reports = [file.read_text("utf-8") for file in (tmp_path / "reports").iterdir()]
    assert [sum(f"Orders for {name}," in report for report in reports) for name in names] == [1, 1]


def test_a_house_reads_its_intents_in_words_and_never_by_id(make):
    campaign = make("houses")
    campaign.rule("create house Lofty Passage resources=5 influence=5 military=5 chi=5", "join")
    house = next(actor.id for actor in campaign.status().actors if actor.id != "lofty-passage")
    campaign.submit("week 1 offensive chi: attack Lofty Passage chi (hold)", actor=house)
    campaign.resolve()
    report = run_cli(campaign.path, "report", "--as", house).stdout.partition("For the record")[0]
    assert "attack Lofty Passage chi" in report
    assert "attack lofty-passage" not in report


@pytest.mark.skipif(os.name != "posix", reason="Windows has no modes")
def test_a_private_file_is_owner_only_even_over_one_that_was_not(make, tmp_path):
    (path := tmp_path / "map.svg").touch(0o644)
    run_cli(make("houses").path, "map", "--as", "gm", "-o", path)
    assert path.stat().st_mode & 0o777 == 0o600


def test_long_output_is_cut_into_posts_that_fit(make):
    ledger = make("houses", 3).path
    for more, limit in ((["--format", "discord"], 2000), (["--limit", 500], 500)):
        posts = re.split(r"\n-+8<-+ part \d+ of \d+\n\n", run_cli(ledger, "chronicle", "--as", "gm", *more).stdout)
        assert len(posts) > 1
        assert max(map(len, posts)) <= limit
    assert "8<" not in run_cli(ledger, "chronicle", "--as", "gm", "--format", "discord", "--limit", 0).stdout


def test_the_report_is_public_by_default_and_prints_as_json(make):
    campaign = make("houses", 1)
    report = json.loads(run_cli(campaign.path, "report", "--json").stdout)
    assert (report["viewer"], report["turn"], report["head"]) == ("public", 1, campaign.head)


def test_a_report_reads_no_more_entries_late_in_a_campaign_than_early(make, monkeypatch):
    def decoded(turns):
        campaign, entries, usual = make("houses", turns), [], History._decoded
        with monkeypatch.context() as patch:
            patch.setattr(History, "_decoded", lambda self, *args: entries.append(1) or usual(self, *args))
            campaign.report_document()
        return len(entries)

    assert decoded(60) == decoded(3)


def test_a_text_report_imports_no_pictures_and_no_other_format(make):
    code = (
        "import sys; from turnledger.commands.cli import turnledger;"
        f"turnledger(['-L', {str(make('houses').path)!r}, 'report'], standalone_mode=False); print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-X", "utf8", "-c", code], capture_output=True, check=True)
    assert not re.search(rb"pictures|duckdb|resvg|formats\.html|ftfy", done.stdout.splitlines()[-1])


def test_reports_that_take_many_posts_point_to_the_brief_ones(shell, stored_vale):
    stored_vale.autoplay(1)
    assert "--brief" in shell("report", "--all", "--format", "discord", "-o", "reports")
    assert "more than one post" not in shell("report", "--all", "--format", "discord", "--brief", "-o", "reports")
