"""Times `orchards` as a rule file against the same game in Python."""

import runpy
import tempfile
import time
from pathlib import Path
from unittest import mock

import click

from turnledger.commands import Campaign
from turnledger.commands.intake.rule_files import load_rules
from turnledger.domain.schema.ruleset import RuleSet

EXAMPLES = Path(__file__).parents[2] / "examples"
GOAL = 2


def seconds_to_play(rules: RuleSet, actors: int, turns: int, by_hand: bool) -> float:
    """CPU time for some turns, with orders from the game's autoplayer or, `by_hand`, the same typed ones for both."""
    names = [f"Farm {number + 1}" for number in range(actors)]
    setup = {"name": "Cider Valley", "rules": rules, "farm": [{"name": name} for name in names]}
    blocks = "".join(
        f"orders for {name}\nevery turn: plant 1 tree\nevery turn: scrump {names[place - 1]}\n"
        for place, name in enumerate(names)
    )
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.object(Campaign, "installed", rules),
        Campaign.create(Path(folder, "orchards.ledger"), setup, "bench") as campaign,
    ):
        if by_hand:
            campaign.submit(blocks)
        start = time.process_time()
        campaign.autoplay(turns)
        return time.process_time() - start


def rows() -> list[tuple[object, ...]]:
    python = runpy.run_path(str(EXAMPLES / "orchards-rules" / "turnledger_orchards" / "__init__.py"))["RULES"]
    file, found = load_rules(EXAMPLES / "orchards.toml"), []
    for actors, turns in ((12, 300), (300, 12)):
        for by_hand in (False, True):
            runs = [[seconds_to_play(each, actors, turns, by_hand) for each in (python, file)] for _ in range(5)]
            times = [min(column) for column in zip(*runs, strict=True)]
            orders = "standing" if by_hand else "autoplayed"
            found.append((actors, turns, orders, f"{times[0]:.2f}", f"{times[1]:.2f}", f"{times[1] / times[0]:.2f}"))
    return found


def print_table() -> None:
    head = ("actors", "turns", "orders", "Python, s", "rule file, s", f"ratio (goal: {GOAL} at most)")
    for cells in (head, ("---",) * len(head), *rows()):
        click.echo("| " + " | ".join(map(str, cells)) + " |")
