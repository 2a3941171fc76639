"""What breaches a peace, and what a treaty can cede."""

from turnledger.domain import kit
from turnledger.domain.kit import Illegal, replace

from .model import Domain, Holding, Province, Turn, World, holding_of
from .orders.affairs import Agitate, Espionage
from .orders.holdings import ContestHolding
from .orders.influence import Oppose
from .orders.war import War


def hostile(world: World, domain: Domain, order: kit.Order) -> list[str | None]:
    """The domains that an order is hostile to. An army attacks only the province in which its march ends."""
    if isinstance(order, ContestHolding | Oppose):
        return [order.domain]
    if isinstance(order, Agitate | Espionage):
        return [world.get(Province, each).owner for each in order.targets()]
    if isinstance(order, War):
        return [world.get(Province, order.provinces[-1]).owner]
    return []


def hand_over_holding(turn: Turn, holding: Holding, receiver: Domain) -> None:
    """Gives a holding to a domain, inside the open outcome. It joins one of its species that is there."""
    turn.remove(holding)
    new = Holding.new(receiver, holding.species, turn.get(Province, holding.province), holding.level)
    if own := holding_of(turn, receiver.id, holding.species, holding.province):
        turn.put(replace(own, level=own.level + holding.level))
    elif turn.taken(new.id):
        raise Illegal(f"Something else is called {new.name}.")
    else:
        turn.create(new)


CESSIONS = (kit.Cession(Province), kit.Cession(Holding, "domain", hand_over=hand_over_holding))
