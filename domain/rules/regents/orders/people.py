"""The actions that recruit, appoint and train a domain's people."""

from typing import Annotated, Self

from turnledger.domain import kit
from turnledger.domain.kit import Amount, Choice, Illegal, Mark, replace

from .. import facts
from ..model import Character, CharacterId, Domain, Household, Province, Turn, World
from .base import BY, TAIL, DomainAction, RolledAction
from .experience import award_experience, fit_hirelings_to_court

_NAME_WORDS, _NAME_LENGTH = 6, 50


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
        """A recruit's name, with its domain's. Otherwise a clash would reveal a rival's assistant."""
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
