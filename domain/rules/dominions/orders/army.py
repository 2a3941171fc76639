"""Recruiting, guarding and war."""

from typing import Any

from turnledger.domain.kit import NotNow, Roll, amount, replace

from .. import facts
from ..formulas import army_cap, benefits, capture_cost, discounted, from_ally, from_event, strength
from ..formulas.reach import borders, coasts, within
from ..model import Hex, HexId, Realm, Turn, World
from ..model.grid import neighbours_of
from .base import Bill, PaidAction, fixed_bill, listed_once, require_land
from .territory import end_route, ensure_capital, hand_over, require_held, who_took


class Recruit(PaidAction, frozen=True, tag="recruit"):
    """Adds one to military strength. Not in a season whose hardship roll failed."""

    syntax = "recruit troops", "recruit"
    wordings = ("expand|increase|grow|strengthen [the] army|military",)
    usage = "recruit troops"

    def bill(self, world: World, realm: Realm) -> Bill:
        price = world.tables.recruit
        discounts = benefits(world, realm, "recruiting") | from_event(world, realm, "recruiting")
        return Bill(
            discounted(world, amount(military=realm.military).times(price=price.gold), discounts), price.resources
        )

    def check(self, world: World, realm: Realm) -> None:
        if realm.hungry:
            raise NotNow(f"{realm.name} failed its hardship roll, and finds no recruits this season.")
        if realm.military >= (cap := army_cap(world, realm)):
            raise NotNow(f"The population of {realm.name} bears a military strength of {cap} at most.")

    def run(self, turn: Turn, realm: Realm) -> None:
        with self.paying(turn, facts.RECRUITED, realm, military=realm.military + 1) as realm:
            turn.put(replace(realm, military=realm.military + 1))


class Guard(PaidAction, frozen=True, tag="guard"):
    """Turns one unit of the army into a guard that makes a hex harder to capture."""

    syntax = "guard [hex] {hex}", "build|place [a] guarding army in|at|on [hex] {hex}"
    usage = "guard HEX"
    hex: HexId

    def bill(self, world: World, realm: Realm) -> Bill:
        return fixed_bill(world.tables.guard)

    def check(self, world: World, realm: Realm) -> None:
        post = require_held(world, realm, require_land(world, self.hex).id)
        if post.guard:
            raise NotNow(f"{post.name} has a guarding army already.")
        if not realm.military:
            raise NotNow(f"{realm.name} has no troops of its own to post.")

    def run(self, turn: Turn, realm: Realm) -> None:
        post = turn.get(Hex, self.hex)
        with self.paying(turn, facts.GUARDED, realm, hex=post) as realm:
            turn.put(replace(realm, military=realm.military - 1))
            turn.put(replace(post, guard=True))


def out_of_reach(world: World, realm: Realm, target: Hex) -> str:
    """Why the realm cannot attack a hex, or an empty string if it can."""
    if borders(world, realm, target):
        return ""
    reach = sum(benefits(world, realm, "reach").values())
    if reach and target.on_coast(world) and within(reach, coasts(world, realm), target):
        return ""
    # A lost hex is the cause if it touched the target, or may have been the port or held the shipyard.
    ships = {name for name, plan in world.tables.structures.items() if plan.benefit == "reach"}
    causes = [
        who_took(world, realm, lost)
        for lost in (world.get(Hex, each) for each in realm.lost)
        if lost.id in neighbours_of(target.id)
        or (target.on_coast(world) and (ships.intersection(lost.structures) or (reach and lost.on_coast(world))))
    ]
    by_sea = f", and is not a coast within {reach} hexes of its own" if reach else ""
    return " ".join([*causes, f"{target.name} does not touch {realm.name}{by_sea}."])


class MakeWar(PaidAction, frozen=True, tag="war"):
    """Rolls for capture points, and buys the hexes in the order listed. It passes over any that it cannot take."""

    syntax = "make war on|against [hex|hexes] {hexes}", "attack|invade [hex|hexes] {hexes}"
    wordings = ("march|advance on|against|into [hex|hexes] {hexes}",)
    usage = "make war on HEX..."
    hexes: tuple[HexId, ...]

    def bill(self, world: World, realm: Realm) -> Bill:
        price, troops = world.tables.war, strength(world, realm)
        return Bill(amount(strength=troops).times(price=price.gold), troops * price.resources)

    def targets(self, world: World, realm: Realm) -> list[Hex]:
        return [target for each in self.hexes if (target := require_land(world, each)).owner != realm.id]

    def check(self, world: World, realm: Realm) -> None:
        listed_once(self.hexes)
        if not (targets := self.targets(world, realm)):
            raise NotNow(f"{realm.name} holds {', '.join(self.hexes)} already.")
        if not strength(world, realm):
            raise NotNow(f"{realm.name} has no troops to make war with.")
        if all(out_of_reach(world, realm, target) for target in targets):
            raise NotNow(out_of_reach(world, realm, targets[0]))

    def run(self, turn: Turn, realm: Realm) -> None:
        targets = self.targets(turn, realm)
        marching = max(strength(turn, realm) - (realm.quelling or 0), 0)
        modifiers = {"troops": marching} | from_event(turn, realm, "war") | from_ally(turn, realm, "war")
        first = next(target for target in targets if not out_of_reach(turn, realm, target))
        with self.paying(turn, facts.MARCHED, realm, hex=first) as realm:
            if realm.favour == "war":
                realm = turn.put(replace(realm, favour=None))
        roll = turn.roll(facts.WAR, realm, modifiers=modifiers)
        points = max(roll.total, 0)
        for target in targets:
            points -= _attack(turn, realm, target, points, roll)
        for loser in dict.fromkeys(target.owner for target in targets if target.owner):
            ensure_capital(turn, loser, roll)


def _attack(turn: Turn, realm: Realm, target: Hex, points: int, roll: Roll) -> int:
    """Attacks one hex, and returns the capture points that it spends."""
    if why := out_of_reach(turn, realm, target):
        turn.tell(facts.OUT_OF_REACH, realm, because=roll, why=why)
        return 0
    holder, price = turn.find(Realm, target.owner), capture_cost(turn, realm, target)
    if holder:
        end_route(turn, facts.ROUTE_CUT, realm, holder)
    if price.whole > points:
        why = who_took(turn, realm, target)
        turn.tell(facts.REPELLED, realm, because=roll, hex=target, holder=holder, price=price, left=points, why=why)
        return 0
    fact = facts.CONQUERED if holder else facts.ANNEXED
    enemy: dict[str, Any] = {"loser": holder, "guard": "guard" if target.guard else ""} if holder else {}
    with turn.outcome(fact, realm, because=roll, hex=target, terrain=target.terrain, price=price, **enemy):
        hand_over(turn, target, realm)
    return price.whole
