"""Compiles lists: `where`, `by`, `for`, `in`, and a field taken from each item."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from turnledger.domain.audience import PUBLIC
from turnledger.domain.formulas.errors import SyntaxNode
from turnledger.domain.formulas.fields import member
from turnledger.domain.formulas.frame import Frame
from turnledger.domain.formulas.names import read_variable
from turnledger.domain.formulas.scope import Scope, compiles
from turnledger.domain.formulas.terms import CompiledTerm, Reads, Variable
from turnledger.domain.formulas.types import ENTITY, NONE, TRUTH, Type, list_of
from turnledger.domain.ids import field_name


class Loop(Struct, frozen=True):
    """A list, the variable that holds each of its items in turn, and the scope in which that can be read."""

    items: CompiledTerm
    item: Variable
    scope: Scope
    name: str = ""
    """The name given to the items by `NAME in LIST`, if any."""


def compile_list(scope: Scope, node: SyntaxNode) -> CompiledTerm:
    term = scope.compile(node)
    if term.type.sort != "list":
        advice = f" For all of them, write: every {term.type.name}." if term.type.name else ""
        raise node.error(f"This is {term.type}, and a list is needed here.{advice}")
    return term


def compile_loop(scope: Scope, node: SyntaxNode) -> Loop:
    """Reads `[NAME in] LIST`, followed by any number of `where CONDITION` and `by NUMBER`."""
    if node.kind == "where":
        indexed = _indexed(scope, *node.parts)
        return _filtered(*indexed) if indexed else _filtered(compile_loop(scope, node.parts[0]), node.parts[1:])
    if node.kind == "sorted":
        return _sorted(compile_loop(scope, node.parts[0]), node.parts[1])
    name, whole = _binding(node)
    return _loop(scope, compile_list(scope, whole), name)


def _binding(node: SyntaxNode) -> tuple[str, SyntaxNode]:
    if node.kind == "member" and len(node.tokens) == 1 and node.parts[0].kind == "name":
        return field_name(node.parts[0].text), node.parts[1]
    return "", node


def _loop(scope: Scope, items: CompiledTerm, name: str) -> Loop:
    item = scope.new_variable(items.type.item or NONE, items.mine)
    inner = scope.with_variable(name, item) if name else replace(scope, subjects=(*scope.subjects, item))
    return Loop(items, item, inner, name)


def _indexed(scope: Scope, head: SyntaxNode, condition: SyntaxNode) -> tuple[Loop, list[SyntaxNode]] | None:
    """Finds `KIND where FIELD = ENTITY and ...` by the field's index. Returns the other conditions too."""
    (name, whole), library = _binding(head), scope.library
    kind = library.kinds.get(field_name(whole.tokens[-1])) if whole.kind in ("every", "name") else None
    first, *others = condition.parts if condition.kind == "both" else [condition]
    if kind is None or first.kind != "compare" or first.tokens[0] not in ("=", "=="):
        return None
    if whole.kind == "name" and (kind.name in scope.variables or scope.subjects or scope.me):
        return None  # The bare name of the kind may mean something nearer.
    left, right = first.parts
    field = kind.fields.get(left.text.lower().removeprefix(f"{name}.") if name else left.text)
    if field is None or field.origin != "kept" or field.shape.sort != "ref" or (name and left.kind != "field"):
        return None
    is_keeper = field.name in library.keepers.get(kind.name, ())
    item_names = {name} if name else {"it", *library.member_names(Type("entity", kind.name))}
    depends_on_item = not _is_path(right) or field_name(right.text.partition(".")[0]) in item_names
    if depends_on_item or not (is_keeper or field.seen == PUBLIC):
        return None
    if not name and field.name in scope.variables:
        return None
    wanted = scope.typed(right, library.type_of(field.shape) or ENTITY)
    mine, private = is_keeper and wanted.mine, kind.may_hide or field.seen != PUBLIC
    scope.note(Reads.STATE)
    if private:
        scope.note(Reads.OWN_HIDDEN_ENTITY if mine else Reads.OTHER_HIDDEN_ENTITY)
    cls, column, find_id = kind.cls, field.name, wanted.run

    def run(frame: Frame) -> list[str]:
        entity_id = find_id(frame)
        if private:
            keeper = entity_id if is_keeper and entity_id and frame.world is frame.world.whole else frame.viewer
            frame.disclose(keeper, head)
        return [entity.id for entity in frame.world.all(cls, **{column: entity_id})]

    return _loop(scope, CompiledTerm(list_of(Type("entity", kind.name)), run, kind.name, mine=mine), name), others


def _is_path(node: SyntaxNode) -> bool:
    return node.kind in ("name", "string") or (node.kind == "field" and _is_path(node.parts[0]))


def _filtered(loop: Loop, conditions: list[SyntaxNode]) -> Loop:
    if not conditions:
        return loop
    terms = [loop.scope.typed(condition, TRUTH) for condition in conditions]
    items, slot, tests, size = loop.items.run, loop.item.slot, [t.run for t in terms], sum(t.size for t in terms)

    def run(frame: Frame) -> list[Any]:
        kept, values, candidates = [], frame.values, items(frame)
        frame.spend(len(candidates) * size, conditions[0])
        for values[slot] in candidates:
            for test in tests:
                if not test(frame):
                    break
            else:
                kept.append(values[slot])
        return kept

    return replace(loop, items=CompiledTerm(loop.items.type, run, loop.items.label, mine=loop.items.mine))


def _sorted(loop: Loop, key_node: SyntaxNode) -> Loop:
    """Sorts a loop's items, lowest first. Ties keep their order, which for entities is that of their ids."""
    items, keys = loop.items.run, _mapper(loop, loop.scope.number(key_node), key_node)

    def run(frame: Frame) -> list[Any]:
        given = items(frame)
        return [item for _, item in sorted(zip(keys(frame, given), given, strict=True), key=lambda pair: pair[0])]

    return replace(loop, items=CompiledTerm(loop.items.type, run, loop.items.label, mine=loop.items.mine))


def _mapper(loop: Loop, value: CompiledTerm, node: SyntaxNode) -> Any:
    """A function that gives a term's value for each of some items."""
    slot, compute, size = loop.item.slot, value.run, value.size

    def each(frame: Frame, items: list[Any]) -> list[Any]:
        frame.spend(len(items) * size, node)
        results = []
        for item in items:
            frame.values[slot] = item
            results.append(compute(frame))
        return results

    return each


def _mapped(loop: Loop, value: CompiledTerm, node: SyntaxNode) -> CompiledTerm:
    """A term's value for each item. Values that are lists are joined into one."""
    items, each, of_entities = loop.items.run, _mapper(loop, value, node), loop.item.type.sort == "entity"
    if value.type.sort == "list":

        def joined(frame: Frame) -> list[Any]:
            lists = each(frame, items(frame))
            frame.spend(sum(map(len, lists)), node)
            return [item for inner in lists for item in inner]

        return CompiledTerm(value.type, joined, value.label)

    def labelled(frame: Frame) -> list[tuple[str, Any]]:
        given = items(frame)
        names = map(frame.world.state.name_of if of_entities else str, given)
        return list(zip(names, each(frame, given), strict=True))

    return CompiledTerm(list_of(value.type), lambda frame: each(frame, items(frame)), value.label, labelled=labelled)


@compiles("where", "sorted")
def _query(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    return compile_loop(scope, node).items


@compiles("each")
def _each(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    loop = compile_loop(scope, node.parts[1])
    return _mapped(loop, loop.scope.compile(node.parts[0], expected and expected.item), node)


@compiles("field")
def _field(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    head, name = node.parts[0], field_name(node.tokens[0])
    owner = scope.compile(head, ENTITY)
    if owner.type.sort != "list":
        return member(scope, owner, name, node)
    loop = _loop(scope, owner, "")
    return _mapped(loop, member(scope, read_variable(scope, loop.item, "", head), name, node), node)


@compiles("list")
def _list(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    if not node.parts:
        return CompiledTerm(list_of(NONE), lambda frame: [])
    first = scope.compile(node.parts[0], expected and expected.item)
    item = first.type.item if first.type.sort == "list" and first.type.item else first.type
    terms = [first, *(scope.compile(part, item) for part in node.parts[1:])]
    for term, part in zip(terms, node.parts, strict=True):
        if not (term.type.fits(item) or term.type.fits(list_of(item))):
            raise part.error(f"This is {term.type}, and the list starts with {item}.")

    def run(frame: Frame) -> list[Any]:
        """A list among the items gives all of its own."""
        items = [each for t in terms for each in (t.run(frame) if t.type.sort == "list" else [t.run(frame)])]
        frame.spend(len(items), node)
        return items

    return CompiledTerm(list_of(item), run, mine=all(term.mine for term in terms))


@compiles("member")
def _member(scope: Scope, node: SyntaxNode, expected: Type | None) -> CompiledTerm:
    item_node, list_node = node.parts
    if list_node.kind == "list":
        item = scope.compile(item_node)
        items = scope.typed(list_node, list_of(item.type))
    else:
        items = compile_list(scope, list_node)
        item = scope.typed(item_node, items.type.item or NONE)
    one, many, wanted = item.run, items.run, len(node.tokens) == 1

    def run(frame: Frame) -> bool:
        values = many(frame)
        frame.spend(len(values) // 16, node)
        return (one(frame) in values) is wanted

    return CompiledTerm(TRUTH, run)
