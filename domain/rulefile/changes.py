"""Compiles the effects that change something: `set`, `add`, `subtract`, `create` and `remove`."""

from decimal import Decimal
from typing import Any

from msgspec.structs import replace

from turnledger.domain import limits
from turnledger.domain.amounts import Amount, tidy
from turnledger.domain.audience import PUBLIC, overlap
from turnledger.domain.engine.creation import checked_name, write_field
from turnledger.domain.engine.timed import remember
from turnledger.domain.errors import Illegal
from turnledger.domain.formulas.errors import FormulaError, SyntaxNode
from turnledger.domain.formulas.scope import Scope
from turnledger.domain.formulas.terms import Place, Term, Variable, as_operand, bounded, exact
from turnledger.domain.formulas.types import NONE, NUMBER, Type
from turnledger.domain.ids import field_name, slug
from turnledger.domain.rulefile.computed import field_value, fitted
from turnledger.domain.rulefile.program import Effect, Program
from turnledger.domain.rulefile.runner import Runner, Told, signed
from turnledger.domain.rulefile.sentences import compile_message
from turnledger.domain.rulings.entities import forget_mentions
from turnledger.domain.schema.entities import Entity, Field, Kind
from turnledger.domain.schema.shapes import Mark, Shape, stored, typed
from turnledger.domain.schema.values import unknown, within_range

_NUMERIC = ("whole", "decimal")


def held_value(runner: Runner, entity: Entity, field: Field) -> Any:
    if field.origin == "kept":
        return getattr(entity, field.name)
    return runner.turn.state.record[entity.id].get(field.name)


def store(runner: Runner, entity: Entity, field: Field, value: Any) -> None:
    """Gives a field a value, in the outcome that is waiting for a sentence."""
    if field.origin != "kept" and entity.id not in runner.turn.state.record:
        runner.finish()
    runner.begin_change(entity)
    if field.origin == "kept":
        runner.turn.put(replace(entity, **{field.name: value}))
        return
    value = f"{value:f}" if isinstance(value, Decimal) else value
    write_field(runner.turn, entity, field.name, value)
    # Such a field is read from the record, which would otherwise lag until the outcome closes.
    runner.turn.state.record[entity.id][field.name] = value


def change_number(
    runner: Runner, kind: Kind, entity: Entity, field: Field, key: str | None, step: Amount, working: str,
    node: SyntaxNode, replaces: bool = False,
) -> tuple[Any, Any]:  # fmt: skip
    """Adds `step` to a number, or `replaces` it, within the field's bounds. Returns its value before and after."""
    held = held_value(runner, entity, field)
    shape, before = (field.shape, exact(held)) if key is None else (field.shape.parts[1], exact((held or {}).get(key)))
    base, step = 0 if replaces else before, fitted(step, shape)
    low, high = shape.range.low, shape.range.high
    if bounds := runner.program.bounds.get(kind.name, {}).get(field.name):
        runner.values[bounds.me.slot] = entity.id
        limit, audience = runner.measure(
            lambda f: [each.run(f) // 1 if each else None for each in (bounds.low, bounds.high)]
        )
        low, high = low if limit[0] is None else limit[0], high if limit[1] is None else limit[1]
        working = overlap(working, audience)
    if high is not None and base + step.value > high:
        step = step.at_most(**{f"to stop at {high:,}": high - base})
    if low is not None and base + step.value < low:
        step = step.at_least(**{f"to stop at {low:,}": low - base})
    after = base + step.value
    if after != before:
        if not -limits.NUMBER <= after <= limits.NUMBER:
            raise node.error(f"A field holds at most {limits.NUMBER:,}.")
        value = after if shape.sort == "whole" else field_value(after, shape)
        if key is not None:
            value = {each: number for each, number in ((held or {}) | {key: value}).items() if number or each != key}
        store(runner, entity, field, value)
        label = (
            field.name
            if key is None
            else f"{field.name} ({runner.turn.state.name_of(key) if field.shape.parts[0].kinds else key})"
        )
        _tell(runner, kind, entity, field, Told(entity, label, "", signed(after - before), step, working))
    return before, after


def _tell(runner: Runner, kind: Kind, entity: Entity, field: Field, told: Told) -> None:
    told.audience, told.listed = (
        kind.audience(runner.entity(entity.id) or entity, field.seen),
        Mark.SCRATCH not in field.shape.marks,
    )
    runner.told.append(told)


def _checked(runner: Runner, value: Any, shape: Shape, node: SyntaxNode) -> Any:
    """A value as a field of this shape holds it. Its type was checked on loading, but not whether it exists."""
    value = field_value(value, shape)
    item = shape.parts[0] if shape.parts else shape
    if len(value if shape.parts else ()) > limits.LIST_ITEMS:
        raise node.error(f"A list holds at most {limits.LIST_ITEMS:,} things.")
    for each in value if shape.parts else (value,):
        if each is None:
            if not shape.optional:
                raise node.error("This is none, and the field needs a value.")
        elif item.sort == "ref" and not runner.turn.lookup(each, *item.kinds):
            raise node.error(f"{runner.turn.state.name_of(each)} is not in the game, or not of the right kind.")
        elif item.choice and each not in runner.turn.words(item.choice).values():
            raise node.error(str(unknown("value of this field", each, runner.turn.words(item.choice).values())))
    return value


def change_value(runner: Runner, kind: Kind, entity: Entity, field: Field, value: Any, node: SyntaxNode) -> None:
    """Gives a field that is not a single number another value."""
    value = _checked(runner, value, field.shape, node)
    if value != held_value(runner, entity, field):
        store(runner, entity, field, value)
        words = {"bool": "yes" if value else "no", "word": value or "none"}.get(field.shape.sort)
        _tell(runner, kind, entity, field, Told(entity, field.name, "", f"now {words}" if words else "changed"))


def compile_change(scope: Scope, node: SyntaxNode) -> tuple[Effect, str]:
    """`set`, `add` or `subtract`. Returns the effect, and the name of what it changes."""
    target_node, value_node = node.parts[:2] if node.kind == "set" else node.parts[1::-1]
    target = scope.compile(target_node)
    place, type_ = target.place, target.type
    if isinstance(place, Variable) and not place.assignable:
        raise target_node.error(
            f"{target_node.text} cannot be changed. For a field of that name, write me.{target_node.text}."
        )
    if place is None or (isinstance(place, Place) and "name" in place.fields):
        raise target_node.error(
            "Only a kept field, or a name made by let, can be changed. This is worked out or fixed."
        )
    if "record" in (type_.sort, type_.item and type_.item.sort) or (
        node.kind != "set" and type_.sort not in ("number", "list")
    ):
        raise target_node.error(f"This is {type_}, and {node.kind} cannot change it.")
    value = _value(scope, node, value_node, type_)
    turns = scope.number(node.parts[2].parts[0]) if len(node.parts) > 2 else None
    if isinstance(place, Variable):
        if turns:
            raise node.parts[2].error("Only a field can change for some turns.")
        place.reads |= value.reads
        return _variable_change(node, place, value), target_node.text
    if place.key and type_ is not NUMBER:
        raise target_node.error("Only numbers can be changed key by key.")
    return _field_change(node, place, type_, value, turns), place.fields[0] if len(place.fields) == 1 else "dice"


def _value(scope: Scope, node: SyntaxNode, value_node: SyntaxNode, type_: Type) -> Term:
    if type_.item and node.kind != "set":
        return scope.typed(value_node, type_.item)
    if type_.item and (term := scope.compile(value_node, type_)).type is NONE:
        return term
    return scope.typed(value_node, type_)


def _combined(node: SyntaxNode, held: Any, value: Any) -> Any:
    if node.kind == "set":
        return value
    if isinstance(held, list | tuple):
        return [*held, value] if node.kind == "add" else [item for item in held if item != value]
    return bounded(held + value if node.kind == "add" else held - value, node)


def _variable_change(node: SyntaxNode, variable: Variable, value: Term) -> Effect:
    slot, compute, empty = variable.slot, value.run, () if variable.type.item else None

    def run(runner: Runner) -> None:
        given, audience = runner.measure(compute)
        held = runner.values[slot]
        runner.spend(len(held) if variable.type.item else 1, node)
        runner.values[slot] = _combined(
            node, held.value if type(held) is Amount else held, empty if given is None else given
        )
        if variable.tracked:
            runner.secrets[slot] = audience if node.kind == "set" else overlap(runner.secrets[slot], audience)

    return run


def _field_change(node: SyntaxNode, place: Place, type_: Type, value: Term, turns: Term | None) -> Effect:
    kind, find_owner, find_field, find_key = place.kind, place.owner.run, place.field, place.key and place.key.run
    compute, is_number = value.explain if type_ is NUMBER else value.run, type_ is NUMBER

    def run(runner: Runner) -> None:
        runner.spend(20, node)
        given, audience = runner.measure(compute)
        entity, field = runner.turn.find(kind.cls, find_owner(runner)), kind.fields[find_field(runner)]
        key = find_key(runner) if find_key else None
        if entity is None or (find_key and key is None):
            raise node.error(f"There is no such {kind.name if entity is None else 'key'} to change.")
        if is_number:
            step = given
            if node.kind == "subtract":
                step = fitted(given, field.shape.parts[1] if find_key else field.shape)
                step = Amount(-step.value, (("-", as_operand(step)),))
            change: Any = change_number(runner, kind, entity, field, key, step, audience, node, node.kind == "set")
            change = tuple(each if type(each) is int else f"{tidy(each):f}" for each in change) if turns else change
        else:
            held = held_value(runner, entity, field)
            change_value(runner, kind, entity, field, _combined(node, held or (), given), node)
            change = stored(held), stored(held_value(runner, runner.turn.index.entities[entity.id], field))
        if turns and change[0] != change[1]:
            remember(runner.turn, entity, field.name, key or "", change, max(1, turns.run(runner) // 1))

    return run


def compile_create(program: Program, scope: Scope, node: SyntaxNode) -> tuple[Effect, Scope]:
    """The new entity can be named by its kind, or by the name after `as`, in the lines that follow."""
    kinds = program.library.kinds
    if field_name(node.tokens[1]) not in kinds:
        raise node.error(str(unknown("kind", node.tokens[1], kinds)))
    kind, parts = kinds[field_name(node.tokens[1])], {part.kind: part for part in node.parts}
    given = {}
    for part in node.parts:
        if part.kind == "given":
            field = kind.fields.get(field_name(part.tokens[0]))
            if field is None or field.origin != "kept" or field.name == "name":
                kept = [name for name, each in kind.fields.items() if each.origin == "kept" and name != "name"]
                raise part.error(str(unknown(f"kept field of {kind.name}", part.tokens[0], kept)))
            given[field.name] = scope.typed(part.parts[0], program.library.type_of(field.shape) or NONE)
    if missing := [name for name in kind.required if name not in given]:
        raise node.error(f"A new {kind.name} needs {', '.join(missing)}. Write: with {missing[0]} = ...")
    title = parts.get("title")
    name_of = title and compile_message(scope, title, title.end - len(title.tokens[1]) + 1, title.end - 1)
    variable = scope.new_variable(Type("entity", kind.name))
    program.created.add(kind.name)

    def run(runner: Runner) -> None:
        turn = runner.turn
        runner.spend(100, node)
        values = {name: _start(runner, term.run(runner), kind.fields[name].shape, node) for name, term in given.items()}
        owner = turn.state.name_of(runner.actor) if runner.actor else ""
        try:
            name = checked_name(
                name_of(runner, runner.actor or PUBLIC) if name_of else f"{owner} {kind.name}".replace("_", " ")
            )
        except Illegal as error:
            raise error if isinstance(error, FormulaError) else node.error(str(error)) from None
        if len(turn.index.entities) >= limits.ENTITIES:
            raise node.error(f"A campaign has at most {limits.ENTITIES:,} entities.")
        entity_id, number = turn.unused(slug(name))
        runner.spend(number, node)
        bare = typed(kind.cls, stored(values) | {"id": entity_id, "name": f"{name} {number}" if number > 1 else name})
        turn.index.swap(None, bare)
        entity = bare.fill_in(turn, values)
        turn.index.swap(bare, None)
        if entity_id in runner.gone:
            runner.finish()
        runner.begin_change(entity)
        turn.create(entity)
        runner.told.append(Told(entity, "", kind.audience(entity), "enters the game"))
        runner.values[variable.slot] = entity_id

    alias = field_name(parts["alias"].tokens[1]) if "alias" in parts else kind.name
    return run, scope.with_variable(alias, variable)


def _start(runner: Runner, value: Any, shape: Shape, node: SyntaxNode) -> Any:
    if shape.sort not in _NUMERIC:
        return _checked(runner, value, shape, node)
    if not -limits.NUMBER <= value <= limits.NUMBER:
        raise node.error(f"A field holds at most {limits.NUMBER:,}.")
    return field_value(exact(within_range(shape, Decimal(field_value(value, shape)))), shape)


def compile_remove(scope: Scope, node: SyntaxNode) -> Effect:
    """Takes an entity or a list of them out of the game, with whatever requires them. Other mentions are cleared."""
    term = scope.compile(node.parts[0])
    if (term.type.item or term.type).sort != "entity":
        raise node.error(f"This is {term.type}. Write: remove ENTITY, or: remove ITEM from LIST.")

    def run(runner: Runner) -> None:
        turn, found = runner.turn, term.run(runner)
        doomed = list(reversed(found)) if term.type.item else [found]
        while doomed:
            if entity := turn.find(Entity, doomed.pop()):
                if isinstance(entity, turn.rules.actor) and len(turn.ids(turn.rules.actor)) == 1:
                    continue  # A campaign keeps its last player.
                runner.spend(100, node)
                runner.begin_change(entity)
                runner.gone[entity.id] = entity
                runner.told.append(Told(entity, "", runner.known_to(entity), "leaves the game"))
                turn.remove(entity)
                doomed += forget_mentions(turn, entity)

    return run
