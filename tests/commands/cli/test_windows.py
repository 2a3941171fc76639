"""What the shells and the file system of Windows do otherwise. Only a few of these need Windows to run."""

import csv
import json
import os
import shlex
from pathlib import Path

import pytest

from tests.vale import SETUP
from turnledger.domain.registry import rule_set_names
from turnledger.ledger_store import StoreError, files

NAME = "Ærø 日本"
windows = pytest.mark.skipif(os.name != "nt", reason="needs Windows")


def through_powershell(printed):
    """What `>` saves in Windows PowerShell: the bytes read in the console's code page, as UTF-16."""
    return printed.encode().decode("cp437").replace("\n", "\r\n").encode("utf-16")


@pytest.fixture
def foreign(shell):
    shell("new", "-", stdin=SETUP.replace("Aurel", NAME))
    return shell


@pytest.mark.parametrize("rules", rule_set_names())
def test_a_starter_setup_comes_through_powershell_unharmed(shell, rules):
    printed = shell("rules", rules, "--setup")
    Path("setup.toml").write_bytes(through_powershell(printed))
    assert Path("setup.toml").read_text(encoding="utf-16") == printed
    assert "Created" in shell("new", "setup.toml")


def test_suggested_orders_are_saved_without_the_shell(foreign):
    assert "private" in foreign("suggest", NAME, "-o", "orders.txt")
    assert Path("orders.txt").read_text(encoding="utf-8") == foreign("suggest", NAME)
    assert f"Orders for {NAME}" in foreign("submit", "orders.txt")


def test_an_answer_is_saved_without_the_shell_and_marked_for_excel(foreign):
    query = "select name from realm where id <> 'brand'"
    assert "private" in foreign("sql", query, "-o", "names.csv")
    assert list(csv.reader(Path("names.csv").read_text(encoding="utf-8").splitlines())) == [["\ufeffname"], [NAME]]
    foreign("sql", query, "-o", "names.json")
    assert json.loads(Path("names.json").read_bytes()) == [{"name": NAME}]
    assert "is a ledger" in foreign("sql", query, "-o", "campaign.ledger", status=1)
    assert "--schema" in foreign("sql", "--schema", "-o", "views.csv", status=2)


def test_a_wildcard_that_the_shell_left_alone_names_its_files_in_a_file_managers_order(shell, stored_vale):
    Path("[vale]").mkdir()
    for name, tax in (("aurel (10).txt", "low"), ("aurel (2).txt", "high"), ("~$z.txt", "hihg"), ("z.doc", "hihg")):
        Path("[vale]", name).write_text(f"Orders for Aurel\ntax {tax}", encoding="utf-8")
    assert "*.eml: There is no such file." in shell("submit", "[vale]/*.txt", "*.eml", status=1)
    shell("submit", "[vale]/*.txt")
    assert [actor.orders for actor in stored_vale.status().actors] == [["tax low"], []]


def test_the_demo_ends_with_a_command_that_this_systems_shell_reads(shell):
    last = shell("-L", "my game.ledger", "demo", "houses", "--turns", 1, "--actors", 2).splitlines()[-1]
    quoted = '"my game.ledger"' if os.name == "nt" else shlex.quote("my game.ledger")
    assert f"-L {quoted} COMMAND" in last


def test_a_file_that_ends_in_ctrl_z_keeps_its_last_byte(tmp_path):
    with files.new_file(tmp_path / "copy") as scratch:
        scratch.write_bytes(b"any byte may come last \x1a")
    assert (tmp_path / "copy").read_bytes() == b"any byte may come last \x1a"


def test_a_name_that_is_taken_meanwhile_is_left_to_its_owner(tmp_path):
    with pytest.raises(StoreError, match="exists"), files.new_file(tmp_path / "copy"):
        (tmp_path / "copy").write_bytes(b"theirs")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"theirs"]


@pytest.mark.parametrize("line", ["backup turn-12:30.ledger", "export -o what?.jsonl", "report -o turn:1.txt"])
def test_a_name_that_windows_bars_is_refused_there_and_leaves_nothing(shell, stored_vale, monkeypatch, line):
    monkeypatch.setattr(files, "_WINDOWS", True)
    before = set(Path().iterdir())
    assert "Windows allows no" in shell(*line.split(), status=1)
    assert set(Path().iterdir()) == before


@windows
def test_a_report_that_is_open_in_another_program_is_kept_and_the_cause_named(shell, stored_vale):
    Path("report.txt").write_bytes(b"older")
    with Path("report.txt").open("rb") as held:
        assert "open in another program" in shell("report", "-o", "report.txt", status=1)
        assert held.read() == b"older"
    assert not list(Path().glob(".turnledger-*"))


@windows
@pytest.mark.parametrize("name", ["CAMPAIGN.LEDGER", "campaign.ledger.", "campaign.ledger-wal. "])
def test_no_other_spelling_of_a_ledgers_name_overwrites_it(shell, stored_vale, name):
    assert "is a ledger" in shell("report", "--format", "md", "-o", name, status=1)
