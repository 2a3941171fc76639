"""The command line: a file for each command, loaded only when it is used."""

import ast
import os
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from turnledger import commands
from turnledger.commands.cli.console import enable_colour, prepare_streams
from turnledger.commands.cli.strict import StrictCommand
from turnledger.domain.errors import Refusal, did_you_mean
from turnledger.domain.lazy import LazyModule

if TYPE_CHECKING:
    from turnledger.commands.cli import printing
else:
    printing = LazyModule("turnledger.commands.cli.printing")

SECTIONS = {
    "Every turn": ("status", "draft", "submit", "resolve", "desk", "report", "serve"),
    "Start a game": ("demo", "rules", "new", "join", "invite"),
    "Let it run itself": ("deadline", "connect", "fetch", "send", "tick"),
    "Manage orders": ("check", "suggest", "lock", "unlock", "autoplay"),
    "Make rulings": ("rule", "roll", "note", "amend", "undo"),
    "Tell the story": ("show", "chronicle", "map", "chart", "treaties", "letters"),
    "Settle a dispute": ("why", "audit", "fairness", "proof", "verify", "log", "sql", "replay"),
    "Correct and explore": ("whatif", "diff", "promote", "fork", "branches", "odds"),
    "Keep it safe": ("backup", "restore", "export", "import"),
}


class Commands(StrictCommand, click.Group):
    """The top-level group. It imports a command's module on demand, and turns errors into messages."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in SECTIONS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            if ctx.resilient_parsing:
                return None
            ctx.fail(f'There is no command "{cmd_name}".{did_you_mean(cmd_name, self.list_commands(ctx))}')
        command: click.Command = import_module(f"{__name__}.{_module_of(cmd_name)}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] == "help" and not ctx.resilient_parsing:
            if len(args) == 1:
                click.echo(ctx.get_help())
                ctx.exit()
            args = [args[1], "--help"]
        # --branch belongs after the command, but people type it before, as they do -L.
        branch = ctx.params.get("branch")
        return super().resolve_command(ctx, [args[0], "--branch", branch, *args[1:]] if branch else args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(9), _summary_of(name)) for name in names])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.NoSuchOption as error:
            if error.option_name == "--branch":
                message = f"`{ctx.invoked_subcommand}` works on a whole ledger, so it takes no --branch."
                raise click.UsageError(message, error.ctx) from None
            raise
        except (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError):
            raise
        except KeyboardInterrupt:
            click.echo(
                "\nStopped. A command is recorded whole or not at all; `turnledger status` shows which.", err=True
            )
            ctx.exit(130)
        except Exception as error:
            printing.warn(_explained(error))
            ctx.exit(1)


def _module_of(command: str) -> str:
    return command.replace("import", "import_")


def _summary_of(command: str) -> str:
    """The start of a command's help, read from its source. Importing every command would double the time of --help."""
    source = Path(__file__).with_name(f"{_module_of(command)}.py").read_bytes()
    function = next(
        each for each in ast.parse(source).body if isinstance(each, ast.FunctionDef) and each.name == "command"
    )
    return click.Command(command, help=ast.get_docstring(function)).get_short_help_str(80)


def _explained(error: Exception) -> str:
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, commands.StoreError):
        return "\n".join(filter(None, [error.message, error.hint]))
    if os.environ.get("TURNLEDGER_DEBUG"):
        raise error
    if isinstance(error, OSError):
        return f"{error.filename or 'The system refused'}: {error.strerror or error}."
    return (
        f"Turnledger failed, and wrote nothing: {type(error).__name__}: {error}\n"
        "If a house rule made a table absurd, take it back. TURNLEDGER_DEBUG=1 shows where this happened."
    )


@click.group(
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="`turnledger COMMAND --help` gives a command's options and an example.",
)
@click.option(
    "-L",
    "--ledger",
    metavar="LEDGER",
    type=click.Path(readable=False),
    help="A file or a postgresql:// URL. Default: $TURNLEDGER_LEDGER, else campaign.ledger.",
)
@click.option("--branch", hidden=True)
@click.version_option(package_name="turnledger", message="turnledger %(version)s")
@click.pass_context
def turnledger(ctx: click.Context, ledger: str | None, branch: str | None) -> None:
    """Keeps the books for a realm game. New here? `turnledger serve --open` starts one in your browser."""
    ctx.obj = ledger


def main() -> None:
    prepare_streams()
    # Click would expand wildcards and %NAME% in every argument, queries and rulings included.
    turnledger(prog_name="turnledger", windows_expand_args=False, color=None if enable_colour() else False)
