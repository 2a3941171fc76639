"""The options and arguments that several commands take, and the campaign that they name."""

import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from turnledger import commands
from turnledger.commands import Campaign, Refusal, StoreError
from turnledger.commands.cli.strict import StrictCommand
from turnledger.domain.registry import rule_set_names
from turnledger.projections.formula_cache import caching_formulas

Decorator = Callable[[Callable[..., None]], Callable[..., None]]
TURN = click.IntRange(0, 10**9)
_DEFAULT = "campaign.ledger"


def _remember_ledger(ctx: click.Context, _: click.Parameter, ledger: str | None) -> None:
    if ledger and ctx.obj:
        ctx.fail("--ledger takes one value, and was given 2.")
    ctx.obj = ledger or ctx.obj


# -L belongs before the command, but people type it after.
ledger_option: Decorator = click.option("-L", "--ledger", hidden=True, expose_value=False, callback=_remember_ledger)
json_option: Decorator = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
reason_option: Decorator = click.option("--reason", required=True, metavar="TEXT", help="Why, for the record.")


def turn_option(help: str = "As this turn left things; 0 is the setup.", required: bool = False) -> Decorator:
    return click.option("--turn", type=TURN, metavar="N", required=required, help=help)


def viewer_option(default: str) -> Decorator:
    return click.option(
        "--as",
        "viewer",
        default=default,
        metavar="ACTOR|public|gm",
        help=f"Whose eyes to see with. Default: {default}.",
    )


def _addressed(to_option: Decorator) -> Decorator:
    public = click.option("--public", is_flag=True, help="Address it to everyone. By default only the GM sees it.")
    return lambda function: public(to_option(function))


# These add `--public` and `--to`.
addressed = _addressed(click.option("--to", metavar="ACTOR", help="Address it to one actor."))
addressed_to_many = _addressed(
    click.option("--to", metavar="ACTOR", multiple=True, help="Address it to this actor. May be repeated.")
)
answers_option: Decorator = click.option(
    "--answers", metavar="QUESTION", multiple=True, help="Settle this question, as `status` lists it. May be repeated."
)


def command_with(*examples: str, **settings: Any) -> Callable[[Callable[..., None]], click.Command]:
    """Makes a command whose help ends in examples. `settings` are those of its click context."""
    epilog = "\b\nExample:\n" + "\n".join(f"  turnledger {example}" for example in examples)
    return lambda function: click.command(cls=StrictCommand, epilog=epilog, context_settings=settings)(
        ledger_option(function)
    )


def location() -> str:
    """The ledger that the user means."""
    return click.get_current_context().obj or os.environ.get("TURNLEDGER_LEDGER") or _DEFAULT


def open_campaign(branch: str | None = None, cache_formulas: bool = True) -> Campaign:
    """Opens the ledger that the user means. If the default one is missing, the hint names those nearby."""
    try:
        campaign = Campaign.open(location(), branch)
    except StoreError as error:
        if location() != _DEFAULT:
            raise
        near = [*sorted(Path().glob("*.ledger")), *sorted(Path().glob(f"*/{_DEFAULT}"))]
        if not near or Path(_DEFAULT).exists():
            raise
        raise Refusal(error.message, f"Name one with -L: {', '.join(map(str, near[:5]))}.") from None
    if cache_formulas:
        click.get_current_context().with_resource(caching_formulas(campaign.ledger))
    return campaign


def complete_rules(ctx: click.Context, param: click.Parameter, start: str) -> list[str]:
    return [name for name in rule_set_names() if name.startswith(start)]


def on_branch(campaign: Campaign) -> str:
    """The `--branch` option to put in a suggested command, if this one was given it."""
    return f" --branch {campaign.branch}" if campaign.branch else ""


def on_campaign(function: Callable[..., None]) -> Callable[..., None]:
    """Adds `--branch`, and passes the open campaign as the first argument. Put it last."""

    @click.option("--branch", metavar="NAME", help="Work on this branch rather than on canon.")
    @wraps(function)
    def run(branch: str | None, **options: Any) -> None:
        with open_campaign(branch) as campaign:
            function(campaign, **options)

    return run


def text_or_input(text: str) -> str:
    """An argument, or for `-`, the text on standard input."""
    return commands.intake.read_text(text) if text == "-" else text


def first_turn(since: int | None, everything: bool) -> int | None:
    """The turn from which `--since` or `--all` asks to start."""
    if everything and since is not None:
        raise click.UsageError("Give --all or --since, not both.")
    return 0 if everything else since
