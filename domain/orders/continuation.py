"""Where an order ends. It runs on to an indented line, or where a mail program plainly wrapped it.

Any other line is an order of its own, so that a mistyped order is refused and never published as prose.
"""

from msgspec.structs import replace

from turnledger.domain.errors import Problem
from turnledger.domain.orders.blocks import Line
from turnledger.domain.orders.comments import split_comment, strip_comment
from turnledger.domain.orders.posts import LineFate, PostLine, Wrapping
from turnledger.domain.orders.recognition import Likeness, OrderRecognizer

_SENTENCE_END = (".", "!", "?", "…", '"', "”", ")", "。")
_FULL_LINE = 55


def join_lines(lines: list[Line], wrapping: Wrapping, orders: OrderRecognizer) -> tuple[list[Line], list[Problem]]:
    """One line for each order, and the lines whose place is in doubt. `else ORDER` is joined on with a newline."""
    joiner = _Joiner(wrapping, orders)
    for line in lines:
        joiner.add(line)
    for line in joiner.joined:
        if line.text.endswith("?") and orders.reads(line.text) and not orders.takes_free_text(line.text):
            joiner.refuse(line, "is a question. Take off the question mark, or put `ask:` before it.")
    return joiner.joined, joiner.problems


def _may_continue(source: PostLine) -> bool:
    """Whether a line could belong to the one above. Most cannot, and so need not be tried as an order here."""
    return bool(source.indent or source.soft_break or source.wrapped)


class _Joiner:
    def __init__(self, wrapping: Wrapping, orders: OrderRecognizer) -> None:
        self.wrapping, self.orders = wrapping, orders
        self.joined: list[Line] = []
        self.problems: list[Problem] = []
        self.wrapped_comment: object = None
        """The last line that turned out to be the rest of a comment."""

    def add(self, line: Line) -> None:
        source, above = line.source, line.above
        last = self.joined[-1] if self.joined else None
        if last and line.text[:5].casefold() == "else " and self.orders.reads(line.text[5:]):
            self.joined[-1] = replace(last, text=f"{last.text}\nelse {line.text[5:]}")
        elif source is None or above is None or line.standing or not _may_continue(source):
            self.joined.append(line)
        elif not source.indent and ": " in line.text and self.orders.reads(line.text):
            # Prose does not happen to go on with a keyword and a colon.
            self.joined.append(line)
        elif source.soft_break or (source.wrapped and self.wrapping):
            self.add_wrapped(line)
        elif last and last.source and source.indent > last.source.indent and above.fate != LineFate.COMMENT:
            self.add_indented(line)
        elif source.wrapped and self.is_end_of_sentence_above(line):
            self.refuse_as_ambiguous(line)
        else:
            self.joined.append(line)

    def add_indented(self, line: Line) -> None:
        if not self.orders.takes_free_text(self.joined[-1].text):
            self.joined.append(line)
        elif self.orders.reads(line.text) or self.follows_comment(line):
            self.refuse_as_ambiguous(line)
        else:
            self.extend(line)

    def add_wrapped(self, line: Line) -> None:
        assert line.source and line.above
        in_comment, above = self.follows_comment(line), line.above.typed
        if self.orders.reads(line.text):
            # A short line that ends in a space was typed so, and a comment of our own form ends in capitals.
            stands_alone = not line.source.wrapped or (in_comment and not above[-1].islower())
            stands_alone = stands_alone or (above.endswith(_SENTENCE_END) and not line.text.endswith(_SENTENCE_END))
            if stands_alone or not (in_comment or self.orders.takes_free_text(self.joined[-1].text)):
                self.joined.append(line)
            else:
                self.refuse_as_ambiguous(line)
        elif self.may_be_mistyped(line.text, above):
            self.joined.append(line)
        elif in_comment:
            self.wrapped_comment = line.source
        else:
            self.extend(line)

    def may_be_mistyped(self, text: str, above: str) -> bool:
        likeness = self.orders.likeness(text)
        if len(text) >= _FULL_LINE:
            return False
        if likeness >= Likeness.MISTYPED or self.orders.has_misspelt_keyword(text):
            return True
        return not text.endswith(_SENTENCE_END) and (likeness == Likeness.STARTS or above.endswith(_SENTENCE_END))

    def is_end_of_sentence_above(self, line: Line) -> bool:
        """Pasted text may come from a wrapped mail. Then a line can end the sentence above and still be an order."""
        assert line.above
        continues = line.text[0].islower() and line.text.endswith((".", "!")) and line.above.typed[-1].isalnum()
        return continues and bool(self.joined) and self.orders.takes_free_text(self.joined[-1].text)

    def follows_comment(self, line: Line) -> bool:
        above = line.above
        assert above
        if above.fate == LineFate.COMMENT or above is self.wrapped_comment or not self.joined:
            return True
        return bool(split_comment(above.text)[1])

    def extend(self, line: Line) -> None:
        assert line.source
        last = self.joined[-1]
        self.joined[-1] = replace(last, text=f"{last.text} {strip_comment(line.source.typed)}")

    def refuse_as_ambiguous(self, line: Line) -> None:
        self.refuse(
            line,
            "may belong to the line above, or stand alone. Join them, or part them by a blank line, with no indent.",
        )

    def refuse(self, line: Line, why: str) -> None:
        self.problems.append(Problem(f'"{line.text[:80]}" {why}', line.where))
