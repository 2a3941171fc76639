"""Plays campaigns as `demo` does, and prints each figure beside its goal."""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import click

from turnledger.commands import Campaign
from turnledger.commands.samples import sample_setup
from turnledger.domain.registry import rule_set_names

from . import everyday, scaling, throughput

GOALS = {"append": 10, "per submission": 3, "in a burst": 3, "replay": 20, "replay played": 12, "what-if": 2, "size": 6}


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


def print_growth(names: Sequence[str]) -> None:
    for number, rules in enumerate(names):
        with tempfile.TemporaryDirectory() as folder:
            found = scaling.measure(rules, Path(folder))
        if not number:
            row("rules", "ten times the", *found["turns"])
            row(*["---"] * (2 + len(found["turns"])))
        for what, multiples in found.items():
            row(rules, what, *(f"{multiple:.1f}" for multiple in multiples.values()))


@click.command()
@click.option("--rules", "names", multiple=True, help="A rule set. Default: every one.")
@click.option("--events", "sizes", multiple=True, type=int, default=[100_000], help="A size. Default: 100000.")
@click.option("--actors", "widths", multiple=True, type=int, default=[12], help="A width. Default: 12.")
@click.option("--commands", is_flag=True, help="Also time whole commands, and measure their memory.")
@click.option("--growth", is_flag=True, help="Instead, time ten times the turns and ten times the actors.")
def main(names: tuple[str, ...], sizes: tuple[int, ...], widths: tuple[int, ...], commands: bool, growth: bool) -> None:
    """Prints Markdown tables. Ratios are stock eventsourcing's time or size over Turnledger's."""
    if growth:
        print_growth(names or rule_set_names())
        return
    row(
        "rules",
        "actors",
        "events",
        "autoplay s",
        "stock loads/s",
        *(f"{name} ({goal}x)" for name, goal in GOALS.items()),
    )
    row(*["---"] * (5 + len(GOALS)))
    timings = []
    for rules in names or rule_set_names():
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
        base, duckdb = everyday.importing("click, msgspec, eventsourcing.sqlite"), everyday.importing("duckdb")
        click.echo(
            f"\nImport of click, msgspec, eventsourcing.sqlite: {base * 1000:.0f} ms; duckdb: {duckdb * 1000:.0f} ms."
        )
        click.echo(f"Milliseconds at {max(sizes):,} events (and as a multiple of a young campaign's), then peak MB:\n")
        row("rules", "actors", *timings[0][2], *timings[0][3])
        row(*["---"] * (2 + len(timings[0][2]) + len(timings[0][3])))
        for rules, actors, timed, peaks in timings:
            cells = (f"{large * 1000:.0f} ({large / small:.2f})" for large, small in timed.values())
            row(rules, actors, *cells, *(f"{peak:.0f}" for peak in peaks.values()))


if __name__ == "__main__":
    main()
