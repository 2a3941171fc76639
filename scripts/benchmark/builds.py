"""An installed `turnledger` program, run from outside as a user runs it."""

import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import click


class Build(NamedTuple):
    program: str

    @classmethod
    def current(cls) -> "Build":
        """The one that is installed beside this Python."""
        return cls(shutil.which("turnledger", path=Path(sys.executable).parent) or "turnledger")

    def output(self, ledger: Path, *arguments: object) -> str:
        """Runs a command in the ledger's folder, and returns what it prints."""
        command = [self.program, "-L", ledger.name, *map(str, arguments)]
        done = subprocess.run(command, cwd=ledger.parent, capture_output=True, check=False)
        if done.returncode:
            raise click.ClickException(f"`{shlex.join(command)}` failed:\n{done.stderr.decode()}")
        return done.stdout.decode()

    def seconds(self, ledger: Path, *arguments: object) -> float:
        start = time.perf_counter()
        self.output(ledger, *arguments)
        return time.perf_counter() - start
