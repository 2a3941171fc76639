"""What the commands have in common: finding the ledger, options, and printing."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from typing import TYPE_CHECKING, Any

import click
import msgspec

from turnledger.commands import Campaign
from turnledger.commands.session import Progress

if TYPE_CHECKING:
    from turnledger.projections.document import Document

Decorator = Callable[[Callable[..., None]], Callable[..., None]]
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def _remember_ledger(ctx: click.Context, _: click.Parameter, ledger: str | None) -> None:
    ctx.obj = ledger or ctx.obj


# -L belongs before the command, but people type it after.
ledger_option: Decorator = click.option("-L", "--ledger", hidden=True, expose_value=False, callback=_remember_ledger)
json_option: Decorator = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
reason_option: Decorator = click.option("--reason", required=True, metavar="TEXT", help="Why, for the record.")


def turn_option(help: str = "As this turn left things; 0 is the setup.", required: bool = False) -> Decorator:
    return click.option("--turn", type=click.IntRange(0, 10**9), metavar="N", required=required, help=help)


def viewer_option(default: str) -> Decorator:
    return click.option(
        "--as",
        "viewer",
        default=default,
        metavar="ACTOR|public|gm",
        help=f"Whose eyes to see with. Default: {default}.",
    )


def addressed(function: Callable[..., None]) -> Callable[..., None]:
    """Adds `--public` and `--to`."""
    function = click.option("--to", metavar="ACTOR", help="Address it to one actor.")(function)
    return click.option("--public", is_flag=True, help="Address it to everyone. By default only the GM sees it.")(
        function
    )


def command_with(*examples: str) -> Callable[[Callable[..., None]], click.Command]:
    """Makes a command whose help ends in examples."""
    epilog = "\b\nExample:\n" + "\n".join(f"  turnledger {example}" for example in examples)
    return lambda function: click.command(epilog=epilog)(ledger_option(function))


def location() -> str:
    """The ledger that the user means."""
    return click.get_current_context().obj or os.environ.get("TURNLEDGER_LEDGER") or "campaign.ledger"


def on_campaign(function: Callable[..., None]) -> Callable[..., None]:
    """Adds `--branch`, and passes the open campaign as the first argument. Put it last."""

    @click.option("--branch", metavar="NAME", help="Work on this branch rather than on canon.")
    @wraps(function)
    def run(branch: str | None, **options: Any) -> None:
        with Campaign.open(location(), branch) as campaign:
            function(campaign, **options)

    return run


def say(text: str) -> None:
    """Prints a line. Whatever users wrote in it cannot steer the terminal."""
    click.echo(_CONTROLS.sub("\ufffd", text))


def warn(text: str) -> None:
    click.echo(_CONTROLS.sub("\ufffd", text), err=True)


def print_json(data: Any) -> None:
    encoded = msgspec.json.Encoder(decimal_format="number").encode(data)
    click.echo(msgspec.json.format(encoded, indent=2).decode())


def print_document(document: "Document") -> None:
    from turnledger.projections.formats import write

    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    click.echo(write(document, "text", colour=colour), nl=False)


def output(as_json: bool, data: Any, document: "Callable[[Any], Document]") -> None:
    """Prints a result as JSON, or as the document that is made from it."""
    if as_json:
        print_json(data)
    else:
        print_document(document(data))


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar on standard error, where that is a terminal."""
    with ExitStack() as stack:
        bars: list[Any] = []

        def advance(done: int, total: int) -> None:
            if not bars:
                bar = click.progressbar(length=total, label=label, file=sys.stderr, update_min_steps=1 + total // 200)
                bars.extend([stack.enter_context(bar), 0])
            bars[0].update(done - bars[1])
            bars[1] = done

        yield advance if sys.stderr.isatty() else lambda done, total: None
