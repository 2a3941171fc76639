"""Comments in orders and rulings. A comment is its writer's alone, so it is cut off before the line is read."""

import re

# `#3` is a number and `#b22222` a colour. A backslash before any mark keeps it as text.
_MARK = r"\#(?=\s)|(?<!\S)\#(?!\d|(?:[0-9a-f]{6}|(?=[a-f]*\d)[0-9a-f]{3})\b)|(?<!\S)//|<!--|＃(?!\d)"
_COMMENT = re.compile(rf"(?<!\\)(?:{_MARK})", re.IGNORECASE)
_ESCAPED = re.compile(r"\\(?=#|//|<!--|＃)")


def split_comment(line: str) -> tuple[str, str]:
    """The line up to its comment, and the comment with its mark."""
    found = _COMMENT.search(line)
    return (line[: found.start()].rstrip(), line[found.start() :]) if found else (line, "")


def strip_comment(line: str) -> str:
    """The line without its comment."""
    return split_comment(line)[0]


def escape_comment_marks(text: str) -> str:
    """The text, written so that none of it is taken for a comment."""
    return _COMMENT.sub(r"\\\g<0>", text)


def unescape_comment_marks(text: str) -> str:
    """Free text as its writer meant it: `\\#` stands for `#`."""
    return _ESCAPED.sub("", text)
