"""`turnledger demo`"""

import io
import os
import shlex
import subprocess
from contextlib import redirect_stdout, suppress
from pathlib import Path

import click

from turnledger.commands import Campaign
from turnledger.commands.cli import turnledger
from turnledger.commands.cli.options import command_with, complete_rules
from turnledger.commands.cli.printing import progress_bar, say
from turnledger.commands.demo import TourStep, tour
from turnledger.commands.samples import sample_setup
from turnledger.domain import limits
from turnledger.domain.words import counted, numbered_names


@command_with("demo", "-L big.ledger demo houses --actors 50 --turns 200 --quiet")
@click.argument("rules", default="dominions", shell_complete=complete_rules)
@click.option("--actors", type=click.IntRange(1, limits.SAMPLE_ACTORS), default=6, metavar="N", help="Default: 6.")
@click.option("--turns", type=click.IntRange(0), default=12, metavar="N", help="Default: 12.")
@click.option("--seed", metavar="TEXT", help="Make the world and the dice repeatable.")
@click.option("--quiet", is_flag=True, help="Skip the tour.")
@click.pass_obj
def command(ledger: str | None, rules: str, actors: int, turns: int, seed: str | None, quiet: bool) -> None:
    """Play a made-up campaign, and tour the audit tools on it.

    RULES is a game's name, or a rule file to play-test.
    It makes a folder for the ledger, unless -L says where that goes.
    """
    setup = sample_setup(rules, actors, seed or "sample")
    ledger = ledger or str(_new_folder() / "campaign.ledger")
    with Campaign.create(ledger, setup, seed) as campaign:
        if turns:
            with progress_bar("Playing") as progress:
                campaign.autoplay(turns, progress, demo=True)
        where, path = campaign.ledger.location, Path(campaign.ledger.path or "campaign")
        game = f"{setup['name']} ({campaign.rules.name}, {counted(actors, 'actor')})"
        say(f"Played {counted(turns, 'turn')} of {game} into {where}.")
        if quiet:
            return
        names = numbered_names(f"{path.stem}-chronicle", ".html")
        steps = list(tour(campaign, str(next(each for each in map(path.with_name, names) if not each.exists()))))
    for step in steps:
        _show_step(ledger, step)
    command = f"turnledger -L {_shell_quoted([where])} COMMAND"
    say(f"\nTry any of these in full with `{command}`; `serve` opens it in a browser.")


def _shell_quoted(arguments: list[str]) -> str:
    """Arguments as typed in this system's shell. The Windows command prompt knows no single quotes."""
    return subprocess.list2cmdline(arguments) if os.name == "nt" else shlex.join(arguments)


def _new_folder() -> Path:
    for folder in map(Path, numbered_names("turnledger-demo")):
        with suppress(FileExistsError):
            folder.mkdir()
            break
    return folder


def _show_step(ledger: str, step: TourStep) -> None:
    """Runs the real command, and shows the start of what it prints, without blank lines and rules."""
    with redirect_stdout(io.StringIO()) as printed:
        failed = turnledger.main(["-L", ledger, *step.arguments], standalone_mode=False)
    if failed:
        click.get_current_context().exit(failed)
    lines = [line for line in printed.getvalue().splitlines() if line.strip("-= ")]
    click.secho(f"\n{step.question}", bold=True)
    click.secho(f"$ turnledger {_shell_quoted(step.arguments)}", fg="cyan")
    say("\n".join(f"  {line}" for line in [*lines[: step.lines], *["…"] * (len(lines) > step.lines)]))
