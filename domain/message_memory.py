"""What the ledger remembers of the messages that orders came in, so that none is filed twice or out of order."""

from collections.abc import Iterable

from msgspec import Struct

from turnledger.domain import limits
from turnledger.domain.events import BlockFiled


class MessageMemory(Struct, array_like=True):
    """The messages behind one set of an actor's orders. Times are ISO 8601 in UTC, and so compare as text."""

    keys: list[str] = []
    latest: str = ""
    """When the newest of them was sent."""
    settled: str = ""
    """Whatever was sent before this has been replaced by a full block, or belongs to a past turn."""

    def add(self, block: BlockFiled) -> None:
        if block.message:
            self.keys = [*self.keys[1 - limits.REMEMBERED_MESSAGES :], block.message]
        self.latest = max(self.latest, block.sent)
        if not block.more:
            self.settled = max(self.settled, block.sent)

    def is_outdated(self, sent: str, more: bool) -> bool:
        """Whether a block that was sent at this time would undo a newer one, or add to orders that are gone."""
        return sent < (self.settled if more else self.latest)


def memory_key(actor: str, secret: bool) -> str:
    """The key of an actor's `MessageMemory`. Its ordinary and its secret orders each have their own."""
    return f"{actor}/secret" if secret else actor


def drafted_key(digest: str, turn: int) -> str:
    """The key of a post that orders were drafted from. It has the turn, since a thread is often drafted again."""
    return f"{digest}/{turn}"


def drafted_before(memories: Iterable[MessageMemory], turn: int) -> set[str]:
    """The digests of the posts that were drafted into the orders of earlier turns."""
    keys = (key.partition("/") for memory in memories for key in memory.keys)
    return {digest for digest, _, drafted_in in keys if drafted_in not in ("", str(turn))}
