"""Whole commands, timed from outside, on a large campaign and on a young one with the same actors."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median

from turnledger.commands import Campaign
from turnledger.domain import events as ev

from .builds import Build

RUNS = 5
Arguments = Callable[[int], list[str]]


def commands(campaign: Campaign, folder: Path) -> dict[str, Arguments]:
    """The commands to time. The campaign gets a deadline, which `status` and `tick` then have to read."""
    history = campaign.history()
    actor, last = history.world.actors()[0].id, history.resolved
    rolls = (event.id for _, event in history.seen("gm", max(last - 5, 1)) if isinstance(event, ev.Roll))
    roll, orders = next(rolls), folder / f"{Path(str(campaign.ledger.path)).stem}.txt"
    orders.write_text(campaign.suggest(actor), encoding="utf-8")
    campaign.set_deadline("in 3 days", zone="UTC", every="7d")
    return {
        "status": lambda n: ["status"],
        "show": lambda n: ["show"],
        "report": lambda n: ["report", "--as", actor],
        "audit": lambda n: ["audit", roll],
        "why": lambda n: ["why", actor, campaign.rules.standings[0]],
        "sql": lambda n: ["sql", "select purpose, count(*), avg(total) from rolls group by purpose"],
        "desk": lambda n: ["desk"],
        "tick": lambda n: ["tick"],
        "draft": lambda n: ["draft", str(orders)],
        "submit": lambda n: ["submit", str(orders)],
        "resolve": lambda n: ["resolve"],
        "fork": lambda n: ["fork", f"fork-{n}", "--after", str(last)],
    }


def measure(large: Campaign, young: Campaign, folder: Path) -> dict[str, tuple[float, float]]:
    """Median seconds for each command on each campaign, taken in turns after one run that warms the caches."""
    build = Build.current()
    both = [(Path(str(campaign.ledger.path)), commands(campaign, folder)) for campaign in (large, young)]
    timings = {}
    for name in both[0][1]:
        runs = [[build.seconds(path, *each[name](n)) for path, each in both] for n in range(RUNS + 1)][1:]
        timings[name] = median(pair[0] for pair in runs), median(pair[1] for pair in runs)
    return timings


def peak_megabytes(campaign: Campaign) -> dict[str, float]:
    """The memory of the commands that read a whole ledger. Empty where the system does not tell."""
    if not Path("/proc/self/status").exists():
        return {}
    # A child's own high-water mark, since the one that `wait4` reports starts from its parent's.
    probe = (
        "import atexit, sys; from turnledger.commands.launcher import main; "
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
