"""What breaches a peace, and what a treaty can cede."""

from turnledger.domain import kit
from turnledger.domain.kit import Illegal

from .model import Hex, Realm, Turn, World
from .orders.army import MakeWar
from .orders.territory import ensure_capital


def hostile(world: World, realm: Realm, order: kit.Order) -> list[str | None]:
    """The realms that an order is hostile to: for a war, the owner of each hex that it lists."""
    return [target.owner for target in order.targets(world, realm)] if isinstance(order, MakeWar) else []


def _check_not_last(world: World, land: Hex) -> None:
    if len(world.all(Hex, owner=land.owner)) == 1:
        raise Illegal(f"{land.name} is the last hex of its realm, which cannot cede it.")


def _find_capitals(turn: Turn, land: Hex) -> None:
    """Finds a capital for a giver that has ceded its own, and for a receiver that had no land."""
    for owner in filter(None, (land.owner, turn.get(Hex, land.id).owner)):
        ensure_capital(turn, owner)


def _hand_over(turn: Turn, land: Hex, receiver: Realm) -> None:
    """Gives a hex to its receiver. Bases and structures stay, and the guard is disbanded."""
    turn.put(kit.replace(land, owner=receiver.id, guard=False))


CESSIONS = (kit.Cession(Hex, check=_check_not_last, hand_over=_hand_over, settle=_find_capitals),)
