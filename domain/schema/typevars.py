"""The types that differ from one rule set to the next.

They default to `Any`, so that the kernel can write a bare `World` or `RuleSet` for that of any game.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from typing_extensions import TypeVar  # `typing` has defaults only from Python 3.13.

    Options = TypeVar("Options", default=Any)
    Tables = TypeVar("Tables", default=Any)
    ActorType = TypeVar("ActorType", default=Any)
else:
    from typing import TypeVar

    Options, Tables, ActorType = TypeVar("Options"), TypeVar("Tables"), TypeVar("ActorType")
