"""Whole commands in this build and in another. Each plays its own campaign, since their rules may differ."""

import json
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from .builds import Build

EVERYDAY = {
    "status": ["status"],
    "report": ["report", "--as", "{actor}"],
    "note": ["note", "A note"],
    "submit": ["submit", "../orders.txt"],
    "resolve": ["resolve"],
    "roll d6": ["roll", "d6", "--for", "Weather"],
}
LONG = {
    "autoplay": ["autoplay", "--turns", "{turns}"],
    "replay": ["replay"],
    "odds": ["odds"],
    "first sql": ["sql", "select count(*) from events"],
    "first sql on text": ["sql", "select count(*) from events where text like '%siege%'"],
    "first sql on data": ["sql", "select sum(length(data)) from events"],
    "export parquet": ["export", "--format", "parquet", "-o", "tables"],
    "export csv": ["export", "--format", "csv", "-o", "tables"],
    "verify --rules": ["verify", "--rules"],
    "whatif": ["whatif", "other", "--turn", "1", "--orders", "../other.txt"],
    "chronicle": ["chronicle"],
}
MOST_ORDERS = 10
"""The length of the block that is submitted. One actor's fortunes, and so its orders, differ widely between builds."""
LEAST_RUNS, MOST_RUNS, ENOUGH_SECONDS = 2, 9, 3
"""A command is run at least twice, and then until it has taken long enough in one of the builds."""


class PlayedCampaign:
    """A campaign that one build has played. Each timed command runs on a fresh copy of it."""

    def __init__(self, build: Build, folder: Path, rules: str, actors: int, turns: int) -> None:
        folder.mkdir()
        self.build, self.turns, self.ledger = build, turns, folder / "campaign.ledger"
        build.output(self.ledger, "demo", rules, "--actors", actors, "--turns", turns, "--seed", "bench", "--quiet")
        self.actor = json.loads(build.output(self.ledger, "status", "--json"))["actors"][0]["id"]
        self.events = json.loads(build.output(self.ledger, "verify", "--json"))["events"]
        block = build.output(self.ledger, "suggest", self.actor).splitlines(keepends=True)
        (folder / "orders.txt").write_text("".join(block[: 1 + MOST_ORDERS]), encoding="utf-8")
        (folder / "other.txt").write_text(f"orders for {self.actor}\nask: And if?\n", encoding="utf-8")
        build.output(self.ledger, "export", "--format", "parquet", "-o", "tables")  # This fills the SQL cache.

    def seconds(self, arguments: list[str]) -> float:
        """Only an export finds the SQL cache filled."""
        copy = self.ledger.parent / "copy" / self.ledger.name
        copy.parent.mkdir()
        shutil.copy(self.ledger, copy)
        if arguments[0] == "export":
            shutil.copytree(f"{self.ledger}.cache", f"{copy}.cache")
        try:
            return self.build.seconds(copy, *(each.format(actor=self.actor, turns=self.turns) for each in arguments))
        finally:
            shutil.rmtree(copy.parent)


def measure(campaigns: Sequence[PlayedCampaign], only: Sequence[str]) -> Iterator[tuple[str, list[float]]]:
    """Each command's best time in each campaign. The builds take turns, so that a busy spell slows both."""
    for name, arguments in (EVERYDAY | LONG).items():
        if name in only or not only:
            times: list[list[float]] = [[] for _ in campaigns]
            for run in range(MOST_RUNS):
                if run >= LEAST_RUNS and max(map(sum, times)) >= ENOUGH_SECONDS:
                    break
                for campaign, own in zip(campaigns, times, strict=True):
                    own.append(campaign.seconds(arguments))
            yield name, [min(own) for own in times]
