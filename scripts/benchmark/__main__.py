"""Plays campaigns as `demo` does, and prints each figure beside its goal."""

import tempfile
import time
from collections.abc import Sequence
from itertools import product
from pathlib import Path

import click

from turnledger.commands import Campaign
from turnledger.commands.samples import sample_setup
from turnledger.domain.registry import rule_set_names

from . import comparison, everyday, rule_files, scaling, throughput
from .builds import Build

GOALS = {"append": 10, "per submission": None, "replay": 20, "replay played": 12, "what-if": 2, "size": 6}


def grown(path: Path, rules: str, actors: int, events: int) -> tuple[Campaign, float]:
    """A campaign autoplayed to about so many events, and the seconds that playing took."""
    campaign = Campaign.create(path, sample_setup(rules, actors), "bench")
    history = campaign.history()
    held, seconds, turns = sum(len(history.events_of(entry)) for entry in history.entries()), 0.0, 1
    while turns:
        start, after = time.perf_counter(), campaign.history().log.head.position
        campaign.autoplay(turns)
        seconds += time.perf_counter() - start
        history = campaign.history()
        added = sum(len(history.events_of(entry)) for entry in history.log.entries(after))
        held += added
        turns = max(0, min(round((events - held) * turns / added), 4 * history.resolved))
    return campaign, seconds


def row(*cells: object) -> None:
    click.echo("| " + " | ".join(map(str, cells)) + " |")


def heading(*cells: object) -> None:
    row(*cells)
    row(*["---"] * len(cells))


def print_growth(names: Sequence[str]) -> None:
    for number, rules in enumerate(names):
        with tempfile.TemporaryDirectory() as folder:
            found = scaling.measure(rules, Path(folder))
        if not number:
            heading("rules", "ten times the", *found["turns"])
        for what, multiples in found.items():
            row(rules, what, *(f"{multiple:.1f}" for multiple in multiples.values()))


def print_comparison(builds: Sequence[Build], rules: str, actors: int, turns: int, only: Sequence[str]) -> None:
    click.echo(f"\n{rules}, {actors} actors, {turns} turns:\n")
    heading("", "this build", "the other", "the other over this")
    with tempfile.TemporaryDirectory() as folder:
        played = [
            comparison.PlayedCampaign(build, Path(folder, str(number)), rules, actors, turns)
            for number, build in enumerate(builds)
        ]
        sizes = [each.ledger.stat().st_size / each.events for each in played]
        row("events", *(f"{each.events:,}" for each in played), f"{played[1].events / played[0].events:.2f}")
        row("bytes an event", *(f"{size:.0f}" for size in sizes), f"{sizes[1] / sizes[0]:.2f}")
        for name, (ours, theirs) in comparison.measure(played, only):
            row(f"`{name}`", f"{ours:.3f} s", f"{theirs:.3f} s", f"{theirs / ours:.2f}")


def print_against_stock(names: Sequence[str], widths: Sequence[int], sizes: Sequence[int], commands: bool) -> None:
    goals = (f"{name} ({goal}x)" if goal else name for name, goal in GOALS.items())
    heading("rules", "actors", "events", "autoplay s", "stock loads/s", *goals)
    timings = []
    for rules in names:
        for actors in widths:
            for size in sizes:
                with tempfile.TemporaryDirectory() as name:
                    folder = Path(name)
                    campaign, seconds = grown(folder / "large.ledger", rules, actors, size)
                    with campaign, grown(folder / "young.ledger", rules, actors, 1_000)[0] as young:
                        if commands and size == max(sizes):
                            campaign.backup(folder / "copy.ledger")
                            with Campaign.open(folder / "copy.ledger") as copy:
                                peaks = everyday.peak_megabytes(copy)
                                timings.append((rules, actors, everyday.measure(copy, young, folder), peaks))
                        found = throughput.measure(campaign, folder)
                counts = f"{found['events']:,.0f}", f"{seconds:.2f}", f"{found['stock loads/s']:,.0f}"
                row(rules, actors, *counts, *(f"{found[name]:.1f}" for name in GOALS))
    if timings:
        click.echo(
            f"\nMilliseconds at {max(sizes):,} events (and as a multiple of a young campaign's), then peak MB:\n"
        )
        heading("rules", "actors", *timings[0][2], *timings[0][3])
        for rules, actors, timed, peaks in timings:
            cells = (f"{large * 1000:.0f} ({large / small:.2f})" for large, small in timed.values())
            row(rules, actors, *cells, *(f"{peak:.0f}" for peak in peaks.values()))


@click.command()
@click.option("--rules", "names", multiple=True, help="A rule set. Default: every one.")
@click.option("--events", "sizes", multiple=True, type=int, default=[100_000], help="A size. Default: 100000.")
@click.option("--actors", "widths", multiple=True, type=int, default=[12], help="A width. Default: 12.")
@click.option("--commands", is_flag=True, help="Also time whole commands, and measure their memory.")
@click.option("--growth", is_flag=True, help="Instead, time ten times the turns and ten times the actors.")
@click.option(
    "--against",
    type=click.Path(exists=True, dir_okay=False, executable=True),
    help="Instead, time whole commands beside this other `turnledger` program.",
)
@click.option("--turns", "lengths", multiple=True, type=int, default=[60], help="With --against. Default: 60.")
@click.option(
    "--only",
    multiple=True,
    type=click.Choice([*comparison.EVERYDAY, *comparison.LONG]),
    help="With --against, a command to time. Default: every one.",
)
@click.option("--rule-file", is_flag=True, help="Instead, time orchards as a rule file beside its Python version.")
def main(
    names: Sequence[str],
    sizes: Sequence[int],
    widths: Sequence[int],
    commands: bool,
    growth: bool,
    against: str | None,
    lengths: Sequence[int],
    only: Sequence[str],
    rule_file: bool,
) -> None:
    """Prints Markdown tables. A ratio is the yardstick's time or size over this build's, so higher is better."""
    names = names or rule_set_names()
    if against:
        builds = Build.current(), Build(str(Path(against).absolute()))
        for rules, actors, turns in product(names, widths, lengths):
            print_comparison(builds, rules, actors, turns, only)
    elif rule_file:
        rule_files.print_table()
    elif growth:
        print_growth(names)
    else:
        print_against_stock(names, widths, sizes, commands)


if __name__ == "__main__":
    main()
