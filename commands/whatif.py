"""`whatif`: one turn altered on a new branch, and everything after it played again."""

from collections.abc import Mapping, Sequence
from typing import Any

from turnledger.commands.alteration import Alteration, replayed
from turnledger.commands.arguments import checked_text
from turnledger.commands.fork import new_branch_name, start_branch
from turnledger.commands.intake import Message
from turnledger.commands.intake.batch import OrderBatch
from turnledger.commands.new import read_setup
from turnledger.commands.rule import ruling_lines
from turnledger.commands.session import Location, Progress, Session
from turnledger.commands.unit_of_work import UnitOfWork, write
from turnledger.domain.audience import GM
from turnledger.domain.founding.rawsetup import RawSetup
from turnledger.domain.table_dice import TableRolls
from turnledger.projections.diff import Comparison, compare
from turnledger.projections.diff.lapses import Lapses


def whatif(
    campaign: Session,
    name: str,
    turn: int,
    orders: str | Sequence[Message] | None = None,
    dice: str = "",
    rulings: str | Sequence[str] = (),
    options: Mapping[str, Any] | None = None,
    drop: Sequence[str] = (),
    setup: Location | RawSetup | Mapping[str, Any] | None = None,
    dice_source: str = "dice",
    viewer: str = GM,
    progress: Progress | None = None,
) -> Comparison:
    """Alters one turn on a new branch, replays every later input on unchanged dice, and compares."""
    name = new_branch_name(campaign, name)
    settings = [checked_text(_setting(key, value), "The option") for key, value in (options or {}).items()]

    def act(work: UnitOfWork) -> Comparison:
        history = work.history
        lapses = Lapses(history.viewer(viewer))
        change = Alteration(
            turn=history.turn(turn, open_too=True),
            reason=f"A correction, tried as the what-if {name}",
            orders=OrderBatch(orders) if orders else None,
            throws=TableRolls(dice, dice_source, overrule=True) if dice else None,
            rulings=[*settings, *(ruling_lines(rulings) if rulings else ())],
            drop=[checked_text(event, "The id to drop") for event in drop],
            setup=None if setup is None else read_setup(setup),
        )
        pages = replayed(history, change, lapses, progress)
        start_branch(work, name, change.turn - 1, pages, how="whatif", turn=turn, changes=change.described())
        return compare(history, campaign.on(name).history(), None, lapses.viewer, lapses=lapses)

    return write(campaign, "whatif", act)


def _setting(key: str, value: Any) -> str:
    key = key.strip().removeprefix("options.")
    return f"table {key.removeprefix('tables.')} {value}" if key.startswith("tables.") else f"option {key} {value}"
