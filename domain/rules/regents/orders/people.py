"""Orders about a domain's people: the free ones that run before upkeep, and the actions that recruit and train."""

from typing import Annotated, Self

from turnledger.domain import kit
from turnledger.domain.kit import Amount, Choice, Illegal, Mark, Positive, Range, replace

from .. import facts
from ..model import (
    Character,
    CharacterId,
    ClassName,
    Domain,
    Household,
    PostName,
    Proficiency,
    Province,
    Regiment,
    Turn,
    World,
)
from ..tables.characters import Species
from .base import BY, TAIL, DomainAction, RolledAction
from .experience import award_experience, fit_hirelings_to_court

_NAME_WORDS, _NAME_LENGTH = 6, 50


class HouseholdOrder(kit.Order, frozen=True, kw_only=True):
    """A free order that changes the household before upkeep is paid, so that the season's actions can rely on it."""

    actions, early, phase = 0, True, "upkeep"

    def arrange(self, world: World, house: Household) -> None:
        """Makes the change to the household alone, or raises `Illegal` with the rule that it breaks."""
        raise NotImplementedError


class Court(HouseholdOrder, frozen=True, kw_only=True, tag="court"):
    """Sets what the court costs each season, which decides court actions and room for hirelings."""

    syntax = ("court {gold}", "set court [to|at] {gold}")
    once = True
    gold: Annotated[int, Range(0), Mark.MONEY]

    def arrange(self, world: World, house: Household) -> None:
        if self.when == self.phase:
            house.court = self.gold

    def run(self, turn: Turn, domain: Domain) -> None:
        with turn.outcome(facts.COURT, domain, court=self.gold):
            turn.put(replace(domain, court=self.gold))
        if self.when != self.phase:
            fit_hirelings_to_court(turn, turn.get(Domain, domain.id))


class Dismiss(HouseholdOrder, frozen=True, kw_only=True, tag="dismiss"):
    """Lets a hireling or a henchman go, before the season's pay."""

    syntax = "dismiss {character}"
    character: CharacterId

    def arrange(self, world: World, house: Household) -> None:
        if house.member(world, self.character).role == "regent":
            raise Illegal("A regent cannot be dismissed.")
        del house.people[self.character]

    def run(self, turn: Turn, domain: Domain) -> None:
        self.arrange(turn, Household(turn, domain))
        person = turn.get(Character, self.character)
        with turn.outcome(facts.DISMISSED, domain, person=person):
            for regiment in turn.all(Regiment, commander=person.id):
                turn.put(replace(regiment, commander=None))
            turn.remove(person)
        if self.when != self.phase:
            fit_hirelings_to_court(turn, domain)


class CharacterOrder(HouseholdOrder, frozen=True, kw_only=True):
    """Changes one character's sheet, under the same checks as a setup."""

    character: CharacterId

    def changed(self, world: World, person: Character) -> Character:
        raise NotImplementedError

    def outcome_for(self, person: Character) -> tuple[kit.Fact, dict[str, str | int | None]]:
        raise NotImplementedError

    def arrange(self, world: World, house: Household) -> None:
        house.people[self.character] = self.changed(world, house.member(world, self.character))

    def run(self, turn: Turn, domain: Domain) -> None:
        person = self.changed(turn, Household(turn, domain).member(turn, self.character))
        fact, figures = self.outcome_for(person)
        with turn.outcome(fact, domain, because=None, to="", person=person, **figures):
            turn.put(person)


class Grant(CharacterOrder, frozen=True, kw_only=True, tag="grant"):
    """Makes an assistant a minister or an aide, or gives a martial title."""

    syntax = ("grant {character} {position}", "grant {position} to {character}")
    position: PostName

    def changed(self, world: World, person: Character) -> Character:
        posts = world.tables.posts
        if posts[self.position].duty == "lieutenant":
            raise Illegal(f"A lieutenant is not made by a grant. Order: appoint {person.name} lieutenant")
        if self.position in person.positions:
            raise Illegal(f"{person.name} is {self.position} already.")
        kept = [n for n in person.positions if (posts[n].duty, posts[n].superior) != ("martial", self.position)]
        person = replace(person, positions=(*kept, self.position))
        person.check_posts(world.tables)
        return person

    def outcome_for(self, person: Character) -> tuple[kit.Fact, dict[str, str | int | None]]:
        return facts.GRANTED, {"post": self.position}


class Learn(CharacterOrder, frozen=True, kw_only=True, tag="learn"):
    """Puts one unspent point, or several, into a proficiency."""

    syntax = ("learn {character} {proficiency} [{points}]", "{character}: learn|learns {proficiency} [{points}]")
    proficiency: Proficiency
    points: Positive = 1

    def changed(self, world: World, person: Character) -> Character:
        points = person.proficiencies.get(self.proficiency, 0) + self.points
        person = replace(person, proficiencies=person.proficiencies | {self.proficiency: points})
        person.check_points(world.tables)
        return person

    def outcome_for(self, person: Character) -> tuple[kit.Fact, dict[str, str | int | None]]:
        return facts.LEARNED, {"proficiency": self.proficiency, "points": person.proficiencies[self.proficiency]}


class Advance(CharacterOrder, frozen=True, kw_only=True, tag="advance"):
    """Takes a rank in a class. The third rank of fighter, noble, paladin or ranger needs a choice of species."""

    syntax = "advance {character} [as|in] {calling} [choosing|with {species}]"
    usage = "advance CHARACTER CLASS [choosing SPECIES]"
    calling: ClassName
    species: Species | None = None

    def changed(self, world: World, person: Character) -> Character:
        made = person.third_rank.get(self.calling)
        ranks_held = world.tables.classes[self.calling].halves[: person.classes.get(self.calling, 0)]
        if self.species and made and "chosen" in ranks_held:
            raise Illegal(f"{person.name} has chosen {made} as a {self.calling} already.")
        classes = person.classes | {self.calling: person.classes.get(self.calling, 0) + 1}
        chosen = person.third_rank | ({self.calling: self.species} if self.species else {})
        person = replace(person, classes=classes, third_rank=chosen)
        person.check_classes(world.tables)
        return person

    def outcome_for(self, person: Character) -> tuple[kit.Fact, dict[str, str | int | None]]:
        return facts.ADVANCED, {"calling": self.calling, "rank": person.classes[self.calling], "species": self.species}


class Engage(RolledAction, frozen=True, kw_only=True, tag="engage"):
    """Recruits a hireling under a name of your choosing, if the court has room. The GM writes the sheet."""

    syntax = f"{BY} engage|hire {{name}} {TAIL}"
    action, purpose = "engagement", facts.ENGAGE
    name: Annotated[str, Mark.NAME]

    def refine(self, world: World) -> Self:
        words = kit.slug(self.name).split("-")
        if {"with", "influence"} & set(words):
            raise Illegal('A new name cannot hold "with" or "influence". After "with" come your own assistants.')
        if len(words) > _NAME_WORDS or len(self.name) > _NAME_LENGTH:
            raise Illegal(f"A hireling's name has at most {_NAME_WORDS} words and {_NAME_LENGTH} characters.")
        return self

    def check_people(self, world: World, house: Household) -> None:
        super().check_people(world, house)
        names = {kit.slug(name) for name in (*house.sought, *(person.name for person in house.people.values()))}
        if names & {kit.slug(self.name), kit.slug(self.stock_name(house))}:
            raise Illegal(f"{house.name} has someone called {self.name} already.")
        house.check_hirelings(house.count("hireling") + len(house.sought) + 1)

    def stock_name(self, house: Household) -> str:
        """Always with the domain's, or a clash would show that a rival has an assistant of that name."""
        return f"{self.name} of {house.name}"

    def perform(self, turn: Turn, domain: Domain, house: Household) -> None:
        roll = self.attempt(turn, domain, house, f"engage {self.name}", self.name)
        if not roll.success:
            return
        name, recruit = self.stock_name(house), turn.tables.recruit
        if not turn.options.stock_recruits or turn.taken(kit.slug(name)):
            turn.ask(facts.SOUGHT, domain, self.name, because=roll, name=self.name)
            return
        person = Character(
            id=kit.slug(name),
            name=name,
            domain=domain.id,
            role="hireling",
            prowess=recruit.prowess,
            generic=recruit.generic,
            exp=recruit.exp,
            ee=recruit.exp * turn.tables.ee_per_exp,
            hired=house.next_place(),
        )
        with turn.outcome(facts.ENGAGED, domain, because=roll, name=name):
            turn.create(person)
        turn.ask(facts.WHO_CAME, domain, person.id, because=roll, person=person)


class Appoint(RolledAction, frozen=True, kw_only=True, tag="appoint"):
    """Makes an assistant a lieutenant. A hireling becomes a henchman by it, so the regent must have room for one."""

    syntax = f"{BY} appoint {{character}} [as] lieutenant {TAIL}"
    action, purpose = "appointment", facts.APPOINT
    character: CharacterId

    def promoted(self, world: World, house: Household) -> Character:
        person = house.member(world, self.character)
        if person.has_duty(world.tables, "lieutenant"):
            raise Illegal(f"{person.name} is a lieutenant already.")
        if person.role == "regent":
            raise Illegal("A regent cannot be their own lieutenant.")
        if person.role == "hireling":
            house.check_henchmen(more=1)
            level, usual = person.level(world.tables), house.usual_henchman_level()
            if level > usual + world.tables.henchman_leeway:
                raise Illegal(
                    f"A henchman is no higher than the regent, and only one is as high: {person.name} is of level "
                    f"{level}, and the next henchman of {house.name} would be of level {max(usual, 0)} at most."
                )
        return replace(person, role="henchman", idle=False, positions=(*person.positions, "lieutenant"))

    def check_people(self, world: World, house: Household) -> None:
        super().check_people(world, house)
        self.promoted(world, house)

    def perform(self, turn: Turn, domain: Domain, house: Household) -> None:
        aim = f"make {house.people[self.character].name} a lieutenant"
        roll = self.attempt(turn, domain, house, aim, self.character)
        if roll.success:
            person = self.promoted(turn, Household(turn, domain))
            with turn.outcome(facts.APPOINTED, domain, because=roll, person=person):
                turn.put(person)
            level, usual = person.level(turn.tables), house.usual_henchman_level()
            if house.people[person.id].role == "hireling" and level > usual:
                turn.ask(facts.OUTRANKS, domain, person.id, because=roll, person=person, level=level, usual=usual)
            fit_hirelings_to_court(turn, domain)


def _check_leader(action: DomainAction, house: Household) -> None:
    if not (action.assistant or house.regent):
        raise Illegal(f"That is a character action, and no character is the regent of {house.name}.")


class Adventure(RolledAction, frozen=True, kw_only=True, tag="adventure"):
    """A character action. Success brings all who go the EE of its risk. A higher risk is harder, and dearer to fail."""

    syntax = f"{BY} adventure [at] {{risk}} [risk] {TAIL}"
    action, purpose, personal = "adventure", facts.ADVENTURE, True
    risk: Annotated[str, Choice(lambda tables: tables.risks)]

    def check_people(self, world: World, house: Household) -> None:
        _check_leader(self, house)
        super().check_people(world, house)

    def extra_difficulty(self, world: World, domain: Domain, province: Province | None) -> dict[str, int | Amount]:
        return {"risk": world.tables.risks[self.risk].harder}

    def perform(self, turn: Turn, domain: Domain, house: Household) -> None:
        party, risk = self.party(turn, house), turn.tables.risks[self.risk]
        aim = f"send {party[0].name} adventuring"
        roll = self.attempt(turn, domain, house, aim, party[0].id)
        if roll.success:
            turn.ask(facts.ADVENTURED, domain, party[0].id, because=roll, people=party, risk=self.risk)
            for person in party:
                award_experience(turn, person, risk.award, "adventure", roll)
        elif risk.ransom:
            cost = kit.amount(adventurers=len(party)).times(ransom=risk.ransom)
            with turn.outcome(facts.RANSOMED, domain, because=roll, people=party, cost=cost):
                turn.charge(domain, cost)


class Train(DomainAction, frozen=True, kw_only=True, tag="train"):
    """A character action: a month of training, for more EE than everyday life brings."""

    syntax = f"{BY} train|trains [with {{helpers}}]"
    action, personal = "training", True

    def check_people(self, world: World, house: Household) -> None:
        _check_leader(self, house)
        super().check_people(world, house)

    def perform(self, turn: Turn, domain: Domain, house: Household) -> None:
        party = self.party(turn, house)
        if turn.tables.actions[self.action].cost:
            cost = self.cost(turn, house)
            with turn.outcome(facts.ATTEMPTED, domain, cost=cost, aim=f"train {party[0].name}"):
                turn.pay(domain, cost)
        for person in party:
            award_experience(turn, person, turn.tables.training_ee, "training")
