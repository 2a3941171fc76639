"""Carries out the orders that come before the rest of a phase, such as gifts."""

from collections import deque
from typing import Any

from turnledger.domain.engine.turn import Turn
from turnledger.domain.errors import Illegal, NotNow
from turnledger.domain.schema.entities import Actor
from turnledger.domain.schema.forms import Order


def carry_out_together(turn: Turn[Any, Any], orders: list[Order]) -> None:
    """Each actor's orders run as listed. One that cannot be met yet waits for everyone else's, and fails only when
    none can go on, so whether a gift can pay for a gift does not hang on whose name comes first.
    """
    queues: dict[str, deque[Order]] = {}
    for order in orders:
        queues.setdefault(order.giver, deque()).append(order)
    waiting = list(queues.values())
    while waiting:
        stuck = True
        for queue in waiting:
            while queue and not _must_wait(turn, queue[0]):
                turn.carry_out(queue.popleft())
                stuck = False
        if stuck:
            for queue in waiting:
                turn.carry_out(queue.popleft())
        waiting = [queue for queue in waiting if queue]


def _must_wait(turn: Turn[Any, Any], order: Order) -> bool:
    try:
        order.check(turn, turn.get(Actor, order.giver))
    except Illegal as error:
        return isinstance(error, NotNow)
    return False
