"""What breaches a peace, and what a treaty can cede."""

from turnledger.domain import kit

from .model import Province, Realm, World
from .orders.movement import MoveForce
from .orders.work import Work
from .phases.ownership import settle_ownership
from .words import ESPIONAGE


def hostile(world: World, realm: Realm, order: kit.Order) -> list[str | None]:
    """The realms that an order is hostile to: the owner of a province that is spied on, or in which a march ends."""
    if isinstance(order, MoveForce):
        return [world.get(Province, order.province).owner]
    if isinstance(order, Work) and order.goal in ESPIONAGE.values():
        task = order.job(world, realm).task
        return [task.province.owner] if task and task.province else []
    return []


CESSIONS = (kit.Cession(Province, settle=lambda turn, province: settle_ownership(turn)),)
