"""The run-time state of a compiled formula: its world, variables, dice and budget of work."""

from collections.abc import Callable
from typing import Any, TypeVar

from turnledger.domain import limits
from turnledger.domain.audience import GM, PUBLIC, overlap, sees
from turnledger.domain.dice_pools import Pool
from turnledger.domain.engine.view import View
from turnledger.domain.engine.world import World
from turnledger.domain.formulas.errors import HiddenError, SyntaxNode

T = TypeVar("T")
Thrower = Callable[[Pool, SyntaxNode], int]
"""Throws some dice for the node that names them, and returns their worth."""


def _no_dice(pool: Pool, node: SyntaxNode) -> int:
    raise node.error("No dice can be rolled here.")


class Frame:
    """The state of one running formula.

    `audience` is who may see all that has been read so far. It narrows with each private thing that is read.

    `values` holds variables by their slots, and `secrets` the audience of each that is not public.
    """

    __slots__ = ("audience", "secrets", "steps", "throw", "values", "viewer", "world")

    def __init__(self, world: World, steps: int = limits.FORMULA_STEPS) -> None:
        self.world = world
        self.viewer = world.viewer if isinstance(world, View) else GM
        self.values: dict[int, Any] = {}
        self.secrets: dict[int, str] = {}
        self.audience = PUBLIC
        self.steps = steps
        self.throw: Thrower = _no_dice

    def disclose(self, audience: str, node: SyntaxNode) -> None:
        """Notes that something seen by `audience` is being read. A viewer outside it is refused."""
        if audience != self.audience and audience != PUBLIC:
            if not sees(self.viewer, audience):
                raise self.hidden(node)
            self.audience = overlap(self.audience, audience)

    def hidden(self, node: SyntaxNode) -> HiddenError:
        return HiddenError(f"You cannot see {node.text}.", node.source, node.start, node.end)

    def spend(self, steps: int, node: SyntaxNode) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise node.error("This takes more work than the limit allows. Go through fewer things.")

    def measure(self, compute: Callable[["Frame"], T]) -> tuple[T, str]:
        """A result, and who may see all that went into it. The frame's own audience is left as it was."""
        outer, self.audience = self.audience, PUBLIC
        try:
            return compute(self), self.audience
        finally:
            self.audience = outer

    def unmasked(self, compute: Callable[["Frame"], T]) -> T:
        """A result from the whole world, for a value that the viewer may see although its inputs are hidden."""
        world, viewer, audience = self.world, self.viewer, self.audience
        self.world, self.viewer = world.whole, GM
        try:
            return compute(self)
        finally:
            self.world, self.viewer, self.audience = world, viewer, audience
