"""A typed line, cut into words that keep their places."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from turnledger.domain import limits
from turnledger.domain.ids import is_letter, is_silent, slug
from turnledger.domain.orders.comments import strip_comment

_ASCII_WORD = re.compile(r"[A-Za-z0-9]+(?:['`]+[A-Za-z0-9]+)*")
_BOUNDARY = re.compile(r'[,;:"“”]')


class Scanner:
    """The words of one line, without its comment. Positions are offsets into `text`."""

    def __init__(self, text: str) -> None:
        self.text = text = strip_comment(text)
        self.end = len(text)
        if text.isascii():
            self.spans = [found.span() for found in _ASCII_WORD.finditer(text)]
        else:
            classes = "".join("'" if is_silent(c) else "a" if is_letter(c) else " " for c in text)
            self.spans = [found.span() for found in _ASCII_WORD.finditer(classes)]
        self.words = [slug(text[start:stop]) for start, stop in self.spans]
        self._starts = [start for start, _ in self.spans]

    def index(self, position: int) -> int:
        """The first word that starts at or after a position."""
        return bisect_left(self._starts, position)

    def start(self, position: int) -> int:
        """Where the next word starts, or the line ends."""
        index = self.index(position)
        return self._starts[index] if index < len(self._starts) else self.end

    def gap(self, position: int) -> str:
        """The spaces and punctuation before the next word."""
        return self.text[position : self.start(position)]

    def phrases(self, position: int, most: int = limits.NAME_WORDS) -> Iterator[tuple[str, int, int]]:
        """Each run of words from here: its id, where it ends, and how many commas, colons and quotes it spans.

        A quote that opens just before the run, and does not close just after it, counts as spanned.
        """
        first, key, crossed = self.index(position), "", 0
        opens_quote = self.text[: self.start(position)].endswith(('"', "“"))
        for index in range(first, min(first + most, len(self.words))):
            start, stop = self.spans[index]
            if key:
                crossed += bool(_BOUNDARY.search(self.text, self.spans[index - 1][1], start))
            key = f"{key}-{self.words[index]}" if key else self.words[index]
            is_closed = self.text[stop : stop + 1] in ('"', "”", "'", "’")
            yield key, stop + is_closed, crossed + (opens_quote and not is_closed)


def boundaries(text: str) -> list[str]:
    """The commas, colons and quotes in a text, which usually part one name from the next."""
    return _BOUNDARY.findall(text)
