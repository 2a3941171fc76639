"""Compiles the effects `create` and `remove`."""

from typing import Any

from turnledger.domain import limits
from turnledger.domain.audience import PUBLIC
from turnledger.domain.engine.creation import checked_name
from turnledger.domain.errors import Illegal
from turnledger.domain.formulas.errors import SyntaxNode
from turnledger.domain.formulas.scope import Scope
from turnledger.domain.formulas.types import NONE, Type
from turnledger.domain.ids import field_name, slug
from turnledger.domain.rulefile.changes import checked_value
from turnledger.domain.rulefile.computed import check_magnitude, clamped_value
from turnledger.domain.rulefile.program import Effect, Program
from turnledger.domain.rulefile.runner import PendingChange, Runner
from turnledger.domain.rulefile.sentences import compile_message
from turnledger.domain.rulings.entities import forget_mentions
from turnledger.domain.schema.entities import Entity
from turnledger.domain.schema.shapes import Shape, stored, typed
from turnledger.domain.schema.values import unknown


def compile_create(program: Program, scope: Scope, node: SyntaxNode) -> tuple[Effect, Scope]:
    """Compiles `create`. The lines that follow can name the new entity by its kind, or by the name after `as`."""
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
        wanted = name_of(runner, runner.actor or PUBLIC) if name_of else f"{owner} {kind.name}".replace("_", " ")
        try:
            name = checked_name(wanted)
        except Illegal as error:
            raise node.error(str(error)) from None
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
        runner.pending.append(PendingChange(entity, None, "enters the game"))
        runner.values[variable.slot] = entity_id

    alias = field_name(parts["alias"].tokens[1]) if "alias" in parts else kind.name
    return run, scope.with_variable(alias, variable)


def _start(runner: Runner, value: Any, shape: Shape, node: SyntaxNode) -> Any:
    if not shape.is_number:
        return checked_value(runner, value, shape, node)
    check_magnitude(value, node)
    return clamped_value(value, shape)


def compile_remove(scope: Scope, node: SyntaxNode) -> Effect:
    """Takes an entity or a list of them out of the game, with whatever requires them. Other mentions are cleared."""
    term = scope.compile(node.parts[0])
    if term.type.element.sort != "entity":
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
                runner.pending.append(PendingChange(entity, None, "leaves the game"))
                turn.remove(entity)
                doomed += forget_mentions(turn, entity)

    return run
