"""Reads TOML 1.1, and finds the line of every key and table, which the parser does not keep."""

import re
from contextlib import suppress
from decimal import Decimal
from typing import Any

import tomli

from turnledger.domain import limits
from turnledger.domain.errors import Problem, Refusal

KeyPath = tuple[str | int, ...]

_TOKEN = re.compile(
    r'''"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{0,5}|"(?:[^"\\\n]++|\\.)*+"?'''
    r"""|'''(?:[^']++|'(?!''))*+'{0,5}|'[^'\n]*+'?"""
    r"""|#.*|[\n\[\]{},=.]|[^\s\[\]{},=.#"']+"""
)
_ADVICE = {
    r"[“”‘’„]": 'Use straight quotes ("), not curly ones.',
    r"[\xa0\u200b\u202f\ufeff]": "The line holds an invisible character or a no-break space. Type it again.",
    r"= *0\d": 'Put quotes round a value that starts with a zero: "0101".',
    r"= *-?\d{1,3}[, ]\d": "Write numbers like 200000, 200_000 or 8.5.",
    r"= *(?i:true|false|yes|no)\b(?<!true)(?<!false)": "Write true or false, in lower case.",
    r"\\": "In a path, write / in place of a backslash.",
    r"= *(?!true|false)[^\W\d]": "Put quotes round text.",
}


def read_toml(name: str, text: str) -> tuple[dict[str, Any], dict[KeyPath, int]]:
    """The document, with Decimals for floats and text for dates, and the line at which each path starts."""
    text = re.sub(r"\r\r?\n|\r", "\n", text).rstrip("\x1a")
    # Pasting from a web page brings no-break spaces and invisible marks, which TOML allows only in strings.
    text = re.sub(r"""("(?:[^"\\\n]++|\\.)*+"?|'[^'\n]*+'?)|[\xa0\u202f\u200b\ufeff]""", _respace, text)
    lines = _KeyLocator(name).scan(text)
    try:
        document = tomli.loads(text, parse_float=Decimal)
    except tomli.TOMLDecodeError as error:
        raise Refusal(_explain(name, text, str(error))) from None
    except (ValueError, ArithmeticError):
        raise Refusal(Problem(f"A number here is too large. The largest is {limits.NUMBER:,}.", name)) from None
    bad: list[KeyPath] = []
    document = _checked(document, (), bad)
    if bad:
        message = f"This must be an ordinary number, no larger than {limits.NUMBER:,}."
        raise Refusal(Problem(message, f"{name}:{lines.get(path, 1)}") for path in bad)
    return document, lines


def _respace(match: re.Match[str]) -> str:
    return match[1] or (" " if match[0].isspace() else "")


def _explain(name: str, text: str, error: str) -> Problem:
    """The parser's error, with the line that it is about and advice for the usual slips."""
    cause, _, place = error.rpartition(" (at ")
    lines = text.rstrip().split("\n")
    number = min(int(found[1]), len(lines)) if (found := re.match(r"line (\d+)", place)) else len(lines)
    line = lines[number - 1].strip()[:200]
    advice = next((f" {advice}" for pattern, advice in _ADVICE.items() if re.search(pattern, line)), "")
    if cause.startswith(("Cannot", "Duplicate")):
        advice = " Each key and [table] may be given only once."
    return Problem(f"This is not valid TOML ({cause[:200]}): `{line}`.{advice}", f"{name}:{number}")


def _checked(value: Any, path: KeyPath, bad: list[KeyPath]) -> Any:
    """The value with its dates as text. Adds the path of each number that is out of range to `bad`."""
    if isinstance(value, dict):
        return {key: _checked(item, (*path, key), bad) for key, item in value.items()}
    if isinstance(value, list):
        return [_checked(item, (*path, at), bad) for at, item in enumerate(value)]
    # Python refuses to spell a very long integer, which TOML can give in hexadecimal.
    huge = isinstance(value, int) and abs(value) > 10**30
    if huge or (isinstance(value, Decimal) and (not value.is_finite() or abs(value.adjusted()) > 30)):
        bad.append(path)
    return value.isoformat() if hasattr(value, "isoformat") else value


class _KeyLocator:
    """Finds the line of each key. It runs before the parser, to refuse nesting that would overwhelm it."""

    def __init__(self, name: str) -> None:
        self.name, self.line = name, 1
        self.lines: dict[KeyPath, int] = {}
        self.lengths: dict[KeyPath, int] = {}

    def scan(self, text: str) -> dict[KeyPath, int]:
        table: KeyPath = ()
        value: KeyPath | None = None
        keys: list[str] = []
        brackets: list[tuple[str, KeyPath]] = []
        header = 0
        for token in (match[0] for match in _TOKEN.finditer(text)):
            inner, parent = brackets[-1] if brackets else ("", table)
            if token == "\n":
                if not brackets:
                    value, keys, header = None, [], 0
            elif token[0] in "#.":
                pass
            elif token == ",":
                value = None
            elif token in "]}":
                if brackets:
                    value = brackets.pop()[1]
                elif keys:
                    table, keys = self.table(keys, is_array=header == 2), []
            elif value is None and inner != "[":
                if token == "[":
                    header += 1
                elif token == "=":
                    value, keys = self.note(parent, *keys), []
                else:
                    keys.append(_key(token))
                    self.check_depth(len(keys))
            else:
                value = value or self.item(parent)
                if token in "[{":
                    brackets.append((token, value))
                    value = None
                    self.check_depth(len(brackets))
            self.line += token.count("\n")
        return self.lines

    def table(self, keys: list[str], is_array: bool) -> KeyPath:
        path: KeyPath = ()
        for key in keys:
            if path in self.lengths:
                path = (*path, self.lengths[path] - 1)
            path = self.note(path, key)
        return self.item(path) if is_array else path

    def item(self, array: KeyPath) -> KeyPath:
        self.lengths[array] = self.lengths.get(array, 0) + 1
        return self.note(array, self.lengths[array] - 1)

    def note(self, path: KeyPath, *keys: str | int) -> KeyPath:
        for key in keys:
            path = (*path, key)
            self.lines.setdefault(path, self.line)
        self.check_depth(len(path))
        return path

    def check_depth(self, depth: int) -> None:
        if depth > limits.NESTING:
            message = f"This is not TOML, or is nested more than {limits.NESTING} deep."
            raise Refusal(Problem(message, f"{self.name}:{self.line}"))


def _key(token: str) -> str:
    if token[0] in "\"'":
        with suppress(tomli.TOMLDecodeError):
            return str(tomli.loads(f"key = {token}")["key"])
    return token
