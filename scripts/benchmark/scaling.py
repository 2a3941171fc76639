"""What ten times the turns, or the actors, costs."""

from collections.abc import Callable
from itertools import count
from pathlib import Path

from turnledger.commands import Campaign
from turnledger.commands.samples import sample_setup

from .throughput import batches_of, timed, whatif

ACTORS, TURNS = 50, 10
RUNS = 3


def costs(rules: str, actors: int, turns: int, folder: Path) -> dict[str, float]:
    with Campaign.create(folder / f"{actors}-{turns}.ledger", sample_setup(rules, actors), "bench") as campaign:
        numbers = count()
        reads: dict[str, Callable[[], object]] = {
            "replay": campaign.replay,
            "verify": campaign.verify,
            "export": lambda: campaign.export(folder / f"{actors}-{turns}-{next(numbers)}.jsonl"),
            "what-if": whatif(campaign),
        }
        played = timed(lambda: campaign.autoplay(turns))
        events = sum(len(batch.events) for batch in batches_of(campaign))
        return {"events": events, "autoplay": played} | {name: timed(work, RUNS) for name, work in reads.items()}


def measure(rules: str, folder: Path) -> dict[str, dict[str, float]]:
    """For the turns and for the actors, the events and each job's time at ten times as many, as a multiple."""
    base = costs(rules, ACTORS, TURNS, folder)
    larger = {"turns": costs(rules, ACTORS, 10 * TURNS, folder), "actors": costs(rules, 10 * ACTORS, TURNS, folder)}
    return {what: {name: taken[name] / base[name] for name in base} for what, taken in larger.items()}
