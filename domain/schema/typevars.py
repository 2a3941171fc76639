"""The types that differ from one rule set to the next.

They default to `Any`, so that the kernel can write a bare `World` or `RuleSet` for that of any game.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from typing_extensions import TypeVar  # `typing` has defaults only from Python 3.13.

    from turnledger.domain.schema.entities import Entity

    Options = TypeVar("Options", default=Any)
    Tables = TypeVar("Tables", default=Any)
    ActorType = TypeVar("ActorType", default=Any)
    Ceded = TypeVar("Ceded", bound="Entity", default=Any)
else:
    from typing import TypeVar

    Options, Tables, ActorType, Ceded = TypeVar("Options"), TypeVar("Tables"), TypeVar("ActorType"), TypeVar("Ceded")
