"""`autoplay`: many turns played by the autoplayer."""

from collections.abc import Iterator

from turnledger.commands.schedule.repeats import carry_schedule
from turnledger.commands.session import ProgressCallback, Session
from turnledger.commands.unit_of_work import write
from turnledger.domain import limits
from turnledger.domain.errors import Refusal
from turnledger.domain.game import EventBatch, Game, SecretSource
from turnledger.domain.orders.filing import autofile


def autoplay(campaign: Session, turns: int, progress: ProgressCallback | None = None, demo: bool = False) -> None:
    """Resolves turn after turn. Any actor without orders gets the autoplayer's. For a `demo`, it also makes offers."""
    if not 1 <= turns <= limits.AUTOPLAY_TURNS:
        raise Refusal(f"Autoplay takes 1 to {limits.AUTOPLAY_TURNS:,} turns.")

    def batches(game: Game, draw: SecretSource) -> Iterator[EventBatch]:
        schedule = game.state.schedule
        for done in range(1, turns + 1):
            autofile(game.turn, everyone=True, demo=demo)
            game.play(draw)
            yield from game.take_closed_batches()
            if progress:
                progress(done, turns)
        carry_schedule(game, schedule, campaign.clock())
        yield from game.take_batches()

    write(campaign, "autoplay", lambda work: work.append(batches(work.game, work.prepare_dice())))
