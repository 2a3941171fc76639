"""`turnledger desk`"""

from pathlib import Path

import click

from turnledger.commands import Campaign, Refusal
from turnledger.commands.cli import writing
from turnledger.commands.cli.options import command_with, json_option, on_branch, on_campaign
from turnledger.commands.cli.printing import json_bytes, output, say
from turnledger.commands.desk_file import read_desk_file, write_desk_file
from turnledger.commands.intake.files import name_of, read_text
from turnledger.domain.audience import GM
from turnledger.domain.orders.verdicts import conditions_notice
from turnledger.domain.words import counted
from turnledger.projections.desk import Desk, desk_result_document


@command_with("desk -o desk.txt", "desk --apply desk.txt --preview", "desk --apply desk.txt --close")
@writing.path_option("Write the questions to this file.")
@click.option("--apply", "filled", metavar="FILE", type=click.Path(), help="Record a filled-in file: all, or nothing.")
@click.option("--preview", is_flag=True, help="With --apply, try it on throwaway dice, and record nothing.")
@click.option("--close", is_flag=True, help="With --apply, also close the held turn.")
@json_option
@on_campaign
def command(
    campaign: Campaign, path: str | None, filled: str | None, preview: bool, close: bool, as_json: bool
) -> None:
    """Judge every open question in one file.

    Each question comes with the figures that bear on it, and has blanks for a check, effects, a private answer and
    public news. After `resolve --hold`, the answers belong to the turn that raised the questions.
    Once orders are locked, the file also has their conditions in words, each for a yes or a no.
    """
    if filled is not None:
        if path:
            raise click.UsageError("Give -o or --apply, not both.")
        done = campaign.apply_desk(read_desk_file(read_text(filled), name_of(filled)), preview, close)
        output(as_json, done, lambda _: desk_result_document(done, campaign.branch))
        return
    if preview or close:
        raise click.UsageError("--preview and --close go with --apply.")
    desk = campaign.desk()
    if path:
        _refuse_to_overwrite_answers(Path(path), desk)
    if as_json:
        writing.print_or_save(json_bytes(desk), path, GM)
    elif not (desk.questions or desk.conditions):
        say(f"No question is waiting. {conditions_notice(campaign.history().now)}".strip())
    else:
        apply = f"turnledger desk --apply {path}{' --close' if desk.held else ''}{on_branch(campaign)}"
        count = counted(len(desk.questions) + len(desk.conditions), "question")
        remark = f" Fill in its {count}, and record them with `{apply}`."
        writing.print_or_save(write_desk_file(desk).encode(), path, GM, remark if path not in (None, "-") else "")


def _refuse_to_overwrite_answers(path: Path, desk: Desk) -> None:
    """Refuses to replace a file that holds the GM's work on a question that is still open."""
    if not path.is_file():
        return
    waiting = {question.id for question in desk.questions} | {
        each.id for each in desk.conditions if each.verdict is None
    }
    try:
        unrecorded = any(each.question in waiting and not each.is_blank for each in read_desk_file(read_text(path)))
    except Refusal:
        unrecorded = True
    if unrecorded:
        raise Refusal(
            f"{path} holds text that has not been recorded.", "Record it with --apply, or give -o another name."
        )
