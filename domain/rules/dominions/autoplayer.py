"""A ruler who keeps the people quiet and the books balanced, then builds, trades and pushes its borders.

The numbers here are its tastes, not rules. It spares capitals and small realms, so a long campaign stays populated.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from random import Random

from turnledger.domain import kit
from turnledger.domain.kit import Illegal, replace

from . import formulas as f
from .model import Hex, Realm, View, largest_town
from .model.grid import distance, hex_id, neighbours_of, place
from .orders.answers import Abandon, Favour, Harvest, Settle
from .orders.army import Guard, MakeWar, Recruit
from .orders.base import PaidAction
from .orders.envoys import Diplomacy, OpenRoute
from .orders.free import CloseRoute, Disband, Quell, Relief, SetTax
from .orders.works import Build, BuildBase, BuildRoads, Buy, HoldFestival, MoveCapital, Sell
from .tables import SEA, Effect

_SMALL = 6
"""A realm of so few hexes is left in peace."""
_RICH = 500_000
_ANSWERABLE: tuple[Effect, ...] = ("immigrants", "harvest", "ally", "upkeep")
_WANTED = {"discontent": 3, "hardship": 2, "taxes": 2, "storage": 2, "trade": 2}
"""How many structures it wants for a benefit, where that is more than one."""


def autoplay(view: View, realm: Realm, random: Random) -> Iterator[kit.Order]:
    if realm.capital:
        player = _RealmPlayer(view, realm, random)
        yield from player.answers()
        yield from player.free_orders()
        if not realm.anarchy:
            yield from player.actions()


class _RealmPlayer:
    def __init__(self, view: View, realm: Realm, random: Random) -> None:
        self.view, self.realm, self.random, self.tables = view, realm, random, view.tables
        self.lands = view.all(Hex, owner=realm.id)
        self.capital = view.get(Hex, realm.capital or "")
        self.people = f.people(view, realm)
        self.partners = f.partners(view, realm)
        self.gold = realm.treasury
        self.stock = f.season_resources(view, realm).whole
        self.margin = 0
        """By how much an average discontent roll would succeed, with no troops quelling."""

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def answers(self) -> Iterator[kit.Order]:
        """Answers the event if it is known. In autumn, when any that takes an answer may come, it sometimes guesses."""
        view, tables = self.view, self.tables
        effect = f.event_of(view, self.realm).effect
        unknown_autumn = "event" not in view.state.done and kit.season_of(view.options, view.number) == "autumn"
        if unknown_autumn and self.chance(0.25):
            effect = self.random.choice(_ANSWERABLE)
        outposts = [land for land in self.lands if land.bases and land.id != self.capital.id]
        if effect == "immigrants":
            yield Settle(min(self.lands, key=lambda land: land.bases).id)
        elif effect == "harvest":
            yield Harvest(min(self.lands, key=lambda land: land.normal_yield(tables)).id)
        elif effect == "ally":
            yield Favour("discontent" if self.realm.failures else "hardship")
        elif effect == "upkeep" and outposts and self.gold < 2 * _RICH:
            yield Abandon(outposts[0].id)

    def free_orders(self) -> Iterator[kit.Order]:
        realm, tables = self.realm, self.tables
        spare = realm.military - self.army_wanted() - (1 if self.gold > _RICH // 5 else 0)
        if spare > 0:
            yield Disband(spare)
            realm = replace(realm, military=realm.military - spare)
        untaxed = sum(f.discontent_modifiers(self.view, realm, 0).values()) - (
            0 if realm.anarchy else tables.tax[realm.tax].mood
        )
        margin = 10 + untaxed - realm.discontent
        rates = sorted(tables.tax, key=lambda rate: tables.tax[rate].gold)
        needed = 3 * realm.failures + (6 if self.gold > _RICH // 5 else 4)
        bearable = [rate for rate in rates if margin + realm.military + tables.tax[rate].mood >= needed]
        usual = rates[len(rates) // 2]
        rate = max([usual, *bearable], key=rates.index) if bearable or not realm.failures or self.gold < 0 else rates[0]
        if self.gold > _RICH:
            rate = rates[0] if self.gold > 2 * _RICH else min(rate, usual, key=rates.index)
        if rate != realm.tax and not realm.anarchy:
            yield SetTax(rate)
            realm = replace(realm, tax=rate)
        if realm.failures and self.gold >= 3 * tables.relief_step:
            yield Relief(tables.relief_step)
            self.gold -= tables.relief_step
        for partner in self.partners:
            if (partner.anarchy and self.chance(0.3)) or self.chance(0.01):
                yield CloseRoute(partner.id)
        self.realm, self.margin = realm, margin + tables.tax[rate].mood
        self.gold += sum(f.treasury_forecast(self.view, realm, count_roads=False).values())

    def army_wanted(self) -> int:
        """What about half of an ordinary income pays for."""
        income = self.people * self.tables.tax["medium"].gold + max(self.gold, 0) // 10
        return max(1, min(income // max(2 * self.tables.maintenance, 1), f.army_cap(self.view, self.realm)))

    def actions(self) -> Iterator[kit.Order]:
        town_when_stocked = 5 if self.gold > _RICH else 1
        weights: dict[Callable[[], PaidAction | None], float] = {
            self.war: 5 if len(self.lands) > _SMALL else 12,
            self.city: 4 if self.margin > 2 else 12,
            self.improvement: 2,
            self.envoys: 4,
            self.roads: 5,
            self.recruits: 3,
            # Buying what a base lacks takes both actions, so a realm short of resources must think of it first.
            self.town: 40 if self.stock < self.tables.base.resources else town_when_stocked,
            self.garrison: 0.4,
            self.court: 2,
            self.festival: 0.3 + 30 * self.realm.failures,
        }
        left = self.tables.actions
        for wish in sorted(weights, key=lambda wish: self.random.expovariate(weights[wish])):
            if left and (action := wish()):
                orders = self.funded(action, left)
                left -= len(orders)
                if orders and isinstance(action, MakeWar) and self.margin < 2:
                    yield Quell(min(2 - self.margin, (f.strength(self.view, self.realm) + 1) // 2))
                yield from orders
                if not orders and self.chance(0.25):
                    break  # Saving up is what lets the dearer works ever be built.
        if left and self.stock >= 8 and self.gold < _RICH:
            # A little is kept back, since an event may spoil some of the yield.
            yield Sell(self.stock * 3 // 4)

    def funded(self, action: PaidAction, left: int) -> list[PaidAction]:
        """The action, after any purchase that it needs; or nothing, if it cannot be done."""
        bill = action.bill(self.view, self.realm)
        short = max(bill.resources - self.stock, 0)
        cost = bill.gold.whole + short * self.tables.buying_price
        if cost > self.gold or (short and (left < 2 or self.view.options.limit_caps_purchases)):
            return []
        try:
            action.check(self.view, self.realm)
        except Illegal:
            return []
        self.gold, self.stock = self.gold - cost, self.stock + short - bill.resources
        return [Buy(short), action] if short else [action]

    @cached_property
    def frontier(self) -> list[Hex]:
        ids = {each for land in self.lands for each in neighbours_of(land.id)} - {land.id for land in self.lands}
        found = [self.view.find(Hex, each) for each in sorted(ids)]
        return [land for land in found if land and land.terrain != SEA]

    def war(self) -> PaidAction | None:
        view, tables, realm, size = self.view, self.tables, self.realm, len(self.lands)
        friends = {partner.id for partner in self.partners}
        frontier, appeal = self.frontier, dict[str, float]()
        rivals = {land.owner: view.get(Realm, land.owner) for land in frontier if land.owner}
        sizes = {rival.id: f.hexes(view, rival) for rival in rivals.values()}
        most = 14 + f.strength(view, realm)
        for land in frontier:
            rival = rivals.get(land.owner or "")
            if rival and (land.id == rival.capital or sizes[rival.id] <= max(_SMALL, size * 2 // 3)):
                continue
            if land.owner in friends and not self.chance(0.02):
                continue
            # A rough price is enough to choose by, and far cheaper to work out than the exact one.
            cost = tables.terrains[land.terrain].capture
            cost += (tables.capture_rival if rival else 0) + (tables.capture_guard if land.guard else 0)
            if cost <= most:
                worth = land.people(tables) / 2 + land.normal_yield(tables) + (5 if rival else 0)
                appeal[land.id] = worth - cost - 2 * distance(land.id, self.capital.id) + 4 * self.random.random()
        targets = sorted(appeal, key=appeal.__getitem__, reverse=True)[:2]
        return MakeWar(tuple(targets)) if targets and self.margin + realm.military > 3 * realm.failures - 2 else None

    def city(self) -> PaidAction | None:
        known, standing = self.tables.structures, f.structures(self.view, self.realm)
        towns = [land for land in self.lands if land.bases]
        wanted = [
            name
            for name, plan in known.items()
            if not plan.terrain
            and standing.count(name) < _WANTED.get(plan.benefit, 1)
            and (plan.benefit != "trade" or self.partners)
        ]
        if not (wanted and towns):
            return None
        calming = [name for name in wanted if known[name].benefit == "discontent"]
        name = self.random.choice(calming if calming and (self.margin <= 2 or self.chance(0.4)) else wanted)
        if known[name].benefit == "reach":
            towns = [land for land in towns if land.coastal]
        return Build(name, self.random.choice(towns).id) if towns else None

    def improvement(self) -> PaidAction | None:
        site = self.random.choice(self.lands)
        names = [name for name, plan in self.tables.structures.items() if plan.terrain == site.terrain]
        return Build(names[0], site.id) if names and self.stock < 40 else None

    def envoys(self) -> PaidAction | None:
        """Courts the owner of some hex near the capital, if the check has a fair chance."""
        column, row = place(self.capital.id)
        for _ in range(6):
            near = hex_id(
                column + self.random.randint(-6, 6), row + self.random.randint(-6, 6), len(self.capital.id) // 2
            )
            land = self.view.find(Hex, near)
            if land and land.owner and land.owner != self.realm.id:
                other = self.view.get(Realm, land.owner)
                rating = f.rating(self.view, self.realm, other)
                if rating - sum(f.benefits(self.view, self.realm, "diplomacy").values()) > 16:
                    continue
                if all(other.id != partner.id for partner in self.partners) and rating <= 16:
                    # The two ask in alternate seasons, or the slower would find the route open already.
                    return OpenRoute(other.id) if (self.realm.id < other.id) == self.view.number % 2 else None
                if rating > 10:
                    return Diplomacy(other.id)
        return None

    def roads(self) -> PaidAction | None:
        """Paves its share of the straight way to a partner. Both ends choose the same way."""
        partner = self.random.choice(self.partners) if self.partners else None
        if not (partner and partner.capital):
            return None
        start, goal = sorted((self.capital.id, partner.capital))
        way = [self.view.get(Hex, start)]
        while (left := distance(way[-1].id, goal)) > 0:
            steps = [self.view.find(Hex, each) for each in neighbours_of(way[-1].id) if distance(each, goal) < left]
            if not (onward := [step for step in steps if step and step.terrain != SEA]):
                return None
            way.append(max(onward, key=lambda step: (step.road, step.terrain != "mountain")))
        ours = [step.id for step in way if not step.road and step.owner in (None, self.realm.id)]
        ours.sort(key=lambda each: distance(each, self.capital.id))
        return BuildRoads(tuple(ours[: self.tables.roads_per_action])) if ours else None

    def recruits(self) -> PaidAction | None:
        return Recruit() if self.realm.military < self.army_wanted() else None

    def town(self) -> PaidAction | None:
        if sum(land.bases for land in self.lands) > len(self.lands) + 4:
            return None
        return BuildBase(max(self.lands, key=lambda land: (land.river + land.coastal + 1) * self.random.random()).id)

    def garrison(self) -> PaidAction | None:
        towns = [land for land in self.lands if land.bases]
        if not towns or self.realm.military < 2 or sum(land.guard for land in self.lands) >= 2:
            return None
        return Guard(self.random.choice(towns).id)

    def court(self) -> PaidAction | None:
        """Moves the capital to a town that has outgrown it, or away from a rival's border."""
        threats = {each for land in self.frontier if land.owner for each in neighbours_of(land.id)}
        safe = [land for land in self.lands if land.bases and land.id not in threats]
        best = largest_town(self.tables, safe) if safe else self.capital
        return MoveCapital(best.id) if best.bases >= self.capital.bases or self.capital.id in threats else None

    def festival(self) -> PaidAction | None:
        purse = self.gold if self.realm.failures else self.gold // 2
        known = self.tables.festivals
        within_means = [name for name in known if known[name].gold * self.people <= purse]
        if within_means and (self.realm.failures or self.gold > _RICH or self.chance(0.15)):
            return HoldFestival(max(within_means, key=lambda name: known[name].mood))
        return None
