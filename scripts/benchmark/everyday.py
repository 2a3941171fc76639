"""Whole commands, timed from outside, on a large campaign and on a young one with the same actors."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from turnledger.commands import Campaign
from turnledger.domain import events as ev

RUNS = 5
CLI = (sys.executable, "-m", "turnledger.commands.cli")
Arguments = Callable[[int], list[str]]


def run(*command: str) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def importing(modules: str) -> float:
    return median(run(sys.executable, "-c", f"import {modules}") for _ in range(RUNS))


def commands(campaign: Campaign, folder: Path) -> dict[str, Arguments]:
    history = campaign.history()
    actor, last = history.world.actors()[0].id, history.resolved
    rolls = (event.id for _, event in history.seen("gm", max(last - 5, 1)) if isinstance(event, ev.Roll))
    roll, orders = next(rolls), folder / f"{Path(str(campaign.ledger.path)).stem}.txt"
    orders.write_text(campaign.suggest(actor), encoding="utf-8")
    return {
        "status": lambda n: ["status"],
        "show": lambda n: ["show"],
        "report": lambda n: ["report", "--as", actor],
        "audit": lambda n: ["audit", roll],
        "why": lambda n: ["why", actor, campaign.rules.standings[0]],
        "sql": lambda n: ["sql", "select purpose, count(*), avg(total) from rolls group by purpose"],
        "submit": lambda n: ["submit", str(orders)],
        "resolve": lambda n: ["resolve"],
        "fork": lambda n: ["fork", f"fork-{n}", "--after", str(last)],
    }


def measure(large: Campaign, young: Campaign, folder: Path) -> dict[str, tuple[float, float]]:
    """Median seconds for each command on each campaign, taken in turns after one run that warms the caches."""
    both = [(str(campaign.ledger.path), commands(campaign, folder)) for campaign in (large, young)]
    timings = {}
    for name in both[0][1]:
        runs = [[run(*CLI, "-L", path, *each[name](n)) for path, each in both] for n in range(RUNS + 1)][1:]
        timings[name] = median(pair[0] for pair in runs), median(pair[1] for pair in runs)
    return timings


def peak_megabytes(campaign: Campaign) -> dict[str, float]:
    """The memory of the commands that read a whole ledger. Empty where the system does not tell."""
    if not Path("/proc/self/status").exists():
        return {}
    # A child's own high-water mark, since the one that `wait4` reports starts from its parent's.
    probe = (
        "import atexit, sys; from turnledger.commands.cli import main; "
        "peak = lambda: open('/proc/self/status').read().split('VmHWM:')[1].split()[0]; "
        "atexit.register(lambda: print(peak(), file=sys.stderr)); "
        "main()"
    )
    peaks = {}
    for name in ("replay", "verify", "export"):
        command = [sys.executable, "-c", probe, "-L", os.fspath(campaign.ledger.location), name]
        done = subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        peaks[name] = int(done.stderr.split()[-1]) / 1024
    return peaks
