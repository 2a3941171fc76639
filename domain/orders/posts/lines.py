"""Gives each line of a message one fate."""

import re
from collections.abc import Sequence

from turnledger.domain import limits
from turnledger.domain.orders.comments import strip_comment
from turnledger.domain.orders.posts.headers import read_header
from turnledger.domain.orders.posts.markup import has_bullet, strip_markup
from turnledger.domain.orders.posts.model import LineFate, PostLine, Wrapping
from turnledger.domain.orders.posts.replies import mark_replies
from turnledger.domain.orders.posts.tags import strip_tags, unpaired_tag

_QUOTED = re.compile(r">|&gt;")
_STRUCK = re.compile(r"(?:every turn: ?)?~[^~ ][^~]*+~", re.I)
_CROSSES = "❌❎✗✘✕✖🗙🚫⛔🛑👎🗑"
_CROSSED_OUT = re.compile(rf"[{_CROSSES}]|[^:]*[{_CROSSES}]\ufe0f?$")
_UNTICKED = re.compile(r"[\[［][ _]{0,3}[\]］]|\( \)|[☐⬜◻🔲]")
_COMMENT = re.compile(r"#|＃|//|-# ")
_NUMBERED = re.compile(r"#\d\d?[.):]? +(?=\w)")
_OPENING_TAG = re.compile(r"\[\w|<[\w!]|/\*")
_FENCE = re.compile(r"```|^~~~")
_NARROWEST_WRAP, _WIDEST_WRAP = 70, 80


def read_post(
    lines: list[str], first_line: int = 1, wrapping: Wrapping = "", is_forward: bool = False
) -> list[PostLine]:
    """The lines of a message that are not blank, with their markup taken off and each with its fate.

    `lines` come from `split_lines`. Raises `Illegal` if there are more tags than the limit.
    """
    parts = list(strip_tags(lines, first_line))
    _mark_fences(parts)
    previous = None
    for part in parts:
        _read_line(part)
        if part.number > first_line and part.number != previous:
            _mark_break(part, lines[part.number - first_line - 1], wrapping)
        previous = part.number
    parts = [part for part in parts if part.text or part.typed == "--"]
    mark_replies(parts, is_forward)
    return parts


def _read_line(line: PostLine) -> None:
    if line.fate != LineFate.TEXT:
        return
    if len(line.typed) > limits.LINE_LENGTH:
        line.problem = f"This line is longer than {limits.LINE_LENGTH:,} characters."
    line.text = text = strip_markup(line.typed[: limits.LINE_LENGTH])
    line.bulleted = line.bulleted or has_bullet(line.typed[:20])
    if _QUOTED.match(text):
        line.fate = LineFate.QUOTED
    elif numbered := _NUMBERED.match(text):
        line.text, line.bulleted = text[numbered.end() :], True
        line.problem = f'"{numbered[0].strip()}" may number this line or comment it out. Write "1." or "# " instead.'
    elif _COMMENT.match(text) and not read_header(text):
        line.fate = LineFate.COMMENT
    elif _UNTICKED.match(text):
        line.fate = LineFate.UNTICKED
    elif _STRUCK.fullmatch(text) or _CROSSED_OUT.match(strip_comment(text)):
        line.fate = LineFate.STRUCK
    elif tag := unpaired_tag(text if text.startswith(("<!--", "/*")) else strip_comment(text)):
        line.problem = f"This {tag} has no partner, so it is unclear which orders count. Add one, or take it out."
        line.has_unclosed_tag = bool(_OPENING_TAG.match(tag))
        if read_header(untagged := strip_markup(text.replace(tag, ""))):
            line.text = untagged


def _mark_break(line: PostLine, above: str, wrapping: Wrapping) -> None:
    """Notes what kind of line break comes before a line. `above` is the line above it, as typed."""
    line.after_blank = not above.strip()
    if line.after_blank or line.bulleted:
        return
    width = len(above.rstrip())
    would_overflow = width + 1 + len(line.typed.split(maxsplit=1)[0]) > _NARROWEST_WRAP
    line.soft_break = wrapping == "flowed" and above.endswith(" ")
    line.wrapped = would_overflow and width <= _WIDEST_WRAP and (line.soft_break or wrapping != "flowed")


def _mark_fences(lines: Sequence[PostLine]) -> None:
    """Adds each code fence to the boxes of the lines that it holds."""
    fence = None
    for at, line in enumerate(lines):
        marks = len(_FENCE.findall(line.typed))
        if fence is None and marks and line.typed.startswith(("```", "~~~")):
            fence, marks = at, marks - 1
        if fence is not None:
            line.boxes = (*line.boxes, -1 - fence)
            fence = None if marks else fence
