"""What all of a character's orders share."""

from typing import ClassVar

from turnledger.domain import kit
from turnledger.domain.kit import PUBLIC

from ..facts import STORY
from ..model import Character, Turn, World
from ..tables import FREE


class CharacterOrder(kit.Order, frozen=True, kw_only=True):
    """An order that takes some kind of action, is public, and may end in the player's story."""

    takes: ClassVar[str] = FREE
    text: str = ""

    def action(self, world: World) -> str:
        """The kind of action that it takes."""
        return self.takes

    def points(self, world: World) -> int:
        """The action points that it takes."""
        return 0

    def audience(self, world: World, character: Character) -> str:
        return PUBLIC

    def tell_story(self, turn: Turn, subject: kit.Entity | None = None, to: str = PUBLIC) -> None:
        if self.text:
            turn.tell(STORY, self.giver, because=self, to=to, subject=subject, text=self.text)
