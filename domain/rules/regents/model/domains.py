"""The actor, and the world that it acts in."""

from decimal import Decimal
from typing import Annotated, Literal, TypeAlias

from turnledger.domain import kit
from turnledger.domain.kit import Count, Mark, Ref

from ..tables import Options, Tables

World: TypeAlias = kit.World[Options, Tables]
View: TypeAlias = kit.View[Options, Tables]
Turn: TypeAlias = kit.Turn[Options, Tables]
DomainId: TypeAlias = Annotated[str, Ref("domain")]
Arm: TypeAlias = Literal["infantry", "cavalry", "fleet"]


class Domain(kit.Actor, frozen=True, kw_only=True, tag="domain"):
    treasury: Annotated[Decimal, Mark.INERT] = Decimal(0)
    regency: Annotated[Count, Mark.INERT] = 0
    court: Count = 0
    """GB a season."""

    comes_with = ("character",)
