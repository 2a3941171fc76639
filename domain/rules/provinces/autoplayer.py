"""Plays a realm: it builds within its means, settles empty land, raises an army, invades, and meddles abroad."""

from collections.abc import Iterator
from functools import cached_property
from random import Random
from typing import Any

from turnledger.domain import kit, warfare
from turnledger.domain.kit import Illegal

from . import formulas as f
from . import words
from .formulas import goals
from .formulas.goals import ProjectKey
from .formulas.slots import ActionSlots
from .model import (
    Business,
    Espionage,
    Goal,
    Hero,
    Institute,
    Project,
    Province,
    Realm,
    Ship,
    Unit,
    View,
    Worker,
    spec_of,
)
from .orders.military import Build, Hasten, Train
from .orders.movement import MoveForce
from .orders.people import Colonize, Declare, Immigrate, MoveSlaves
from .orders.work import Advise, Aid, Cancel, Fight, Teach, Work, job_for
from .phases import settling

Orders = Iterator[kit.Order]
_MOST_SHIPS, _MOST_UNITS, _SMALL = 4, 6, 40


def autoplay(view: View, realm: Realm, random: Random) -> Orders:
    return _RealmPlayer(view, realm, random).orders()


class _RealmPlayer:
    def __init__(self, view: View, realm: Realm, random: Random) -> None:
        self.view, self.realm, self.random, self.purse = view, realm, random, realm.treasury
        self.lands = [each for each in view.all(Province, owner=realm.id) if not each.sea]
        self.projects = view.all(Project, owner=realm.id)
        self.goals = [goal for goal in view.all(Goal) if goal.effects]
        self.under_way: list[ProjectKey] = []
        self.claimed: set[str] = set()

    @cached_property
    def foreign_neighbours(self) -> list[Province]:
        near = [other for land in self.lands for other in self.view.linked(land, "neighbours")]
        return [each for each in near if each.owner not in (None, self.realm.id)]

    def chance(self, percent: int) -> bool:
        return self.random.randrange(100) < percent

    def orders(self) -> Orders:
        colonies = [each for each in self.lands if each.colony]
        for colony in colonies:
            if not settling.missing_statistics(colony) and colony.infrastructure >= 3:
                yield Declare(colony.id)
        for province in self.random.sample(self.lands, len(self.lands)):
            supports_a_colony = any(colony.parent == province.id for colony in colonies)
            if province.settled and (not supports_a_colony or ActionSlots(self.view, province).spare):
                yield from self.govern(province, colonies)
            yield from self.arm(province)
        yield from self.study()
        for hero in self.view.all(Hero, owner=self.realm.id):
            yield from self.employ(hero)
        yield from self.campaign()
        yield from self.move_slaves()

    def work(self, worker: Worker, key: ProjectKey) -> Work | None:
        """The order, if the goal is open to the worker and is paid for or within the realm's means."""
        view, realm = self.view, self.realm
        try:
            task = goals.task_for(view, key)
            project = job_for(view, realm, worker, task).project
            goals.check_place(view, realm, task)
            if key not in self.under_way and not (project and project.paid):
                goals.check_start(view, realm, task)
                cost = goals.price(view, task, [worker]).whole
                if cost > max(self.purse, 0) * 2 // 3:
                    return None
                self.purse -= cost
        except Illegal:
            return None
        self.under_way.append(key)
        place = "" if key.province == worker.id or key.goal == words.MORE_BUSINESS else key.province or ""
        if isinstance(worker, Espionage):
            return Work(post=worker.level, at=worker.province, **self.goal_slots(key, place))
        return Work(who=worker.id, **self.goal_slots(key, place))

    def goal_slots(self, key: ProjectKey, place: str) -> dict[str, Any]:
        if key.goal == words.MORE_BUSINESS:
            return {"business": key.subject}
        slot = "goal" if key.goal in self.view.tables.goals else "custom"
        return {slot: key.goal, "subject": key.subject.replace("-", " "), "place": place}

    def govern(self, province: Province, colonies: list[Province]) -> Orders:
        view = self.view
        started = [goals.key_of(p) for p in self.projects if p.province == province.id and p.paid]
        started = [key for key in started if spec_of(view, key.goal).action in words.PROVINCE_ACTIONS]
        if started and self.chance(2):
            yield Cancel(**self.goal_slots(started[0], province.id))
            return
        if not started and (other_job := self.other_job(province, colonies)):
            yield other_job
            return
        for key in started or self.wishes(province):
            if order := self.work(province, key):
                yield order
                if "public schools" in province.improvements:
                    yield Teach(province=province.id, **self.goal_slots(key, ""))
                return

    def other_job(self, province: Province, colonies: list[Province]) -> kit.Order | None:
        view, tables = self.view, self.view.tables
        settler_cost = 10 * (tables.immigration_cost + tables.immigration_construction)
        for colony in colonies:
            if colony.id not in self.claimed and self.chance(70):
                self.claimed.add(colony.id)
                if colony.infrastructure < 3:
                    return self.work(province, ProjectKey("improve infrastructure", colony.id))
                if colony.population >= tables.population_per_manpower:
                    return self.work(province, ProjectKey(words.RECRUIT, colony.id))
                sources = [each for each in self.lands if each.settled and each.population > _SMALL]
                if self.purse > settler_cost // 2 and sources:
                    self.purse -= settler_cost
                    source = min(sources, key=lambda each: f.appeal(view, each))
                    return Immigrate(who=province.id, source=source.id, place=colony.id)
        wants_colony = not colonies and len(self.lands) > 1 and "" not in self.claimed and self.chance(15)
        wants_people = self.purse > settler_cost and self.chance(15)
        near = view.linked(province, "neighbours") if wants_colony or wants_people else []
        empty = [each for each in near if not (each.sea or each.owner or each.population)]
        if empty and wants_colony:
            self.claimed.add("")
            return Colonize(who=province.id, type=self.random.choice(list(tables.colonies)), place=empty[0].id)
        crowded = [each for each in near if each.population > max(province.population, _SMALL)]
        if crowded and wants_people:
            self.purse -= settler_cost
            return Immigrate(who=province.id, source=self.random.choice(crowded).id)
        if min(province.administration, province.law) < min(8, province.infrastructure * 2) and self.chance(50):
            soldiers = sum(unit.men for unit in f.garrison(view, province))
            if soldiers >= province.population * tables.martial_law_soldiers and province.martial_law_penalty < 3:
                return Work(who=province.id, goal=words.MARTIAL_LAW)
        if "training center" in province.improvements and self.chance(5):
            return Hasten(province.id, "training center")
        return None

    def wishes(self, province: Province) -> list[ProjectKey]:
        """Ratings first, as they pay; then comforts, of which a province can keep up only so many."""
        view, tables = self.view, self.view.tables
        most = province.infrastructure * tables.rating_per_infrastructure
        wanted = [
            goal
            for name, goal in words.EXPANSIONS.items()
            if province.base_statistic(name) < min(most, province.wealth + 1)
        ]
        if most <= province.wealth + 2:
            wanted.append("improve infrastructure")
        extras = [
            goal.id
            for goal in self.goals
            if goal.action in words.PROVINCE_ACTIONS and self.has_room_for(goal, province)
        ]
        keys = []
        budget = f.budget(view, province)
        if budget.tax.whole > budget.expenses.whole * 5 // 4:
            extras += [goal for name, goal in words.IMPROVEMENTS.items() if name not in province.improvements]
            if province.manpower < province.population // 100:
                extras.append(words.RECRUIT)
            if not view.all(Institute, province=province.id):
                keys.append(ProjectKey(words.INSTITUTE, province.id, self.random.choice(("economics", "law", "magic"))))
        businesses = view.all(Business, province=province.id)
        keys += [
            ProjectKey(words.MORE_BUSINESS, province.id, b.id) for b in businesses if b.profitability and b.size < 5
        ]
        if self.chance(20) and len(view.all(Business, owner=self.realm.id)) < 2:
            extras.append(words.NEW_BUSINESS)
        keys += [ProjectKey(goal, province.id) for goal in extras]
        self.random.shuffle(wanted)
        self.random.shuffle(keys)
        return [ProjectKey(goal, province.id) for goal in wanted] + keys

    def has_room_for(self, goal: Goal, province: Province) -> bool:
        most = min(province.infrastructure * self.view.tables.rating_per_infrastructure, f.ceiling(self.view, province))
        return province.wealth + goal.effects.get("wealth", 0) <= most

    def arm(self, province: Province) -> Orders:
        view, tables = self.view, self.view.tables
        if not self.chance(20) or (free := f.men_free(view, province)) <= 0:
            return
        if "shipyard" in province.improvements and len(view.all(Ship, owner=self.realm.id)) < _MOST_SHIPS:
            ship = self.random.choice(list(tables.ships))
            if tables.ships[ship].crew <= free and self.chance(50):
                yield Build(province=province.id, ship=ship)
                return
        if "training center" in province.improvements and len(view.all(Unit, owner=self.realm.id)) < _MOST_UNITS:
            kind = self.random.choice(list(tables.soldiers))
            yield Train(province.id, min(free, tables.soldiers[kind].trained or 500, tables.training_places), kind)

    def study(self) -> Orders:
        """Each institute does research that is still open, or else helps the first work that matches its focus."""
        research = [key for key in self.placeless("research") if key.goal not in self.realm.achieved]
        for province in self.lands:
            for institute in self.view.all(Institute, province=province.id) if province.settled else ():
                if order := next(filter(None, (self.work(institute, key) for key in research)), None):
                    yield order
                    continue
                for key in self.under_way:
                    if goals.matches_focus(self.view, institute, key.goal):
                        yield Advise(who=institute.id, **self.goal_slots(key, key.province or ""))
                        break

    def placeless(self, *actions: str) -> list[ProjectKey]:
        """The GM's goals of some types that belong to no province."""
        return [
            ProjectKey(each.id, None) for each in self.goals if each.action in actions and not goals.needs_place(each)
        ]

    def employ(self, hero: Hero) -> Orders:
        """A hero finishes what it has begun abroad, or aids a province, or begins something abroad."""
        own = [goals.key_of(p) for p in self.projects if hero.id in p.workers]
        keys = [key for key in own if spec_of(self.view, key.goal).action in words.HERO_ACTIONS]
        if self.chance(40):
            keys += self.random.sample(self.under_way, len(self.under_way))
        abroad = [each.id for each in self.foreign_neighbours]
        if abroad:
            plots = [goal.id for goal in self.goals if goal.action == "intrigue"]
            if len(self.view.all(Espionage, owner=self.realm.id)) < 2:
                plots += words.ESPIONAGE.values()
            if plots and self.chance(70):
                keys.append(ProjectKey(self.random.choice(plots), self.random.choice(abroad)))
        keys += self.placeless("expedition", "diplomacy") + self.under_way
        if abroad and self.chance(25) and "economy" in f.hero_actions(self.view, hero):
            yield Aid(who=hero.id, goal="improve infrastructure", place=self.random.choice(abroad))
        elif order := next(filter(None, (self.work(hero, key) for key in keys)), None):
            yield order
        for goal in self.goals:
            if goal.action == "expedition" and ProjectKey(goal.id, None) not in own + self.under_way and self.chance(3):
                yield Fight(hero.id, goal.id)

    def campaign(self) -> Orders:
        """Keeps up its sieges and relieves its own provinces. Otherwise it sometimes marches on a small neighbour."""
        view, ours = self.view, self.realm.id
        threatened = [siege.province for siege in view.all(warfare.Siege, defender=ours)]
        if not self.lands or not (threatened or self.chance(35)):
            return
        holding_down = [siege.province for siege in view.all(warfare.Siege, besieger=ours)]
        free = [unit for unit in view.all(Unit, owner=ours) if not unit.march_route]
        free = [unit for unit in free if unit.location not in holding_down]
        if not free:
            return
        if not view.options.battles:
            yield MoveForce(self.random.choice(free).id, self.random.choice(self.lands).id)
            return
        strength = sum(f.battle_strength(view, unit).whole for unit in free)
        targets = threatened or [
            other.id
            for other in self.foreign_neighbours
            if warfare.at_war(view, ours, other.owner)
            if other.population * view.tables.resistance_per_population < 2 * strength
        ]
        goal = self.random.choice(targets or [land.id for land in self.lands])
        hero = next((each.id for each in view.all(Hero, owner=ours)), None)
        for unit in free:
            if unit.location != goal:
                yield MoveForce(unit.id, goal, hero=hero)

    def move_slaves(self) -> Orders:
        if len(self.lands) < 2:
            return
        smallest = min(self.lands, key=lambda each: each.population)
        for province in self.lands:
            if "slavery" in province.qualities and province.population > 3 * smallest.population + _SMALL:
                if self.chance(20):
                    yield MoveSlaves(self.random.randint(1, 5), province.id, smallest.id)
                return
