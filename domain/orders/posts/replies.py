"""Quotation that has no mark on each line: under a reply header, in a quote box or behind `>>>`. Also signatures.

Mail headers and attributions are known by their shape, so they are found in any language. What is missed here
is still caught later, as a second block for one actor or as an order outside a block.
"""

import re
from collections.abc import Sequence

from turnledger.domain.orders.posts.headers import is_end, read_header
from turnledger.domain.orders.posts.model import LineFate, PostLine

_LONGEST_MARK = 300
_ADDRESS = re.compile(r"[\w.+-]@[\w-]+\.\w")
_CLOCK = re.compile(r"\b\d\d?[:.h]\d\d\b|\d[:：]\d\d")
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)|\d[/.]\d\d?[/.]\d\d")
_FIELD = re.compile(r"(?P<label>[^\W\d][^:：\d]{0,20}?) ?[:：](?P<value>.*)")
_SIGNATURE = re.compile(
    r"--|sent from (?:my |mail for |outlook|yahoo|proton)[^:]{0,60}|get outlook for [^:]{1,20}(?::.*)?", re.I
)
_FORWARD = re.compile(
    r"-* ?(?:(?:begin )?forwarded message|(?:anfang der )?weitergeleitete\w? nachricht|(?:début du )?message"
    r" (?:transféré|réexpédié)|(?:inicio del )?mensaje reenviado|doorgestuurd bericht) ?:? ?-*",
    re.I,
)
_SEPARATOR = re.compile(r"-{2,} ?[^-:]{4,40}-{2,}")
_ORIGINAL = re.compile(r"-{2,} ?original message ?-{2,}", re.I)
_WROTE = re.compile(r"On .*\bwrote:", re.S)
_QUOTE_BOX = re.compile(
    r"[^:]{1,40} (?:said|wrote):(?: ?↑.{0,40})?"
    r"|(?:Quote:? ?)?Originally [Pp]osted by .{1,60}|Quote from:? .{1,90}|Quote:"
)
_QUOTE_BOX_END = re.compile(r"Click to (?:expand|shrink)(?:\.\.\.|…)?", re.I)


def mark_replies(lines: Sequence[PostLine], is_forward: bool) -> None:
    """Changes the fates of the lines that a program wrote, and of the text that they introduce.

    In a forward, the first mail header introduces the orders themselves and not an earlier message.
    """
    _mark_quote_boxes(lines)
    fate, forwarded, at = LineFate.TEXT, False, 0
    while at < len(lines):
        line, length = lines[at], 1
        if fate in (LineFate.EARLIER, LineFate.UNSURE):
            length = 0
        elif _starts_endless_quote(lines, at):
            line.text, line.fate = line.text.removeprefix(">>> "), LineFate.TEXT
            fate, length = LineFate.UNSURE, 0
        elif line.fate != LineFate.TEXT or len(line.typed) > _LONGEST_MARK:
            length = 0
        elif _FORWARD.fullmatch(line.typed):
            length += _mail_header_length(lines, at + 1)
            fate, forwarded, is_forward = LineFate.TEXT, True, False
        elif length := _mail_header_length(lines, at):
            fate = LineFate.TEXT if is_forward else LineFate.EARLIER
            forwarded, is_forward = forwarded or is_forward, False
        elif length := _attribution_length(lines, at):
            is_marked = at + length == len(lines) or lines[at + length].fate == LineFate.QUOTED
            fate = LineFate.TEXT if is_marked else LineFate.EARLIER
        elif _SIGNATURE.fullmatch(line.typed):
            fate, length = LineFate.CHATTER, 1
        elif read_header(line.text):
            fate = LineFate.TEXT
        for mark in lines[at : at + length]:
            mark.fate = LineFate.CHATTER
        if not length and line.fate == LineFate.TEXT:
            line.fate, line.forwarded = fate, forwarded
        at += length or 1


def _starts_endless_quote(lines: Sequence[PostLine], at: int) -> bool:
    """Whether a line is Discord's `>>>`, which quotes the rest of a message. In a mail, it is one more quoted line."""
    if not lines[at].typed.startswith(">>> "):
        return False
    return not any(line.typed.startswith(">") for line in (*lines[max(at - 1, 0) : at], *lines[at + 1 : at + 2]))


def _mail_header_length(lines: Sequence[PostLine], at: int) -> int:
    """How many lines from here are the From, Date and Subject of an enclosed mail, with any separator above them."""
    first = lines[at].typed if at < len(lines) else ""
    separator = bool(_SEPARATOR.fullmatch(first))
    fields: list[tuple[str, str]] = []
    for line in lines[at + separator : at + separator + 8]:
        field = _FIELD.fullmatch(line.text[:_LONGEST_MARK])
        if not field or (fields and line.after_blank) or read_header(line.text):
            break
        fields.append((field["label"].casefold(), field["value"].strip()))
    # Only the first lines say who sent it and when, so that orders with a colon above a header stay orders.
    addressed = any(_ADDRESS.search(value) and len(value.split()) < 6 for _, value in fields[:1])
    dated = any(len(value) < 60 and _is_dated(value) for _, value in fields[1 : 4 if addressed else 2])
    labels = [label for label, _ in fields[:2]]
    english = labels in (["from", "sent"], ["from", "date"], ["from", "to"], ["from", "subject"])
    if english or (dated and (addressed or len(fields) > 2)) or (separator and len(fields) > 2 and addressed):
        return separator + len(fields)
    return int(bool(_ORIGINAL.fullmatch(first)))


def _attribution_length(lines: Sequence[PostLine], at: int) -> int:
    """How many lines from here say "On Monday, Ann wrote:". A mail program may have wrapped it onto a second."""
    first = lines[at]
    if _is_attribution(first.typed):
        return 1
    second = lines[at + 1] if at + 1 < len(lines) else None
    if second and not second.after_blank and (_is_dated(first.typed) or first.typed.startswith("On ")):
        return 2 * _is_attribution(f"{first.typed} {second.typed[:_LONGEST_MARK]}")
    return 0


def _is_attribution(text: str) -> bool:
    if not text.endswith((":", "：")) or ": " in text or read_header(text):
        return False
    return bool(_ADDRESS.search(text) or _is_dated(text) or _WROTE.fullmatch(text))


def _is_dated(text: str) -> bool:
    return bool(_CLOCK.search(text) and _YEAR.search(text))


def _mark_quote_boxes(lines: Sequence[PostLine]) -> None:
    """A quote box that is copied from a browser keeps its title. Only a long one in XenForo also keeps its end."""
    start, in_first_paragraph = None, False
    for at, line in enumerate(lines):
        if line.fate != LineFate.TEXT or len(line.typed) > _LONGEST_MARK:
            continue
        if _QUOTE_BOX_END.fullmatch(line.typed):
            for inside in lines[at if start is None else start + 1 : at]:
                inside.fate = LineFate.QUOTED
            line.fate, start, in_first_paragraph = LineFate.CHATTER, None, False
        elif _QUOTE_BOX.fullmatch(line.text) and not line.indent and not _is_attribution(line.typed):
            line.fate, start, in_first_paragraph = LineFate.CHATTER, at, True
        elif in_first_paragraph and start is not None:
            previous = lines[at - 1]
            ended = line.after_blank or previous.fate == LineFate.QUOTED or is_end(previous.text)
            in_first_paragraph = at == start + 1 or not ended
            if in_first_paragraph:
                line.fate = LineFate.EARLIER
