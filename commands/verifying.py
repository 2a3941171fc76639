"""Checking a ledger."""

from turnledger.commands.session import Session
from turnledger.domain import codec
from turnledger.domain import events as ev
from turnledger.domain.engine.game import Game
from turnledger.domain.engine.readjudication import moves_in, retake
from turnledger.domain.errors import Refusal


class Verifying(Session):
    def verify(self, rules: bool = False) -> None:
        """Checks every hash, and with `rules`, that today's rules give the recorded results."""
        verified = self.ledger.verify()
        if not verified.ok:
            raise Refusal("The ledger is damaged.")
        if not rules:
            return
        history, game = self.history(), Game(self.rules)
        recorded: list[ev.Event] = []
        made: list[ev.Event] = []
        for entry in history.entries():
            events = history.events_of(entry)
            recorded += events
            for move in moves_in(events):
                retake(game, move)
            made += codec.decode(codec.encode([event for page in game.pages() for event in page.events]))
            for was, now in zip(recorded, made, strict=False):
                if was != now:
                    raise Refusal(f"Turn {entry.turn} recorded {was}, and the rules give {now}.")
            both = min(len(recorded), len(made))
            del recorded[:both], made[:both]
        if recorded or made:
            raise Refusal(f"The record and the rules part at {(recorded or made)[0]}.")
