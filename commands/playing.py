"""Running a turn: locking, resolving, ruling, and what the GM adds to the record."""

from collections.abc import Iterator, Sequence
from typing import NoReturn

from msgspec.structs import replace

from turnledger.commands.collector import collecting_seldom
from turnledger.commands.session import Progress, Session, checked_text, drawer
from turnledger.domain import events as ev
from turnledger.domain import limits
from turnledger.domain.engine.game import Draw, Game, Page
from turnledger.domain.errors import Problem, Refusal
from turnledger.domain.orders.filing import autofile
from turnledger.domain.table_dice import Throws
from turnledger.ledger_store import Line
from turnledger.projections.recap import Recap, recap


def _told(game: Game, turn: int) -> Recap:
    return recap(game.rules, game.state, turn, game.unsaved())


class Playing(Session):
    def lock(self, beacon_from: str = "") -> str:
        """Closes orders, and returns the head hash to publish."""
        source = beacon_from and checked_text(beacon_from, "The beacon's source")

        def act(game: Game, _: Line) -> None:
            state = game.state
            if state.lock:
                raise Refusal(f"Orders for turn {state.turn} are locked already.")
            autofile(game.turn, everyone=False)
            game.emit(ev.Locked(state.next_id(f"{state.turn}/gm/lock"), source))

        self._write("lock", act)
        return self.head

    def unlock(self, reason: str) -> None:
        """Reopens orders, in public."""
        reason = checked_text(reason, "The reason")

        def act(game: Game, _: Line) -> None:
            if not game.state.lock:
                raise Refusal(f"Orders for turn {game.state.turn} are not locked.")
            game.emit(ev.Unlocked(game.state.next_id(f"{game.state.turn}/gm/unlock"), reason))

        self._write("unlock", act)

    def resolve(
        self,
        turn: int | None = None,
        through: str = "",
        dice: str = "",
        beacon: str = "",
        preview: bool = False,
        dice_source: str = "dice",
    ) -> Recap:
        """Runs the open turn's remaining phases. `dice` is the text of a dice file.

        A `preview` runs on throwaway dice, and records nothing.
        """
        beacon = beacon and checked_text(beacon, "The beacon")
        wanted = turn

        def act(game: Game, line: Line) -> Recap:
            nonlocal wanted
            number = game.state.turn
            if wanted not in (None, number):
                how = "has been resolved already" if wanted < number else "is not open yet"
                raise Refusal(f"Turn {wanted} {how}. The open turn is {number}.")
            wanted = number  # If another resolves it first, a retry must not go on to the next.
            draw = throwaway(game) if preview else self._draw(game, line)
            throws, rolled = Throws(dice, dice_source) if dice else None, game.state.dice.beacons
            try:
                game.play(draw, through, beacon, throws)
            except Refusal:
                keyed = {e.phase for e in game.unsaved() if isinstance(e, ev.Roll) and e.source == "keyed"}
                if throws and throws.problems and keyed - rolled.keys() and line.is_canon and not preview:
                    _refuse_blind(self._game(line), through, beacon, dice, dice_source)
                raise
            return _told(game, number)

        if preview:
            line = self.ledger.line(self.branch)
            return act(self._game(line), line)
        return self._write("resolve", act)

    @collecting_seldom()
    def autoplay(self, turns: int, progress: Progress | None = None) -> None:
        """Resolves turn after turn. Any actor without orders gets the autoplayer's."""
        if not 1 <= turns <= limits.AUTOPLAY_TURNS:
            raise Refusal(f"Autoplay takes 1 to {limits.AUTOPLAY_TURNS:,} turns.")
        draws: list[Draw] = []

        def pages(game: Game) -> Iterator[Page]:
            for done in range(1, turns + 1):
                autofile(game.turn, everyone=True)
                game.play(draws[-1])
                yield from game.closed_pages()
                if progress:
                    progress(done, turns)
            yield from game.pages()

        self._write("autoplay", lambda game, line: draws.append(self._draw(game, line)), pages)

    def rule(
        self,
        rulings: str | Sequence[str],
        reason: str,
        public: bool = False,
        to: str | None = None,
        answers: str | None = None,
    ) -> Recap:
        """Applies rulings, together and at once. Only the GM sees the reason, unless `public` or `to` an actor."""
        lines = ruling_lines(rulings)
        reason, audience = checked_text(reason, "The reason"), self._audience(public, to)

        def act(game: Game, line: Line) -> Recap:
            self._draw(game, line)
            game.rule(lines, reason, audience, answers and answers.strip())
            return _told(game, game.state.turn)

        return self._write("rule", act)

    def note(self, text: str, public: bool = False, to: str | None = None) -> str:
        """Adds a piece of story to the open turn, and returns its audience."""
        text, audience = checked_text(text, "The note"), self._audience(public, to)
        self._write("note", lambda game, _: game.note(text, audience))
        return audience

    def roll(self, dice: str, purpose: str, public: bool = False, to: str | None = None) -> ev.Roll:
        """Makes a free roll, such as `2d6+3`, on the record."""
        purpose, audience = checked_text(purpose, "What the roll is for"), self._audience(public, to)

        def act(game: Game, line: Line) -> ev.Roll:
            self._draw(game, line)
            return game.ask_roll(checked_text(dice, "The roll"), purpose, audience)

        return self._write("roll", act)


def _refuse_blind(game: Game, through: str, beacon: str, dice: str, source: str) -> NoReturn:
    """Finds a dice file's faults on blank dice. Which lines matched on the real ones would be a look ahead."""
    blank = replace(game.state.dice, secret="00" * 32)
    game.emit(ev.DiceSet("throwaway", blank))
    game.play(drawer(None, "throwaway"), through, beacon, Throws(dice, source))
    raise Refusal(
        Problem("A line does not fit the rolls that the turn's own dice lead to.", source),
        "To say which would give those dice away. Enter the rolls that it depends on too, or leave it out.",
    )


def ruling_lines(rulings: str | Sequence[str]) -> list[str]:
    texts = [checked_text(text, "The ruling") for text in ([rulings] if isinstance(rulings, str) else rulings)]
    if not texts:
        raise Refusal("There is no ruling to make.")
    lines = [line.strip() for text in texts for line in text.splitlines() if line.strip()]
    if len(lines) > limits.RULING_LINES:
        raise Refusal(f"A ruling has at most {limits.RULING_LINES:,} lines.", "Make it in parts.")
    return lines


def throwaway(game: Game) -> Draw:
    """Gives a game dice that say nothing of the real ones, and lifts any lock's demand for a beacon."""
    draw = drawer(None, "throwaway")
    game.emit(ev.DiceSet("throwaway", draw(game.state.turn)), ev.Unlocked("throwaway", ""))
    return draw
