"""The actions that take a diplomacy check."""

from fractions import Fraction

from turnledger.domain.kit import Estimate, Illegal, NotNow, Purpose, Roll, among, replace

from .. import facts
from ..formulas import benefits, from_ally, rating
from ..formulas.reach import by_land, coasts, within
from ..model import Favoured, Realm, RealmId, Relation, Route, Turn, World, create_pair, pair_between
from .base import Bill, PaidAction, fixed_bill


class Mission(PaidAction, frozen=True):
    """An action that takes a diplomacy check. It is paid for win or lose, and is not rolled if it cannot be paid."""

    realm: RealmId

    def host(self, world: World, realm: Realm) -> Realm:
        if self.realm == realm.id:
            raise Illegal(f"{realm.name} needs another realm to deal with.")
        host = world.get(Realm, self.realm)
        if not host.capital:
            raise NotNow(f"{host.name} holds no land any more.")
        return host

    def estimate(self, world: World, realm: Realm) -> Estimate:
        bonus = sum(benefits(world, realm, "diplomacy").values())
        lowest_face = rating(world, realm, self.host(world, realm)) - bonus
        sides = facts.DIPLOMACY.sides
        winning_faces = min(max(sides + 1 - lowest_face, 0), sides)
        return Estimate(self.bill(world, realm).gold, Fraction(winning_faces, sides))

    def attempt(self, turn: Turn, realm: Realm, purpose: Purpose, sort: Favoured) -> tuple[Roll, Realm]:
        """The check, and the realm with any ally's help used up."""
        modifiers = benefits(turn, realm, "diplomacy") | from_ally(turn, realm, sort)
        target = rating(turn, realm, self.host(turn, realm))
        roll = turn.roll(purpose, realm, self.realm, target=target, modifiers=modifiers)
        return roll, replace(realm, favour=None) if realm.favour == sort else realm


class OpenRoute(Mission, frozen=True, tag="open_route"):
    """Tries to open a trade route, which pays both ends each season."""

    syntax = "open trade route with|to {realm}", "open [a] [trade] route with|to {realm}", "open trade with {realm}"
    wordings = ("trade [route] with|to {realm}",)
    usage = "open trade route with REALM"

    def bill(self, world: World, realm: Realm) -> Bill:
        return fixed_bill(world.tables.route)

    def check(self, world: World, realm: Realm) -> None:
        host = self.host(world, realm)
        if pair_between(world, Route, realm, host.id):
            raise NotNow(f"A trade route between {realm.name} and {host.name} is open already.")
        if by_land(world, realm.capital, host.capital):
            return
        reach, ports = sum(benefits(world, realm, "reach").values()), coasts(world, realm)
        if not reach:
            raise NotNow(f"No land joins the two capitals, and {realm.name} has no shipyard.")
        if not any(within(reach, ports, port) for port in coasts(world, host)):
            raise NotNow(f"No land joins the two capitals, and they have no coasts within {reach} hexes of each other.")

    def run(self, turn: Turn, realm: Realm) -> None:
        host = self.host(turn, realm)
        roll, realm = self.attempt(turn, realm, facts.TRADE, "trade")
        fact = facts.ROUTE_OPENED if roll.success else facts.ROUTE_REFUSED
        with self.paying(turn, fact, realm, because=roll, partner=host):
            if roll.success:
                create_pair(turn, Route, realm, host)


class Diplomacy(Mission, frozen=True, tag="diplomacy"):
    """Tries to lower the rating that two realms share, which makes later checks easier and trade richer."""

    syntax = "conduct diplomacy with {realm}", "diplomacy with {realm}"
    wordings = ("improve|mend|better relations with {realm}",)
    usage = "conduct diplomacy with REALM"

    def bill(self, world: World, realm: Realm) -> Bill:
        return fixed_bill(world.tables.embassy)

    def check(self, world: World, realm: Realm) -> None:
        host = self.host(world, realm)
        if rating(world, realm, host) <= world.tables.best_rating:
            raise NotNow(f"The rating between {realm.name} and {host.name} is as low as it goes.")

    def run(self, turn: Turn, realm: Realm) -> None:
        host = self.host(turn, realm)
        roll, realm = self.attempt(turn, realm, facts.DIPLOMACY, "diplomacy")
        if not roll.success:
            with self.paying(turn, facts.REBUFFED, realm, because=roll, partner=host):
                return
        lowered = max(rating(turn, realm, host) - turn.tables.diplomacy_gain, turn.tables.best_rating)
        both = among(realm.id, host.id)
        with self.paying(turn, facts.WARMED, realm, because=roll, to=both, partner=host, rating=lowered):
            if relation := pair_between(turn, Relation, realm, host.id):
                turn.put(replace(relation, rating=lowered))
            else:
                create_pair(turn, Relation, realm, host, rating=lowered)
