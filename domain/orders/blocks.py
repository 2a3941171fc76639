"""Finds the blocks of orders in a post, mail or chat log, and hands over their lines clean."""

import re

from msgspec import Struct

from turnledger.domain import limits
from turnledger.domain.errors import Illegal, Problem
from turnledger.domain.ids import slug
from turnledger.domain.orders.markup import Piece, lone_tag, read_pieces, split_lines, undress


class Line(Struct, frozen=True):
    """One order. A trailing comment is still in `text`; `every turn:` is not."""

    text: str
    where: str
    standing: bool = False


class Block(Struct):
    """One actor's orders. `typed` is the original text, and `ignored` what was passed over in it."""

    actor: str
    turn: int | None
    more: bool
    where: str
    lines: list[Line] = []
    typed: str = ""
    ignored: list[str] = []
    problems: list[Problem] = []


class Found(Struct):
    """`ignored` counts the lines of text outside blocks. `problems` are those that belong to no one block."""

    blocks: list[Block]
    ignored: int
    problems: list[Problem]


_HEADER = re.compile(
    r"(?:-?#{1,6} ?|@[\w.]{1,40},? |[-=]{2,9} ?|\[|[^\w\x00-\x7f]{1,4} ?)?"
    r"(?P<chatty>(?:here are |here's |these are )?(?:my |our |the ))?"
    r"(?:new |revised |updated |corrected |final |(?P<more>more |additional ))?"
    r"(?:turn #?(?P<turn>\d{1,9})[ ,:–—-]{1,3})?orders +for\b[ :]*+(?P<rest>.*)",
    re.I,
)
_TURN = re.compile(r"(?:\b(?:for|on|in) )?\bturn[ :]{0,2}#?(\d{1,9})\b[)\]]?", re.I)
_NO_NAME = re.compile(r"(?:the )?(?:this|next|last) (?:turn|week|round|month)\b|the turn$", re.I)
_TRIM = ' ,;:.!-–—=#/|"*_'
_END = re.compile(r"[-=\[(/ ]*+end(?:(?: of)?(?: my)? (?:orders|turn))?[-=\]).! ]*+(?:#.*)?", re.I)
_STANDING = re.compile(r"(?:every|each)[ -]turn ?[:,]", re.I)
_RULE = re.compile(r"[-=_*~#—–─━═ ]*")
_STRUCK = re.compile(r"~[^~ ][^~]*+~")
_QUOTED = re.compile(r">|&gt;")
_SIGNATURE = re.compile(
    r"--|sent from (?:my |mail for |outlook|yahoo|proton)[^:]{0,60}|get outlook for [^:]{1,20}(?::.*)?", re.I
)
_FORWARD = re.compile(r"-* ?(?:begin )?forwarded message:? ?-*", re.I)
_ORIGINAL = re.compile(
    r"-{2,} ?(?:original message|ursprüngliche nachricht|message d'origine|mensaje original) ?-{2,}", re.I
)
_WROTE = re.compile(r"(?:On|Am|Le|El|Op) .*\b(?:wrote|schrieb|a écrit|escribió|schreef)\b[^:]{0,120}:")
_MAIL_FROM = re.compile(r"\**(?:From|Von|De) ?:")
_MAIL_NEXT = re.compile(r"\**(?:Sent|Date|To|Gesendet|Envoyé|Enviado(?: el)?) ?:")
# No header or mark of a mail program is longer, so longer lines are never tried against their patterns.
_SHORT = 300


class _Header(Struct):
    actor: str
    turn: int | None
    more: bool
    chatty: bool
    order: str


def find_blocks(text: str, source: str, assume_actor: str | None = None) -> Found:
    """Every block in the text, in order. Finding none is no problem here: a mailbox holds other mail too."""
    try:
        lines = split_lines(text)
        pieces = read_pieces(lines)
    except Illegal as error:
        return Found([], 0, [Problem(str(error), source)])
    found = _Finder(lines, source, assume_actor).read(pieces)
    if found.blocks or found.problems or assume_actor is None:
        return found
    finder = _Finder(lines, source, assume_actor)
    block = finder.start(_Header(assume_actor, None, False, False, ""), Piece(1, "", "", []))
    found = finder.read(pieces)
    if not block.lines and not block.problems:
        # An empty block would end the actor's earlier orders, which takes saying so.
        message = f'There are no orders here. To give none, send only "orders for {assume_actor}".'
        block.problems.append(Problem(message, block.where))
    return found


def _header(text: str, assume_actor: str | None) -> _Header | None:
    match = _HEADER.match(text)
    if not match:
        return None
    rest = re.sub(r"(?i)\b(turn) ?: ?(?=\d)", r"\1 ", match["rest"], count=1)
    name, colon, order = undress(rest).partition(":")
    name, comment, _ = name.partition(" # ")
    order = "" if comment else order.strip()
    turn = match["turn"]
    if said := _TURN.search(name):
        before, after = name[: said.start()].rstrip(_TRIM + "(["), name[said.end() :].strip(_TRIM)
        turn, name = said[1], before or after.removeprefix("for ")
        if before and after and not after.startswith("("):
            order = after + colon + (order and f" {order}")
        elif not name:
            name, order = order, ""
    elif said := _TURN.match(order):
        turn, order = said[1], order[said.end() :].lstrip(_TRIM)
    name = name.strip(_TRIM + ("]" if text.startswith("[") else ""))
    if not name or _NO_NAME.match(name):
        name = assume_actor if assume_actor and (turn or colon) else ""
    if not name or (match["chatty"] and not (turn or colon)):
        return None
    return _Header(name, int(turn) if turn else None, bool(match["more"]), bool(match["chatty"]), order)


def _retyped(block: Block) -> str:
    lines = ("every turn: " * line.standing + line.text for line in block.lines)
    return "\n".join(["more " * block.more + f"orders for {block.actor}", *lines])


class _Finder:
    def __init__(self, lines: list[str], source: str, assume_actor: str | None) -> None:
        self.lines, self.source, self.assume_actor = lines, source, assume_actor
        self.found = Found([], 0, [])
        self.block: Block | None = None
        self.first = self.last = 0
        self.speaker = ""
        self.chatty = self.shares_line = False
        # A block that a mark of doubtful meaning ended: its receipt shows what came after.
        self.cut_short: Block | None = None
        # The speaker whose message is all quotation from here on.
        self.quoting: str | None = None
        self.unclosed: list[Problem] = []

    def read(self, pieces: list[Piece]) -> Found:
        texts = ["", *(piece.text.strip() for piece in pieces), ""]
        new_files = {number for number, line in enumerate(self.lines, 1) if line.startswith("\ufeff")}
        for at, piece in enumerate(pieces, 1):
            if len(self.found.blocks) > limits.BLOCKS:
                message = f"This has more than {limits.BLOCKS:,} blocks of orders. Send it in smaller parts."
                return Found([], 0, [Problem(message, self.source)])
            if self.quoting != piece.speaker or piece.number in new_files:
                self.quoting = None
            if self.quoting is not None:
                self.pass_over(piece)
            elif self.mail_mark(piece, *texts[at - 1 : at + 2]):
                self.found.ignored += 1
            else:
                self.take(piece)
        self.stop()
        return self.found

    def start(self, header: _Header, piece: Piece) -> Block:
        if self.block and self.chatty and not self.block.lines and not self.block.problems:
            # "Here are my orders for Aurel:" only announced this block.
            self.found.blocks.pop()
            self.found.ignored += 1
        self.stop()
        # A line that holds parts of two blocks is kept with neither, or each actor could read the other's.
        self.shares_line = bool(self.found.blocks) and self.last == piece.number
        if self.shares_line:
            self.found.blocks[-1].typed = _retyped(self.found.blocks[-1])
        self.block = Block(header.actor, header.turn, header.more, self.where(piece))
        self.found.blocks.append(self.block)
        self.found.problems += self.unclosed
        self.first = self.last = piece.number
        self.speaker, self.chatty, self.unclosed = piece.speaker, header.chatty, []
        return self.block

    def stop(self) -> None:
        if self.block:
            typed = "\n".join(self.lines[self.first - 1 : self.last])
            self.block.typed = _retyped(self.block) if self.shares_line else typed.lstrip("\ufeff")
        self.block = self.cut_short = None

    def where(self, piece: Piece) -> str:
        return f"{self.source}:{piece.number}"

    def mail_mark(self, piece: Piece, before: str, text: str, after: str) -> bool:
        """Acts on a line that a mail or chat program wrote, and says whether this is one."""
        if text.startswith(">>> ") and not before.startswith(">") and not after.startswith(">"):
            # Discord's mark for the rest of a message. In a mail, it comes among other quoted lines.
            self.quoting = piece.speaker
            self.pass_over(piece)
            return True
        if len(text) > _SHORT or piece.speaker:
            return False
        block, bare = self.block or self.cut_short, text.lstrip("> ")
        if _SIGNATURE.fullmatch(text) or _FORWARD.fullmatch(text):
            self.stop()
            self.cut_short = block if piece.text == "--" else None
        elif _ORIGINAL.fullmatch(text) or (
            before and _MAIL_FROM.match(text) and _MAIL_NEXT.match(after) and not _FORWARD.fullmatch(before)
        ):
            self.stop()
            self.quoting = piece.speaker
        elif _WROTE.fullmatch(bare) or (bare == text and _WROTE.fullmatch(f"{before[:_SHORT]} {text}")):
            self.stop()
            self.cut_short = block
            if bare == text and after and not _QUOTED.match(after):
                self.quoting = piece.speaker
        else:
            # A long "On ... wrote:" is wrapped, and its second half will end the block.
            return len(after) <= _SHORT and bool(_WROTE.fullmatch(f"{text} {after}")) and after[:3] != "On "
        return True

    def pass_over(self, piece: Piece) -> None:
        """Quotation that runs on with no mark of its own, and so might hold a second pasted message."""
        text = piece.text.strip()
        if self.block and piece.speaker == self.speaker:
            self.block.ignored += [*piece.hidden, text] if text else piece.hidden
            self.last = piece.number
            return
        self.found.ignored += 1
        header = _header(undress(text[:_SHORT]), None)
        if header and self.found.blocks and slug(header.actor) != slug(self.found.blocks[-1].actor):
            self.found.blocks[-1].ignored.append(text)

    def take(self, piece: Piece) -> None:
        too_long = len(piece.text) > limits.LINE_LENGTH
        text = undress(piece.text[: limits.LINE_LENGTH])
        hidden = piece.hidden
        if _QUOTED.match(text) or _STRUCK.fullmatch(text):
            text, hidden, too_long = "", [piece.text.strip(), *hidden], False
        tag = lone_tag(text, in_block=True)
        header = _header(undress(text.replace(tag, "")) if tag else text, self.assume_actor)
        if header:
            self.start(header, piece)
            text = undress(header.order)
        if not self.block:
            self.outside(piece, text)
            return
        block, self.speaker = self.block, self.speaker or piece.speaker
        if piece.speaker != self.speaker:
            block.ignored.append(f"{piece.speaker}: {piece.text.strip()}")
            return
        self.last = piece.number
        block.ignored += hidden
        if too_long:
            self.refuse(block, piece, f"This line is longer than {limits.LINE_LENGTH:,} characters.")
        elif tag and not (text.startswith("#") and not header):
            block.problems.append(self.unpaired(tag, piece))
        elif _END.fullmatch(text):
            self.chatty = False
            self.stop()
        elif not block.lines and block.turn is None and (turn := _TURN.fullmatch(text.strip(_TRIM + "("))):
            block.turn = int(turn[1])
        else:
            self.order(block, piece, text)

    def outside(self, piece: Piece, text: str) -> None:
        self.found.ignored += 1
        tag = lone_tag(text, in_block=False)
        if tag and tag != "~~" and tag[1] != "/":
            self.unclosed.append(self.unpaired(tag, piece))
        if self.cut_short and not _RULE.fullmatch(text):
            self.cut_short.ignored.append(text)

    def order(self, block: Block, piece: Piece, text: str) -> None:
        if standing := _STANDING.match(text):
            text = undress(text[standing.end() :])
        if _STRUCK.fullmatch(text) or re.match(r"#\d", text):
            # "#1 tax high" is a comment, but may have been meant as numbering.
            block.ignored.append(text)
        elif _RULE.fullmatch(text) or text.startswith(("#", "-# ")):
            if standing and not piece.hidden:
                self.refuse(block, piece, 'Write "every turn:" before each standing order, on the same line.')
        elif len(block.lines) < limits.ORDERS_PER_ACTOR:
            block.lines.append(Line(text, self.where(piece), bool(standing)))
        elif not block.problems:
            self.refuse(block, piece, f"A block holds at most {limits.ORDERS_PER_ACTOR} orders.")

    def refuse(self, block: Block, piece: Piece, message: str) -> None:
        block.problems.append(Problem(message, self.where(piece)))

    def unpaired(self, tag: str, piece: Piece) -> Problem:
        message = f"This {tag} has no partner, so it is unclear which orders count. Add one, or take it out."
        return Problem(message, self.where(piece))
