"""The orders by which players write their own part of the story."""

from typing import Any

from turnledger.domain.schema import facts
from turnledger.domain.schema.entities import Actor
from turnledger.domain.schema.forms import Order


class Story(Order, frozen=True, tag="story"):
    """Your own prose, for your report and your chronicle. Only you and the GM read it."""

    syntax = "story: {text}"
    actions = 0
    repeatable = False
    text: str

    def run(self, turn: Any, actor: Actor) -> None:
        turn.tell(facts.STORY, actor, text=self.text)


class Proclaim(Order, frozen=True, tag="proclaim"):
    """Your own prose, for everyone's reports and the public chronicle."""

    syntax = "proclaim: {text}"
    actions = 0
    repeatable = False
    text: str

    def run(self, turn: Any, actor: Actor) -> None:
        turn.tell(facts.PROCLAIMED, actor, text=self.text)
