"""Compiles the formulas in a kind's fields: computed fields, starts and bounds."""

from collections.abc import Callable, Collection
from decimal import Decimal
from functools import cache
from typing import Annotated, Any

from msgspec.structs import replace

from turnledger.domain import limits
from turnledger.domain.amounts import Amount, tidy
from turnledger.domain.audience import GM, OWN, PUBLIC
from turnledger.domain.engine.world import World
from turnledger.domain.formulas.errors import FormulaError, Source, SyntaxNode
from turnledger.domain.formulas.frame import Frame
from turnledger.domain.formulas.library import CompiledField
from turnledger.domain.formulas.scope import Scope
from turnledger.domain.formulas.terms import CompiledTerm, Number, Reads, exact
from turnledger.domain.formulas.types import NUMBER, Type
from turnledger.domain.rulefile.kinds import FieldSpec, KindSpec
from turnledger.domain.rulefile.program import Bounds, Program, rule_frame
from turnledger.domain.rulings.fields import FINEST
from turnledger.domain.schema.entities import Entity, Formula
from turnledger.domain.schema.shapes import Ref, Shape, shape_of
from turnledger.domain.schema.values import within_range

_WIDTH = {GM: 0, OWN: 1, PUBLIC: 2}


def fitted(amount: Amount, shape: Shape) -> Amount:
    """An amount rounded down to what a field can hold."""
    return amount if type(amount.value) is int else amount.down(FINEST if shape.sort == "decimal" else 1)


def field_value(value: Any, shape: Shape) -> Any:
    """A formula's value as an entity holds it."""
    if shape.is_number:
        number = fitted(Amount(value, ()), shape).value
        return number if shape.sort == "whole" else tidy(number)
    if shape.sort == "list":
        return tuple(dict.fromkeys(field_value(item, shape.parts[0]) for item in value or () if item is not None))
    if shape.sort == "map":
        return {key: field_value(item, shape.parts[1]) for key, item in (value or {}).items()}
    return value or "" if shape.sort == "text" and not shape.optional else value


def check_magnitude(number: Number, node: SyntaxNode) -> None:
    if not -limits.NUMBER <= number <= limits.NUMBER:
        raise node.error(f"A field holds at most {limits.NUMBER:,}.")


def clamped_value(number: Number, shape: Shape) -> Any:
    """A formula's number as an entity holds it, and within the field's range."""
    return field_value(exact(within_range(shape, Decimal(field_value(number, shape)))), shape)


def declare_computed(program: Program, kind: KindSpec) -> None:
    """Lets formulas name a kind's computed fields, before any of them has been compiled."""
    for name, group in kind.groups.items():
        program.library.groups[kind.name, name] = group
    for field in kind.fields.values():
        if field.formula:
            program.library.computed[kind.name, field.name] = _compiler(program, kind, field)


def _compiler(program: Program, kind: KindSpec, field: FieldSpec) -> Callable[[SyntaxNode], CompiledField]:
    @cache
    def compiled() -> CompiledField:
        outer = program.root.shared.reads
        try:
            return _compile(program, kind, field)
        finally:
            program.root.shared.reads = outer

    def compile_field(node: SyntaxNode) -> CompiledField:
        with program.root.entering(f"{kind.name}.{field.name}", node):
            return compiled()

    return compile_field


def _field_term(program: Program, scope: Scope, field: FieldSpec, source: Source, wanted: Type | None) -> CompiledTerm:
    """Compiles one of a field's formulas. If it is declared for `each` row, the table's name stands for the row."""
    if field.row is None:
        return program.compile(scope, source, wanted)
    (catalogue, row), variable = field.row, scope.new_variable(field.row[0].type)
    term = program.compile(scope.with_variable(catalogue.name, variable), source, wanted)
    run, explain = term.run, term.explain

    def bound(frame: Frame) -> Frame:
        frame.values[variable.slot] = row
        return frame

    return replace(term, run=lambda frame: run(bound(frame)), working=lambda frame: explain(bound(frame)))


def _compile(program: Program, kind: KindSpec, field: FieldSpec) -> CompiledField:
    assert field.formula
    scope = program.scope_of(kind.name)
    term, node = _field_term(program, scope, field, field.formula, None), field.formula.as_node()
    assert scope.me
    if term.type is NUMBER:
        run, explain, shape = term.run, term.explain, field.shape

        def rounded(frame: Frame) -> Any:
            value = run(frame)
            return value if type(value) is int else fitted(Amount(value, ()), shape).value

        term = replace(term, run=rounded, working=lambda frame: fitted(explain(frame), shape))
    elif term.type.item and term.type.item.sort == "entity":
        return CompiledField(term, scope.me, None)
    elif _hint_of(program, term.type) is None:
        raise node.error(f"This is {term.type}, which a field cannot hold.")
    widest = PUBLIC
    if term.reads & Reads.OTHERS:
        widest = GM
    elif term.reads & Reads.PRIVATE or program.library.kinds[kind.name].unlisted:
        widest = OWN
    if field.seen and _WIDTH[field.seen] > _WIDTH[widest]:
        raise node.error(
            f"This reads something that not all who see {field.name} can see. To show it anyway, write reveal(...)."
        )
    return CompiledField(term, scope.me, field.seen or widest)


def _hint_of(program: Program, type_: Type) -> Any:
    if type_.sort == "list" and type_.item and type_.item.sort == "word":
        return program.types.hint_of(f"list of {type_.item.name}") if type_.item.name else tuple[str, ...]
    if type_.sort == "entity":
        return Annotated[str, Ref(*filter(None, [type_.name]))] | None
    if type_.sort == "word":
        catalogue = program.library.catalogues.get(type_.name)
        return (Annotated[str, catalogue.choice] if catalogue else str) | None
    return {"truth": bool, "text": str}.get(type_.sort)


def recorded_formulas(program: Program, kind: KindSpec) -> list[Formula]:
    """The computed fields that the kernel keeps on the record: all but lists of entities."""
    formulas = []
    for field in kind.fields.values():
        if field.formula:
            with program.mistakes.at(field.path):
                node = field.formula.as_node()
                compiled = program.library.computed[kind.name, field.name](node)
                if compiled.seen:
                    formulas.append(_formula(program, kind, field, compiled, node))
    return formulas


def _formula(program: Program, kind: KindSpec, field: FieldSpec, compiled: CompiledField, node: SyntaxNode) -> Formula:
    is_number, explain, run = compiled.term.type is NUMBER, compiled.term.explain, compiled.term.run
    number = Decimal if field.shape.sort == "decimal" else int
    shape = shape_of(number if is_number else _hint_of(program, compiled.term.type))

    def compute(world: World, entity: Entity) -> Any:
        frame = rule_frame(world, compiled.me, entity.id)
        try:
            if not is_number:
                value = field_value(run(frame), shape)
                return list(value) if shape.sort == "list" else value  # The record holds a list.
            amount = explain(frame)
            check_magnitude(amount.value, node)
            return amount
        except FormulaError as error:
            raise program.failure(error, f"{kind.name}.{field.name}", entity.name) from None

    assert compiled.seen
    return Formula(program.library.kinds[kind.name].cls, field.name, shape, compute, compiled.seen, compiled.seen)


def compile_starts_and_bounds(program: Program, kind: KindSpec) -> None:
    """Gives the kind's class its `fill_in`, and the program the bounds that formulas give."""
    scope, starts = program.scope_of(kind.name), []
    me = scope.me
    assert me
    for field in kind.kept:
        with program.mistakes.at(field.path):
            if field.low or field.high:
                low, high = (
                    _field_term(program, scope, field, each, NUMBER) if each else None
                    for each in (field.low, field.high)
                )
                program.bounds.setdefault(kind.name, {})[field.name] = Bounds(me, low, high)
            if field.start:
                term = _field_term(program, scope, field, field.start, program.library.type_of(field.shape))
                starts.append((field.name, field.shape, term.run))

    def fill_in(entity: Entity, world: World, given: Collection[str]) -> Entity:
        frame, first = rule_frame(world, me, entity.id), entity
        for name, shape, run in starts:
            if name not in given:
                with program.blaming(f"{kind.name}.{name}", entity.name):
                    value = clamped_value(run(frame), shape) if shape.is_number else field_value(run(frame), shape)
                if value is not None:
                    before, entity = entity, replace(entity, **{name: value})
                    world.index.swap(before, entity)  # A later start may read this one.
        world.index.swap(entity, first)
        return entity

    if starts:
        program.library.kinds[kind.name].cls.fill_in = fill_in  # type: ignore[method-assign,assignment]
