"""A message, which is what every source of orders is turned into."""

from datetime import datetime
from hashlib import sha256

from msgspec import Struct
from msgspec.structs import replace

from turnledger.domain.orders.blocks import FoundBlocks, find_blocks
from turnledger.domain.orders.posts import PostLine, Wrapping, read_post, split_lines


class Message(Struct, frozen=True):
    """One mail, post or chat message, or a whole file if it has no parts. `source` names it in errors."""

    source: str
    text: str
    sender: str | None = None
    """None unless this is a mail. Then it is the lower-case address, or "" if there is none."""
    sent_at: datetime | None = None
    author: str = ""
    """The name that it was posted under, on a forum or in a chat."""
    id: str = ""
    """What its source knows it by. The ledger remembers a message that has one, and never files it again."""
    first_line: int = 1
    wrapping: Wrapping = ""
    is_forward: bool = False
    is_attachment: bool = False
    also_known_as: tuple[str, ...] = ()
    """The author's other names, such as a user name beside a nickname."""
    passed_over: str = ""
    """Why it holds no orders whatever it says: it is deleted, automatic or the GM's own."""
    unreadable: str = ""
    """Why its text could not be read."""
    unread_files: tuple[str, ...] = ()
    """The names of its attachments that are not text."""
    time_of_day: str = ""
    """The time in a pasted post's stamp, such as "Today at 9:14"."""

    @property
    def file(self) -> str:
        """The name of the file that it came in, without its number in that file."""
        return self.source.partition("#")[0]

    @property
    def digest(self) -> str:
        """What the ledger remembers it by: its id with its text, so an edited post is a new one. It needs an id."""
        text = " ".join([self.id, *self.text.split()])
        return sha256(text.encode(errors="replace")).hexdigest()[:12] if self.id else ""

    def digest_in(self, turn: int) -> str:
        """Its digest or, for want of an id, one that holds for a single turn, since a time of day comes round again."""
        if self.id or not self.time_of_day:
            return self.digest
        return replace(self, id=f"{turn}|{self.author}|{self.time_of_day}").digest

    @property
    def where(self) -> str:
        return f"{self.source}:{self.first_line}" if self.first_line > 1 else self.source

    @property
    def names(self) -> tuple[str, ...]:
        """All the names of its author."""
        return (self.author, *self.also_known_as) if self.author else ()

    def lines(self) -> list[PostLine]:
        """Its lines that are not blank, each with its fate. Raises `Illegal` if the text is past a limit."""
        return read_post(split_lines(self.text), self.first_line, self.wrapping, self.is_forward)

    def blocks(self, assume_actor: str | None = None) -> FoundBlocks:
        """Its blocks of orders, and the lines outside them."""
        return find_blocks(self.text, self.source, assume_actor, self.first_line, self.wrapping, self.is_forward)
