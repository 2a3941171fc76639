"""`turnledger submit`"""

import click

from turnledger.commands import Campaign
from turnledger.commands.cli.options import command_with, json_option, on_campaign, turn_option
from turnledger.commands.cli.printing import output, warn
from turnledger.commands.intake import read_messages
from turnledger.projections.receipts import Submitted, ignored_text, outcome_text, receipts_document
from turnledger.projections.sentences import few

files_argument = click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path())
actor_option = click.option(
    "--as", "actor", metavar="ACTOR", help="Take only this actor's orders; they need no header."
)


def print_receipts(done: Submitted, as_json: bool, closing: str) -> None:
    then = "\n" + f"{ignored_text(done)}\n{closing}".lstrip()
    output(as_json, done, lambda _: receipts_document(done.receipts, done.passed_over), then)
    if done.skipped:
        warn("\n".join(["Skipped, and not recorded:", *map(str, done.skipped)]))


@command_with("submit orders.txt", "submit inbox/ --skip-bad", "submit --as Aurel -")
@files_argument
@actor_option
@click.option("--skip-bad", is_flag=True, help="Record the blocks that are clean, and list the rest.")
@turn_option("Refuse unless this is the open turn.")
@json_option
@on_campaign
def command(
    campaign: Campaign, files: tuple[str, ...], actor: str | None, skip_bad: bool, turn: int | None, as_json: bool
) -> None:
    """Record orders, and print a receipt for each actor.

    A FILE is a pasted or saved thread, a Discord export, a saved mail, an mbox, a folder of these, or - for
    standard input. A message that was recorded before is listed and not filed again.
    """
    done = campaign.submit(read_messages(files), actor, skip_bad, turn)
    late = [] if as_json else campaign.late()
    waiting = f"Still waiting for {few(late)}." if late else "All orders are in."
    print_receipts(done, as_json, f"{outcome_text(done)} {waiting}")
