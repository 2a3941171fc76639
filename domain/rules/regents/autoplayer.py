"""Plays a domain: keeps its household in order, builds where there is room, and contests where there is none."""

from collections.abc import Iterator
from random import Random

from turnledger.domain import kit

from .formulas import has_foothold, pay, season_balance
from .model import Character, Domain, Holding, Household, Province, Regiment, View, holding_of, room_for
from .orders.affairs import Administration, Agitate, Diplomacy, Enquiry, Espionage, RealmSpell, SpellResearch
from .orders.holdings import Contest, Create, Rule, RuleProvince
from .orders.influence import Oppose, Support
from .orders.people import Advance, Adventure, Appoint, Court, Dismiss, Engage, Grant, Learn, Train
from .orders.war import Disband, Muster, War
from .tables.characters import MINISTERS, SPECIES, WARCRAFT

_STUDIES = (
    *("law rule", "manor rule", "temple rule", "guild rule", "trade rule", "province rule"),
    *("law contest", "guild contest", "temple contest", "espionage", WARCRAFT),
)
_Wishes = Iterator[kit.Order]


def autoplay(view: View, domain: Domain, random: Random) -> _Wishes:
    player = _Player(view, domain, random)
    yield from player.household()
    for _ in range(view.tables.regent_actions):
        yield player.action() if player.gold >= 1 else Train()
    yield from player.assistants()
    if player.rivals and random.random() < 0.3:
        rival = random.choice(player.rivals)
        if has_foothold(view, domain.id, view.get(Province, rival.province)):
            side = random.choice((Oppose, Oppose, Support))
            yield side(domain=rival.domain, province=rival.province, influence=random.randint(1, 3))


class _Player:
    def __init__(self, view: View, domain: Domain, random: Random) -> None:
        self.view, self.domain, self.random, self.tables = view, domain, random, view.tables
        self.house = Household(view, domain)
        self.lands, self.holdings = view.all(Province, owner=domain.id), view.all(Holding, domain=domain.id)
        self.army = view.all(Regiment, domain=domain.id)
        self.free = [person for person in self.house.people.values() if person.role != "regent" and not person.idle]
        self.surplus = season_balance(view, domain)
        self.gold, self.regency = domain.treasury + self.surplus, domain.regency
        near = {*(land.id for land in self.lands), *(each for land in self.lands for each in self.beside(land))}
        self.near = sorted(near or {holding.province for holding in self.holdings} or view.ids(Province)[:1])
        self.rivals = [h for each in self.near for h in view.all(Holding, province=each) if h.domain != domain.id]
        self.tried: set[str] = set()

    def beside(self, land: Province) -> list[str]:
        return [other.id for other in self.view.linked(land, "neighbours")]

    def household(self) -> _Wishes:
        random, court, replaceable = self.random, self.domain.court, self.view.options.stock_recruits
        for person in self.house.hirelings():
            if person.idle or pay(self.view, person).value > 2 or (replaceable and random.random() < 0.015):
                self.free = [other for other in self.free if other.id != person.id]
                yield Dismiss(character=person.id)
        if self.army and (self.gold < 0 or random.random() < 0.02 * len(self.army)):
            yield Disband(regiment=self.army.pop().id)
        if self.gold > 30 and self.surplus > 3:
            yield Court(gold=court + 1)
        elif self.gold < 8 and court > self.tables.court_per_hireling * self.house.count("hireling"):
            yield Court(gold=court - 1)
        for person in (*filter(None, [self.house.regent]), *self.free):
            yield from self.improve(person)

    def improve(self, person: Character) -> _Wishes:
        tables, random, known = self.tables, self.random, person.proficiencies
        if person.unspent_ranks(tables) > 0:
            open_to = [name for name, row in tables.classes.items() if row.prerequisite == person.generic]
            name = random.choice(list(person.classes) or open_to or list(tables.classes))
            row, rank = tables.classes[name], person.classes.get(name, 0)
            species = random.choice(row.choice) if row.choice and row.halves[rank : rank + 1] == ("chosen",) else None
            yield Advance(character=person.id, calling=name, species=species)
        general, basic = person.unspent_points(tables)
        if basic > 0:
            name = random.choice(
                (*known, *_STUDIES[:6], random.choice(_STUDIES)) if general else ("administration", "enquiry")
            )
            if known.get(name, 0) < person.mastery(tables, tables.proficiencies[name]).whole:
                yield Learn(character=person.id, proficiency=name)
        if person.role != "regent" and not person.positions:
            if known.get(WARCRAFT):
                yield Grant(character=person.id, position="general")
            elif known.get("administration"):
                yield Grant(character=person.id, position=random.choice(MINISTERS))

    def helpers(self, proficiency: str) -> tuple[str, ...]:
        chosen = [person for person in self.free if person.proficiencies.get(proficiency)][:1]
        self.free = [person for person in self.free if person not in chosen]
        return tuple(person.id for person in chosen)

    def influence(self) -> int:
        points = min(self.regency // 3, self.tables.influence_band)
        self.regency -= points
        return points

    def first_try(self, key: str, cost: int = 1) -> bool:
        """Whether something has not been ordered yet and can be paid for. If so, the gold is set aside."""
        if key in self.tried or cost > self.gold:
            return False
        self.tried.add(key)
        self.gold -= cost
        return True

    def action(self) -> kit.Order:
        plans = (self.rule, self.contest, self.create, self.settle, self.recruit, self.war, self.affair)
        for plan in self.random.choices(plans, (12, 6, 2, 3, 2, 2, 1), k=6):
            if order := plan():
                return order
        return Train()

    def rule(self) -> kit.Order | None:
        for holding in self.random.sample(self.holdings, min(len(self.holdings), 6)):
            room = room_for(self.view, self.view.get(Province, holding.province), holding.species)
            if room > 0 and self.first_try(holding.id, holding.level + 1):
                helpers = self.helpers(f"{holding.species} rule")
                return Rule(
                    species=holding.species, provinces=(holding.province,), helpers=helpers, influence=self.influence()
                )
        return None

    def contest(self) -> kit.Order | None:
        if not self.rivals:
            return None
        rival = max(self.random.choices(self.rivals, k=2), key=lambda holding: holding.level)
        if not self.first_try(rival.id):
            return None
        helpers, where = self.helpers(f"{rival.species} contest"), (rival.province,)
        present = has_foothold(self.view, self.domain.id, self.view.get(Province, rival.province))
        influence = self.influence() if present else 0
        return Contest(
            domain=rival.domain, species=rival.species, provinces=where, helpers=helpers, influence=influence
        )

    def create(self) -> kit.Order | None:
        if not self.near or len(self.holdings) >= 6 + 3 * len(self.lands):
            return None
        species, province = self.random.choice(SPECIES), self.random.choice(self.near)
        if holding_of(self.view, self.domain.id, species, province) or not self.first_try("create"):
            return None
        return Create(species=species, province=province)

    def settle(self) -> kit.Order | None:
        if not self.lands:
            return None
        land, points = self.random.choice(self.lands), self.random.randint(1, 3)
        if not land.can_grow(self.tables) or not self.first_try(land.id, points):
            return None
        return RuleProvince(
            province=land.id, points=points, helpers=self.helpers("province rule"), influence=self.influence()
        )

    def recruit(self) -> kit.Order | None:
        house = self.house
        led = any(person.has_duty(self.tables, "lieutenant") for person in house.people.values())
        if not led and self.free and self.first_try("appoint"):
            return Appoint(character=self.free.pop(0).id)
        if house.count("hireling") < min(house.max_hirelings().whole, 3) and self.first_try("engage"):
            return Engage(name=next(kit.invented_names(self.random)))
        return None

    def war(self) -> kit.Order | None:
        random = self.random
        if self.lands and len(self.army) < 2 and self.surplus > 3 and self.first_try("muster"):
            return Muster(arm="cavalry" if random.random() < 0.3 else "infantry", province=random.choice(self.lands).id)
        if not self.army or not self.first_try("war", 0):
            return None
        regiment = random.choice(self.army)
        ways = [self.view.get(Province, each) for each in self.beside(self.view.get(Province, regiment.province))]
        ways = [way for way in ways if way.id in self.near and way.entry_cost(self.tables, regiment.arm)]
        if not ways or regiment.march:
            return None
        officers = [p.id for p in self.free if p.has_duty(self.tables, "martial") and p.proficiencies.get(WARCRAFT)]
        return War(regiments=(regiment.id,), provinces=(random.choice(ways).id,), helpers=tuple(officers[:1]))

    def affair(self) -> kit.Order | None:
        """Something for the GM to settle. These are kept rare, so that questions do not pile up."""
        random, regent = self.random, self.house.regent
        if regent is None or not self.first_try("affair"):
            return None
        affairs: list[kit.Order] = [
            Enquiry(text="What do the old charters say of our borders?"),
            Adventure(risk=random.choice(("low", "medium"))),
        ]
        if regent.proficiencies.get("administration"):
            affairs.append(Administration(text="Have the tax rolls copied afresh."))
        if any(points and "spellcraft" in name for name, points in regent.proficiencies.items()):
            affairs += [SpellResearch(text="A ward against blight."), RealmSpell(text="Bless the harvest.")]
        if self.rivals:
            rival = random.choice(self.rivals)
            affairs.append(Agitate(provinces=(rival.province,)))
            affairs.append(Espionage(province=rival.province, text="Who holds the purse strings here?"))
            affairs.append(Diplomacy(domain=rival.domain, text="Let us keep the peace for a year."))
        return random.choice(affairs)

    def assistants(self) -> _Wishes:
        for person in self.free:
            if person.has_duty(self.tables, "lieutenant") and self.random.random() < 0.3:
                if isinstance(order := self.settle() or self.create(), RuleProvince | Create):
                    yield kit.replace(order, assistant=person.id, helpers=())
            elif self.random.random() < 0.2:
                yield Train(assistant=person.id)
