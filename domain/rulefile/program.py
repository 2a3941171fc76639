"""A rule file while it is compiled: its declarations, and what its rules need of each other when they run."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from turnledger.domain import limits
from turnledger.domain.dice import Purpose
from turnledger.domain.engine.world import World
from turnledger.domain.errors import Problem, Refusal
from turnledger.domain.formulas.errors import FormulaError, Source
from turnledger.domain.formulas.frame import Frame
from turnledger.domain.formulas.library import Library
from turnledger.domain.formulas.scope import Compilation, Scope
from turnledger.domain.formulas.terms import CompiledTerm, Run, Variable
from turnledger.domain.formulas.types import Type
from turnledger.domain.rulefile.document import Mistakes, Section
from turnledger.domain.rulefile.kinds import KindReader, KindSpec
from turnledger.domain.rulefile.tables import TableRow
from turnledger.domain.schema.facts import Fact, Weight
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.domain.schema.shapes import Range

Effect: TypeAlias = Callable[[Any], bool | None]
"""A compiled statement, which takes a `Runner`. It returns True to stop the rule or procedure that it is part of."""


class Rule(Struct, frozen=True):
    """An action, step, threshold or ruling. `seen` is PUBLIC, OWN or GM; where `secret_if` holds, it is OWN."""

    id: str
    name: str
    seen: str
    me: Variable | None
    secret_if: Run | None = None


class Procedure(Struct, frozen=True):
    name: str
    parameters: tuple[str, ...]
    lines: list[Source]


class Bounds(Struct, frozen=True):
    """The least and most that a field may hold, where formulas give them. `me` is the entity that has it."""

    me: Variable
    low: CompiledTerm | None
    high: CompiledTerm | None

    def work_out(self, frame: Frame, fixed: Range) -> tuple[int | None, int | None]:
        """The least and the most, each from its formula or else from the field's `fixed` range."""
        low = self.low.run(frame) // 1 if self.low else fixed.low
        return low, self.high.run(frame) // 1 if self.high else fixed.high


class Threshold(Struct, frozen=True):
    rule: Rule
    kind: str
    when: Run
    effect: Effect


class Program:
    """All that has been declared and compiled of one rule file.

    `base` is the Python rule set that the file extends, if any. `seen` is the audience of a rule that gives none.
    """

    def __init__(self, top: Section, library: Library, types: KindReader, base: RuleSet | None) -> None:
        self.top, self.library, self.types, self.base = top, library, types, base
        self.mistakes: Mistakes = top.mistakes
        self.seen = types.seen
        self.root = Scope(library, Compilation())
        self.kinds: dict[str, KindSpec] = {}
        self.cells: dict[str, dict[str, TableRow]] = {}
        self.procedures: dict[str, Procedure] = {}
        self.bounds: dict[str, dict[str, Bounds]] = {}
        self.thresholds: list[Threshold] = []
        self.facts: dict[str, Fact] = {}
        self.wordings: dict[str, tuple[str, ...]] = {}
        """By kind of outcome, the sentences that the chronicle takes in turn, where the file gives several."""
        self.purposes: dict[str, Purpose] = {}
        self.created: set[str] = set()
        """The kinds that effects create."""
        self.ordered: set[str] = set()
        """The kinds that orders name."""

    def scope_of(self, kind: str | None) -> Scope:
        """The scope of a rule whose `me` is of a kind."""
        return replace(self.root, me=self.root.new_variable(Type("entity", kind), mine=True)) if kind else self.root

    def compile(self, scope: Scope, source: Source, wanted: Type | None) -> CompiledTerm:
        """Compiles a formula that rolls no dice."""
        node = scope.parse(source)
        term = scope.typed(node, wanted) if wanted else scope.compile(node)
        if term.rolls:
            raise node.error("No dice can be rolled here. Roll them in an effect, and keep the result in a field.")
        return term

    def fact(self, rule: Rule, says: str, weight: Weight, seen: str) -> Fact:
        """Declares a sentence. Its stored name follows from its words, so an amendment cannot reword a past turn."""
        kind = f"{rule.name}_{crc32(f'{rule.id}/{weight}/{says}'.encode()):08x}"
        return self.facts.setdefault(kind, Fact(kind, rule.id, says, weight, seen))

    def formula(self, section: Section, key: str, scope: Scope, wanted: Type | None) -> CompiledTerm | None:
        """Compiles the formula under a key. None if there is none, or if it has a mistake, which is then noted."""
        if source := section.formula(key):
            with section.reading(key):
                return self.compile(scope, source, wanted)
        return None

    def declare_purpose(self, name: str, plain: bool) -> None:
        if not plain or name not in self.purposes:
            self.purposes[name] = Purpose(name, plain=plain)

    def failure(self, error: FormulaError, rule: str, entity: str) -> Refusal:
        """What to raise when a rule cannot be worked out in play."""
        for_whom = f" for {entity}" if entity else ""
        message = f"The rule {rule} cannot be worked out{for_whom}. {error.message}"
        advice = "Nothing was recorded. Change what it reads by a ruling, or amend the rule."
        return Refusal(Problem(message, self.mistakes.where(error)), advice)

    @contextmanager
    def blaming(self, rule: str, entity: str = "") -> Iterator[None]:
        """Turns a formula's error in the block into a refusal that names the rule."""
        try:
            yield
        except FormulaError as error:
            raise self.failure(error, rule, entity) from None


def work_limit(world: World) -> int:
    """The steps that one rule may take for one entity."""
    return limits.RULE_STEPS + limits.RULE_STEPS_PER_ENTITY * len(world.index.entities)


def rule_frame(world: World, me: Variable | None = None, entity_id: str = "") -> Frame:
    """A frame in which to run one of a rule file's formulas, with `me` standing for an entity."""
    frame = Frame(world, work_limit(world))
    if me:
        frame.values[me.slot] = entity_id
    return frame
