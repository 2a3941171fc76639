"""What breaches a peace, and what a treaty can cede."""

from turnledger.domain import kit

from .model import Province, Realm, Turn, World
from .orders.movement import MoveForce
from .orders.work import Work
from .phases.ownership import settle_ownership
from .words import ESPIONAGE


def hostile(world: World, realm: Realm, order: kit.Order) -> list[str | None]:
    """Spying is hostile. A force may pass through a partner's land, and attacks it by ending its march there."""
    if isinstance(order, MoveForce):
        return [world.get(Province, order.province).owner]
    if isinstance(order, Work) and order.goal in ESPIONAGE.values():
        task = order.job(world, realm).task
        return [task.province.owner] if task and task.province else []
    return []


def _settle(turn: Turn, province: Province) -> None:
    settle_ownership(turn)


CESSIONS = (kit.Cession(Province, settle=_settle),)
