"""Errors as values: where, what, and what to do next."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from msgspec import Struct

from turnledger.domain.hints import Hint, worded
from turnledger.domain.lazy import LazyModule

if TYPE_CHECKING:
    import difflib
else:
    difflib = LazyModule("difflib")

TYPED = "line"
"""The name under which text that was typed into a form is read, so that a problem in it is at `line:3`."""


class Problem(Struct, frozen=True):
    """One thing that is wrong. `where` is a place in the user's input, such as `orders.txt:4`."""

    message: str
    where: str = ""

    def __str__(self) -> str:
        return f"{self.where}: {self.message}" if self.where else self.message

    def in_form(self) -> "Problem":
        """The same problem, with its place as a form shows it: `Line 3`, or `Your text` for all of it."""
        return Problem(self.message, "Your text" if self.where == TYPED else re.sub(f"^{TYPED}:", "Line ", self.where))


class Refusal(Exception):
    """A command was refused and wrote nothing. Holds every problem found, and what to try next.

    A hint is a sentence that suits every front, or a `Hint`, which each front words for its own controls.
    """

    def __init__(self, problems: str | Problem | Iterable[Problem], *hints: str | Hint) -> None:
        if isinstance(problems, str):
            problems = Problem(problems)
        self.problems = [problems] if isinstance(problems, Problem) else list(problems)
        self.hints = hints
        super().__init__(self.problems, *hints)

    @property
    def hint(self) -> str:
        """The hints, as the command line words them."""
        return worded(self.hints)

    def __str__(self) -> str:
        return "\n".join([*map(str, self.problems), *filter(None, [self.hint])])


class Illegal(Exception):
    """The rules forbid an order, ruling or entity. The message is a sentence for whoever wrote it.

    `misspelt` says that a word was near a known one, which the message offers.
    """

    def __init__(self, message: str = "", hint: Hint | None = None, misspelt: bool = False) -> None:
        super().__init__(message)
        self.message, self.misspelt = message, misspelt
        self.hints = [hint] if hint else []


class NotNow(Illegal):
    """An order cannot be carried out as things stand: a warning when filed, a failure when run."""


def nearest_word(typed: str, known: Iterable[str]) -> str:
    """The known word that a typed one is most like, whatever its case; empty if none is near."""
    by_folded = {word.casefold(): word for word in known}
    near = difflib.get_close_matches(typed.casefold()[:80], by_folded, n=1)
    return by_folded[near[0]] if near else ""


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """A sentence, with a leading space, that offers the nearest known word; empty if none is near."""
    near = nearest_word(typed, known)
    return f' Did you mean "{near}"?' if near else ""
