"""The names in reach at one place in a formula, and the compiling of a node there."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from turnledger.domain import limits
from turnledger.domain.engine.world import World
from turnledger.domain.formulas.errors import Source, SyntaxNode
from turnledger.domain.formulas.library import Library
from turnledger.domain.formulas.terms import CompiledTerm, Variable
from turnledger.domain.formulas.types import NUMBER, TRUTH, Type

Handler = Callable[["Scope", SyntaxNode, Type | None], CompiledTerm]
"""Compiles one kind of node. The type is the expected one, which helps to tell what a bare word means."""
_HANDLERS: dict[str, Handler] = {}


def compiles(*kinds: str) -> Callable[[Handler], Handler]:
    """Registers the handler of some kinds of node."""

    def register(handler: Handler) -> Handler:
        _HANDLERS.update(dict.fromkeys(kinds, handler))
        return handler

    return register


class Compilation:
    """What all the scopes of one formula or rule file share."""

    def __init__(self, first_slot: int = 0) -> None:
        self.slots = count(first_slot)
        self.size = 0
        self.depth = 0
        self.reads = 0
        """What the node that is being compiled has been found to read so far."""
        self.entered: list[str] = []
        """The named formulas, cells and procedures that are being compiled, outermost first."""
        self.used: set[str] = set()
        self.named: dict[tuple[int, int], tuple[str, str]] = {}
        """Where a typed formula names an entity: its id, and who knows of it."""
        self.names_secret = False
        """Whether it names a field, number, table or formula that is the GM's alone."""


class Scope(Struct, frozen=True):
    """The names in reach at one place in a formula.

    `subjects` are the items of the `where` clauses around this place. Their fields, and those of `me`, need no dot.

    `callers` are the variables of the places that use the formula being compiled. With a `world`, its entities
    may be named.
    """

    library: Library
    shared: Compilation
    variables: dict[str, Variable] = {}
    subjects: tuple[Variable, ...] = ()
    me: Variable | None = None
    callers: dict[str, Variable] = {}
    world: World | None = None

    def new_variable(self, type_: Type, mine: bool = False) -> Variable:
        return Variable(next(self.shared.slots), type_, mine=mine)

    def with_variable(self, name: str, variable: Variable) -> "Scope":
        return replace(self, variables=self.variables | {name: variable})

    def inside(self, me: Variable | None = None) -> "Scope":
        """The scope of a named formula, cell or procedure that is used here.

        Its `me` is the one given; else the item of a `where` that goes through the same kind as `me`; else `me`.
        """
        alike = (each for each in reversed(self.subjects) if each.type.sort == "entity")
        me = me or next((each for each in alike if not self.me or each.type.name == self.me.type.name), self.me)
        return replace(self, variables={}, subjects=(), me=me, callers=self.callers | self.variables)

    @contextmanager
    def entering(self, name: str, node: SyntaxNode) -> Iterator[None]:
        """Refuses a formula that is worked out from itself."""
        entered = self.shared.entered
        if name in entered:
            circle = " → ".join([*entered[entered.index(name) :], name])
            raise node.error(f"This goes round in a circle: {circle}.")
        entered.append(name)
        self.shared.used.add(name)
        try:
            yield
        finally:
            entered.pop()

    def note(self, reads: int) -> None:
        self.shared.reads |= reads

    def parse(self, source: Source) -> SyntaxNode:
        return self.library.parser.parse(source)

    def check_limits(self, node: SyntaxNode) -> None:
        shared = self.shared
        if shared.size > limits.FORMULA_SIZE:
            raise node.error(f"Written out in full, the formulas have over {limits.FORMULA_SIZE:,} parts.")
        if shared.depth > 2 * limits.FORMULA_DEPTH:
            raise node.error(f"With the formulas that it uses, this nests over {2 * limits.FORMULA_DEPTH} deep.")

    def compile(self, node: SyntaxNode, expected: Type | None = None) -> CompiledTerm:
        shared = self.shared
        self.check_limits(node)
        outer, shared.reads, before = shared.reads, 0, shared.size
        shared.size += 1
        shared.depth += 1
        try:
            term = _HANDLERS[node.kind](self, node, expected)
            term.reads, term.size = shared.reads, shared.size - before
        finally:
            shared.reads |= outer
            shared.depth -= 1
        return term

    def typed(self, node: SyntaxNode, wanted: Type) -> CompiledTerm:
        """Compiles a node that must be of some type. As a condition, an entity, row or list holds if there is one."""
        term = self.compile(node, wanted)
        if wanted is TRUTH and term.type.sort in ("entity", "word", "list"):
            run = term.run
            return CompiledTerm(TRUTH, lambda frame: bool(run(frame)), reads=term.reads, size=term.size)
        if not term.type.fits(wanted):
            raise node.error(f"This is {term.type}, and {wanted} is needed here.{_advice(term, wanted)}")
        return term

    def number(self, node: SyntaxNode) -> CompiledTerm:
        return self.typed(node, NUMBER)


def _advice(term: CompiledTerm, wanted: Type) -> str:
    if wanted is TRUTH and term.type is NUMBER:
        return " Compare it, with spaces, as in 1d20 >= 10." if term.rolls else " Compare it, as in gold > 0."
    if wanted is NUMBER and term.type is TRUTH:
        return " Write if(CONDITION, 1, 0)."
    if wanted is NUMBER and term.type.sort in ("list", "map"):
        return " Write count(...) or sum(...)."
    if wanted is NUMBER and term.type.sort == "entity":
        return " Name one of its fields after a dot."
    return ""
