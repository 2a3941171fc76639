"""The actions that take a diplomacy check."""

from turnledger.domain.kit import Illegal, NotNow, Purpose, Roll, among, replace

from .. import facts
from ..formulas import benefits, from_ally, rating
from ..formulas.reach import by_land, coasts, within
from ..model import Favoured, Realm, RealmId, Relation, Route, Turn, World, new_tie, tie
from .base import Action, Bill, flat


class Mission(Action, frozen=True):
    """Paid for whether or not the check succeeds. An order that cannot be paid for takes its roll back with it."""

    realm: RealmId

    def host(self, world: World, realm: Realm) -> Realm:
        if self.realm == realm.id:
            raise Illegal(f"{realm.name} needs another realm to deal with.")
        host = world.get(Realm, self.realm)
        if not host.capital:
            raise NotNow(f"{host.name} holds no land any more.")
        return host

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
        return flat(world.tables.route)

    def check(self, world: World, realm: Realm) -> None:
        host = self.host(world, realm)
        if tie(world, Route, realm, host.id):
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
                new_tie(turn, Route, realm, host)


class Diplomacy(Mission, frozen=True, tag="diplomacy"):
    """Tries to lower the rating that two realms share, which makes later checks easier and trade richer."""

    syntax = "conduct diplomacy with {realm}", "diplomacy with {realm}"
    wordings = ("improve relations with {realm}",)
    usage = "conduct diplomacy with REALM"

    def bill(self, world: World, realm: Realm) -> Bill:
        return flat(world.tables.embassy)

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
            if relation := tie(turn, Relation, realm, host.id):
                turn.put(replace(relation, rating=lowered))
            else:
                new_tie(turn, Relation, realm, host, rating=lowered)
