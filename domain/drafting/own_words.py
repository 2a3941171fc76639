"""Picks out of each message the lines that its writer wrote, using the rest of the thread to tell what is quoted."""

from collections.abc import Sequence

from msgspec.structs import replace

from turnledger.domain.drafting.labels import Label, take_label
from turnledger.domain.ids import slug
from turnledger.domain.orders.comments import strip_comment
from turnledger.domain.orders.posts import LineFate, PostLine, strip_markup

_MEMORY = 200
"""How many messages back a quotation is looked for."""


class OwnWords:
    """Reads the messages of one thread, oldest first. A quotation repeats something that came before it."""

    def __init__(self) -> None:
        self._said: list[str] = []

    def of(self, lines: Sequence[PostLine], is_mail: bool = False) -> list[PostLine]:
        """A message's own lines, less their comments. Those that may be quoted after all have the fate `UNSURE`."""
        own: list[PostLine] = []
        is_under_quote = False
        for line in lines:
            if line.fate in (LineFate.QUOTED, LineFate.EARLIER) and not is_mail:
                is_repeat = self._was_said(line)
                line = line if is_repeat else self._unquoted(line, is_under_quote, own[-1] if own else None)
                is_under_quote |= is_repeat
            text = _text_of(line)
            follows = bool(own) and own[-1].number == line.number - 1 and is_mail
            if text and follows and (line.soft_break or (line.wrapped and text[0].islower())):
                own[-1] = replace(own[-1], text=f"{own[-1].text} {text}", number=line.number)
            elif text:
                own.append(replace(line, text=text))
        self._said.append(slug(" ".join(line.text for line in own)))
        return own

    def _was_said(self, line: PostLine) -> bool:
        words = slug(line.text)
        return any(words in said for said in self._said[-_MEMORY:])

    def _unquoted(self, line: PostLine, is_under_quote: bool, above: PostLine | None) -> PostLine:
        """A line that is set out like a quotation, and that nobody said before."""
        if line.fate is LineFate.EARLIER:
            # A quote box that is copied from a browser has no end, so the writer's own words run on from it.
            return replace(line, fate=LineFate.TEXT) if is_under_quote else line
        if not line.text.startswith(">"):
            return line
        # Some players use `>` for a bullet, but a single one with no list around it may quote an earlier page.
        in_list = above is not None and (above.bulleted or take_label(above.text) == (Label.ORDER, ""))
        fate = LineFate.TEXT if line.text.startswith(">>") or in_list else LineFate.UNSURE
        return replace(line, fate=fate, bulleted=fate is LineFate.TEXT, text=strip_markup(line.text.lstrip("> ")))


def _text_of(line: PostLine) -> str:
    if line.fate is LineFate.COMMENT and line.text.startswith("#"):  # In Markdown this is a heading.
        return line.text.lstrip("# ")
    return strip_comment(line.text) if line.fate in (LineFate.TEXT, LineFate.UNSURE) else ""
