"""`resolve`: runs the open turn's phases."""

from typing import NoReturn

from msgspec.structs import replace

from turnledger.commands.arguments import checked_text
from turnledger.commands.drand import beacon_notices, checked_signature
from turnledger.commands.schedule.repeats import carry_schedule
from turnledger.commands.session import Session
from turnledger.commands.turn_secrets import secret_source, use_throwaway_dice
from turnledger.commands.unit_of_work import UnitOfWork, dry_run, write
from turnledger.domain import events as ev
from turnledger.domain.beacons import plain_beacon, promised_source
from turnledger.domain.errors import Problem, Refusal
from turnledger.domain.game import Game
from turnledger.domain.game.game import Hold
from turnledger.domain.table_dice import TableRolls
from turnledger.projections.dice.drand import round_of
from turnledger.projections.recap import Recap, recap


def resolve(
    campaign: Session,
    turn: int | None = None,
    through: str = "",
    dice: str = "",
    beacon: str = "",
    preview: bool = False,
    dice_source: str = "dice",
    hold: Hold = False,
) -> Recap:
    """Runs the open turn's remaining phases. `dice` is the text of a dice file.

    A `preview` runs on throwaway dice, and records nothing. `hold` keeps the turn open for the GM's answers until
    the next `resolve`; `hold="questions"` does so only if the turn raises any.

    A drand round that the lock promised is fetched, unless `beacon` gives its signature. While it cannot be had,
    this raises `BeaconNotReady`.
    """
    if hold is True and through:
        raise Refusal("A turn is held after its last phase, so it cannot be held and stopped at a phase as well.")
    typed = "" if preview or not beacon else plain_beacon(checked_text(beacon, "The beacon"))

    def act(work: UnitOfWork) -> Recap:
        game = work.game
        number, schedule = game.state.turn, game.state.schedule
        players = [] if game.state.held else game.turn.actors()
        silent = [actor.name for actor in players if not actor.npc and actor.id not in game.state.filed]
        beacon = "" if preview else _prepare_beacon(work, through, typed)
        draw = use_throwaway_dice(game) if preview else work.prepare_dice()
        table_rolls, rolled = TableRolls(dice, dice_source) if dice else None, game.state.dice.beacons
        try:
            game.play(draw, through, beacon, table_rolls, hold)
        except Refusal:
            keyed = {e.phase for e in game.unsaved() if isinstance(e, ev.Roll) and e.source == "keyed"}
            if table_rolls and table_rolls.problems and keyed - rolled.keys() and work.log.is_canon and not preview:
                _refuse_without_real_dice(Game(game.rules, work.history.state()), through, beacon, dice, dice_source)
            raise
        carry_schedule(game, schedule, work.now)
        return replace(recap(game.rules, game.state, number, game.unsaved()), preview=preview, silent=silent)

    if preview:
        return dry_run(campaign.expecting(turn), act)
    return write(campaign.expecting(turn), "resolve", act, same_turn=True)


def _prepare_beacon(work: UnitOfWork, through: str, given: str) -> str:
    """The beacon to resolve with: a promised drand round's signature, or else the one `given`."""
    game = work.game
    number = round_of(promised_source(game.state, game.phases_through(through)))
    beacon = checked_signature(number, given, work.now) if number else given
    game.emit(*beacon_notices(work.campaign, work.history, game.state))
    return beacon


def _refuse_without_real_dice(game: Game, through: str, beacon: str, dice: str, source: str) -> NoReturn:
    """Refuses a dice file with the faults that it has on blank dice. Those on the real dice would give them away."""
    blank = replace(game.state.dice, secret="00" * 32)
    game.emit(ev.DiceSet("throwaway", blank))
    game.play(secret_source(None, "throwaway"), through, beacon, TableRolls(dice, source))
    raise Refusal(
        Problem("A line does not fit the rolls that the turn's own dice lead to.", source),
        "To say which would give those dice away. Enter the rolls that it depends on too, or leave it out.",
    )
