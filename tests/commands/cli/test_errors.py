"""Exit 1 says where, what and what next, and writes nothing. Exit 2 is wrong usage. There is never a traceback."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.vale import SETUP
from turnledger.commands import Campaign


def process(*arguments, environment=(), **streams):
    command = [sys.executable, "-m", "turnledger.commands.cli", *arguments]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run(command, env=os.environ | dict(environment), **streams)


@pytest.mark.parametrize(
    ("right", "wrong", "expected"),
    [
        ('rules = "dominions"', 'rules = "dominons"', ["setup.toml:3: ", 'Did you mean "dominions"?']),
        ("treasury = 500_000", "tresury = 5", ["setup.toml:6: ", 'Did you mean "treasury"?', "Nothing was created"]),
        ('terrain = "hill"', 'terrain = "hil"', ["setup.toml:13: ", 'Did you mean "hill"?', "--setup"]),
        ('"The Sundered Vale"', '"The Sundered Vale', ["setup.toml:2: ", "TOML"]),
    ],
)
def test_a_bad_setup_creates_nothing(shell, right, wrong, expected):
    Path("setup.toml").write_text(SETUP.replace(right, wrong), encoding="utf-8")
    said = shell("new", "setup.toml", status=1)
    assert [part for part in expected if part not in said] == [], said
    assert list(Path().iterdir()) == [Path("setup.toml")]


@pytest.mark.parametrize(
    ("command", "text", "expected"),
    [
        ("submit", "Orders for Aurel\nbuild tempel\ntax hihg", ["in.txt:2: ", "in.txt:3: ", '"temple"?', "rules"]),
        ("submit", "Orders for Aurell\ntax high", ["in.txt:1: ", 'Did you mean "Aurel"?']),
        ("submit", "Orders for Aurel, turn 2\ntax high", ["in.txt:1: ", "turn 2"]),
        ("submit", "tax high", ["in.txt: ", "Orders for NAME"]),
        ("resolve --dice", "*/event = 50\naurel/hardship = 21", ["in.txt:2: ", "1d20", "--preview"]),
        ("resolve --dice", "aurel/hardshp = 2", ["in.txt:1: ", 'Did you mean "aurel/hardship"?']),
        ("resolve --dice", "twelve", ["in.txt:1: ", "A line reads"]),
        ("resolve --dice", "# to be thrown", ["in.txt: ", "no dice", "A line reads"]),
    ],
)
def test_a_bad_file_records_nothing(shell, stored_vale, command, text, expected):
    head = stored_vale.head
    Path("in.txt").write_text(text, encoding="utf-8")
    said = shell(*command.split(), "in.txt", status=1)
    assert [part for part in expected if part not in said] == [], said
    assert stored_vale.head == head


@pytest.mark.parametrize(
    "line",
    [
        "-L missing.ledger status",
        "-L missing.ledger resolve",
        "-L setup.toml status",
        "-L setup.toml new setup.toml",
        "-L folder status",
        "-L no/folder.ledger new setup.toml",
    ],
)
def test_a_bad_ledger_path_is_named_with_a_hint_and_left_alone(shell, line):
    Path("setup.toml").write_text(SETUP, encoding="utf-8")
    Path("folder").mkdir()
    cause, hint = shell(*line.split(), status=1).splitlines()
    assert Path(line.split()[1]).name in cause
    assert hint
    assert sorted(Path().rglob("*")) == [Path("folder"), Path("setup.toml")]
    assert Path("setup.toml").read_text(encoding="utf-8") == SETUP


def test_a_missing_default_ledger_points_to_those_nearby(shell):
    shell("-L", "vale.ledger", "demo", "--turns", 0, "--quiet")
    assert "-L: vale.ledger" in shell("status", status=1)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("reslove", 'Did you mean "resolve"?'),
        ("undo", "--reason"),
        ("new setup.toml --branch b", "takes no --branch"),
        ("--branch b new setup.toml", "takes no --branch"),
        ("rule remove Aurel --reason r --pubic", "--pubic"),
        ("resolve --turn soon", "--turn"),
    ],
)
def test_wrong_usage_is_exit_2(shell, stored_vale, line, expected):
    assert expected in shell(*line.split(), status=2)


def test_help_is_also_a_command(shell):
    assert shell("help") == shell("--help")
    assert shell("help", "resolve") == shell("resolve", "--help")
    assert shell("--version").startswith("turnledger 0.")


def test_ctrl_c_records_nothing_of_an_unfinished_command(shell, stored_vale, monkeypatch):
    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    head, autoplay = stored_vale.head, Campaign.autoplay
    monkeypatch.setattr(Campaign, "autoplay", lambda campaign, turns, _: autoplay(campaign, turns, interrupt))
    assert "Stopped." in shell("autoplay", "--turns", 3, status=130)
    assert stored_vale.head == head


def test_a_closed_pipe_does_not_make_a_recorded_command_look_refused(shell, stored_vale):
    reading, writing = os.pipe()
    os.close(reading)
    done = process("resolve", stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr, stored_vale.status().turn) == (0, b"", 2)


def test_an_ascii_locale_still_reads_and_writes_utf8(shell, stored_vale):
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": "ascii"}
    done = process("check", "--as", "Aurel", "-", input="ask: ¿Qué?".encode(), environment=plain)
    assert "ask: ¿Qué?" in done.stdout.decode()


@pytest.mark.parametrize(
    ("typed", "offered"), [("reso", "resolve"), ("resolve --pre", "--preview"), ("demo ho", "houses")]
)
def test_the_shell_completes_commands_options_and_rule_sets(typed, offered):
    words = {"COMP_WORDS": f"turnledger {typed}", "COMP_CWORD": str(len(typed.split()))}
    done = process(environment=words | {"_TURNLEDGER_COMPLETE": "bash_complete"})
    assert done.stdout.decode().split() == [f"plain,{offered}"]


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_it_asks_for_none(shell, no_color, coloured):
    screen, terminal = os.openpty()
    process("rules", stdout=terminal, environment={"NO_COLOR": no_color}, check=True)
    assert (b"\x1b[" in os.read(screen, 10_000)) == coloured
    os.close(screen)
    os.close(terminal)
