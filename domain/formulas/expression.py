"""Compiles a formula that a GM or a player has typed, against a campaign's world or one view of it."""

from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from functools import reduce
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from turnledger.domain.amounts import Amount
from turnledger.domain.audience import GM, PUBLIC, overlap
from turnledger.domain.engine.view import View
from turnledger.domain.engine.world import World
from turnledger.domain.formulas import functions, list_functions, operators  # noqa: F401 - they register their handlers
from turnledger.domain.formulas.errors import FormulaError, Source, SyntaxNode
from turnledger.domain.formulas.frame import Frame
from turnledger.domain.formulas.library import Library
from turnledger.domain.formulas.scope import Compilation, Scope
from turnledger.domain.formulas.syntax import formula_parser
from turnledger.domain.formulas.terms import CompiledTerm, Number
from turnledger.domain.formulas.types import CHECK, NUMBER, TRUTH, Type
from turnledger.domain.schema.entities import kind_name

_OPERATIONS = ("both", "either", "negate", "group", "compare", "member", "sum", "product", "sign")
NamedValues = Mapping[str, tuple[Number | Amount, str]]
"""Numbers that a formula may name, such as a check's `total` and `margin`, each with its audience."""


class Expression(Struct, frozen=True):
    """A compiled formula, with the named values that it was given."""

    term: CompiledTerm
    node: SyntaxNode
    scope: Scope
    named: list[tuple[int, Number | Amount, str]]

    @property
    def audience(self) -> str:
        """Who may read the formula's text, which may name a hidden entity or one of the GM's secrets."""
        shared = self.scope.shared
        start = GM if shared.names_secret else PUBLIC
        return reduce(overlap, (audience for _, audience in shared.named.values()), start)

    @property
    def by_id(self) -> str:
        """The text with each entity named by its id, which still compiles after a rename."""
        text = self.node.source.text
        for (start, end), (entity_id, _) in sorted(self.scope.shared.named.items(), reverse=True):
            text = f'{text[:start]}"{entity_id}"{text[end:]}'
        return text

    @property
    def rolls(self) -> bool:
        return self.term.rolls

    def frame(self, world: World, me: str | None = None) -> Frame:
        """A frame in which to run `term`."""
        frame = self.bind(Frame(world), me)
        for slot, value, audience in self.named:
            frame.values[slot], frame.secrets[slot] = value, audience
        return frame

    def bind(self, frame: Frame, me: str | None) -> Frame:
        """Gives a frame the entity that `me` stands for."""
        if self.scope.me:
            frame.values[self.scope.me.slot] = me
        return frame

    def evaluate(self, world: World, me: str | None = None) -> Any:
        """The value of a formula that has no dice. On a view, reading a hidden field raises `HiddenError`."""
        return self.term.run(self.frame(world, me))

    def readings(self, world: World, me: str | None = None) -> dict[str, Number | bool | str | None]:
        """The fields and counts in a formula, each with its present value. An entity is given by its name."""
        found, waiting = {}, [self.node]
        while waiting:
            node = waiting.pop()
            if node.kind in _OPERATIONS:
                waiting += reversed(node.parts)
                continue
            with suppress(FormulaError):
                term = self.scope.compile(node)
                if not term.constant and term.type.sort in ("number", "truth", "text", "word", "entity"):
                    value = term.run(self.frame(world, me))
                    named = value and term.type.sort == "entity"
                    label = term.label if node.kind in ("field", "name") and term.label else node.text
                    found[label.replace("_", " ")] = world.state.name_of(value) if named else value
        return found


def library_of(world: World) -> Library:
    """What formulas can name in a campaign: its kinds with the GM's own fields, its tables, and its rule file's."""
    if world.rules.file is None:
        library = Library(formula_parser(), world.index.by_name, kind_name(world.rules.actor), world.tables)
    else:
        library = copy(world.rules.file.library)
        library.kinds = world.index.by_name
    return library.for_players() if isinstance(world, View) and world.viewer != GM else library


def compile_expression(
    text: str, world: World, wanted: Type | None, me: str = "", values: NamedValues | None = None
) -> Expression:
    """Compiles a typed formula, or raises `FormulaError`. On a view, errors name only what the viewer sees.

    With no `wanted` type, the formula is a number or a check. `me` is a kind, whose fields then need no dot.
    """
    library = library_of(world)
    scope = Scope(library, Compilation(library.free_slot), world=world)
    if me:
        scope = replace(scope, me=scope.new_variable(Type("entity", me), mine=True))
    named = []
    for name, (value, audience) in (values or {}).items():
        variable = replace(scope.new_variable(NUMBER), tracked=True)
        scope = scope.with_variable(name, variable)
        named.append((variable.slot, value, audience))
    node = scope.parse(Source(text.strip()))
    term = scope.typed(node, wanted) if wanted else scope.compile(node, NUMBER)
    if not wanted and term.type not in (NUMBER, CHECK):
        advice = ' For a check, write "vs" before the number to reach.' if term.type is TRUTH else ""
        raise node.error(f"This is {term.type}, and a roll comes to a number.{advice}")
    return Expression(term, node, scope, named)


def compile_condition(text: str, view: World) -> Expression:
    """A player's condition, which has no dice. The actor's own fields need no dot: `evaluate(view, actor.id)`."""
    expression = compile_expression(text, view, TRUTH, me=kind_name(view.rules.actor))
    if expression.rolls:
        raise expression.node.error("A condition rolls no dice.")
    return expression
