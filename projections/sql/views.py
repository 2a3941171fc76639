"""The views that a query sees, as SQL over the cached files."""

from collections.abc import Collection, Iterator
from itertools import pairwise
from pathlib import Path

from msgspec import Struct

from turnledger.domain.ids import field_name
from turnledger.ledger_store import BranchLog
from turnledger.projections.document import Block, Document, Heading, Paragraph, Table
from turnledger.projections.sql.cache import Files, SegmentCache
from turnledger.projections.sql.event_index import as_events, events_table
from turnledger.projections.sql.segments import scan
from turnledger.projections.sql.tables import (
    EVENT_TABLES,
    FIRST,
    LAST,
    TABLES,
    Columns,
    TableLayout,
    columns,
    literal,
    quoted,
    table_of,
)

ALL = "all_"
_ABOUT = {
    "events": "Every event in effect.",
    "orders": "Every order filed, and what became of it.",
    "rolls": "Every roll.",
    "outcomes": "Every fact that the rules made, computed fields included.",
    "changes": "Every change to a field, or to one key of a map.",
    "rulings": "The GM's rulings.",
    "phases": "Each phase that was resolved.",
    "notes": "The GM's notes.",
    "questions": "What was left to the GM, and how it was settled.",
    "branches": "The branches.",
    "history": "All branches' events, including those that were undone.",
}
_STORED = ("command", "stored_on", "position")
_EVENTS = {name: type for name, type in TABLES["events"].items() if name not in _STORED}
_COLUMNS = {
    **TABLES,
    "events": _EVENTS,
    "questions": TABLES["questions"] | columns("answer settled_turn:INTEGER"),
    "branches": columns("name parent canon:BOOLEAN fork_turn:INTEGER open_turn:INTEGER head created_at:TIMESTAMP"),
    "history": columns("branch undone:BOOLEAN inherited:BOOLEAN position:BIGINT command") | _EVENTS,
}


class ViewSchema(Struct):
    name: str
    about: str
    columns: Columns


def _free(name: str, taken: Collection[str]) -> str:
    """A name for a view or column, with an underscore added if it is taken."""
    return f"{name}_" if name in taken else name


def _kinds(layout: TableLayout) -> dict[str, str]:
    """Each kind of entity by the name of its view."""
    names = {field_name(kind): kind for kind in layout.kinds}
    taken = {*_ABOUT, *(ALL + name for name in (*_ABOUT, *names))}
    return {_free(name, taken): kind for name, kind in names.items()}


def _fields(layout: TableLayout, kind: str) -> dict[str, str]:
    """A kind's stored columns by their names in its view."""
    return {
        _free(name, ("turn", "branch")): name for name in layout.tables[table_of(kind)] if name not in (FIRST, LAST)
    }


def schema(layout: TableLayout) -> list[ViewSchema]:
    """Every view, apart from the `all_` ones that span branches."""
    views = [ViewSchema(name, about, _COLUMNS[name]) for name, about in _ABOUT.items()]
    for name, kind in _kinds(layout).items():
        types = {shown: layout.tables[table_of(kind)][stored] for shown, stored in _fields(layout, kind).items()}
        views.append(ViewSchema(name, f"Each {kind}, as each turn left it.", {"turn": "INTEGER", **types}))
    return views


def view_names(layout: TableLayout) -> list[str]:
    names = [*_ABOUT, *_kinds(layout)]
    return [*names, *(ALL + name for name in names if name != "history")]


def schema_document(views: list[ViewSchema]) -> Document:
    blocks: list[Block] = [Paragraph(f"Each view but history has a twin, {ALL}NAME, with every branch and its name.")]
    for view in views:
        blocks += [Heading(view.name), Paragraph(view.about), Table(("", ""), list(view.columns.items()))]
    return Document("", blocks)


class ViewBuilder:
    """Writes the SQL of some views of a branch, loading the cache as needed. `paths` are the files used.

    `details` says which of the events' `text` and `data` are needed.
    """

    def __init__(self, cache: SegmentCache, log: BranchLog, names: Collection[str], details: Collection[str]) -> None:
        self.cache, self.layout, self.kinds = cache, cache.layout, _kinds(cache.layout)
        self.events_table = events_table(details, cache.has_any)
        self.paths: set[Path] = set()
        twins = {name: name.removeprefix(ALL) for name in names if name not in self.kinds and name.startswith(ALL)}
        own = [name for name in names if name not in twins and name not in ("history", "branches")]
        others = [*twins.values(), *(["events"] if "history" in names else [])]
        ledger = cache.ledger
        self.logs = {log.branch: log}
        if others or "branches" in names:
            self.logs = {name: self.logs.get(name) or ledger.log(name) for name in ledger.branches()}
        self.files = {
            name: self._files(each, [*others, *own] if each is log else others) for name, each in self.logs.items()
        }
        self.selects = {name: self._select(name, self.files[log.branch]) for name in own}
        for name, base in twins.items():
            self.selects[name] = self._twin(base)
        if "branches" in names:
            self.selects["branches"] = self._branches()
        if "history" in names:
            self.selects["history"] = _union(part for each in self.logs.values() for part in self._history(each))

    def statements(self) -> list[str]:
        return [f"CREATE VIEW {quoted(name)} AS {select}" for name, select in self.selects.items()]

    def _table(self, view: str) -> str:
        if view == "events":
            return self.events_table
        return table_of(self.kinds[view]) if view in self.kinds else view

    def _files(self, log: BranchLog, views: list[str], after: int = 0) -> Files:
        tables = {self._table(view) for view in views if view != "branches"}
        files = self.cache.files(log, tables, after) if tables else {}
        self.paths.update(path for paths in files.values() for path in paths)
        return files

    def _source(self, table: str, files: Files) -> str:
        nothing = ", ".join(f"NULL::{type} AS {quoted(name)}" for name, type in self.layout.tables[table].items())
        source = scan(files[table]) if files[table] else f"(SELECT {nothing} WHERE false)"
        return as_events(table, source) if EVENT_TABLES.get(table) else source

    def _select(self, view: str, files: Files) -> str:
        source = self._source(self._table(view), files)
        if view in self.kinds:
            fields = _fields(self.layout, self.kinds[view])
            listed = ", ".join(f"{quoted(stored)} AS {quoted(shown)}" for shown, stored in fields.items())
            turns = f"SELECT unnest(generate_series({quoted(FIRST)}, {quoted(LAST)})) AS turn, {listed} FROM {source}"
            return f"SELECT * REPLACE (if(turn = {self.layout.setup_turn}, 0, turn)::INTEGER AS turn) FROM ({turns})"
        if view == "questions":
            # A question's row is followed by its answer, its lapse, or its lapse and then a late answer.
            late = "lead(status) OVER w = 'lapsed' AND lead(status, 2) OVER w = 'answered'"
            status, ruling, answer, turn = (
                f"if({late}, lead({column}, 2) OVER w, lead({column}) OVER w)"
                for column in ("status", "ruling", "text", "turn")
            )
            return (
                f"SELECT * REPLACE (coalesce({status}, status) AS status, {ruling} AS ruling),"
                f" {answer} AS answer, {turn} AS settled_turn FROM {source} AS q"
                " WINDOW w AS (PARTITION BY id ORDER BY turn, seq) QUALIFY q.status = 'open' ORDER BY turn, seq"
            )
        return f"SELECT {', '.join(map(quoted, _COLUMNS[view]))} FROM {source}"

    def _twin(self, view: str) -> str:
        if view == "branches":
            return f"SELECT name AS branch, * FROM ({self._branches()})"
        return _union(
            f"SELECT {literal(name)} AS branch, * FROM ({self._select(view, files)})"
            for name, files in self.files.items()
        )

    def _branches(self) -> str:
        def row(log: BranchLog) -> str:
            branch = log.catalogue.branches[log.branch]
            fork = log.at(branch.fork_position).turn if branch.fork_position else 0
            fork_turn = None if branch.parent is None else self.layout.shown_turn(fork)
            values = (log.branch, branch.parent, log.is_canon, fork_turn, log.head.turn, log.head.hash)
            return "SELECT " + ", ".join(
                f"{'NULL' if value is None else literal(str(value))}::{type} AS {name}"
                for value, (name, type) in zip((*values, branch.created_at), _COLUMNS["branches"].items(), strict=True)
            )

        return _union(map(row, self.logs.values()))

    def _history(self, log: BranchLog) -> Iterator[str]:
        def part(files: Files, undone: bool, after: int) -> str:
            name, events = literal(log.branch), ", ".join(map(quoted, _EVENTS))
            return (
                f'SELECT {name} AS branch, {undone} AS undone, stored_on <> {name} AS inherited, "position", command,'
                f' {events} FROM {self._source(self.events_table, files)} WHERE "position" > {after}'
            )

        yield part(self.files[log.branch], False, 0)
        # What an undo took back was in effect just before it, so it is read from the log as that then stood.
        for start, end in pairwise([1, *(position for position, _ in log.undos)]):
            if start < end and not log.in_effect(end - 1):
                kept = next((at for at in range(end - 1, start - 1, -1) if log.in_effect(at)), start - 1)
                past = BranchLog(log.store, log.catalogue, log.branch, log.at(end - 1))
                yield part(self._files(past, ["events"], kept), True, kept)


def _union(selects: Iterator[str]) -> str:
    return " UNION ALL ".join(selects)
