"""The wording of an action or ruling: its slots, what each takes, and what it needs."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cached_property
from typing import Annotated, Any, TypeVar

from msgspec import NODEFAULT, Struct

from turnledger.domain import limits
from turnledger.domain.audience import sees
from turnledger.domain.engine.world import World
from turnledger.domain.errors import Illegal, NotNow
from turnledger.domain.formulas.errors import HiddenError, Source
from turnledger.domain.formulas.frame import Frame
from turnledger.domain.formulas.scope import Scope
from turnledger.domain.formulas.terms import CompiledTerm, Reads, Variable, exact
from turnledger.domain.formulas.types import TRUTH
from turnledger.domain.ids import field_name, slug
from turnledger.domain.rulefile.document import Section
from turnledger.domain.rulefile.grammar import logical_lines
from turnledger.domain.rulefile.kinds import EMPTY_VALUES, RESERVED_NAMES, tagged_struct
from turnledger.domain.rulefile.program import Program, rule_frame
from turnledger.domain.rulefile.sentences import compile_message
from turnledger.domain.schema.entities import Entity
from turnledger.domain.schema.forms import Form, Order
from turnledger.domain.schema.shapes import Mark, Range, shape_of
from turnledger.domain.schema.values import quoted

WORDING_KEYS = ("write", "takes", "needs")
_TAKEN = {*dir(Order), *RESERVED_NAMES, "form"}
F = TypeVar("F", bound=Form)


class SlotSpec(Struct):
    """A slot of a wording. `choices` gives the values that it may take, where a formula lists them."""

    name: str
    hint: Any
    optional: bool
    variable: Variable
    choices: CompiledTerm | None = None


class Need(Struct, frozen=True):
    """A condition that an order must meet. Unless it `may_change` with the game, an order that fails is refused."""

    test: Callable[[Frame], bool]
    message: Callable[[Frame, str], str]
    may_change: bool


class Wording:
    """How an action or ruling is typed: its `write`, `takes` and `needs`. `scope` has a variable for each slot."""

    def __init__(self, program: Program, name: str, section: Section, scope: Scope) -> None:
        self.program, self.section, self.scope = program, section, scope
        self.slots: dict[str, SlotSpec] = {}
        self.needs: list[Need] = []
        self.syntax = tuple(" ".join(each.split()) for each in section.words("write")) or (name.replace("_", " "),)
        takes, required = section.section("takes"), dict[str, list[bool]]()
        for syntax in self.syntax:
            with section.reading("write"):
                for slot, optional in slots_in(syntax):
                    required.setdefault(slot, []).append(not optional)
        for slot in dict.fromkeys([*takes, *required]):
            with section.mistakes.at(takes.path_of(slot) if slot in takes else section.path_of("write"), slot):
                if slot not in required:
                    raise Illegal(f"The wording has no {{{slot}}}.")
                self._add_slot(slot, takes, optional=required[slot] != [True] * len(self.syntax))

    def _add_slot(self, name: str, takes: Section, optional: bool) -> None:
        if name in _TAKEN or name != field_name(name) or name[0].isdigit():
            raise Illegal(f"A slot cannot be called {quoted(name)}. Choose another name, in small letters.")
        hint, choices = self._declared(name, takes)
        type_ = self.program.library.type_of(shape_of(hint))
        assert type_
        variable = self.scope.new_variable(type_, mine=bool(choices and choices.mine))
        slot = self.slots[name] = SlotSpec(name, hint, optional, variable, choices)
        self.scope = self.scope.with_variable(name, variable)
        if choices:
            self.needs.append(_among(slot, choices))

    def _declared(self, name: str, takes: Section) -> tuple[Any, CompiledTerm | None]:
        """A slot's annotation, and the list of its choices if it has one. By default its name is its type."""
        program, given = self.program, takes.raw(name, name)
        spec = takes.section(name) if isinstance(given, dict) else Section({"type": given}, takes.path, takes.mistakes)
        spec.expect("a slot", ("type", "min", "max"))
        words = spec.get("type", str, "number")
        try:
            hint = program.types.hint_of("number" if name == "amount" and name not in takes else words)
        except Illegal:
            if name not in takes:
                raise Illegal(f'Say what {{{name}}} takes, as in takes = {{ {name} = "number" }}.') from None
            source = Source(words, takes.path_of(name))
            choices = program.compile(self.scope, source, None)
            item = choices.type.item
            if choices.type.sort != "list" or not (item and item.name):
                raise source.as_node().error("A slot takes a type, or a list of entities or rows.") from None
            return program.types.hint_of(item.name), choices
        if hint in (int, Decimal):
            least = spec.whole("min", 1 if hint is int else 0, -limits.NUMBER)
            most = spec.whole("max", limits.NUMBER, -limits.NUMBER)
            return Annotated[hint, Range(least, most if "max" in spec else None)], None
        ends = all(re.search(rf"\{{{name}\}}\]*$", each) or f"{{{name}}}" not in each for each in self.syntax)
        return Annotated[str, Mark.NAME] if hint is str and not ends else hint, None

    def compile_needs(self, scope: Scope) -> None:
        """Each line is `CONDITION`, or `CONDITION else: MESSAGE`."""
        for _, source in logical_lines(self.section.lines("needs")):
            with self.section.reading("needs"):
                condition, *prose = self.program.library.parser.parse(source, "need").parts
                term = scope.typed(condition, TRUTH)
                if term.rolls:
                    raise condition.error("A need rolls no dice. Give the rule a check.")
                plain = f"That needs: {' '.join(condition.text.split())}."
                message = compile_message(scope, prose[0], prose[0].start, prose[0].end) if prose else _fixed(plain)
                self.needs.append(Need(term.run, message, bool(term.reads & Reads.STATE)))

    def form_class(self, base: type[F], name: str, namespace: dict[str, Any]) -> type[F]:
        """Makes the order or ruling that is typed in this wording, with a field for each slot."""
        fields = []
        for slot in self.slots.values():
            default = EMPTY_VALUES.get(shape_of(slot.hint).sort) if slot.optional else NODEFAULT
            fields.append((slot.name, slot.hint | None if default is None else slot.hint, default))
        return tagged_struct(base, name, fields, namespace | {"syntax": self.syntax})

    def values(self, form: Form) -> dict[int, Any]:
        values = {}
        for name, slot in self.slots.items():
            value = getattr(form, name)
            values[slot.variable.slot] = exact(value) if type(value) is Decimal else value
        return values

    def slots_of_sort(self, sort: str) -> list[str]:
        return [name for name, slot in self.slots.items() if slot.variable.type.sort == sort]

    @cached_property
    def _subject_slots(self) -> list[str]:
        return self.slots_of_sort("entity") + self.slots_of_sort("word")

    def subjects(self, form: Form) -> list[str]:
        """The entities and rows that a line names, entities first."""
        return [value for name in self._subject_slots if (value := getattr(form, name))]

    def frame(self, world: World, form: Form, me: Variable | None, actor: str) -> Frame:
        frame = rule_frame(world, me, actor)
        frame.values |= self.values(form)
        return frame

    def check(self, frame: Frame, reader: str) -> None:
        """Raises `Illegal` or `NotNow` for the first need that is not met. One that the viewer cannot judge passes."""
        for slot in self.slots.values():
            type_, value = slot.variable.type, frame.values[slot.variable.slot]
            if value and type_.element.sort == "entity":
                for entity_id in value if type_.item else (value,):
                    _check_known(frame.world, entity_id, reader)
        for need in self.needs:
            try:
                is_met = need.test(frame)
            except HiddenError:
                continue
            if not is_met:
                raise (NotNow if need.may_change else Illegal)(_told(need, frame, reader))


def _check_known(world: World, entity_id: str, reader: str) -> None:
    """Raises `NotNow` for an entity that has gone, and in the same words for one that has been hidden."""
    entity = world.find(Entity, entity_id)
    if entity is None or not sees(reader, world.index.kinds[type(entity)].audience(entity)):
        raise NotNow(f"{world.state.name_of(entity_id)} is not to be found.")


def _told(need: Need, frame: Frame, reader: str) -> str:
    try:
        return need.message(frame, reader)
    except HiddenError:
        return "Its needs are not met."


def _fixed(message: str) -> Callable[[Frame, str], str]:
    return lambda frame, reader: message


def _among(slot: SlotSpec, choices: CompiledTerm) -> Need:
    at, is_entity = slot.variable.slot, slot.variable.type.sort == "entity"

    def message(frame: Frame, reader: str) -> str:
        value = frame.world.state.name_of(frame.values[at]) if is_entity else frame.values[at]
        return f"{value} cannot be the {slot.name.replace('_', ' ')} of this order."

    return Need(
        lambda f: f.values[at] is None or f.values[at] in choices.run(f), message, bool(choices.reads & Reads.STATE)
    )


def slots_in(syntax: str) -> Iterator[tuple[str, bool]]:
    """The slots of a wording, each with whether it stands in square brackets."""
    pieces, depth, seen = re.findall(r"\{\w+\}|[\[\]{}]|[^\s\[\]{}:]+", syntax), 0, set()
    if not pieces or pieces[0][0] in "[{" or len(pieces) > limits.NAME_WORDS * 2:
        raise Illegal(f"A wording starts with a word, and has at most {limits.NAME_WORDS * 2} parts.")
    for piece in pieces:
        depth += (piece == "[") - (piece == "]")
        if piece in "{}" or depth < 0:
            raise Illegal(f"The {piece} in this wording has no partner. A slot is one word in braces.")
        if piece[0] == "{":
            if piece in seen:
                raise Illegal(f"{piece} stands twice in this wording.")
            seen.add(piece)
            yield piece[1:-1], depth > 0
        elif piece not in "[]" and not all(map(slug, piece.split("|"))):
            raise Illegal(f"{quoted(piece)} is not a word. Signs between words are passed over when an order is read.")
    if depth:
        raise Illegal("A [ in this wording has no partner.")
