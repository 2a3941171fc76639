"""`odds`: the future played many times on throwaway dice."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing

from turnledger.commands.session import ProgressCallback, Session
from turnledger.commands.simulation import scenario_for, simulate
from turnledger.domain import hints, limits
from turnledger.domain.audience import GM
from turnledger.domain.errors import Refusal
from turnledger.projections.dice.odds import Odds, OddsTally, watched

TURNS, RUNS = 4, 200
"""How many turns and runs are played by default."""
_FIRST_RUNS, _REFRESH_SECONDS = 5, 0.5


def odds(
    campaign: Session,
    fields: str | Sequence[str] = (),
    turns: int = TURNS,
    runs: int = RUNS,
    viewer: str = GM,
    progress: ProgressCallback | None = None,
    workers: int | None = None,
    so_far: Callable[[Odds], None] | None = None,
) -> Odds:
    """Plays the next turns many times, and gives the spread of `ENTITY.FIELD`s. It writes nothing.

    Another `viewer` gets only what it may see, of runs without others' secret orders. Hidden values still
    shape those runs, so whether to pass them on is the GM's choice. `workers=1` starts no other process.
    `so_far` is given the odds of the runs played until then: after the first few, and then twice a second.
    """
    if not (1 <= turns <= limits.ODDS_TURNS and 1 <= runs <= limits.ODDS_RUNS):
        raise Refusal(f"Odds take 1 to {limits.ODDS_TURNS:,} turns, and 1 to {limits.ODDS_RUNS:,} runs.")
    history = campaign.history()
    view = history.view_as(viewer)
    if turns * runs * len(view.actors()) > limits.ODDS_WORK:
        raise Refusal(f"Turns × runs × actors may come to at most {limits.ODDS_WORK:,}.", hints.LOWER_ODDS)
    watching = watched(view, [fields] if isinstance(fields, str) else fields)
    scenario = scenario_for(history.state(), view.viewer, watching, turns)

    tally, shown_at = OddsTally(view, watching, turns), time.monotonic()
    with closing(simulate(campaign.rules, scenario, runs, workers)) as played:
        for run in played:
            tally.add(run)
            if progress:
                progress(tally.runs, runs)
            is_due = tally.runs == _FIRST_RUNS or time.monotonic() - shown_at >= _REFRESH_SECONDS
            if so_far and is_due and tally.runs < runs:
                so_far(tally.odds())
                shown_at = time.monotonic()
    return tally.odds()
