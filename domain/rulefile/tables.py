"""Reads a rule file's `[numbers]` and `[tables]`."""

import re
from collections.abc import Mapping
from decimal import Decimal
from itertools import pairwise
from typing import Any

from msgspec import Struct, defstruct, field

from turnledger.domain import limits
from turnledger.domain.errors import Illegal
from turnledger.domain.formulas.errors import Source
from turnledger.domain.formulas.library import Catalogue, Column
from turnledger.domain.formulas.terms import exact
from turnledger.domain.formulas.types import NUMBER, TEXT, TRUTH, Type
from turnledger.domain.ids import field_name, slug
from turnledger.domain.rulefile.document import SHEET, Section, formula_text
from turnledger.domain.schema.shapes import Choice
from turnledger.domain.schema.values import quoted

TableRow = dict[str, Source]
"""A row's cells that are not empty, by column."""
Interval = tuple[int | None, int | None]
SHEET_FILE = re.compile(r"[^\n|]+\.(?:csv|tsv|xls[xm]?|ods)(?: *#[^\n|]*)?", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?\d{1,3}(?:,\d{3}){1,4}|[-+]?\d{1,15}(?:\.\d{1,6})?")
_WHOLE = r"([-+]?\d{1,15})"
_TRUTHS = {"yes": True, "true": True, "no": False, "false": False}


def read_span(text: str) -> Interval:
    """Reads `5`, `1-3`, `-3 to -1`, `8+`, `8 or more` or `-4 or less`."""
    plain = re.sub("[−–]", "-", text.strip().lower())
    if found := re.fullmatch(rf"{_WHOLE}(?:\s*(?:-|to|\.\.)\s*{_WHOLE})?", plain):
        low, high = int(found[1]), int(found[2] or found[1])
        if low <= high:
            return low, high
    if found := re.fullmatch(rf"{_WHOLE}\s*(?:(\+|or more|and up)|or less)", plain):
        return (int(found[1]), None) if found[2] else (None, int(found[1]))
    raise Illegal(f"{quoted(text)} is not a range. Write it like 5, 1-3, -3 to -1, 8 or more, or -4 or less.")


def check_spans(spans: Mapping[str, Interval], gaps_allowed: bool = False) -> None:
    ordered = sorted(spans.items(), key=lambda pair: (pair[1][0] is not None, pair[1][0] or 0))
    for (first, (_, end)), (second, (start, _)) in pairwise(ordered):
        if end is None or start is None or start <= end:
            raise Illegal(f"The ranges of {quoted(first)} and {quoted(second)} overlap.")
        if start > end + 1 and not gaps_allowed:
            raise Illegal(f"No row has {end + 1}, which lies between {quoted(first)} and {quoted(second)}.")


def new_catalogue(name: str, rows: list[str]) -> Catalogue:
    for row in rows:
        if not slug(row) or len(row) > limits.NAME_LENGTH:
            raise Illegal(f"{quoted(row)} will not do for a row's name.")
    words = {slug(row): row for row in rows}
    if len(words) < len(rows):
        twice = next(row for row in rows if rows.count(row) > 1 or words[slug(row)] != row)
        raise Illegal(f"Two rows are called {quoted(twice)}.")
    if not 0 < len(rows) <= limits.LIST_ITEMS:
        raise Illegal(f"A table has 1 to {limits.LIST_ITEMS:,} rows.")
    return Catalogue(name, rows, Choice(lambda _: rows, _other_numbers(words)), Type("word", name, words))


def _other_numbers(words: dict[str, str]) -> dict[str, str]:
    """The plural of each row's name, or its singular, so that players may write `1 army` and `2 armies`."""
    endings = (("", "s"), ("", "es"), ("y", "ies"), ("man", "men"))
    spellings = {
        key.removesuffix(old) + new: row
        for key, row in words.items()
        for pair in endings
        for old, new in (pair, pair[::-1])
        if key.endswith(old) and key != old
    }
    return {spelling: row for spelling, row in spellings.items() if spelling not in words}


class TableReader:
    """Reads numbers and tables. `cells` keeps the rows as written, for the rulebook and for cells with effects."""

    def __init__(self, sheets: Mapping[str, list[list[str]]], secret: set[str]) -> None:
        self.sheets, self.secret = sheets, secret
        self.catalogues: dict[str, Catalogue] = {}
        self.cells: dict[str, dict[str, TableRow]] = {}
        self.secret_numbers: dict[str, Any] = {}
        self.settings: list[tuple[str, Any, Any]] = []
        """The fields of the campaign's tables, which a setup or a house rule may override."""

    def read_numbers(self, section: Section, taken: set[str]) -> None:
        for name in section:
            value = section.raw(name)
            if not section.check_name(name, taken):
                continue
            taken.add(name)
            if not isinstance(value, int | Decimal) or not -limits.NUMBER <= value <= limits.NUMBER:
                section.report(name, f"{name} is a number, or true or false. A formula goes under [formulas].")
                section.mistakes.broken.add(name)
            elif name in self.secret:
                self.secret_numbers[name] = value if isinstance(value, bool) else exact(value)
            else:
                self.settings.append((name, type(value), value))

    def read_tables(self, section: Section, taken: set[str]) -> None:
        for name in section:
            if section.check_name(name, taken):
                taken.add(name)
                with section.reading(name, name):
                    self._read_table(name, self._rows(section, name))
        for name, rows in self.cells.items():
            columns = dict.fromkeys(column for row in rows.values() for column in row)
            catalogue = self.catalogues[name]
            for column in columns:
                cells = {key: row[column] for key, row in rows.items() if column in row}
                catalogue.columns[column] = self._column(catalogue, column, cells)
            self._store_numbers(catalogue)

    def _rows(self, section: Section, name: str) -> list[TableRow]:
        given, path = section.raw(name), section.path_of(name)
        if isinstance(given, list):
            return [{"name": Source(word.strip(), path)} for word in section.words(name)]
        if isinstance(given, dict):
            if not all(isinstance(row, dict) for row in given.values()):
                raise Illegal("Give each row its cells, as in Pikemen = { cost = 6 }.")
            return [
                {"name": Source(key, (*path, key))}
                | {field_name(column): Source(formula_text(cell), (*path, key, column)) for column, cell in row.items()}
                for key, row in given.items()
            ]
        if not isinstance(given, str):
            raise Illegal("A table is a list of names, rows of cells parted by |, or the name of a sheet.")
        if SHEET_FILE.fullmatch(given.strip()):
            if given.strip() not in self.sheets:
                raise Illegal(f"The sheet {quoted(given)} did not come with the rule file.")
            sheet = enumerate(self.sheets[given.strip()], start=1)
            return _grid([[Source(cell, (SHEET, f"{given}:{row}")) for cell in cells] for row, cells in sheet])
        lines = [(row, line.strip()) for row, line in enumerate(given.split("\n"))]
        return _grid([[Source(cell.strip(), path, row) for cell in _split(line)] for row, line in lines])

    def _read_table(self, name: str, rows: list[TableRow]) -> None:
        names = []
        for row in rows:
            label = row.pop("name", None) or row.get("range")
            if label is None:
                raise Illegal("Each row needs a name, or a range.")
            names.append(label.text if label is not row.get("range") else re.sub(r"(?<!\d)[-−–]", "minus ", label.text))
        catalogue = new_catalogue(name, names)
        spans = {key: read_span(row["range"].text) for key, row in zip(names, rows, strict=True) if "range" in row}
        check_spans(spans)
        catalogue.ranges = [(*span, key) for key, span in spans.items()]
        catalogue.secret = name in self.secret
        self.catalogues[name], self.cells[name] = catalogue, dict(zip(names, rows, strict=True))

    def _column(self, catalogue: Catalogue, name: str, cells: dict[str, Source]) -> Column:
        """A column of numbers, of yes and no, or of one table's rows, if all its cells agree; else one of formulas."""
        texts = {row: source.text for row, source in cells.items()}
        if name in ("about", "range"):
            return Column(TEXT, texts)
        if all(_NUMBER.fullmatch(text.replace("−", "-")) for text in texts.values()):
            numbers = {row: exact(text.replace("−", "-").replace(",", "")) for row, text in texts.items()}
            return Column(NUMBER, numbers, stored=not catalogue.secret)
        if all(text.lower() in _TRUTHS for text in texts.values()):
            return Column(TRUTH, {row: _TRUTHS[text.lower()] for row, text in texts.items()})
        for other in sorted(self.catalogues.values(), key=lambda each: each.name != name):
            words = other.type.words or {}
            if all(slug(text) in words and not re.search(r"[-+*/<>=()]\s|^\d", text) for text in texts.values()):
                return Column(other.type, {row: words[slug(text)] for row, text in texts.items()})
        return Column(None, cells)

    def _store_numbers(self, catalogue: Catalogue) -> None:
        columns = {name: column.cells for name, column in catalogue.columns.items() if column.stored}
        if not columns:
            return
        sorts = {
            name: int if all(type(n) is int for n in cells.values()) else Decimal for name, cells in columns.items()
        }
        row_type: Any = defstruct("Row", list(sorts.items()), frozen=True)
        rows = {
            row: row_type(*(_setting(sorts[name], cells.get(row, 0)) for name, cells in columns.items()))
            for row in sorted(catalogue.rows)
        }
        self.settings.append((catalogue.name, dict[str, row_type], field(default_factory=rows.copy)))

    def struct(self, base: type[Struct] | None) -> type[Struct]:
        return defstruct("Tables", self.settings, bases=(base or Struct,), frozen=True, kw_only=True)


def _setting(sort: type, number: Any) -> int | Decimal:
    return int(number) if sort is int else Decimal(number.numerator) / number.denominator


def _split(line: str) -> list[str]:
    """The cells of a line of a grid. A Markdown table's outer bars and rule are passed over, and so is a comment."""
    if not line.strip("|-:+ ") or line.startswith("#"):
        return []
    inner = line[1:].removesuffix("|") if line.startswith("|") else line
    return re.split(r"\|(?![^{}]*\})", inner)


def _grid(lines: list[list[Source]]) -> list[TableRow]:
    """Rows from lines of cells. The first line that has several cells names the columns."""
    lines = [line for line in lines if any(cell.text for cell in line)]
    start = next((at for at, line in enumerate(lines) if sum(bool(cell.text) for cell in line) > 1), 0)
    if not lines:
        raise Illegal("This table is empty.")
    header = [field_name(cell.text) for cell in lines[start]]
    if "name" not in header and header[0] != "range":
        header[0] = "name"
    named = [column for column in header if column]
    if len(set(named)) < len(named) or len(named) > limits.CUSTOM_FIELDS or any(name[0].isdigit() for name in named):
        raise Illegal(
            f"A table's columns have different names, which start with a letter. At most {limits.CUSTOM_FIELDS}."
        )
    rows = []
    for line in lines[start + 1 :]:
        cells = [(column, cell) for column, cell in zip([*header, *[""] * len(line)], line, strict=False)]
        filled = [(column, cell) for column, cell in cells if cell.text not in ("", "-", "–", "—")]
        for column, cell in filled:
            if not column:
                raise cell.as_node().error("This cell is in no column. Count the bars in its row.")
        rows.append(dict(filled))
    return rows
