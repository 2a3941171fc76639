"""Groups the lines of one message into blocks of orders, and keeps every other line for the checks."""

import re

from msgspec import Struct

from turnledger.domain import limits
from turnledger.domain.errors import Illegal, Problem
from turnledger.domain.orders.comments import split_comment
from turnledger.domain.orders.posts import Header, LineFate, PostLine, Wrapping, read_post, split_lines, strip_markup
from turnledger.domain.orders.posts.headers import is_end, read_header, read_turn

_STANDING = re.compile(r"(?:every|each)[ -]turn ?[:,]", re.I)
_RULE = re.compile(r"[-=_*~#—–─━═ ]*")
# People rule a line out with all sorts of signs, and the grammar would pass over them as punctuation.
_UNKNOWN_MARK = re.compile(r"[;%!?/\\^=<|(]|\[.?\]")
_FORM_CODE = re.compile(r"# (?:Form ([0-9a-f]{6})\b|Write one order a line)")
_DRAFTED = re.compile(r"# Drafted up to post ([0-9a-f]{12})\b")
_NOT_ORDERS = (LineFate.QUOTED, LineFate.STRUCK, LineFate.UNTICKED)


class Line(Struct, frozen=True):
    """One line of a block, without its markup, its comment and any `every turn:`."""

    text: str
    where: str
    standing: bool = False
    source: PostLine | None = None
    above: PostLine | None = None
    """The line just above it in the block, which it may continue."""


class OrderBlock(Struct):
    """One actor's orders. `typed` is the original text, and `ignored` what was quoted or struck out in it.

    `actor` is empty if the header names only the turn.
    """

    actor: str
    turn: int | None
    more: bool
    where: str
    secret: bool = False
    first: int = 0
    """The number of its first line."""
    lines: list[Line] = []
    typed: str = ""
    ignored: list[str] = []
    not_repeated: list[str] = []
    """Last turn's orders that `same as last turn` leaves out, such as letters."""
    problems: list[Problem] = []
    is_quoted: bool = False
    """Whether it stands under a reply header, and so is probably from an earlier message."""
    is_forwarded: bool = False
    form_code: str | None = None
    """If it is the order form of a report, the code of the orders that the form was printed with."""
    drafted_from: str = ""
    """If `draft` wrote it, the digest of the last post that went into it."""


class FoundBlocks(Struct):
    """A message's blocks, the lines outside them, and the problems that belong to no one block."""

    blocks: list[OrderBlock]
    outside: list[PostLine]
    problems: list[Problem]

    @property
    def has_own_block(self) -> bool:
        """Whether the message has a block that is not quoted from an earlier one."""
        return any(not block.is_quoted for block in self.blocks)


def find_blocks(
    text: str,
    source: str,
    assume_actor: str | None = None,
    first_line: int = 1,
    wrapping: Wrapping = "",
    is_forward: bool = False,
) -> FoundBlocks:
    """Every block in one message, in order. With `assume_actor`, a message without a header is one block."""
    try:
        typed = split_lines(text)
        lines = read_post(typed, first_line, wrapping, is_forward)
        found = _BlockFinder(typed, first_line, source).read(lines)
        if assume_actor is None or found.problems or found.has_own_block:
            return found
        finder = _BlockFinder(typed, first_line, source)
        block = finder.start(Header(assume_actor), PostLine(first_line, "", ""))
        found = finder.read(lines)
    except Illegal as error:
        return FoundBlocks([], [], [Problem(str(error), source)])
    if not block.lines and not block.problems:
        block.problems.append(_no_orders(block))
    return found


def _no_orders(block: OrderBlock) -> Problem:
    """The problem with an empty block. That ends the actor's earlier orders, so it has to be meant."""
    return Problem(f'There are no orders here. To give none, send only "orders for {block.actor}".', block.where)


def _retyped(block: OrderBlock) -> str:
    lines = ("every turn: " * line.standing + line.text for line in block.lines)
    return "\n".join(["more " * block.more + "secret " * block.secret + f"orders for {block.actor}", *lines])


class _BlockFinder:
    """Walks through a message's lines. `block` is the one that is open."""

    def __init__(self, typed: list[str], first_line: int, source: str) -> None:
        self.typed, self.first_line, self.source = typed, first_line, source
        self.found = FoundBlocks([], [], [])
        self.block: OrderBlock | None = None
        self.header = Header("")
        self.opening = self.last = PostLine(0, "", "")
        self.above: PostLine | None = None
        self.shares_line = self.hides_orders = False
        self.unclosed: list[Problem] = []

    def read(self, lines: list[PostLine]) -> FoundBlocks:
        for line in lines:
            header = read_header(line.text) if line.fate in (LineFate.TEXT, LineFate.EARLIER) else None
            if header:
                self.start(header, line)
                self.take(line, header.order)
                continue
            if self.block and self.is_past_block(line):
                self.stop()
            if self.block:
                self.take(line, line.text)
            else:
                self.found.outside.append(line)
                if line.fate == LineFate.TEXT and line.has_unclosed_tag:
                    self.unclosed.append(Problem(line.problem, self.where(line)))
        self.stop()
        return self.found

    def start(self, header: Header, line: PostLine) -> OrderBlock:
        blocks, announced = self.found.blocks, self.block
        if len(blocks) >= limits.BLOCKS:
            raise Illegal(f"This has more than {limits.BLOCKS:,} blocks of orders. Send it in smaller parts.")
        if announced and (self.header.chatty or not self.header.actor) and not (announced.lines or announced.problems):
            # "Here are my orders for Aurel:" only announced this block.
            self.found.outside.append(self.opening)
            self.block = None
            blocks.pop()
        self.stop()
        # A line that holds parts of two blocks is kept with neither, or each actor could read the other's.
        self.shares_line = bool(blocks) and self.last.number == line.number
        if self.shares_line:
            blocks[-1].typed = _retyped(blocks[-1])
        block = OrderBlock(header.actor, header.turn, header.more, self.where(line), header.secret, line.number)
        block.is_quoted, block.is_forwarded = line.fate == LineFate.EARLIER, line.forwarded
        block.problems, self.unclosed = self.unclosed, []
        blocks.append(block)
        self.block, self.header, self.opening, self.last = block, header, line, line
        self.above, self.hides_orders = None, False
        return block

    def stop(self) -> None:
        if block := self.block:
            typed = self.typed[block.first - self.first_line : self.last.number - self.first_line + 1]
            block.typed = _retyped(block) if self.shares_line else "\n".join(typed).lstrip("\ufeff")
            if self.hides_orders and not (block.lines or block.problems):
                block.problems.append(_no_orders(block))
        self.block = None

    def is_past_block(self, line: PostLine) -> bool:
        """Whether the open block has ended above this line: at a signature or reply, or with the box that holds it."""
        opening = self.opening
        if line.fate in (LineFate.CHATTER, LineFate.UNSURE):
            self.hides_orders = self.hides_orders or line.fate == LineFate.UNSURE
            return True
        if line.fate in (LineFate.TEXT, LineFate.EARLIER) and line.fate != opening.fate:
            return True
        if opening.boxes:
            return opening.boxes[-1] not in line.boxes
        list_has_ended = opening.bulleted and self.last.bulleted and self.last is not opening and line.after_blank
        return list_has_ended and not (line.bulleted or line.indent or is_end(line.text))

    def take(self, line: PostLine, text: str) -> None:
        block, above = self.block, self.above
        assert block is not None
        self.last, self.above = line, line if text else None
        if line.fate in _NOT_ORDERS:
            block.ignored.append(line.text)
            self.hides_orders = self.hides_orders or line.fate != LineFate.STRUCK
            self.above = above if above and above.number == line.number else None
        elif line.fate == LineFate.COMMENT:
            self.take_comment(block, text)
        elif line.problem:
            self.refuse(block, line, line.problem)
        elif is_end(text) and not (line.wrapped and text == "end."):
            self.stop()
        elif not block.lines and block.turn is None and (turn := read_turn(text)) is not None:
            block.turn = turn
        else:
            self.take_order(block, line, text, None if line.after_blank and not line.indent else above)

    def take_comment(self, block: OrderBlock, text: str) -> None:
        if form := _FORM_CODE.match(text):
            block.form_code = form[1] or block.form_code or ""
        elif drafted := _DRAFTED.match(text):
            block.drafted_from = drafted[1]
        elif text.startswith("//"):
            block.ignored.append(text)

    def take_order(self, block: OrderBlock, line: PostLine, text: str, above: PostLine | None) -> None:
        if standing := _STANDING.match(text):
            text = strip_markup(text[standing.end() :])
        text = split_comment(text)[0]
        if _RULE.fullmatch(text):
            if standing and line.typed == self.typed[line.number - self.first_line].strip():
                self.refuse(block, line, 'Write "every turn:" before each standing order, on the same line.')
        elif _UNKNOWN_MARK.match(text) and not (line.indent or line.wrapped or line.soft_break):
            message = (
                f'It is unclear whether "{text[:60]}" is meant to count. Take off its first sign, or put # before it.'
            )
            self.refuse(block, line, message)
        elif len(block.lines) < limits.ORDERS_PER_ACTOR:
            block.lines.append(Line(text, self.where(line), bool(standing), line, above))
        elif not block.problems:
            self.refuse(block, line, f"A block holds at most {limits.ORDERS_PER_ACTOR} orders.")

    def refuse(self, block: OrderBlock, line: PostLine, message: str) -> None:
        block.problems.append(Problem(message, self.where(line)))

    def where(self, line: PostLine) -> str:
        return f"{self.source}:{line.number}"
