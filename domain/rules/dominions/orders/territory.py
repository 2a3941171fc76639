"""What follows when land changes hands, and how an order that needed it is told why it fails."""

from turnledger.domain.kit import Fact, NotNow, Roll, replace

from .. import facts
from ..model import Hex, Realm, Route, Turn, World, largest_town, pair_between, pairs_of


def hand_over(turn: Turn, land: Hex, taker: Realm | None) -> None:
    """Changes a hex's owner, inside the open outcome. The guard is destroyed; bases and structures stay."""
    if loser := turn.find(Realm, land.owner):
        turn.put(replace(loser, lost=(*loser.lost, land.id)))
    if taker:
        taker = turn.get(Realm, taker.id)
        turn.put(replace(taker, won=(*taker.won, land.id)))
    turn.put(replace(land, owner=taker.id if taker else None, guard=False))


def end_route(turn: Turn, fact: Fact, realm: Realm, partner: Realm) -> None:
    if route := pair_between(turn, Route, realm, partner.id):
        with turn.outcome(fact, realm, partner=partner):
            turn.remove(route)


def ensure_capital(turn: Turn, realm_id: str, because: Roll | None = None) -> None:
    """Finds a new capital for a realm that has lost its own. With no hex left it is out, and its routes close."""
    realm = turn.get(Realm, realm_id)
    if (seat := turn.find(Hex, realm.capital)) and seat.owner == realm.id:
        return
    if lands := turn.all(Hex, owner=realm.id):
        seat = largest_town(turn.tables, lands)
        with turn.outcome(facts.CAPITAL_FLED, realm, because=because, hex=seat):
            turn.put(replace(realm, capital=seat.id))
        return
    if realm.capital:
        with turn.outcome(facts.FELL, realm, because=because):
            turn.put(replace(realm, capital=None, anarchy=False))
    for partner in sorted(route.other(realm) for route in pairs_of(turn, Route, realm)):
        end_route(turn, facts.ROUTE_BROKEN, realm, turn.get(Realm, partner))


def who_took(world: World, realm: Realm, land: Hex) -> str:
    """Says who took a hex this season, if anyone else did."""
    holder = world.find(Realm, land.owner)
    if holder and holder.id != realm.id and land.id in holder.won:
        return f"{holder.name} took {land.name} earlier this season."
    return f"Raiders took {land.name} earlier this season." if not holder and land.id in realm.lost else ""


def require_held(world: World, realm: Realm, hex_id: str) -> Hex:
    """A hex that an order needs the realm to hold."""
    land = world.get(Hex, hex_id)
    if land.owner != realm.id:
        holder = world.state.name_of(land.owner) if land.owner else "no one"
        raise NotNow(who_took(world, realm, land) or f"{land.name} belongs to {holder}, not to {realm.name}.")
    return land
