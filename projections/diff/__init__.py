"""How two branches differ: who gains, who loses, where they first diverge, and what lapsed on the way."""

from msgspec import Struct

from turnledger.projections.branches import first_unshared_turn
from turnledger.projections.diff.divergence import Divergence, first_divergence
from turnledger.projections.diff.lapses import Lapse, LapseCollector, UnjudgedCondition, named
from turnledger.projections.diff.states import Difference, differences
from turnledger.projections.history import History


class BranchDifference(Struct):
    """Branch `b` against branch `a`, after `turn`, or in it while it is `open`.

    `standings` are the actors' fortunes and `differences` every other field. `lapsed` are the orders and rulings
    that hold in `a` and not in `b`, and `revived` the reverse. Unless asked for whole, those two stop soon after
    `MOST_LAPSES`, at the turn `lapses_through`. `further` names a branch that has turns which the other lacks.
    `shown` identifies the two heads, for `promote`.
    """

    a: str
    b: str
    turn: int
    open: bool
    identical: bool
    standings: list[Difference]
    differences: list[Difference]
    only_in_a: list[str]
    only_in_b: list[str]
    parting: Divergence | None
    lapsed: list[Lapse]
    revived: list[Lapse]
    lapses_through: int
    further: str | None
    shown: str = ""


class Comparison(BranchDifference):
    """The difference of two branches, and what a GM must know beside it.

    `new_rules` says that `b` replayed turns whose recorded results today's rules do not give, and `rule_changes` is
    the effect of that alone. A what-if made off canon also has its difference `from_canon`, and one with another
    setup lists the `superseded` corrections of the old one. `unjudged` are the conditions in words that count as no
    only in `b`, for want of a verdict.
    """

    new_rules: bool = False
    rule_changes: BranchDifference | None = None
    from_canon: BranchDifference | None = None
    superseded: list[str] = []
    unjudged: list[UnjudgedCondition] = []


def compare(
    a: History,
    b: History,
    turn: int | None,
    viewer: str,
    whole: bool = False,
    lapses: LapseCollector | None = None,
    now: bool = False,
) -> Comparison:
    """Compares two branches.

    By default the two as they stand, or if one is further on, after the last turn that both have resolved.

    With `now` they are compared as they stand even so.
    A caller that has had the events of both in hand gives the `lapses`, which spares reading them again.
    """
    further = None
    if turn is not None:
        turn = min(a.turn(turn), b.turn(turn))
    elif a.open_turn != b.open_turn and not now:
        turn, further = min(a.resolved, b.resolved), (a if a.resolved > b.resolved else b).branch
    last = max(a.open_turn, b.open_turn) if turn is None else turn
    changed, only_a, only_b = differences(a.view(viewer, turn), b.view(viewer, turn))
    unshared = range(first_unshared_turn(a.log, b.log), last + 1)
    parted = first_divergence(a, b, unshared, viewer)
    if lapses is None:
        lapses = LapseCollector(viewer, whole)
        # An order can lapse before anything else has gone differently, as after a corrected setup.
        if unshared:
            lapses.read(a, b, unshared.start, last)
    return Comparison(
        a=a.branch,
        b=b.branch,
        turn=last,
        open=turn is None,
        identical=not (parted or changed or only_a or only_b or lapses.lapsed or lapses.revived),
        standings=[each for each in changed if each.standing],
        differences=[each for each in changed if not each.standing],
        only_in_a=only_a,
        only_in_b=only_b,
        parting=parted,
        lapsed=named(lapses.lapsed, b),
        revived=named(lapses.revived, a),
        lapses_through=last if lapses.cut_at is None else lapses.cut_at,
        further=further,
        unjudged=named(lapses.unjudged, b),
        shown=f"{a.log.head.hash[:12]}-{b.log.head.hash[:12]}",
    )
