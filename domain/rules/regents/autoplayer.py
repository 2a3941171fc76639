"""Plays a domain: keeps its household in order, builds where there is room, contests, and invades."""

from collections.abc import Iterator
from functools import cached_property
from random import Random

from turnledger.domain import kit, warfare

from .formulas import gold_income, has_foothold, pay, upkeep
from .model import Arm, Character, Domain, Holding, Household, Province, Regiment, View, holding_of, room_for
from .orders.affairs import Administration, Agitate, Diplomacy, Enquiry, Espionage, RealmSpell, SpellResearch
from .orders.holdings import ContestHolding, CreateHolding, RuleHolding, RuleProvince
from .orders.household import Advance, Court, Dismiss, Grant, Learn
from .orders.influence import Oppose, Support
from .orders.people import Adventure, Appoint, Engage, Train
from .orders.war import Disband, Muster, War
from .tables.characters import LAND_SKILLS, MINISTERS, SPECIES

WARCRAFT = LAND_SKILLS.warcraft
_LARGEST_ARMY = 3

_STUDIES = (
    *("law rule", "manor rule", "temple rule", "guild rule", "trade rule", "province rule"),
    *("law contest", "guild contest", "temple contest", "espionage", WARCRAFT),
)
_GIVEN_NAMES = ("Alys", "Bram", "Cora", "Dunstan", "Edda", "Finn", "Gerda", "Hale", "Ida", "Joss", "Kit", "Lorn")
_FAMILY_NAMES = ("Ash", "Brook", "Crane", "Dale", "Finch", "Gale", "Holt", "Marsh", "Reed", "Stone", "Thorn", "Wick")
_Wishes = Iterator[kit.Order]


def autoplay(view: View, domain: Domain, random: Random) -> _Wishes:
    player = _DomainPlayer(view, domain, random)
    yield from player.household()
    actions = view.tables.regent_actions
    if campaign := player.war():
        actions -= 1
        yield campaign
    for _ in range(actions):
        yield player.action() if player.gold >= 1 else Train()
    yield from player.assistants()
    if random.random() < 0.3 and player.rivals:
        rival = random.choice(player.rivals)
        if has_foothold(view, domain.id, view.get(Province, rival.province)):
            side = random.choice((Oppose, Oppose, Support))
            yield side(domain=rival.domain, province=rival.province, influence=random.randint(1, 3))


class _DomainPlayer:
    def __init__(self, view: View, domain: Domain, random: Random) -> None:
        self.view, self.domain, self.random, self.tables = view, domain, random, view.tables
        self.house = Household(view, domain)
        self.lands, self.holdings = view.all(Province, owner=domain.id), view.all(Holding, domain=domain.id)
        self.army = view.all(Regiment, domain=domain.id)
        self.free = [person for person in self.house.people.values() if person.role != "regent" and not person.idle]
        # A domain's books are made of what it knows, so the results that the whole world has cached reveal nothing.
        self.surplus = gold_income(view.whole, domain).decimal - upkeep(view.whole, domain).decimal
        self.gold = domain.treasury if "upkeep" in view.state.done else domain.treasury + self.surplus
        self.regency = domain.regency
        self.tried: set[str] = set()

    @cached_property
    def near(self) -> list[str]:
        """The ids of the provinces that it takes an interest in."""
        near = {each for land in self.lands for each in (land.id, *land.neighbours)}
        return sorted(near or {holding.province for holding in self.holdings} or self.view.ids(Province)[:1])

    @cached_property
    def rivals(self) -> list[Holding]:
        """Others' holdings in a few of those provinces. Reading them all would cost more than the rest of the turn."""
        watched = self.random.sample(self.near, min(len(self.near), 4))
        return [h for each in watched for h in self.view.all(Holding, province=each) if h.domain != self.domain.id]

    def household(self) -> _Wishes:
        random, court, replaceable = self.random, self.domain.court, self.view.options.stock_recruits
        for person in self.house.hirelings():
            if person.idle or pay(self.view, person).value > 2 or (replaceable and random.random() < 0.015):
                self.free = [other for other in self.free if other.id != person.id]
                yield Dismiss(character=person.id)
        if self.army and (self.gold < 0 or random.random() < 0.01 * len(self.army)):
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
            must_choose = row.halves[rank : rank + 1] == ("chosen",)
            species = random.choice(row.choice) if row.choice and must_choose else None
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
        plans = (self.rule, self.contest, self.create, self.settle, self.recruit, self.muster, self.affair)
        for plan in self.random.choices(plans, (12, 6, 2, 3, 2, 3, 2), k=6):
            if order := plan():
                return order
        return Train()

    def rule(self) -> kit.Order | None:
        for holding in self.random.sample(self.holdings, min(len(self.holdings), 6)):
            room = room_for(self.view, self.view.get(Province, holding.province), holding.species)
            if room > 0 and self.first_try(holding.id, holding.level + 1):
                helpers = self.helpers(f"{holding.species} rule")
                return RuleHolding(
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
        return ContestHolding(
            domain=rival.domain, species=rival.species, provinces=where, helpers=helpers, influence=influence
        )

    def create(self) -> kit.Order | None:
        if not self.near or len(self.holdings) >= 6 + 3 * len(self.lands):
            return None
        species, province = self.random.choice(SPECIES), self.random.choice(self.near)
        if holding_of(self.view, self.domain.id, species, province) or not self.first_try("create"):
            return None
        return CreateHolding(species=species, province=province)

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
            return Engage(name=f"{self.random.choice(_GIVEN_NAMES)} {self.random.choice(_FAMILY_NAMES)}")
        return None

    def muster(self) -> kit.Order | None:
        """Raises regiments where the army stands, so that it stays together."""
        if not self.lands or len(self.army) >= _LARGEST_ARMY or self.surplus <= 3 or not self.first_try("muster"):
            return None
        camps = [land for land in self.lands if any(regiment.province == land.id for regiment in self.army)]
        arm: Arm = "cavalry" if self.random.random() < 0.2 else "infantry"
        return Muster(arm=arm, province=(camps or self.lands)[0].id)

    def war(self) -> kit.Order | None:
        """Keeps up its sieges and relieves its own provinces. Otherwise it sometimes marches on a neighbour."""
        view, ours = self.view, self.domain.id
        holding_down = [siege.province for siege in view.all(warfare.Siege, besieger=ours)]
        free = [each for each in self.army if each.arm != "fleet" and not each.march]
        free = [each for each in free if each.province not in holding_down]
        threatened = [siege.province for siege in view.all(warfare.Siege, defender=ours)]
        if not free or not (threatened or self.random.random() < 0.35):
            return None
        camp = view.get(Province, self.random.choice(free).province)
        column = [each for each in free if each.province == camp.id]
        ways = [
            way
            for way in view.linked(camp, "neighbours")
            if all(way.entry_cost(self.tables, regiment.arm) for regiment in column)
        ]
        goals = [way for way in ways if way.id in threatened]
        if not goals and view.options.battles and not any(regiment.percent_lost for regiment in column):
            goals = [way for way in ways if warfare.at_war(view, ours, way.owner)]
        goals = goals or [way for way in ways if way.owner == ours]
        if not goals:
            return None
        officers = [p.id for p in self.free if p.has_duty(self.tables, "martial") and p.proficiencies.get(WARCRAFT)]
        regiments = tuple(regiment.id for regiment in column)
        return War(regiments=regiments, provinces=(self.random.choice(goals).id,), helpers=tuple(officers[:1]))

    def affair(self) -> kit.Order | None:
        """An action in its own words. These are kept rare, since most raise a question for the GM."""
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
                if isinstance(order := self.settle() or self.create(), RuleProvince | CreateHolding):
                    yield kit.replace(order, assistant=person.id, helpers=())
            elif self.random.random() < 0.2:
                yield Train(assistant=person.id)
