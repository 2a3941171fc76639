"""`diff`: how two branches differ."""

from turnledger.commands.session import Session
from turnledger.domain.audience import GM
from turnledger.projections.branches import baseline, origin_of
from turnledger.projections.diff import Comparison, compare
from turnledger.projections.diff.lapses import LapseCollector
from turnledger.projections.history import History


def diff(
    campaign: Session, a: str, b: str, turn: int | None = None, viewer: str = GM, whole: bool = False, now: bool = False
) -> Comparison:
    """How branch `b` differs from branch `a`: at present, or as a turn left them.

    If one has been played further, its later turns are left out, unless `now` asks for both as they stand.
    """
    ours, theirs = campaign.on(a).history(), campaign.on(b).history()
    return compare_branches(campaign, ours, theirs, turn, ours.viewer(viewer), whole, now)


def compare_branches(
    campaign: Session,
    a: History,
    b: History,
    turn: int | None = None,
    viewer: str = GM,
    whole: bool = False,
    now: bool = False,
    lapses: LapseCollector | None = None,
) -> Comparison:
    """A comparison, with the effect of today's rules set apart if `b` was replayed under rules that have changed."""
    found, ledger = compare(a, b, turn, viewer, whole, lapses, now), campaign.ledger
    control = baseline(ledger, b.log).control
    found.new_rules = bool(control) and (a.branch == control or baseline(ledger, a.log).control != control)
    if found.new_rules and control != b.branch and control in ledger.branches():
        source = campaign.on(origin_of(ledger, control).source).history()
        found.rule_changes = compare(source, campaign.on(control).history(), turn, viewer, whole)
    return found
