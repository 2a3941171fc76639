"""What players must be told if a branch takes canon's place: dice rolled again, and orders changed late."""

from collections.abc import Collection, Sequence
from typing import Any

from turnledger.domain import events as ev
from turnledger.domain.orders.filing import STANDING
from turnledger.projections.branches import first_unshared_turn
from turnledger.projections.history import History
from turnledger.projections.orders import order_fates


class PlayedTurn:
    """The dice and orders of one turn of one history, followed by any `further` events of that turn."""

    def __init__(self, history: History, turn: int, further: Sequence[ev.Event] = ()) -> None:
        self.turn = turn
        events = [*history.events(turn, turn), *further]
        self.faces: dict[tuple[str, int, int], list[int]] = {}
        self.secrets: set[str] = set()
        self.rolled_with: set[str] = set()
        secret = ""
        for event in events:
            if isinstance(event, ev.TurnOpened | ev.DiceSet):
                secret = event.dice.secret
                self.secrets.add(secret)
            elif isinstance(event, ev.Roll):
                self.faces[event.id, event.sides, len(event.faces)] = event.faces
                self.rolled_with.add(secret)
        fates = order_fates(events).values()
        self.orders = [fate.order for fate in fates if fate.status != "replaced" and fate.source != STANDING]

    def orders_changed(self, other: "PlayedTurn", phases: Collection[str] = ()) -> list[tuple[int, str]]:
        """The turn and each actor whose orders differ in `other`. With `phases`, only orders for those count."""
        ours, theirs = self._by_actor(phases), other._by_actor(phases)
        return [(self.turn, actor) for actor in sorted(ours | theirs) if ours.get(actor) != theirs.get(actor)]

    def _by_actor(self, phases: Collection[str]) -> dict[str, list[tuple[str, dict[str, Any]]]]:
        orders: dict[str, list[tuple[str, dict[str, Any]]]] = {}
        for order in self.orders:
            if not phases or order.phase in phases:
                orders.setdefault(order.actor, []).append((order.form, order.args))
        return orders


def promotion_flags(canon: History, branch: History) -> tuple[int, str, list[tuple[int, str]]]:
    """The first turn replaced (0 is the setup); why this is a reroll, if it is; and whose resolved orders differ."""
    first = first_unshared_turn(canon.log, branch.log)
    rerolls: list[str] = []
    changed: list[tuple[int, str]] = []
    if (canon.open_turn, len(canon.now.done)) > (branch.open_turn, len(branch.now.done)):
        rerolls.append("stops short of phases that canon has resolved, so they would be rolled again")
    for turn in range(first, branch.open_turn + 1):
        old, new = PlayedTurn(canon, turn), PlayedTurn(branch, turn)
        if other := [key[0] for key, faces in old.faces.items() if new.faces.get(key, faces) != faces]:
            rerolls.append(f"replaces rolls of canon's with other dice, starting with {other[0]}")
        elif new.rolled_with - old.secrets:
            rerolls.append(f"rolled turn {turn} with dice that are not canon's")
        if turn <= canon.resolved and (turn <= branch.resolved or new.orders):
            changed += old.orders_changed(new)
    return 0 if first <= canon.setup_turn else first, next(iter(rerolls), ""), changed
