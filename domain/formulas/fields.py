"""Compiles what follows a dot or stands in square brackets: fields, columns, rows and keys."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from turnledger.domain.amounts import Amount
from turnledger.domain.audience import GM, OWN, PUBLIC
from turnledger.domain.formulas import catalogues
from turnledger.domain.formulas.errors import SyntaxNode
from turnledger.domain.formulas.frame import Frame
from turnledger.domain.formulas.library import CompiledField, Group
from turnledger.domain.formulas.scope import Scope, compiles
from turnledger.domain.formulas.terms import CompiledTerm, Place, Reads, Run, Variable, exact, single
from turnledger.domain.formulas.types import NUMBER, Type, empty_value
from turnledger.domain.ids import field_name, slug
from turnledger.domain.schema.entities import Field, Kind
from turnledger.domain.schema.shapes import Shape, shapes_of
from turnledger.domain.schema.values import unknown


def member(scope: Scope, owner: CompiledTerm, name: str, node: SyntaxNode) -> CompiledTerm:
    """A field of an entity, a column of a row, or a key of a map."""
    library, type_ = scope.library, owner.type
    if type_.sort == "map":
        key = SyntaxNode("string", [], [], node.source, node.end - len(name), node.end)
        return owner.index(key) if owner.index else _keyed(scope, owner, key, node)
    known = library.member_names(type_)
    if name not in known:
        if not known:
            raise node.error(f"This asks for the {name} of {type_}, which has no fields.")
        what = "column" if type_.sort == "word" else "field"
        raise node.error(unknown(f"{what} of {type_.name}" if type_.name else what, name, known))
    if type_.sort == "word":
        return catalogues.cell(scope, owner, name, node)
    if type_.sort == "record":
        record = owner.run
        shape = shapes_of(type_.struct)[name]
        return stored_value(scope, shape, lambda frame: getattr(record(frame), name, None), node)
    kind = library.kinds[type_.name]
    scope.shared.names_secret |= library.is_secret_member(kind.name, name)
    if group := library.groups.get((kind.name, name)):
        return _group(scope, owner, group, node)
    if compile_field := library.computed.get((kind.name, name)):
        term = _computed(scope, kind, owner, compile_field(node), node)
    else:
        term = _field(scope, kind, owner, kind.fields[name], node)
    term.label = f"{name} of {owner.label}" if owner.label else name
    return term


def stored_value(scope: Scope, shape: Shape, read: Run, node: SyntaxNode) -> CompiledTerm:
    """A term for what `read` gives, which is a value of a shape as entities and tables hold it."""
    type_ = scope.library.type_of(shape)
    if type_ is None:
        raise node.error("A formula cannot read this kind of value.")
    label, empty = node.text.rpartition(".")[2], empty_value(type_)
    if shape.sort == "whole" and not shape.optional:
        return CompiledTerm(type_, read, label)
    if type_ is NUMBER:
        return CompiledTerm(type_, lambda frame: exact(read(frame)), label)
    if type_.sort == "list" and type_.item is NUMBER:
        return CompiledTerm(type_, lambda frame: [exact(each) for each in read(frame) or ()], label)
    return CompiledTerm(type_, read if empty is None else lambda frame: read(frame) or empty, label)


def entity_reader(scope: Scope, kind: Kind, owner: CompiledTerm, seen: str, node: SyntaxNode) -> Run:
    """A function that gives the entity whose field is to be read, and notes who sees that field."""
    cls, find_id, audience_of = kind.cls, owner.run, kind.audiences[seen]
    guarded = seen != PUBLIC or kind.may_hide
    scope.note(Reads.STATE)
    if seen != PUBLIC:
        scope.note(Reads.OWN_FIELD if seen == OWN and owner.mine else Reads.OTHER_FIELD)
    elif kind.may_hide and not (scope.me and owner.place is scope.me):
        scope.note(Reads.OWN_HIDDEN_ENTITY if owner.mine else Reads.OTHER_HIDDEN_ENTITY)

    slot = owner.place.slot if isinstance(owner.place, Variable) and not owner.place.tracked else None

    def read(frame: Frame) -> Any:
        entity_id = find_id(frame) if slot is None else frame.values[slot]
        entity = frame.world.find(cls, entity_id)
        if entity is None:
            if entity_id is not None and frame.viewer != GM:
                raise frame.hidden(node)
            gone = entity_id and f"{frame.world.state.name_of(entity_id)} is no longer in the game"
            raise node.error(f"{node.text} cannot be read: {gone or f'there is no such {kind.name}'}.")
        if guarded:
            frame.disclose(audience_of(entity), node)
        return entity

    if owner.constant and scope.world:
        read(Frame(scope.world))  # A field that the viewer cannot see is refused even if it would not be reached.
    return read


def _field(scope: Scope, kind: Kind, owner: CompiledTerm, field: Field, node: SyntaxNode) -> CompiledTerm:
    name, entity_of = field.name, entity_reader(scope, kind, owner, field.seen, node)
    if field.origin == "custom":

        def read(frame: Frame) -> Any:
            return frame.world.state.record.get(entity_of(frame).id, {}).get(name, field.start)

        return replace(stored_value(scope, field.shape, read, node), place=Place(kind, owner, lambda _: name, (name,)))
    if field.origin == "computed":
        compute = next(formula.compute for formula in kind.formulas if formula.name == name)

        def work_out(frame: Frame) -> Any:
            world = frame.world.whole
            frame.spend(20, node)
            value = compute(world, world.find(kind.cls, entity_of(frame).id))
            return value.value if type(value) is Amount else value

        return stored_value(scope, field.shape, work_out, node)
    term = stored_value(scope, field.shape, lambda frame: getattr(entity_of(frame), name), node)
    if name == "neighbours" and term.type.item and term.type.item.name == kind.name:
        term.run = lambda frame: [other.id for other in frame.world.linked(entity_of(frame), name)]
    term.place = Place(kind, owner, lambda frame: name, (name,))
    term.mine = owner.mine and scope.library.keepers.get(kind.name) == (name,)
    return term


def _computed(scope: Scope, kind: Kind, owner: CompiledTerm, field: CompiledField, node: SyntaxNode) -> CompiledTerm:
    """A computed field of a rule file. One that is recorded has an audience of its own, whatever it reads."""
    entity_of, slot, body = entity_reader(scope, kind, owner, field.seen or PUBLIC, node), field.me.slot, field.term
    compute, size = body.run, body.size

    def run(frame: Frame) -> Any:
        frame.values[slot] = entity_of(frame).id
        frame.spend(size, node)
        return frame.unmasked(compute) if field.seen else compute(frame)

    if field.seen is None:
        scope.note(body.reads)
        # What is private to another's entity is not `me`'s own.
        if not owner.mine and body.reads & Reads.OWN_FIELD:
            scope.note(Reads.OTHER_FIELD)
        if not owner.mine and body.reads & Reads.OWN_HIDDEN_ENTITY:
            scope.note(Reads.OTHER_HIDDEN_ENTITY)
    return CompiledTerm(body.type, run, mine=owner.mine and body.mine)


def _group(scope: Scope, owner: CompiledTerm, group: Group, node: SyntaxNode) -> CompiledTerm:
    """Fields declared together, such as a ruler's stats. `stats[stat]` reads the one that a row names."""
    terms = {row: member(scope, owner, name, node) for row, name in group.fields.items()}
    runs, first = {row: term.run for row, term in terms.items()}, next(iter(terms.values()))

    def index(key_node: SyntaxNode) -> CompiledTerm:
        key = scope.typed(key_node, group.catalogue.type).run

        def row_of(frame: Frame) -> str:
            row: str | None = key(frame)
            if row is None:
                raise key_node.error(f"This names no {group.catalogue.name}.")
            return row

        def working(frame: Frame) -> Amount:
            row = row_of(frame)
            return single(f"{row} of {owner.label}" if owner.label else row, runs[row](frame))

        term = CompiledTerm(first.type, lambda frame: runs[row_of(frame)](frame), working=working)
        if isinstance(first.place, Place):
            fields = tuple(group.fields.values())
            term.place = replace(first.place, field=lambda frame: group.fields[row_of(frame)], fields=fields)
        return term

    type_ = Type("map", item=first.type, key=group.catalogue.type)
    return CompiledTerm(type_, lambda frame: {row: run(frame) for row, run in runs.items()}, node.text, index=index)


def _keyed(scope: Scope, owner: CompiledTerm, key_node: SyntaxNode, node: SyntaxNode) -> CompiledTerm:
    key_type, item = owner.type.key, owner.type.item
    assert key_type and item
    key = scope.typed(key_node, key_type)
    whole, key_of, empty = owner.run, key.run, empty_value(item)
    convert: Callable[[Any], Any] = exact if item is NUMBER else lambda value: value

    def run(frame: Frame) -> Any:
        values, wanted = whole(frame), key_of(frame)
        if key_type.sort == "text" and wanted not in values:
            wanted = next((each for each in values if slug(each) == slug(wanted or "")), None)
        return convert(values.get(wanted, empty))

    place = replace(owner.place, key=key) if isinstance(owner.place, Place) else None
    return CompiledTerm(item, run, owner.label, place=place)


@compiles("index")
def _index(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    whole, key = node.parts
    catalogue = scope.library.catalogues.get(field_name(whole.text)) if whole.kind == "name" else None
    if catalogue and field_name(whole.text) not in (scope.library.member_names(scope.me.type) if scope.me else ()):
        return catalogues.look_up(scope, catalogue, key)
    owner = scope.compile(whole)
    if owner.index:
        return owner.index(key)
    if owner.type.sort == "word" and owner.type.name:
        return catalogues.cell_by_row(scope, owner, key, node)
    if owner.type.sort != "map":
        raise whole.error(f"This is {owner.type}. Square brackets look something up in a table or a map.")
    return _keyed(scope, owner, key, node)


def table_value(scope: Scope, name: str, node: SyntaxNode) -> CompiledTerm:
    """One of the campaign's numbers or tables, as house rules have left it."""
    return stored_value(scope, scope.library.table_shapes[name], lambda frame: getattr(frame.world.tables, name), node)
