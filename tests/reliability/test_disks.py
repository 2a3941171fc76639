"""Full disks, read-only folders, copies and odd paths, through the command line."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

from tests.reliability.command_lines import READS, WRITES
from tests.reliability.workers import run, run_in_subprocess, run_unprivileged, run_with_file_limit
from turnledger.commands import Campaign
from turnledger.commands.cli import SECTIONS
from turnledger.ledger_store.transfer import Exporter

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and limits")
ALWAYS_POSSIBLE = [words for words in WRITES if words[0] != "unlock"]


def exported(path):
    with Campaign.open(path) as campaign:
        return list(Exporter(campaign.ledger))


def test_these_tests_cover_every_command_that_opens_a_ledger():
    others = {"demo", "rules", "new", "import", "backup", "restore", "connect", "fetch", "send", "serve", "invite"}
    assert {words[0] for words in READS + WRITES} == {name for names in SECTIONS.values() for name in names} - others


def test_every_line_of_these_tests_works_on_a_sound_ledger(played):
    assert [words for words in READS + WRITES if run(played, *words)[0]] == []


@posix
def test_on_a_full_disk_reads_work_and_writes_say_why_they_cannot(played):
    before, writes = exported(played), [words for words in ALWAYS_POSSIBLE if words[0] != "undo"]
    run(played, *next(words for words in READS if words[0] == "sql"))  # SQL needs its cache to be there.
    commands = [*READS, *writes, ["backup", "copy.ledger"], ["export", "-o", "copy.jsonl"]]
    for words, (status, text) in zip(
        commands, run_in_subprocess(run_with_file_limit, 0, played, commands), strict=True
    ):
        assert status == (words not in READS), (words, text)
        assert words in READS or "full" in text, (words, text)
    assert exported(played) == before
    assert not list(played.parent.glob("copy.*")) + list(played.parent.glob(".turnledger-*"))
    assert run(played, "resolve")[0] == 0


@posix
def test_a_disk_that_fills_up_keeps_just_the_turns_that_were_reported_as_resolved(played):
    answers = run_in_subprocess(run_with_file_limit, played.stat().st_size + 8192, played, [["resolve"]] * 40)
    failed = [text for status, text in answers if status]
    assert 0 < len(failed) < 40
    assert all("full" in text for text in failed)
    with Campaign.open(played) as campaign:
        assert campaign.verify(rules=True).ok
        assert campaign.status().turn == 13 + 40 - len(failed)


@posix
def test_in_a_read_only_folder_reads_work_and_writes_say_why_they_cannot(played, monkeypatch):
    # Not pytest's folder, which another user could not enter.
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file in (played, "orders.txt", "rules.toml"):
            Path(shutil.copy(file, folder)).chmod(0o444)
        folder.chmod(0o555)
        monkeypatch.chdir(folder)
        commands = READS + ALWAYS_POSSIBLE
        answers = run_in_subprocess(run_unprivileged, played, folder / played.name, commands)
        for words, (status, text) in zip(commands, answers, strict=True):
            assert (status, "is read-only" in text) == (words not in READS,) * 2, (words, text)
        assert sorted(path.name for path in folder.iterdir()) == ["campaign.ledger", "orders.txt", "rules.toml"]
        monkeypatch.undo()


def test_after_any_command_a_copy_of_the_one_file_is_a_complete_backup(played, tmp_path):
    with Campaign.open(played) as reader:
        reader.status()
        for number, words in enumerate(WRITES):
            assert run(played, *words)[0] == 0
            assert exported(shutil.copy(played, tmp_path / f"{number}.ledger")) == exported(played)


@pytest.mark.parametrize("name", ["a b #1 %41 & 100%", "王国 Ærø’s 🏰", "what?mode=ro 'x' [*]", "-L ~"])
def test_any_folder_and_file_name_works(played, tmp_path, name):
    if os.name == "nt" and "?" in name:
        pytest.skip("Windows has no such names")
    (folder := tmp_path / name).mkdir()
    path = folder / name
    for ledger, *words in (
        (played, "export", "-o", f"{path}.jsonl"),
        (path, "import", f"{path}.jsonl"),
        (path, "resolve"),
        (path, "backup", f"{path}.copy"),
        (f"{path}.copy", "verify"),
    ):
        status, text = run(ledger, *words)
        assert status == 0, text
    assert run(path, "sql", "select max(turn) as n from phases", "--csv")[1].split()[-1] == "13"
    assert all(child.name.startswith(name) for child in folder.iterdir())
