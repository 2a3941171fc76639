"""What breaches a peace. Houses have neither land nor money, so their treaties hold only peace and promises."""

from turnledger.domain import kit

from .model import House, World
from .model.intents import attack_in
from .orders import TakeTurn


def hostile(world: World, house: House, order: kit.Order) -> list[str]:
    """The house that a turn attacks, if any. Its target learns of the attack only when it succeeds."""
    attack = attack_in(order.intent) if isinstance(order, TakeTurn) else None
    return [attack.target] if attack else []
