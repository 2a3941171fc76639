"""BBCode, HTML and `~~` tags: which text they quote, strike out or comment out, and which boxes they make."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from turnledger.domain import limits
from turnledger.domain.errors import Illegal
from turnledger.domain.orders.posts.markup import INVISIBLE
from turnledger.domain.orders.posts.model import LineFate, PostLine

_NOT_TEXT = re.compile(r"[\ud800-\udfff]")
_LINE_END = re.compile(r"\r\r?\n|\r|\n")
_OTHER_LINE_END = re.compile(r"[\v\f\x85\u2028\u2029]")
_SPACE = re.compile(r"[^\S ]")

_STRIKES = ("s", "strike", "del", "~~")
_QUOTES = ("quote", "blockquote")
_COMMENTS = {"<!--": ("<!--", False), "-->": ("<!--", True), "/*": ("/*", False), "*/": ("/*", True)}
_HIDING = (
    dict.fromkeys(_STRIKES, LineFate.STRUCK)
    | dict.fromkeys(_QUOTES, LineFate.QUOTED)
    | dict.fromkeys(("<!--", "/*"), LineFate.COMMENT)
)
_LISTS = ("list", "ul", "ol")
_BREAKS = ("*", "li", *_LISTS, "tr", "br", "hr")
_FRAMES = ("code", "spoiler")
_LINKS = ("url", "email")
_TOKEN = re.compile(
    r"\[(/?)(quote|s|strike|del|\*|li|list|ul|ol|table|t[rdh]|[bh]r|i?code|i?spoiler|hide|[biu]|colou?r|size|font"
    r"|center|left|right|justify|align|indent|h[1-6]|heading|highlight|su[bp]|tt|pre|plain|nobbc|user|url|email)"
    r'(?::\w{1,10})?((?:=| \w{1,20}=)(?:"[^"]{0,200}"|[^\[\]"]){0,300}+)?\]'
    r"|<(/?)(s|strike|del|blockquote|[biu]|strong|em|br) ?/?>"
    r"|(?<![~\\])~~(?!~)|(?<!\\)<!--|-->|(?<!\S)/\*|\*/(?!\S)",
    re.I,
)
_PICTURE = re.compile(r"\[(img|attach|media)\b[^\[\]]{0,300}\][^\[\]]{0,1000}\[/\1\]", re.I)
_OVERSTRUCK = re.compile(r"(?:[^\u0335\u0336][\u0335\u0336])+")
_ORDERS_FOR = re.compile(r"\borders for\b", re.I)
_LABEL = re.compile(r"(?:every turn|orders for[^:]{0,120}):", re.I)


class _Tag(Struct, eq=False):
    name: str
    typed: str
    closes: bool
    title: str = ""
    partner: "_Tag | None" = None
    kept: bool = False


class _TaggedLine(Struct):
    """One line as text and tags in turn, starting and ending with text."""

    number: int
    indent: int
    texts: list[str]
    tags: list[_Tag]


def split_lines(text: str) -> list[str]:
    """The lines of a text, as an editor numbers them."""
    if _NOT_TEXT.search(text):
        raise Illegal("This has bytes that are not text. Save it again as UTF-8.")
    lines = _LINE_END.split(text, limits.LINES_AND_TAGS)
    _check_count(len(lines))
    return lines


def strip_tags(lines: list[str], first_line: int) -> Iterator[PostLine]:
    """The parts of each line, without their tags. A quote or strike tag that has no partner stays in the text."""
    rows = list(_rows(lines, first_line))
    _pair_tags(rows)
    _pair_tildes(rows)
    splitter = _RowSplitter()
    for row in rows:
        yield from splitter.split(row)


def unpaired_tag(text: str) -> str:
    """A quote, strike or comment tag that `strip_tags` left in the text, unless it may be part of free text."""
    for match in _TOKEN.finditer(text):
        if _tag(match).name in _HIDING and match[0] != "-->":
            in_free_text = ":" in _LABEL.sub("", text[: match.start()])
            return "" if in_free_text and _tag(match).name not in _QUOTES else match[0]
    return ""


def _check_count(parts: int) -> None:
    if parts > limits.LINES_AND_TAGS:
        raise Illegal(f"This has more than {limits.LINES_AND_TAGS:,} lines and tags. Send it in smaller parts.")


def _rows(lines: list[str], first_line: int) -> Iterator[_TaggedLine]:
    parts = 0
    for number, line in enumerate(lines, first_line):
        for part in _OTHER_LINE_END.split(line, limits.LINES_AND_TAGS):
            spaced = _SPACE.sub(" ", _PICTURE.sub("", INVISIBLE.sub("", part)))
            text = spaced.lstrip()
            row, done = _TaggedLine(number, len(spaced) - len(text), [], []), 0
            if "\u0335" in text or "\u0336" in text:
                text = _OVERSTRUCK.sub(lambda struck: f"[s]{struck[0][::2]}[/s]", text)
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
    if match[0] in _COMMENTS:
        name, closes = _COMMENTS[match[0]]
        return _Tag(name, match[0], closes)
    name = (match[2] or match[5] or "~~").lower()
    return _Tag(name, match[0], bool(match[1] or match[4]), (match[3] or "").strip("=\"' "))


def _pair(opening: _Tag, closing: _Tag) -> None:
    opening.partner, closing.partner, closing.closes = closing, opening, True


def _pair_tags(rows: list[_TaggedLine]) -> None:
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


def _pair_tildes(rows: list[_TaggedLine]) -> None:
    """Tildes pair up within a line first. An odd one may reach across lines, but not into another block."""
    waiting, has_text = None, False
    for row in rows:
        if has_text and any(map(_ORDERS_FOR.search, row.texts)):
            waiting = None
        has_text = True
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


class _RowSplitter:
    """Cuts rows into lines. It follows the tags that are open from one row to the next."""

    def __init__(self) -> None:
        self.hiding: list[LineFate] = []
        self.boxes: tuple[int, ...] = ()
        self.in_list = False

    def split(self, row: _TaggedLine) -> Iterator[PostLine]:
        shown: list[str] = []
        hidden: list[tuple[LineFate, list[str]]] = [(self.hidden_as(), [])]
        in_free_text = bulleted = False
        boxes = self.boxes
        for text, tag in zip(row.texts, [*row.tags, None], strict=True):
            (hidden[-1][1] if self.hiding else shown).append(text)
            in_free_text = in_free_text or (not self.hiding and ":" in _LABEL.sub("", text))
            title, boxes = "", self.boxes if text.strip() else boxes
            if tag is None:
                ends_line = True
            elif self.is_text(tag, in_free_text):
                (hidden[-1][1] if self.hiding else shown).append(tag.typed)
                tag.kept, ends_line = True, False
            elif tag.name in _HIDING:
                if tag.closes:
                    self.hiding.pop()
                else:
                    self.hiding.append(_HIDING[tag.name])
                hidden.append((self.hidden_as(), []))
                ends_line = tag.name in _QUOTES and not in_free_text
            else:
                self.follow_boxes(tag)
                if tag.name in ("td", "th"):
                    shown.append(" ")
                if tag.name in _FRAMES and not self.hiding and _ORDERS_FOR.search(tag.title):
                    title = tag.title
                starts_line = not in_free_text and not tag.closes and not text.endswith(" ")
                ends_line = tag.name in _BREAKS or (tag.name in _FRAMES and starts_line) or bool(title)
            if ends_line:
                if words := "".join(shown).strip():
                    yield PostLine(row.number, words, words, indent=row.indent, bulleted=bulleted, boxes=boxes)
                for fate, parts in hidden:
                    if words := "".join(parts).strip():
                        yield PostLine(row.number, words, words, fate, boxes=boxes)
                if title:
                    yield PostLine(row.number, title, title, boxes=self.boxes)
                shown, hidden, in_free_text = [], [(self.hidden_as(), [])], False
                bulleted = bool(tag and tag.name in ("*", "li"))

    def hidden_as(self) -> LineFate:
        return self.hiding[0] if self.hiding else LineFate.TEXT

    def is_text(self, tag: _Tag, in_free_text: bool) -> bool:
        """Whether what looks like a tag is a player's own text."""
        if tag.name in _HIDING:
            return tag.partner is None
        if tag.closes and tag.partner:
            return tag.partner.kept
        if not in_free_text or (tag.name in _BREAKS and self.in_list):
            return False
        return tag.partner is None or tag.name in _LINKS or tag.typed.startswith("<")

    def follow_boxes(self, tag: _Tag) -> None:
        if tag.name in _BREAKS:
            self.in_list = not (tag.closes and tag.name in _LISTS)
        if tag.partner and tag.name in (*_LISTS, *_FRAMES):
            if tag.closes:
                self.boxes = tuple(box for box in self.boxes if box != id(tag.partner))
            elif len(self.boxes) < limits.NESTING:
                self.boxes = (*self.boxes, id(tag))
