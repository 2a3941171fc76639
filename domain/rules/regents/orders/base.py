"""What all actions share: who leads and who helps, the cost, and the check."""

from fractions import Fraction
from typing import ClassVar

from turnledger.domain import kit
from turnledger.domain.kit import Amount, Count, Illegal, NotNow, Roll, amount, replace

from .. import facts
from ..formulas import action_cost, influence_cost, law_bonus
from ..model import Character, CharacterId, Domain, Household, Province, Turn, World
from .experience import award_experience
from .influence import check_foothold, check_regency, spend_pledges

# The syntax that stands before and after an action's own words: who leads it, and then helpers and influence.
BY = "[{assistant}:]"
TAIL = "[with {helpers}] [[with|and] influence {influence}]"


class DomainAction(kit.Order, frozen=True, kw_only=True):
    """An action, led by the regent or by the character named in front of it."""

    slot_labels: ClassVar = {"assistant": "leader, if not the regent", "helpers": "helpers", "species": "holding"}
    own_slots = ("assistant", "helpers")
    action: ClassVar[str]
    """Its row in the table of actions."""
    realm: ClassVar[bool] = False
    """Whether it is a realm action, which may have several targets."""
    personal: ClassVar[bool] = False
    """Whether it is a character action, which any assistant may take."""
    duties: ClassVar[tuple[str, ...]] = ()
    """The posts whose holders may serve in it beyond their one character action."""

    assistant: CharacterId | None = None
    helpers: tuple[CharacterId, ...] = ()

    def targets(self) -> tuple[str, ...]:
        """The provinces in which it makes a check."""
        return ()

    def class_action(self) -> str:
        """Its name among the bonus class actions."""
        return self.action

    def leader(self, world: World, house: Household) -> Character | None:
        """Who leads the action. It is None for a regent whose sheet the GM does not keep."""
        return house.member(world, self.assistant) if self.assistant else house.regent

    def helping(self, world: World, house: Household) -> list[Character]:
        """The helpers, without the leader if the order names the leader among them."""
        if not self.helpers:
            return []
        return [house.member(world, each) for each in self.helpers if each != (self.assistant or house.regent_id)]

    def party(self, world: World, house: Household) -> list[Character]:
        leader, helpers = self.leader(world, house), self.helping(world, house)
        return [leader, *helpers] if leader else helpers

    def is_routine(self) -> bool:
        """Whether the regent takes it alone and in one place, which no limit on people or the court touches."""
        return not (self.assistant or self.helpers or self.targets()[1:])

    def slot(self, world: World, house: Household) -> str:
        """Whose action it is: the `regent`'s, a `lieutenant`'s bonus action, or an `assistant`'s own."""
        if self.assistant in (None, house.regent_id):
            return "regent"
        return "assistant" if self.personal else "lieutenant"

    def is_realm_action(self, world: World) -> bool:
        return self.realm and (world.options.strict_realm_actions or len(self.targets()) > 1)

    def court_actions(self, world: World, house: Household) -> int:
        """The court actions taken: one for each further target, and by strict rules one for a lieutenant."""
        further = len(self.targets()[1:])
        if self.realm and world.options.strict_realm_actions and self.slot(world, house) == "lieutenant":
            return further + 1
        return further

    def check_people(self, world: World, house: Household) -> None:
        """Raises `Illegal` unless these people, and this court, may take the action."""
        if self.is_routine():
            return
        tables, leader = world.tables, self.leader(world, house)
        if len(set(self.helpers)) < len(self.helpers):
            raise Illegal("Nobody can take part in one action twice.")
        helpers = self.helping(world, house)
        for person in (leader, *helpers):
            if person and person.role == "hireling" and person in house.surplus():
                raise Illegal(f"{person.name} is idle: a court of {house.court} GB has no room for them.")
        for helper in helpers:
            if helper.role == "regent":
                raise Illegal("A regent leads actions, and does not assist in them.")
            self.check_helper(world, helper)
        court = self.court_actions(world, house)
        if leader and self.slot(world, house) == "lieutenant":
            if not leader.has_duty(tables, "lieutenant"):
                raise Illegal(f"Only a lieutenant can take that action for {house.name}, and {leader.name} is not one.")
            if self.is_realm_action(world) and not leader.has_class_action(tables, self.class_action()):
                raise Illegal(f"A lieutenant's realm action must be a bonus class action, and {leader.name} lacks it.")
            if court > tables.lieutenant_court_actions:
                most = tables.lieutenant_court_actions
                raise Illegal(f"That takes {court} court actions, and a lieutenant's action may have {most}.")
        if court and court > house.court_actions():
            raise Illegal(f"That takes {court} court actions, and {house.name} has {house.court_actions()}.")

    def check_helper(self, world: World, helper: Character) -> None:
        """Raises `Illegal` if this assistant is of no use in the action. Anyone may join a character action."""

    def base_cost(self, world: World, domain: str, target: str | None) -> Amount:
        return action_cost(world.tables, self.action)

    def cost(self, world: World, house: Household, target: str | None = None) -> Amount:
        """The GB for one target. A lieutenant's bonus class action is cheaper, once."""
        cost = self.base_cost(world, house.id, target)
        if not self.assistant or self.slot(world, house) != "lieutenant" or target not in (None, *self.targets()[:1]):
            return cost
        if house.member(world, self.assistant).has_class_action(world.tables, self.class_action()):
            return cost.minus(class_action=world.tables.lieutenant_discount).at_least(nothing=0)
        return cost

    def whole_cost(self, world: World, house: Household) -> Amount:
        targets = self.targets()
        if len(targets) > 1:
            return amount(**{target: self.cost(world, house, target) for target in targets})
        return self.cost(world, house, *targets)

    def regency(self, world: World) -> int:
        """The regency that the whole action costs."""
        return 0

    def estimate(self, world: World, domain: Domain) -> kit.Estimate:
        return kit.Estimate(self.whole_cost(world, Household(world, domain)))

    def run(self, turn: Turn, domain: Domain) -> None:
        house = Household(turn, domain)
        self.check_people(turn, house)
        if self.targets()[1:]:
            turn.afford(domain, self.whole_cost(turn, house))
        check_regency(domain, self.regency(turn))
        self.perform(turn, domain, house)

    def perform(self, turn: Turn, domain: Domain, house: Household) -> None:
        raise NotImplementedError


class RolledAction(DomainAction, frozen=True, kw_only=True):
    """An action that takes a check: d20 + proficiency + influence, against a DC."""

    purpose: ClassVar[kit.Purpose]
    secret: ClassVar[bool] = False
    """Whether others' pledged influence ignores it. Spending that influence would reveal the action."""

    influence: Count = 0

    def proficiency(self) -> str:
        return self.action

    def eases_by_law(self) -> bool:
        return True

    def regency(self, world: World) -> int:
        if not self.influence:
            return 0
        return influence_cost(world.tables, self.influence).whole * max(len(self.targets()), 1)

    def check(self, world: World, domain: Domain) -> None:
        targets = self.targets()
        if targets[1:] and len(set(targets)) < len(targets):
            raise Illegal("An action names each province once.")
        for target in targets:
            province = world.get(Province, target)
            self.check_in(world, domain, province)
            if self.influence:
                check_foothold(world, domain, province)

    def check_in(self, world: World, domain: Domain, province: Province) -> None:
        """Raises `Illegal` or `NotNow` if the action cannot be taken in one of its provinces."""

    def check_helper(self, world: World, helper: Character) -> None:
        if not self.personal and not helper.proficiencies.get(name := self.proficiency()):
            raise Illegal(f"Nobody helps untrained, and {helper.name} has no point in {name}.")

    def skill(self, world: World, party: list[Character]) -> dict[str, int]:
        """The modifiers from proficiency. Civil ones stack, up to the mastery of the highest-level character."""
        name = self.proficiency()
        trained = [person for person in party if person.proficiencies.get(name)]
        points = {f"{person.label}'s {name}": person.proficiencies[name] for person in trained}
        if len(trained) > 1:
            mastery = max(person.mastery(world.tables).whole for person in party)
            points["beyond mastery"] = min(mastery - sum(points.values()), 0)
        return points

    def civil_servants(self, world: World, house: Household) -> list[Character]:
        """Those for whom the action is civil service."""
        return [] if self.personal else self.helping(world, house)

    def extra_difficulty(self, world: World, domain: Domain, province: Province | None) -> dict[str, int | Amount]:
        """What this kind of action adds to its base DC."""
        return {}

    def difficulty(self, world: World, domain: Domain, province: Province | None, opposition: int = 0) -> Amount:
        tables = world.tables
        dc = amount(base=tables.actions[self.action].dc, **self.extra_difficulty(world, domain, province))
        if province is None:
            return dc
        further = (len(self.targets()) - 1) * tables.dc_per_further_target
        dc = dc.plus(for_further_targets=further, opposition=opposition)
        return dc.minus(law=law_bonus(world, domain, province)) if self.eases_by_law() else dc

    def modifiers(self, world: World, house: Household, province: Province | None) -> dict[str, int]:
        return {**self.skill(world, self.party(world, house)), "influence": self.influence}

    def estimate(self, world: World, domain: Domain) -> kit.Estimate:
        """The cost, and the chance at the first target before any support or opposition."""
        tables, house = world.tables, Household(world, domain)
        province = world.get(Province, self.targets()[0]) if self.targets() else None
        needed = self.difficulty(world, domain, province).whole - sum(self.modifiers(world, house, province).values())
        faces = (tables.natural_1, *range(2, 20), tables.natural_20)
        return kit.Estimate(self.whole_cost(world, house), Fraction(sum(face >= needed for face in faces), len(faces)))

    def attempt(
        self, turn: Turn, domain: Domain, house: Household, aim: str, *subjects: str, province: Province | None = None
    ) -> Roll:
        """Makes one check and pays for it, win or lose. On success, those who served gain experience."""
        tables, cost = turn.tables, self.cost(turn, house, province.id if province else None)
        turn.afford(domain, cost)
        modifiers, opposition = self.modifiers(turn, house, province), 0
        if province:
            subjects = (*subjects, province.id)
            if not self.secret:
                modifiers["support"], opposition = spend_pledges(turn, domain, province)
        purpose = replace(self.purpose, naturals={20: tables.natural_20, 1: tables.natural_1})
        dc = self.difficulty(turn, domain, province, opposition)
        roll = turn.roll(purpose, domain, *subjects, target=dc, modifiers=modifiers)
        regency = influence_cost(tables, self.influence) if self.influence else None
        result = "" if roll.success else "in vain"
        with turn.outcome(facts.ATTEMPTED, domain, because=roll, cost=cost, regency=regency, aim=aim, result=result):
            domain, spent = turn.get(Domain, domain.id), regency.whole if regency else 0
            turn.put(replace(domain, treasury=domain.treasury - cost.decimal, regency=domain.regency - spent))
        if roll.success:
            for person in self.civil_servants(turn, house):
                award_experience(turn, person, tables.risks["minimal"].award, "civil service", roll)
        return roll


def check_owner(domain: Domain, province: Province) -> None:
    if province.owner != domain.id:
        raise NotNow(f"{province.name} does not belong to {domain.name}.")
