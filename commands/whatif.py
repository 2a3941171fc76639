"""`whatif`: one turn altered on a new branch, and everything after it played again."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from turnledger.commands.alteration import Alteration
from turnledger.commands.altered_history import AlteredHistory
from turnledger.commands.amend import rule_source
from turnledger.commands.arguments import checked_text
from turnledger.commands.diff import compare_branches
from turnledger.commands.fork import free_branch_name, new_branch_name, start_branch
from turnledger.commands.intake import Message
from turnledger.commands.intake.batch import OrderBatch
from turnledger.commands.new import read_setup
from turnledger.commands.rule import ruling_lines
from turnledger.commands.session import Location, ProgressCallback, Session
from turnledger.commands.unit_of_work import UnitOfWork, write
from turnledger.domain.audience import GM
from turnledger.domain.errors import Refusal
from turnledger.domain.events import RuleSource
from turnledger.domain.founding.rawsetup import RawSetup
from turnledger.domain.game import EventBatch
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.domain.table_dice import TableRolls
from turnledger.projections.diff import Comparison
from turnledger.projections.diff.lapses import LapseCollector
from turnledger.projections.history import History
from turnledger.projections.integrity.rerun import rules_have_changed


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
    progress: ProgressCallback | None = None,
    rules: Location | RuleSet | RuleSource | None = None,
    in_place_of: str = "",
    verdicts: Mapping[str, bool] | None = None,
) -> Comparison:
    """Alters one turn on a new branch, replays every later input on unchanged dice, and compares.

    `rules` is a rule file to play under from that turn on, in place of any later amendments.
    `verdicts` are for that turn's conditions in words, each by its words or its id.
    `in_place_of` is the id of the block that `orders` replace, if that is not their actor's last.
    If today's rules do not give the recorded results, a second branch, `NAME-rules`, replays the turns with no change.
    The comparison is then with that, and its `rule_changes` hold the effect of the rules.
    """
    name = new_branch_name(campaign, name)
    source = None if rules is None else rule_source(rules)
    settings = [checked_text(_setting(key, value), "The option") for key, value in (options or {}).items()]

    def act(work: UnitOfWork) -> Comparison:
        history = work.history
        lapses = LapseCollector(history.viewer(viewer))
        change = Alteration(
            turn=history.turn(turn, open_too=True),
            reason=f"A correction, tried as the what-if {name}",
            orders=OrderBatch(orders) if orders else None,
            throws=TableRolls(dice, dice_source, overrule=True) if dice else None,
            rulings=[*settings, *(ruling_lines(rulings) if rulings else ())],
            drop=[checked_text(event, "The id to drop") for event in drop],
            setup=None if setup is None else read_setup(setup),
            rules=source,
            in_place_of=in_place_of,
            verdicts=verdicts or {},
        )
        canon = history if work.log.is_canon else campaign.on(None).history()
        altered = AlteredHistory(history, canon, change, lapses)
        origin: dict[str, Any] = {"how": "whatif", "turn": turn, "changes": change.described()}

        def batches() -> Iterator[EventBatch]:
            yield from altered.batches(progress)
            if rules_have_changed(history, change.turn, altered.fingerprints):
                origin["control"] = free_branch_name(campaign, f"{name}-rules") if change.described() else name

        start_branch(work, name, change.turn - 1, batches(), origin)
        control = origin.get("control", "")
        made = campaign.on(name).history()
        if control not in ("", name) and _make_control(work, canon, control, turn):
            found = compare_branches(campaign, campaign.on(control).history(), made, viewer=lapses.viewer)
        else:
            found = compare_branches(campaign, history, made, viewer=lapses.viewer, lapses=lapses)
        if not work.log.is_canon:
            found.from_canon = compare_branches(campaign, canon, made, viewer=lapses.viewer, now=True)
        found.superseded = altered.superseded if lapses.viewer == GM else []
        return found

    return write(campaign, "whatif", act)


def _make_control(work: UnitOfWork, canon: History, name: str, turn: int) -> bool:
    """Replays the same turns with no change, to show what today's rules do alone. False if they refuse to."""
    first = work.history.turn(turn, open_too=True)
    batches = AlteredHistory(work.history, canon, Alteration(first, ""), LapseCollector(GM)).batches()
    origin = {"how": "whatif", "turn": turn, "changes": ["today's rules"], "control": name}
    try:
        start_branch(work, name, first - 1, batches, origin)
    except Refusal:
        return False
    return True


def _setting(key: str, value: Any) -> str:
    key = key.strip().removeprefix("options.")
    return f"table {key.removeprefix('tables.')} {value}" if key.startswith("tables.") else f"option {key} {value}"
