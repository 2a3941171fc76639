"""The command line of `scripts/balance`."""

import sys

import click

from balancing import dominions, houses, kingdom, provinces, regents
from balancing.contest import outright_wins, play, table

CONTESTS = {each.name: each for game in (dominions, houses, kingdom, provinces, regents) for each in game.CONTESTS}
DOMINANT_SHARE = 0.8


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(CONTESTS))
@click.option("--runs", type=click.IntRange(1), default=20, show_default=True, help="Games of each contest.")
def main(names: tuple[str, ...], runs: int) -> None:
    """Plays the named contests, or all. Exits with 1 if a strategy wins over 80% of a contest's games outright."""
    dominant = []
    for name in names or CONTESTS:
        contest = CONTESTS[name]
        games = [play(contest, run) for run in range(runs)]
        click.echo(f"### {name}, {contest.turns} turns\n\n{table(contest, games)}\n")
        dominant += [f"{each} in {name}" for each, wins in outright_wins(games).items() if wins > DOMINANT_SHARE * runs]
    if dominant:
        sys.exit(f"Too strong: {', '.join(dominant)}.")


main()
