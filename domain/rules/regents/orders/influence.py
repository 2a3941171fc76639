"""Influence that one domain spends for or against another's check."""

from typing import ClassVar

from turnledger.domain import kit
from turnledger.domain.kit import Illegal, NotNow, Positive, replace

from .. import facts
from ..formulas import has_foothold, influence_cost
from ..model import Domain, DomainId, Pledge, Province, ProvinceId, Turn, World


def check_foothold(world: World, domain: Domain, province: Province) -> None:
    if not has_foothold(world, domain.id, province):
        raise NotNow(
            f"Influence needs the province or a holding in it, and {domain.name} has neither in {province.name}."
        )


def check_regency(domain: Domain, cost: int) -> None:
    if cost > domain.regency:
        raise NotNow(f"That influence costs {cost:,} regency, and {domain.name} has {domain.regency:,}.")


class InfluenceOrder(kit.Order, frozen=True, kw_only=True):
    """Influence held ready for another domain's first check in a province this season, and paid for only then."""

    actions, early = 0, True
    side: ClassVar[str]
    domain: DomainId
    province: ProvinceId
    influence: Positive

    def check(self, world: World, domain: Domain) -> None:
        if self.domain == domain.id:
            raise Illegal("To sway a check of your own, end its order with: influence N")
        world.get(Domain, self.domain)
        check_foothold(world, domain, world.get(Province, self.province))

    def run(self, turn: Turn, domain: Domain) -> None:
        province, other = turn.get(Province, self.province), turn.get(Domain, self.domain)
        pledge = Pledge(domain.id, self.id, other.id, self.influence if self.side == "support" else -self.influence)
        with turn.outcome(facts.PLEDGED, domain, side=self.side, other=other, province=province, points=self.influence):
            turn.put(replace(province, pledges=(*province.pledges, pledge)))


class Support(InfluenceOrder, frozen=True, kw_only=True, tag="support"):
    """Adds influence to another domain's first check in a province this season. It costs regency only if used."""

    syntax = "support {domain} in {province} [with] influence {influence}"
    side = "support"


class Oppose(InfluenceOrder, frozen=True, kw_only=True, tag="oppose"):
    """Adds influence to the DC of another domain's first check in a province. It costs regency only if used."""

    syntax = "oppose {domain} in {province} [with] influence {influence}"
    side = "oppose"


def spend_pledges(turn: Turn, domain: Domain, province: Province) -> tuple[int, int]:
    """Spends the influence that waits for this domain here. Returns the support and the opposition."""
    support = opposition = 0
    for pledge in turn.get(Province, province.id).pledges:
        giver = turn.find(Domain, pledge.giver)
        if pledge.domain != domain.id or giver is None:
            continue
        order = next((order for order in turn.orders(giver) if order.id == pledge.order), None)
        cost = influence_cost(turn.tables, abs(pledge.points))
        try:
            check_foothold(turn, giver, province)
            check_regency(giver, cost.whole)
        except NotNow as error:
            withdraw(turn, province, pledge)
            if order:
                turn.fail(order, str(error))
            continue
        side = "support" if pledge.points > 0 else "oppose"
        with turn.outcome(facts.SWAYED, giver, because=order, regency=cost, side=side, other=domain, province=province):
            turn.put(replace(giver, regency=giver.regency - cost.whole))
            _remove_pledge(turn, province, pledge)
        support, opposition = support + max(pledge.points, 0), opposition + max(-pledge.points, 0)
    return support, opposition


def withdraw(turn: Turn, province: Province, pledge: Pledge) -> None:
    with turn.outcome(facts.UNCALLED, pledge.giver, province=province):
        _remove_pledge(turn, province, pledge)


def _remove_pledge(turn: Turn, province: Province, pledge: Pledge) -> None:
    province = turn.get(Province, province.id)
    turn.put(replace(province, pledges=tuple(other for other in province.pledges if other != pledge)))
