"""Compiles the effects that change a field or a name: `set`, `add` and `subtract`."""

from decimal import Decimal
from typing import Any

from turnledger.domain import limits
from turnledger.domain.amounts import Amount, tidy, value_of
from turnledger.domain.audience import overlap
from turnledger.domain.engine.creation import write_field
from turnledger.domain.engine.timed import remember
from turnledger.domain.formulas.errors import SyntaxNode
from turnledger.domain.formulas.scope import Scope
from turnledger.domain.formulas.terms import CompiledTerm, Place, Variable, as_operand, bounded, exact
from turnledger.domain.formulas.types import NONE, NUMBER, Type
from turnledger.domain.rulefile.computed import check_magnitude, field_value, fitted
from turnledger.domain.rulefile.program import Effect
from turnledger.domain.rulefile.runner import PendingChange, Runner
from turnledger.domain.schema.entities import Entity, Field, Kind
from turnledger.domain.schema.shapes import Shape, stored
from turnledger.domain.schema.values import unknown


def held_value(runner: Runner, entity: Entity, field: Field) -> Any:
    if field.origin == "kept":
        return getattr(entity, field.name)
    return runner.turn.state.record[entity.id].get(field.name)


def store(runner: Runner, entity: Entity, field: Field, value: Any) -> None:
    """Gives a field a value, in the outcome that is waiting for a sentence."""
    if field.origin == "kept":
        runner.begin_change(entity)
        runner.turn.put_field(entity, field, value)
        return
    if entity.id not in runner.turn.state.record:
        runner.finish()
    runner.begin_change(entity)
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
    shape, before = (field.shape, held) if key is None else (field.shape.parts[1], (held or {}).get(key))
    if not type(before) is type(step.value) is int:
        before, step = exact(before), fitted(step, shape)
    base = 0 if replaces else before
    low, high = shape.range.low, shape.range.high
    if kind.name in runner.program.bounds and (bounds := runner.program.bounds[kind.name].get(field.name)):
        runner.values[bounds.me.slot] = entity.id
        (low, high), audience = runner.measure(lambda frame: bounds.work_out(frame, shape.range))
        working = overlap(working, audience)
    if high is not None and base + step.value > high:
        step = step.at_most(**{f"to stop at {high:,}": high - base})
    if low is not None and base + step.value < low:
        step = step.at_least(**{f"to stop at {low:,}": low - base})
    after = base + step.value
    if after != before:
        check_magnitude(after, node)
        value = after if shape.sort == "whole" else field_value(after, shape)
        if key is not None:
            value = {each: number for each, number in ((held or {}) | {key: value}).items() if number or each != key}
        store(runner, entity, field, value)
        label = field.name
        if key is not None:
            label += f" ({runner.turn.state.name_of(key) if field.shape.parts[0].kinds else key})"
        runner.pending.append(PendingChange(entity, field, after - before, label, step, working))
    return before, after


def as_subtraction(amount: Amount, shape: Shape) -> Amount:
    """An amount as something to subtract, rounded down first."""
    amount = amount if type(amount.value) is int else fitted(amount, shape)
    return Amount(-amount.value, (("-", as_operand(amount)),))


def checked_value(runner: Runner, value: Any, shape: Shape, node: SyntaxNode) -> Any:
    """A value as a field of this shape holds it. Its type was checked on loading, but not whether it exists."""
    value = field_value(value, shape)
    item = shape.item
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


def change_value(runner: Runner, entity: Entity, field: Field, value: Any, node: SyntaxNode) -> None:
    """Gives a field that is not a single number another value."""
    value = checked_value(runner, value, field.shape, node)
    if value != held_value(runner, entity, field):
        store(runner, entity, field, value)
        words = {"bool": "yes" if value else "no", "word": value or "none"}.get(field.shape.sort)
        runner.pending.append(PendingChange(entity, field, f"now {words}" if words else "changed", field.name))


def compile_change(scope: Scope, node: SyntaxNode) -> tuple[Effect, str]:
    """Compiles `set`, `add` or `subtract`. Returns the effect, and the name of what it changes."""
    target_node, value_node = node.parts[:2] if node.kind == "set" else node.parts[1::-1]
    target = scope.compile(target_node)
    place, type_ = target.place, target.type
    if isinstance(place, Variable) and not place.assignable:
        name = target_node.text
        raise target_node.error(f"{name} cannot be changed. For a field of that name, write me.{name}.")
    if place is None or (isinstance(place, Place) and "name" in place.fields):
        raise target_node.error(
            "Only a kept field, or a name made by let, can be changed. This is worked out or fixed."
        )
    if type_.element.sort == "record" or (node.kind != "set" and type_.sort not in ("number", "list")):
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


def _value(scope: Scope, node: SyntaxNode, value_node: SyntaxNode, type_: Type) -> CompiledTerm:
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


def _variable_change(node: SyntaxNode, variable: Variable, value: CompiledTerm) -> Effect:
    slot, compute, empty = variable.slot, value.run, () if variable.type.item else None

    def run(runner: Runner) -> None:
        given, audience = runner.measure(compute)
        held = runner.values[slot]
        runner.spend(len(held) if variable.type.item else 1, node)
        runner.values[slot] = _combined(node, value_of(held), empty if given is None else given)
        if variable.tracked:
            runner.secrets[slot] = audience if node.kind == "set" else overlap(runner.secrets[slot], audience)

    return run


def _field_change(
    node: SyntaxNode, place: Place, type_: Type, value: CompiledTerm, turns: CompiledTerm | None
) -> Effect:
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
                step = as_subtraction(given, field.shape.parts[1] if find_key else field.shape)
            change: Any = change_number(runner, kind, entity, field, key, step, audience, node, node.kind == "set")
            change = tuple(each if type(each) is int else f"{tidy(each):f}" for each in change) if turns else change
        else:
            held = held_value(runner, entity, field)
            change_value(runner, entity, field, _combined(node, held or (), given), node)
            change = stored(held), stored(held_value(runner, runner.turn.index.entities[entity.id], field))
        if turns and change[0] != change[1]:
            remember(runner.turn, entity, field.name, key or "", change, max(1, turns.run(runner) // 1))

    return run
