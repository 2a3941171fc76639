"""A campaign in memory, driven in the user's own formats, for tests of rules."""

import tomllib
from decimal import Decimal
from types import SimpleNamespace

from turnledger.commands.intake.batch import OrderBatch
from turnledger.commands.turn_secrets import secret_source
from turnledger.domain import codec
from turnledger.domain import events as ev
from turnledger.domain.engine.view import View
from turnledger.domain.filter import seen_by
from turnledger.domain.founding.setup import found, from_mapping
from turnledger.domain.game import Game
from turnledger.domain.ids import slug
from turnledger.domain.state import State, apply
from turnledger.domain.table_dice import TableRolls
from turnledger.projections.entities import shown
from turnledger.projections.sentences import Narrator


class GameTable:
    """A campaign in memory. Every step starts from the folded events, as a new process would.

    `dice` holds lines of table dice that apply to every turn. Unlike the lines given to `resolve`, they need not match
    a roll.
    """

    def __init__(self, setup, dice=""):
        if isinstance(setup, str):
            setup = tomllib.loads(setup, parse_float=Decimal)
        game, self.differences = found(from_mapping(setup), "test")
        game.open_next(secret_source("test"))
        self.rules, self.dice, self.state, self.history, self.last = game.rules, dice, State(), [], []
        self._keep(game)

    def _keep(self, game):
        """Stores a game's new events, by way of their encoded form."""
        self.last = codec.decode(codec.encode(game.unsaved()))
        self.history += self.last
        apply(self.state, self.last)

    def _game(self):
        """A new game, folded from all the events so far."""
        state = State()
        apply(state, self.history)
        return Game(self.rules, state)

    def submit(self, text, actor=None):
        """Files orders, and returns their warnings. With `actor`, the text needs no header."""
        game = self._game()
        receipts = OrderBatch(text, actor and slug(actor)).file(game).receipts
        self._keep(game)
        return [warning.message for receipt in receipts for warning in receipt.warnings]

    def resolve(self, dice="", through=""):
        """Resolves the turn, or its phases up to `through`, with these lines of table dice."""
        game, default_lines = self._game(), TableRolls(self.dice).lines
        throws = TableRolls(f"{self.dice}\n{dice}")
        for line in throws.lines[: len(default_lines)]:
            line.matched = True
        game.play(secret_source("test"), through, throws=throws)
        self._keep(game)

    def rule(self, *lines, answers=None):
        game = self._game()
        game.rule(lines, "test", answers=answers)
        self._keep(game)

    def view(self, viewer="gm"):
        return View(Game(self.rules, self.state).turn, slug(viewer))

    def entities(self, viewer="gm"):
        return shown(self.view(viewer), "main").entities

    def __getitem__(self, name):
        """An entity's stored and computed fields, as `show --json` gives them."""
        return SimpleNamespace(**self.entities()[slug(name)])

    def __contains__(self, name):
        return slug(name) in self.state.record

    def seen(self, viewer="gm"):
        """What a viewer sees of the last step's events."""
        return [seen for event in self.last if (seen := seen_by(slug(viewer), event))]

    def outcomes(self, kind=None, viewer="gm"):
        return [e for e in self.seen(viewer) if isinstance(e, ev.Outcome) and kind in (None, e.kind)]

    def rolls(self, viewer="gm"):
        """The last step's rolls, by id without the turn."""
        return {e.id.partition("/")[2]: e for e in self.seen(viewer) if isinstance(e, ev.Roll)}

    def sentences(self, viewer="gm"):
        narrator = Narrator(self.rules, self.state.name_of)
        return [narrator.sentence(outcome) for outcome in self.outcomes(viewer=viewer) if outcome.kind != "computed"]

    def failures(self):
        """Why each order that failed in the last step did."""
        return [outcome.figures["reason"] for outcome in self.outcomes("order_failed")]

    def questions(self):
        return list(self.state.campaign["questions"])
