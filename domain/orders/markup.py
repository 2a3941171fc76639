"""Forum and chat markup: which text is quoted or struck out, and what the rest says without its dress.

Whatever follows a line's first colon may be a player's free text, so it is changed as little as can be.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec import Struct

from turnledger.domain import limits
from turnledger.domain.errors import Illegal

_NOT_TEXT = re.compile(r"[\ud800-\udfff]")
_LINE_END = re.compile(r"\r\r?\n|\r|\n")
# A byte-order mark parts two joined files, even if the first lacked its last line end.
_SOFT_END = re.compile(r"[\v\f\x85\u2028\u2029]|\ufeff(?=\W{0,9}(?:\w{1,9}\W{1,9})?orders\sfor)|(?<=\bend)\ufeff", re.I)
# A terminal's colour codes go too. Joiners between letters of other scripts, or between emoji, are spelling.
_INVISIBLE = re.compile(
    r"\x1b\[[\d;]{0,40}m"
    r"|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ufeff]"
    r"|(?<![^\x00-\x7f])[\u200c\u200d]+|[\u200c\u200d](?![^\x00-\x7f])"
)
_SPACE = re.compile(r"[^\S ]")
_TIME = r"\d\d?:\d\d(?::\d\d)?(?: ?[ap]\.?m\.?)?"
_WHEN = rf"(?:[\d./-]{{5,10}},? |(?:today|yesterday) at )?{_TIME}"
_NAME = r"(?!(?:ask|action|every turn) ?:|give |\W{0,9}(?:more )?orders for)([^:<>]{1,40})"
_SPEAKER = re.compile(
    rf"(?:\[{_WHEN}\] ?|{_WHEN} (?:- )?)(?:<([^<>]{{1,40}})>|{_NAME}:)|\[{_WHEN}\]|{_NAME} — {_WHEN}$", re.I
)

_STRIKES = ("s", "strike", "del", "~~")
_QUOTES = ("quote", "blockquote")
_HIDING = (*_STRIKES, *_QUOTES)
_BREAKS = ("*", "li", "list", "ul", "ol", "tr", "br", "hr")
_BOXES = ("code", "spoiler")
_LINKS = ("url", "email")
_TOKEN = re.compile(
    r"\[(/?)(quote|s|strike|del|\*|li|list|ul|ol|table|t[rdh]|[bh]r|i?code|i?spoiler|hide|[biu]|colou?r|size|font"
    r"|center|left|right|justify|align|indent|h[1-6]|heading|highlight|su[bp]|tt|pre|plain|nobbc|user|url|email)"
    r'(?::\w{1,10})?((?:=| \w{1,20}=)(?:"[^"]{0,200}"|[^\[\]"]){0,300}+)?\]'
    r"|<(/?)(s|strike|del|blockquote|[biu]|strong|em|br) ?/?>"
    r"|(?<![~\\])~~(?!~)",
    re.I,
)
_OVERSTRUCK = re.compile(r"(?:[^\u0335\u0336][\u0335\u0336])+")
_ORDERS_FOR = re.compile(r"\borders for\b", re.I)
_LABEL = re.compile(r"(?:every turn|orders for[^:]{0,120}):", re.I)

_FENCE = re.compile(r"^(?:```|~~~)(?:[\w+-]{0,12}(?<!end)$)?|```$", re.I)
_LEAD = re.compile(
    r"(?: |[-–—+*](?=[ \[]|[^\W\d]|$)|-+(?=[ \[])|[•·§▪▫■□◦●○‣⁃∙►▶➤→☐☑☒✅✓✔\ufe0f\uf0a7\uf0b7]"
    r"|\(?\d\d?(?:\)|\.(?!\d))|\(?[a-z]\) |\[[ xX✓✔]?\])*+"
)
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~]|$)")
_ENTITY = re.compile(r"&#?\w{2,8};")
_EMPHASIS = re.compile(r"\*+|_+|`+|\|\|")
_STRAIGHT = str.maketrans("“”„‟«»‘’‚‛：", '""""""\'\'\'\':')


class Piece(Struct):
    """A line, or one list item of it. `hidden` is what tags quoted or struck out of `text`."""

    number: int
    speaker: str
    text: str
    hidden: list[str]


class _Tag(Struct, eq=False):
    name: str
    typed: str
    closes: bool
    title: str = ""
    partner: "_Tag | None" = None
    kept: bool = False


class _Row(Struct):
    """Text and tags by turns, starting and ending with text."""

    number: int
    speaker: str
    texts: list[str]
    tags: list[_Tag]


def split_lines(text: str) -> list[str]:
    """The lines as an editor numbers them."""
    if _NOT_TEXT.search(text):
        raise Illegal("This has bytes that are not text. Save it again as UTF-8.")
    lines = _LINE_END.split(text, limits.LINES_AND_TAGS)
    _check_count(len(lines))
    return lines


def read_pieces(lines: list[str]) -> list[Piece]:
    """Takes out chat prefixes and tags. A quote or strike tag without a partner stays in the text."""
    rows = list(_rows(lines))
    _pair_tags(rows)
    _pair_tildes(rows)
    return list(_pieces(rows))


def lone_tag(text: str, in_block: bool) -> str:
    """A quote or strike tag that `read_pieces` left in the text, unless it is an order's free text."""
    for match in _TOKEN.finditer(text):
        if _tag(match).name in _HIDING:
            return "" if in_block and ":" in _LABEL.sub("", text[: match.start()]) else match[0]
    return ""


def undress(text: str) -> str:
    """A line without bullets, numbering, fences, emphasis, escapes and curly quotes."""
    head, colon, free = _FENCE.sub("", text.strip()).partition(":")
    if "&" in head:
        from html import unescape

        head = _INVISIBLE.sub("", _ENTITY.sub(lambda entity: unescape(entity[0]), head))
    head = _unbullet(_ESCAPE.sub(r"\1", " ".join(head.split())).translate(_STRAIGHT))
    unclosed: Counter[str] = Counter()

    def drop(mark: re.Match[str]) -> str:
        before, after = head[mark.start() - 1 : mark.start()], head[mark.end() : mark.end() + 1]
        if (before.isalnum() and after.isalnum()) or before == after == " ":
            return mark[0]
        unclosed[mark[0][0]] += len(mark[0]) if before in " *_`|" else -len(mark[0])
        return ""

    head = _unbullet(_EMPHASIS.sub(drop, head))
    # Emphasis that opened before the colon closes just after it, or at the end of the line.
    start, stop = 0, len(free)
    while start < stop and unclosed[free[start]] > 0:
        unclosed[free[start]] -= 1
        start += 1
    while start < stop and unclosed[free[stop - 1]] > 0:
        unclosed[free[stop - 1]] -= 1
        stop -= 1
    return (head + colon + free[start:stop]).strip()


def _unbullet(text: str) -> str:
    # A star that touches its word opens emphasis, whose other half is still to be found.
    return text if re.match(r"\*[^\W\d]", text) else _LEAD.sub("", text, count=1)


def _check_count(parts: int) -> None:
    if parts > limits.LINES_AND_TAGS:
        raise Illegal(f"This has more than {limits.LINES_AND_TAGS:,} lines and tags. Send it in smaller parts.")


def _rows(lines: list[str]) -> Iterator[_Row]:
    speaker, parts = "", 0
    for number, line in enumerate(lines, 1):
        for part in _SOFT_END.split(line, limits.LINES_AND_TAGS):
            text = _SPACE.sub(" ", _INVISIBLE.sub("", part)).lstrip()
            if prefix := _SPEAKER.match(text):
                speaker = next(filter(None, prefix.groups()), speaker).strip(" *")
                text = text[prefix.end() :].lstrip()
            if "\u0335" in text or "\u0336" in text:
                text = _OVERSTRUCK.sub(lambda struck: f"[s]{struck[0][::2]}[/s]", text)
            row, done = _Row(number, speaker, [], []), 0
            for match in _TOKEN.finditer(text):
                row.texts.append(text[done : match.start()])
                row.tags.append(_tag(match))
                done = match.end()
                _check_count(parts + len(row.tags))
            row.texts.append(text[done:])
            parts += len(row.texts)
            _check_count(parts)
            if text:
                yield row


def _tag(match: re.Match[str]) -> _Tag:
    name = (match[2] or match[5] or "~~").lower()
    return _Tag(name, match[0], bool(match[1] or match[4]), (match[3] or "").strip("=\"' "))


def _pair(opening: _Tag, closing: _Tag) -> None:
    opening.partner, closing.partner, closing.closes = closing, opening, True


def _pair_tags(rows: list[_Row]) -> None:
    # Each quote has its own open tags, so that one left open inside it cannot reach out.
    scopes: list[defaultdict[str, list[_Tag]]] = [defaultdict(list)]
    quotes: list[_Tag] = []
    for tag in (tag for row in rows for tag in row.tags if tag.name != "~~"):
        if tag.name not in _QUOTES:
            waiting = scopes[-1]["s" if tag.name in _STRIKES else tag.name]
            if not tag.closes:
                waiting.append(tag)
            elif waiting:
                _pair(waiting.pop(), tag)
        elif not tag.closes:
            quotes.append(tag)
            scopes.append(defaultdict(list))
        elif quotes:
            _pair(quotes.pop(), tag)
            scopes.pop()


def _pair_tildes(rows: list[_Row]) -> None:
    """Tildes pair up within a line first. An odd one may reach across lines, but not into another block."""
    waiting, has_text, speaker = None, False, ""
    for row in rows:
        if row.speaker != speaker or (has_text and any(map(_ORDERS_FOR.search, row.texts))):
            waiting = None
        speaker, has_text = row.speaker, True
        if row.texts[0].startswith(">"):
            continue
        if any(tag.name in _QUOTES and tag.closes for tag in row.tags):
            waiting = None
        marks = [at for at, tag in enumerate(row.tags) if tag.name == "~~"]
        if waiting and len(marks) % 2:
            before, after = row.texts[marks[0] : marks[0] + 2]
            if before[-1:].strip() or not after.strip():
                _pair(waiting, row.tags[marks.pop(0)])
                waiting = None
        for opening, closing in zip(marks[::2], marks[1::2], strict=False):
            _pair(row.tags[opening], row.tags[closing])
        if len(marks) % 2:
            before, after = row.texts[marks[-1] : marks[-1] + 2]
            if after[:1].strip() or not before.strip():
                waiting, has_text = row.tags[marks[-1]], bool(after.strip())


def _stays(tag: _Tag, in_free_text: bool, in_list: bool) -> bool:
    """Whether what looks like a tag is a player's own text."""
    if tag.name in _HIDING:
        return tag.partner is None
    if tag.closes and tag.partner:
        return tag.partner.kept
    if not in_free_text or (tag.name in _BREAKS and in_list):
        return False
    return tag.partner is None or tag.name in _LINKS or tag.typed.startswith("<")


def _pieces(rows: list[_Row]) -> Iterator[Piece]:
    depth, in_list = 0, False
    for row in rows:
        shown: list[str] = []
        hidden: list[list[str]] = [[]]
        free = False
        for text, tag in zip(row.texts, [*row.tags, None], strict=True):
            (hidden[-1] if depth else shown).append(text)
            free = free or (not depth and ":" in _LABEL.sub("", text))
            title = ""
            if tag is None:
                breaks = True
            elif _stays(tag, free, in_list):
                (hidden[-1] if depth else shown).append(tag.typed)
                tag.kept, breaks = True, False
            elif tag.name in _HIDING:
                depth += -1 if tag.closes else 1
                hidden.append([])
                breaks = tag.name in _QUOTES and not free
            else:
                if tag.name in _BREAKS:
                    in_list = not (tag.closes and tag.name in ("list", "ul", "ol"))
                if tag.name in ("td", "th"):
                    shown.append(" ")
                if tag.name in _BOXES and not depth and _ORDERS_FOR.search(tag.title):
                    title = tag.title
                edge = tag.name in _BOXES and not free and not tag.closes and not text.endswith(" ")
                breaks = tag.name in _BREAKS or edge or bool(title)
            if breaks:
                gone = [part for part in ("".join(parts).strip() for parts in hidden) if part]
                if (left := "".join(shown)).strip() or gone:
                    yield Piece(row.number, row.speaker, left, gone)
                if title:
                    yield Piece(row.number, row.speaker, title, [])
                shown, hidden, free = [], [[]], False
