"""Answers to events. They are free, and may be filed before the event is known, in case it comes."""

from typing import ClassVar

from turnledger.domain import kit
from turnledger.domain.kit import NotNow, replace

from .. import facts
from ..formulas import event_of
from ..model import Favoured, Hex, HexId, Realm, Turn, World
from ..tables import Effect
from .base import require_land
from .territory import require_held


class EventAnswer(kit.Order, frozen=True):
    actions, once = 0, True
    answers: ClassVar[Effect]

    def is_unneeded(self, world: World, realm: Realm) -> bool:
        """Whether the realm has drawn some other event."""
        return "event" in world.state.done and event_of(world, realm).effect != self.answers

    def events(self, world: World) -> str:
        """The names of the events that it answers."""
        names = [name for name, event in world.tables.events.items() if event.effect == self.answers]
        return " or ".join(names) or "such an event"

    def run(self, turn: Turn, realm: Realm) -> None:
        if self.is_unneeded(turn, realm):
            turn.tell(facts.ANSWER_UNUSED, realm, event=self.events(turn))
        else:
            self.choose(turn, realm)

    def choose(self, turn: Turn, realm: Realm) -> None:
        raise NotImplementedError


class HexAnswer(EventAnswer, frozen=True):
    hex: HexId

    def check(self, world: World, realm: Realm) -> None:
        require_land(world, self.hex)
        if not self.is_unneeded(world, realm):
            self.check_hex(world, require_held(world, realm, self.hex))

    def check_hex(self, world: World, chosen: Hex) -> None:
        """Raises `NotNow` if the hex will not do."""

    def choose(self, turn: Turn, realm: Realm) -> None:
        with turn.outcome(facts.HEX_CHOSEN, realm, hex=turn.get(Hex, self.hex), event=realm.event):
            turn.put(replace(realm, struck=(self.hex,)))


class Settle(HexAnswer, frozen=True, tag="settle"):
    """Says where Immigrants found their base. Without it, they go to the capital."""

    syntax = "settle [immigrants] [in|at] [hex] {hex}"
    usage = "settle HEX"
    answers = "immigrants"

    def check_hex(self, world: World, chosen: Hex) -> None:
        if chosen.bases >= world.tables.most_bases:
            raise NotNow(f"{chosen.name} has {chosen.bases} bases, and holds no more.")


class Harvest(HexAnswer, frozen=True, tag="harvest"):
    """Says where an Unexpected Harvest falls. Without it, it goes to the poorest hex."""

    syntax = "harvest [in|at] [hex] {hex}"
    usage = "harvest HEX"
    answers = "harvest"


class Abandon(HexAnswer, frozen=True, tag="abandon"):
    """Gives up one base rather than pay its Expensive Upkeep. Repeat the line for more."""

    syntax = "abandon base in|at [hex] {hex}", "abandon a|one base in|at [hex] {hex}"
    usage = "abandon base in HEX"
    answers, once = "upkeep", False

    def check_hex(self, world: World, chosen: Hex) -> None:
        if not chosen.bases:
            raise NotNow(f"{chosen.name} has no base.")

    def choose(self, turn: Turn, realm: Realm) -> None:
        chosen = turn.get(Hex, self.hex)
        with turn.outcome(facts.ABANDONED, realm, hex=chosen):
            turn.put(replace(chosen, bases=chosen.bases - 1))


class Favour(EventAnswer, frozen=True, tag="favour"):
    """Says which roll a Strange Ally helps. Without it, it is the discontent roll."""

    syntax = "favour|favor [the] {roll} [roll]"
    usage = "favour hardship|discontent|war|diplomacy|trade"
    answers = "ally"
    roll: Favoured

    def choose(self, turn: Turn, realm: Realm) -> None:
        with turn.outcome(facts.FAVOUR_CHOSEN, realm, roll=self.roll):
            turn.put(replace(realm, favour=self.roll))
