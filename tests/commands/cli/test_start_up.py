"""Imports are most of an everyday command's time, so each command must do without what it does not need."""

import subprocess
import sys

import pytest

PROGRAM = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr)); {}"
MAIN = "from turnledger.commands.launcher import main; main()"
NEVER = ("duckdb", "lark", "fastapi", "jinja2", "turnledger.projections.pictures", "turnledger.projections.diff")
GAME, POSTS = "turnledger.domain.game", "turnledger.domain.orders.posts"


@pytest.mark.parametrize(
    ("arguments", "needless"),
    [
        (["status"], [GAME, POSTS]),
        (["report", "--as", "Aurel"], [GAME, POSTS]),
        (["chronicle"], [GAME, POSTS]),
        (["roll", "2d6", "--for", "Weather"], [POSTS]),
        (["resolve"], [POSTS]),
        (["submit", "-"], ["turnledger.commands.intake.threads"]),
    ],
)
def test_a_command_loads_no_slow_module_that_it_does_not_use(stored_vale, arguments, needless):
    command = [sys.executable, "-c", PROGRAM.format(MAIN), "-L", stored_vale.ledger.path, *arguments]
    done = subprocess.run(command, input="Orders for Aurel\ntax low", capture_output=True, text=True, check=True)
    loaded = done.stderr.split()
    assert "turnledger.projections.history" in loaded
    assert [name for name in (*NEVER, *needless) if name in loaded] == []
