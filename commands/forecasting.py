"""Playing the future on throwaway dice."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from turnledger.commands.session import Progress, Session
from turnledger.domain import limits
from turnledger.domain.audience import GM
from turnledger.domain.errors import Refusal

if TYPE_CHECKING:
    from turnledger.projections.dice.odds import Future, Odds

TURNS, RUNS = 4, 200
"""Turns times runs times actors."""


class Forecasting(Session):
    def odds(
        self,
        fields: str | Sequence[str] = (),
        turns: int = TURNS,
        runs: int = RUNS,
        viewer: str = GM,
        progress: Progress | None = None,
        workers: int | None = None,
    ) -> "Odds":
        """Plays the next turns many times, and gives the spread of `ENTITY.FIELD`s. It writes nothing.

        Another `viewer` gets only what it may see, of runs without others' secret orders. Hidden values still
        shape those runs, so whether to pass them on is the GM's choice. `workers=1` starts no other process.
        """
        from turnledger.commands.futures import futures, job_for
        from turnledger.projections.dice.odds import odds, watched

        if not (1 <= turns <= limits.ODDS_TURNS and 1 <= runs <= limits.ODDS_RUNS):
            raise Refusal(f"Odds take 1 to {limits.ODDS_TURNS:,} turns, and 1 to {limits.ODDS_RUNS:,} runs.")
        history = self.history()
        view = history.view_as(viewer)
        if turns * runs * len(view.actors()) > limits.ODDS_WORK:
            raise Refusal(
                f"Turns × runs × actors may come to at most {limits.ODDS_WORK:,}.", "Lower --turns or --runs."
            )
        watching = watched(view, [fields] if isinstance(fields, str) else fields)
        job = job_for(history.state(), view.viewer, watching, turns)

        def reported(played: "Iterator[Future]") -> "Iterator[Future]":
            for done, future in enumerate(played, start=1):
                yield future
                if progress:
                    progress(done, runs)

        with closing(futures(self.rules, job, runs, workers)) as played:
            return odds(view, watching, turns, reported(played))
