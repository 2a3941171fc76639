"""Regiments and fleets."""

from typing import Annotated

from turnledger.domain import kit
from turnledger.domain.kit import Amount, Count, Illegal, Mark, NotNow, Range, amount

from ..tables import Tables
from .domains import Arm, DomainId
from .land import Province, ProvinceId
from .people import CharacterId


class Regiment(kit.Entity, frozen=True, kw_only=True, tag="regiment"):
    domain: DomainId
    province: Annotated[ProvinceId, Mark.INERT]
    arm: Arm
    commander: Annotated[CharacterId | None, Mark.INERT] = None
    march: Annotated[tuple[ProvinceId, ...], Mark.INERT] = ()
    """The provinces that it has still to enter, in order."""
    points: Annotated[Count, Mark.INERT] = 0
    """Movement points put toward the first of them."""
    percent_lost: Annotated[int | None, Range(0, 99), Mark.INERT] = None

    recurs = True

    def keepers(self) -> str:
        return self.domain

    def battle_strength(self, tables: Tables) -> Amount:
        full = amount(**{self.arm: tables.regiment_strength[self.arm]})
        return full.percent(lost=-(self.percent_lost or 0)).down()

    def step_cost(self, tables: Tables, start: Province, end: Province, by_sea: bool) -> int:
        """The movement points that it takes to cross a border, or to sail along a sea lane."""
        if by_sea:
            if not start.has_lane_to(end):
                raise NotNow(f"No sea lane joins {start.name} to {end.name}.")
            return tables.sea_lane_cost
        if start.has_lane_to(end) and not start.borders(end):
            raise NotNow(f"Only a sea lane joins {start.name} to {end.name}. Name a fleet in the same order.")
        if not start.borders(end):
            raise NotNow(f"{start.name} does not border {end.name}.")
        cost = end.entry_cost(tables, self.arm)
        if cost is None:
            raise Illegal(f"No {self.arm} can enter the {end.terrain} of {end.name} by {end.route}.")
        return cost
