"""Compiles bare names, quoted names and the use of named formulas."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from turnledger.domain.amounts import Amount
from turnledger.domain.audience import GM
from turnledger.domain.errors import Illegal, did_you_mean
from turnledger.domain.formulas.errors import FormulaError, SyntaxNode
from turnledger.domain.formulas.fields import member, table_value
from turnledger.domain.formulas.frame import Frame
from turnledger.domain.formulas.library import Definition
from turnledger.domain.formulas.scope import Scope, compiles
from turnledger.domain.formulas.terms import CompiledTerm, Reads, Variable, constant, outline_of, single
from turnledger.domain.formulas.types import NONE, NUMBER, TEXT, TRUTH, Type, list_of
from turnledger.domain.ids import field_name, slug
from turnledger.domain.schema.entities import Entity
from turnledger.domain.schema.values import quoted, unknown
from turnledger.domain.words import counted

CONSTANTS = {
    **dict.fromkeys(("yes", "true"), (TRUTH, True)),
    **dict.fromkeys(("no", "false"), (TRUTH, False)),
    **dict.fromkeys(("none", "nobody"), (NONE, None)),
}


def read_variable(scope: Scope, variable: Variable, label: str, node: SyntaxNode) -> CompiledTerm:
    slot = variable.slot
    scope.note(variable.reads)
    term = CompiledTerm(variable.type, lambda frame: frame.values[slot], label, mine=variable.mine, place=variable)
    if not variable.tracked:
        return term
    scope.shared.size += variable.size

    def held(frame: Frame) -> Any:
        frame.disclose(frame.secrets[slot], node)
        return frame.values[slot]

    def run(frame: Frame) -> Any:
        value = held(frame)
        return value.value if type(value) is Amount else value

    return replace(term, run=run, working=lambda frame: single(label, held(frame)))


@compiles("name")
def _name(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    """Compiles a bare name as the nearest thing that has it. Where a word is expected, such a word comes first."""
    name, library = field_name(node.text), scope.library
    if name in CONSTANTS and not (expected and expected.words and name in expected.words):
        return constant(*CONSTANTS[name])
    variable = scope.variables.get(name)
    if expected and expected.words and slug(name) in expected.words and not (variable and variable.type.fits(expected)):
        return constant(expected, expected.words[slug(name)])
    if expected is None and node.text[0].isupper() and (row := _row(scope, node.text)):
        return row
    if term := _nearby(scope, name, node):
        return term
    if name in library.definitions:
        return use_definition(scope, library.definitions[name], None, [], node)
    if name in library.kinds or name in library.catalogues:
        return every(scope, name, node)
    if name in library.secret_numbers:
        return _secret_number(scope, library.secret_numbers[name], node)
    if name == "turn":
        scope.note(Reads.STATE)
        return CompiledTerm(NUMBER, lambda frame: frame.world.number, name)
    if entity := _entity(scope, node.text, node, expected):
        return entity
    if name in library.table_shapes:
        return table_value(scope, name, node)
    if row := _row(scope, node.text):
        return row
    raise _unknown_name(scope, node, expected)


def _nearby(scope: Scope, name: str, node: SyntaxNode) -> CompiledTerm | None:
    """A variable, or a field of something that needs no dot."""
    variable, members = scope.variables.get(name), scope.library.member_names
    for subject in reversed(scope.subjects):
        if name == "it":
            return read_variable(scope, subject, "", node)
        if name in members(subject.type):
            if variable:
                raise node.error(
                    f"{quoted(node.text)} could be the {name} of each item, or the {name} named earlier."
                    f" Give the items a name, as in: x in LIST where x.{name} = {name}."
                )
            return member(scope, read_variable(scope, subject, "", node), name, node)
    if variable:
        return read_variable(scope, variable, name, node)
    if scope.me and (name == "me" or name in members(scope.me.type)):
        me = read_variable(scope, scope.me, "", node)
        return me if name == "me" else member(scope, me, name, node)
    return read_variable(scope, scope.callers[name], name, node) if name in scope.callers else None


def _secret_number(scope: Scope, number: CompiledTerm, node: SyntaxNode) -> CompiledTerm:
    scope.note(Reads.OTHER_FIELD)
    scope.shared.names_secret = True

    def run(frame: Frame) -> Any:
        frame.disclose(GM, node)
        return number.run(frame)

    return CompiledTerm(number.type, run, node.text)


def _row(scope: Scope, text: str) -> CompiledTerm | None:
    """The row of this name, if just one table has one."""
    found = [each.type for each in scope.library.catalogues.values() if slug(text) in (each.type.words or ())]
    return constant(found[0], (found[0].words or {})[slug(text)]) if len(found) == 1 else None


def _entity(scope: Scope, text: str, node: SyntaxNode, expected: Type | None) -> CompiledTerm | None:
    world = scope.world
    if world is None:
        return None
    entity_id = (
        world.lookup(slug(text), expected.name) if expected and expected.sort == "entity" and expected.name else None
    )
    entity = world.find(Entity, entity_id or world.lookup(slug(text)))
    if entity is None:
        return None
    kind = world.index.kinds[type(entity)]
    if not node.source.path:
        scope.shared.named[node.start, node.end] = entity.id, kind.audience(entity)
    return constant(Type("entity", kind.name), entity.id, entity.name)


def _unknown_name(scope: Scope, node: SyntaxNode, expected: Type | None) -> FormulaError:
    if expected and expected.words:
        return node.error(unknown(expected.name or "word here", node.text, expected.words.values()))
    message = f"Nothing is called {quoted(node.text)} here."
    if "-" in node.text and field_name(node.text.partition("-")[0]) in _known_names(scope):
        return node.error(f"{message} A minus between names needs spaces.")
    near = did_you_mean(node.text, _known_names(scope))
    return node.error(Illegal(message + near, misspelt=bool(near)))


def _known_names(scope: Scope) -> Iterator[str]:
    library = scope.library
    yield "turn"
    for holder in filter(None, (*scope.subjects, scope.me)):
        yield from library.member_names(holder.type)
    for names in (scope.variables, scope.callers, library.definitions, library.kinds, library.table_shapes):
        yield from names
    for catalogue in library.catalogues.values():
        yield from (catalogue.name, *catalogue.rows)
    if scope.world:
        yield from scope.world.names()


@compiles("string")
def _string(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    """Compiles quoted words as text, unless they name a row or an entity where one could stand."""
    text = node.text[1:-1] if node.tokens else node.text
    if expected is TEXT:
        return constant(TEXT, text)
    if expected and expected.words:
        if slug(text) not in expected.words:
            raise node.error(unknown(expected.name or "word here", text, expected.words.values()))
        return constant(expected, expected.words[slug(text)])
    if found := _entity(scope, text, node, expected) or _row(scope, text):
        return found
    if not (expected and expected.sort == "entity"):
        return constant(TEXT, text)
    if scope.world or not expected.name:
        names = scope.world.names(*filter(None, [expected.name])) if scope.world else ()
        raise node.error(unknown(expected.name or "name", text, names))
    scope.note(Reads.STATE)

    def run(frame: Frame) -> str:
        try:
            return frame.world.identify(text, expected.name)
        except Illegal as error:
            raise node.error(error) from None

    return CompiledTerm(expected, run, text)


def every(scope: Scope, name: str, node: SyntaxNode) -> CompiledTerm:
    """All the entities of a kind, or all the rows of a table."""
    library = scope.library
    if catalogue := library.catalogues.get(name):
        return constant(list_of(catalogue.type), catalogue.rows, name)
    if name not in library.kinds:
        raise node.error(unknown("kind or table", name, [*library.kinds, *library.catalogues]))
    cls, may_hide = library.kinds[name].cls, library.kinds[name].may_hide
    scope.note(Reads.STATE | Reads.OTHER_HIDDEN_ENTITY if may_hide else Reads.STATE)

    def run(frame: Frame) -> list[str]:
        if not may_hide:
            return frame.world.ids(cls)
        # Even a count that finds nothing hidden tells that nothing is hidden.
        frame.disclose(frame.viewer, node)
        return [entity.id for entity in frame.world.all(cls)]

    return CompiledTerm(list_of(Type("entity", name)), run, name)


@compiles("every")
def _every(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    return every(scope, field_name(node.tokens[1]), node)


def check_arguments(name: str, parameters: tuple[str, ...], given: int, node: SyntaxNode) -> None:
    if given != len(parameters):
        raise node.error(f"{name}({', '.join(parameters)}) takes {counted(len(parameters), 'value')}, not {given}.")


def use_definition(
    scope: Scope, definition: Definition, owner: CompiledTerm | None, arguments: list[SyntaxNode], node: SyntaxNode
) -> CompiledTerm:
    """A named formula. With an `owner`, as in `rival.strength()`, that entity is its `me`."""
    check_arguments(definition.name, definition.parameters, len(arguments), node)
    scope.shared.names_secret |= definition.secret
    given = [scope.compile(argument) for argument in arguments] + ([owner] if owner else [])
    variables = [scope.new_variable(term.type, term.mine) for term in given]
    inner = scope.inside(variables[-1] if owner else None)
    with scope.entering(definition.name, node):
        inner = replace(inner, variables=dict(zip(definition.parameters, variables, strict=False)))
        body = inner.compile(scope.parse(definition.source))
    bindings = [(variable.slot, term.run) for variable, term in zip(variables, given, strict=True)]
    compute, explain, rolls = body.run, body.explain, body.rolls

    def bound(frame: Frame) -> Frame:
        for slot, run in bindings:
            frame.values[slot] = run(frame)
        return frame

    def working(frame: Frame) -> Amount:
        amount = explain(bound(frame))
        return amount if rolls else single(definition.name, amount)

    term = CompiledTerm(body.type, lambda frame: compute(bound(frame)), definition.name, working, mine=body.mine)
    if not any(each.rolls for each in given):
        term.outline = lambda frame: outline_of(body, bound(frame))
    return term
