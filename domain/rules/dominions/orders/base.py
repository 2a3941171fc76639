"""What the actions have in common: a price in gold and resources."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from turnledger.domain import kit
from turnledger.domain.kit import Amount, Fact, Illegal, NotNow, amount, counted, replace

from ..model import Hex, Realm, Turn, World
from ..tables import SEA, Price


class Bill(NamedTuple):
    gold: Amount
    resources: int = 0


def fixed_bill(price: Price) -> Bill:
    return Bill(amount(price=price.gold), price.resources)


def shortfall(world: World, realm: Realm, bill: Bill, gold: int, stock: int, has: str = "has") -> str:
    """What a realm with this much gold and stock lacks to pay a bill, in words. Empty if it can pay."""
    lacks = []
    if bill.gold.whole > max(gold, 0):
        lacks.append(f"That costs {world.money(bill.gold)}, and {realm.name} {has} {world.money(gold)}.")
    if bill.resources > stock:
        needed = counted(bill.resources, "resource")
        lacks.append(f"That takes {needed}, and {realm.name} {has} {stock:,}.")
    return " ".join(lacks)


def require_land(world: World, hex_id: str) -> Hex:
    found = world.get(Hex, hex_id)
    if found.terrain == SEA:
        raise Illegal(f"{found.name} is sea.")
    return found


def listed_once(hexes: tuple[str, ...]) -> None:
    if len(set(hexes)) < len(hexes):
        raise Illegal(f"{next(each for each in hexes if hexes.count(each) > 1)} is listed twice.")


class PaidAction(kit.Order, frozen=True):
    """One of the season's two actions."""

    def bill(self, world: World, realm: Realm) -> Bill:
        raise NotImplementedError

    def estimate(self, world: World, realm: Realm) -> kit.Estimate:
        return kit.Estimate(self.bill(world, realm).gold)

    def proceeds(self, world: World) -> tuple[int, int]:
        """The gold and resources that it brings in."""
        return 0, 0

    @contextmanager
    def paying(self, turn: Turn, fact: Fact, realm: Realm, /, **figures: Any) -> Iterator[Realm]:
        """Opens an outcome that pays the bill, or fails. Gives the realm as it then is."""
        bill = self.affordable_bill(turn, realm)
        treasury, stock = realm.treasury - bill.gold.whole, realm.stock - bill.resources
        with turn.outcome(fact, realm, cost=bill.gold, resources=bill.resources, **figures):
            yield turn.put(replace(realm, treasury=treasury, stock=stock))

    def affordable_bill(self, turn: Turn, realm: Realm) -> Bill:
        """The bill. Raises `NotNow` if the realm cannot pay it."""
        bill = self.bill(turn, realm)
        if lacks := shortfall(turn, realm, bill, realm.treasury, realm.stock):
            raise NotNow(lacks)
        return bill
