"""The free orders. They take effect when the realm's turn starts."""

from turnledger.domain import kit
from turnledger.domain.kit import Count, NotNow, Positive, WholeMoney, amount, replace

from .. import facts
from ..formulas import strength
from ..model import Realm, RealmId, Route, Turn, World, pair_between
from ..tables import TaxRate
from .territory import end_route


class SetTax(kit.Order, frozen=True, tag="tax"):
    """Sets the tax rate, from this season on."""

    syntax = "[set] tax|taxes [rate] [to|at] {rate}", "{rate} tax|taxes"
    usage = "tax low|medium|high"
    actions, once = 0, True
    rate: TaxRate

    def run(self, turn: Turn, realm: Realm) -> None:
        with turn.outcome(facts.TAX_SET, realm, rate=self.rate):
            turn.put(replace(realm, tax=self.rate))


class Relief(kit.Order, frozen=True, tag="relief"):
    """Spends gold in hand, before taxes come in, for a bonus on this season's hardship roll."""

    syntax = "relief {gold}", "spend {gold} on relief"
    usage = "relief GOLD"
    actions, once = 0, True
    gold: WholeMoney

    def check(self, world: World, realm: Realm) -> None:
        world.afford(realm, self.gold)

    def estimate(self, world: World, realm: Realm) -> kit.Estimate:
        return kit.Estimate(self.gold)

    def run(self, turn: Turn, realm: Realm) -> None:
        cost = amount(relief=self.gold)
        with turn.outcome(facts.RELIEF, realm, cost=cost):
            turn.pay(realm, cost)


class Quell(kit.Order, frozen=True, tag="quell"):
    """Sets troops to keep order this season; they add nothing in war. Without it, all do unless war is ordered."""

    syntax = "quell [unrest] [with] {units} [units|unit|troops]"
    usage = "quell N"
    actions, once = 0, True
    units: Count

    def run(self, turn: Turn, realm: Realm) -> None:
        units = min(self.units, strength(turn, realm))
        with turn.outcome(facts.QUELLING, realm, units=units):
            turn.put(replace(realm, quelling=units))


class Disband(kit.Order, frozen=True, tag="disband"):
    """Sends troops home, before this season's maintenance is due."""

    syntax = "disband {units} [units|unit|troops]"
    usage = "disband N"
    actions, once = 0, True
    units: Positive

    def check(self, world: World, realm: Realm) -> None:
        if not realm.military:
            raise NotNow(f"{realm.name} has no troops of its own to disband.")

    def run(self, turn: Turn, realm: Realm) -> None:
        units = min(self.units, realm.military)
        with turn.outcome(facts.DISBANDED, realm, units=units):
            turn.put(replace(realm, military=realm.military - units))


class CloseRoute(kit.Order, frozen=True, tag="close_route"):
    """Ends a trade route, for both ends."""

    syntax = (
        "close trade route with|to {realm}",
        "close [the] [trade] route with|to {realm}",
        "close trade with {realm}",
    )
    usage = "close trade route with REALM"
    actions = 0
    realm: RealmId

    def check(self, world: World, realm: Realm) -> None:
        if not pair_between(world, Route, realm, self.realm):
            raise NotNow(f"No trade route is open between {realm.name} and {world.get(Realm, self.realm).name}.")

    def run(self, turn: Turn, realm: Realm) -> None:
        end_route(turn, facts.ROUTE_CLOSED, realm, turn.get(Realm, self.realm))
