"""The input of drafting, which is posts, and its result, which is a block of lines for each actor."""

from msgspec import Struct

from turnledger.domain.message_memory import memory_key
from turnledger.domain.orders.posts import PostLine


class Post(Struct, frozen=True):
    """One message, as the lines that its writer typed. `actor` is the id of whom its author is known to play."""

    where: str
    author: str
    actor: str | None
    lines: list[PostLine]
    digest: str = ""

    @property
    def text(self) -> str:
        return "\n".join(("- " if line.bulleted else "") + line.text for line in self.lines).strip()


class DraftLine(Struct, eq=False):
    """Some of a player's words, and how they were read.

    With an `order`, that is the line to submit. With a `doubt`, the GM picks one of the `choices` or leaves it out.
    With neither, `remark` says why the words are no order.
    """

    original: str
    order: str = ""
    doubt: str = ""
    choices: list[str] = []
    remark: str = ""
    withdrawn: bool = False


class DraftBlock(Struct):
    """An actor's posts, and the orders drafted from them. `secret` marks the actor's second, secret set."""

    actor: str
    name: str
    posts: list[Post]
    lines: list[DraftLine]
    secret: bool = False
    remark: str = ""
    """How the posts came to be taken for this actor's, if nothing in them says so."""

    @property
    def key(self) -> str:
        return memory_key(self.actor, self.secret)

    @property
    def has_withdrawals(self) -> bool:
        return any(line.withdrawn for line in self.lines)

    @property
    def orders(self) -> list[str]:
        return [line.order for line in self.lines if line.order]


class Unplaced(Struct):
    """A post that went into no block, and why. It is a `doubt` if it seems to hold orders."""

    post: Post
    reason: str
    doubt: bool = False


class Draft(Struct):
    """The orders guessed from a thread, for the open turn."""

    turn: int
    blocks: list[DraftBlock]
    unplaced: list[Unplaced]

    @property
    def doubts(self) -> int:
        in_blocks = sum(bool(line.doubt) for block in self.blocks for line in block.lines)
        return in_blocks + sum(each.doubt for each in self.unplaced)
