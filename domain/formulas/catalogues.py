"""Compiles the look-up of a catalogue's row, and the reading of its cells."""

from collections.abc import Iterable
from typing import Any

from turnledger.domain.amounts import Amount
from turnledger.domain.audience import GM
from turnledger.domain.formulas.errors import SyntaxNode
from turnledger.domain.formulas.frame import Frame
from turnledger.domain.formulas.library import Catalogue
from turnledger.domain.formulas.scope import Scope
from turnledger.domain.formulas.terms import CompiledTerm, NoOutline, Reads, Run, constant, exact, outline_of, single
from turnledger.domain.formulas.types import NUMBER, empty_value
from turnledger.domain.ids import field_name


def row_for(ranges: Iterable[tuple[int | None, int | None, str]], number: int) -> str | None:
    """The row whose lowest and highest values hold a number."""
    for low, high, row in ranges:
        if (low is None or low <= number) and (high is None or number <= high):
            return row
    return None


def look_up(scope: Scope, catalogue: Catalogue, key_node: SyntaxNode) -> CompiledTerm:
    """`TABLE[number]`: the row whose range holds the number, rounded down."""
    if not catalogue.ranges:
        return CompiledTerm(catalogue.type, scope.typed(key_node, catalogue.type).run)
    key, ranges = scope.number(key_node).run, catalogue.ranges

    def run(frame: Frame) -> str:
        number = key(frame) // 1
        frame.spend(len(ranges), key_node)
        row = row_for(ranges, number)
        if row is None:
            raise key_node.error(f"The table {catalogue.name} has no row for {number}.")
        return row

    return CompiledTerm(catalogue.type, run, catalogue.name)


def row_reader(scope: Scope, owner: CompiledTerm, node: SyntaxNode) -> Run:
    """A function that gives the row whose cell is to be read. The cells of a secret table are the GM's alone."""
    catalogue, run = scope.library.catalogues[owner.type.name], owner.run
    if catalogue.secret:
        scope.note(Reads.OTHER_FIELD)
        scope.shared.names_secret = True

    def read(frame: Frame) -> str:
        row: str | None = run(frame)
        if row is None:
            raise node.error(f"{node.text} cannot be read: there is no such {catalogue.name}.")
        if catalogue.secret:
            frame.disclose(GM, node)
        return row

    return read


def cell(scope: Scope, owner: CompiledTerm, name: str, node: SyntaxNode) -> CompiledTerm:
    """Compiles `ROW.COLUMN`. A cell's formula is read as if it stood here, and an empty cell is 0, no or none."""
    catalogue, row_of = scope.library.catalogues[owner.type.name], row_reader(scope, owner, node)
    table, column = catalogue.name, catalogue.columns[name]
    if column.stored:
        return CompiledTerm(NUMBER, lambda f: exact(getattr(getattr(f.world.tables, table)[row_of(f)], name)), name)
    if column.type:
        cells, empty = column.cells, empty_value(column.type)
        return CompiledTerm(column.type, lambda frame: cells.get(row_of(frame), empty), name)
    inner = scope.inside()
    with scope.entering(f"{table}.{name}", node):
        nodes = {row: scope.parse(source) for row, source in column.cells.items()}
        type_ = inner.compile(next(iter(nodes.values()))).type
        terms = dict.fromkeys(catalogue.rows, constant(type_, empty_value(type_)))
        terms |= {row: inner.typed(each, type_) for row, each in nodes.items()}
    explains = {row: term.explain for row, term in terms.items()}

    def run(frame: Frame) -> Any:
        return terms[row_of(frame)].run(frame)

    def working(frame: Frame) -> Amount:
        row = row_of(frame)
        return explains[row](frame) if terms[row].rolls else single(name, terms[row].run(frame))

    def outline(frame: Frame) -> str:
        if owner.rolls:
            raise NoOutline
        return outline_of(terms[row_of(frame)], frame)

    return CompiledTerm(type_, run, name, working, outline)


def cell_by_row(scope: Scope, owner: CompiledTerm, key_node: SyntaxNode, node: SyntaxNode) -> CompiledTerm:
    """`ROW[OTHER]`: the number in the column that is named like a row of another table, or 0 if there is none."""
    key, columns = scope.compile(key_node), scope.library.catalogues[owner.type.name].columns
    rows = [row for row in (key.type.words or {}).values() if field_name(row) in columns]
    cells = {row: cell(scope, owner, field_name(row), node) for row in rows}
    if not cells or any(term.type is not NUMBER for term in cells.values()):
        raise key_node.error(f"This must be a row whose name is that of a column of numbers in {owner.type.name}.")
    return CompiledTerm(
        NUMBER, lambda frame: cells[row].run(frame) if (row := key.run(frame)) in cells else 0, owner.type.name
    )
