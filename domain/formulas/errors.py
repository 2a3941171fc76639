"""The text of a formula, its parsed nodes, and the errors that point into it."""

from msgspec import Struct

from turnledger.domain.errors import Illegal

_SHOWN = 70


class Source(Struct, frozen=True):
    """The text of one formula. `path` is the key under which a rule file holds it, `line` lines further down."""

    text: str
    path: tuple[str | int, ...] = ()
    line: int = 0

    def as_node(self, start: int = 0, end: int | None = None) -> "SyntaxNode":
        """The text, or a part of it, as a node for an error to point at."""
        return SyntaxNode("name", [], [], self, start, len(self.text) if end is None else end)


class SyntaxNode(Struct, frozen=True):
    """A parsed piece of a formula. `parts` are the pieces inside it, and `tokens` its own words and signs."""

    kind: str
    parts: list["SyntaxNode"]
    tokens: list[str]
    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def error(self, problem: str | Illegal) -> "FormulaError":
        """The error for a problem with this piece."""
        misspelt = isinstance(problem, Illegal) and problem.misspelt
        return FormulaError(str(problem), self.source, self.start, self.end, misspelt)


class FormulaError(Illegal):
    """A formula cannot be read or worked out. As text, it shows the formula with a mark under the place."""

    def __init__(self, message: str, source: Source, start: int, end: int, misspelt: bool = False) -> None:
        super().__init__(message, misspelt=misspelt)
        self.source, self.start, self.end = source, start, end

    def __str__(self) -> str:
        first = max(0, self.start - _SHOWN // 2) if self.end > _SHOWN else 0
        shown = "".join(" " if char.isspace() else char for char in self.source.text[first : first + _SHOWN])
        width = max(1, min(self.end, first + _SHOWN) - self.start)
        return f"{self.message}\n    {shown}\n    {' ' * (self.start - first)}{'^' * width}"


class HiddenError(FormulaError):
    """A player's formula reads something that the player cannot see."""
