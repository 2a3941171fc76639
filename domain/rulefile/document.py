"""A rule file's TOML, read section by section, with every mistake collected and given its line and column."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any, TypeVar

from turnledger.domain import limits
from turnledger.domain.errors import Illegal, Problem, Refusal
from turnledger.domain.formulas.errors import FormulaError, Source
from turnledger.domain.ids import field_name
from turnledger.domain.schema.values import quoted, unknown
from turnledger.domain.toml import KeyPath

T = TypeVar("T")
SHEET = "@sheet"
"""The first part of the path of a sheet's cell. The second is its file and row."""
_SORTS = {str: "text in quotes", int: "a whole number", bool: "true or false", list: "a list", dict: "a table"}


class Mistakes:
    """The problems of one file. `broken` are names whose declarations failed, so that their uses need no report."""

    def __init__(self, file: str, text: str, key_lines: dict[KeyPath, int]) -> None:
        self.file, self._lines, self._key_lines = file, text.split("\n"), key_lines
        self._found: dict[Problem, tuple[int, int]] = {}
        self.broken: set[str] = set()

    def add(self, path: KeyPath, message: str) -> None:
        key = next((part for part in reversed(path) if isinstance(part, str)), "")
        self._note(message, path, *self._find(path, key, 0, within=1))

    def add_formula(self, error: FormulaError) -> None:
        words = re.findall(r"[\w-]+", error.source.text[error.start : error.end])
        if self.broken.isdisjoint(map(field_name, words[:1] + words[-1:])):
            self._note(error.message, error.source.path, *self._position(error))

    def where(self, error: FormulaError) -> str:
        return self._where(error.source.path, *self._position(error))

    @contextmanager
    def at(self, path: KeyPath, name: str = "") -> Iterator[None]:
        """Notes a mistake in the block, and goes on after it. `name` is what the block declares."""
        try:
            yield
        except FormulaError as error:
            self.add_formula(error)
        except Illegal as error:
            self.add(path, str(error))
        else:
            return
        self.broken.update(filter(None, [name]))

    def refuse_if_any(self) -> None:
        if self._found:
            raise Refusal(sorted(self._found, key=self._found.__getitem__))

    def _note(self, message: str, path: KeyPath, line: int, column: int) -> None:
        self._found[Problem(message, self._where(path, line, column))] = line, column
        if len(self._found) >= limits.RULE_MISTAKES or message.startswith("Written out in full"):
            self.refuse_if_any()

    def _where(self, path: KeyPath, line: int, column: int) -> str:
        if path[:1] == (SHEET,):
            return str(path[1])
        return f"{self.file}:{line}:{column}" if line else self.file

    def _position(self, error: FormulaError) -> tuple[int, int]:
        source = error.source
        before = source.text[: error.start]
        row, indent = before.count("\n"), len(before.rpartition("\n")[2])
        line, column = self._find(source.path, source.text.split("\n")[row], source.line + row, within=3)
        return line, column + indent

    def _find(self, path: KeyPath, text: str, skip: int, within: int) -> tuple[int, int]:
        """The line and column of some text that stands `skip` or a few more lines below a key."""
        while path and path not in self._key_lines:
            path = path[:-1]
        first = self._key_lines.get(path, 0)
        for number in range(first + skip, first + skip + within) if first else ():
            line = self._lines[number - 1] if number <= len(self._lines) else ""
            key = re.search(rf"{re.escape(str(path[-1]))}[\"']?\s*=", line) if within > 1 and number == first else None
            for spelling in (text, text.replace('"', '\\"')):
                if (column := line.find(spelling, key.end() if key else 0)) >= 0:
                    return number, column + 1
        return first, 1


class Section:
    """One TOML table. Its keys are read whatever their case and spacing. A wrong value counts as left out."""

    def __init__(self, values: dict[str, Any], path: KeyPath, mistakes: Mistakes) -> None:
        self.values, self.path, self.mistakes = values, path, mistakes
        self._keys: dict[str, str] = {}
        for key in values:
            if self._keys.setdefault(field_name(key), key) != key:
                mistakes.add((*path, key), f"{quoted(key)} is given twice.")

    def __contains__(self, key: str) -> bool:
        return key in self._keys

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)

    def typed_key(self, key: str) -> str:
        """A key as the file spells it."""
        return self._keys.get(key, key)

    def path_of(self, key: str) -> KeyPath:
        return (*self.path, self.typed_key(key))

    def report(self, key: str, message: str | Illegal) -> None:
        """Notes a mistake at a key, or with no key, at the table itself."""
        self.mistakes.add(self.path_of(key) if key else self.path, str(message))

    def reading(self, key: str, name: str = "") -> Any:
        return self.mistakes.at(self.path_of(key), name)

    def expect(self, what: str, known: Iterable[str]) -> None:
        known = list(known)
        for key in self:
            if key not in known:
                self.report(key, unknown(f"key of {what}", self.typed_key(key), known))

    def raw(self, key: str, default: Any = None) -> Any:
        return self.values[self._keys[key]] if key in self._keys else default

    def get(self, key: str, sort: type[T], default: T) -> T:
        value = self.raw(key, default)
        if type(value) is not sort:
            self.report(key, f"{key} takes {_SORTS[sort]}.")
            return default
        return value

    def whole(self, key: str, default: int, least: int, most: int = limits.NUMBER) -> int:
        value = self.get(key, int, default)
        if type(self.raw(key, None)) is int and not least <= value <= most:
            self.report(key, f"{key} is from {least:,} to {most:,}.")
            return default
        return value

    def prose(self, key: str = "about") -> str:
        return " ".join(self.get(key, str, "").split())

    def words(self, key: str) -> list[str]:
        """One text, or a list of them."""
        value = self.raw(key, [])
        words = [value] if isinstance(value, str) else value
        if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
            self.report(key, f"{key} takes text in quotes, or a list of such.")
            return []
        return words

    def choice(self, key: str, choices: dict[str, T], default: T) -> T:
        word = self.get(key, str, "")
        if word and field_name(word) not in choices:
            self.report(key, unknown(f"value of {key}", word, choices))
        return choices.get(field_name(word), default)

    def section(self, key: str) -> "Section":
        return Section(self.get(key, dict, {}), self.path_of(key), self.mistakes)

    def sections(self, key: str, most: int) -> dict[str, "Section"]:
        """The tables under a key, such as each `[actions.NAME]`, by name."""
        outer = self.section(key)
        if len(outer) > most:
            self.report(key, f"A rule file has at most {most:,} {key}.")
            self.mistakes.refuse_if_any()
        return {name: outer.section(name) for name in outer if outer.check_name(name)}

    def check_name(self, key: str, taken: Iterable[str] = ()) -> bool:
        """Whether a key will do as a name in formulas. Reports it if not."""
        if not key or key[0].isdigit() or len(key) > limits.NAME_LENGTH:
            self.mistakes.add(self.path_of(key), f"A name starts with a letter, and has at most {limits.NAME_LENGTH}.")
        elif key in taken:
            self.report(key, f"The name {quoted(key)} is taken. Choose another.")
        else:
            return True
        self.mistakes.broken.add(key)
        return False

    def formula(self, key: str) -> Source | None:
        """A number, true or false, or the text of a formula, which may start with `=` as in a spreadsheet."""
        value = self.raw(key)
        if isinstance(value, list | dict):
            self.report(key, f"{key} takes a number, or a formula in quotes.")
            return None
        return None if value is None else Source(formula_text(value), self.path_of(key))

    def lines(self, key: str) -> list[Source]:
        """Text of one or more lines, or a list of lines."""
        single = isinstance(self.raw(key), str)
        path = self.path_of(key)
        return [Source(text, path if single else (*path, place)) for place, text in enumerate(self.words(key))]


def formula_text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:f}" if isinstance(value, Decimal) else str(value).removeprefix("=").lstrip(" ").rstrip()
