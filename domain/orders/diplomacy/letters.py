"""The order that sends a letter."""

from turnledger.domain.audience import among
from turnledger.domain.engine.turn import Turn
from turnledger.domain.engine.world import World
from turnledger.domain.errors import Illegal
from turnledger.domain.schema.diplomacy_facts import LETTER
from turnledger.domain.schema.entities import Actor
from turnledger.domain.schema.forms import Order
from turnledger.domain.schema.shapes import ActorId


class Tell(Order, frozen=True, tag="send_letter"):
    """A letter, delivered in its readers' reports. Only they and the GM see it."""

    syntax = "tell {actors}: {text}"
    actions = 0
    early = True
    repeatable = False
    actors: tuple[ActorId, ...]
    text: str

    def check(self, world: World, actor: Actor) -> None:
        if actor.id in self.actors:
            raise Illegal(f"A letter from {actor.name} goes to someone else.")
        if not any(world.find(Actor, each) for each in self.actors):
            world.get(Actor, self.actors[0])

    def run(self, turn: Turn, actor: Actor) -> None:
        readers = [reader for each in dict.fromkeys(self.actors) if (reader := turn.find(Actor, each))]
        audience = among(actor.id, *(reader.id for reader in readers))
        turn.tell(LETTER, actor, to=audience, readers=readers, text=self.text)
