"""The free orders about a domain's court and people, which run before upkeep."""

from typing import Annotated

from turnledger.domain import kit
from turnledger.domain.kit import Illegal, Mark, Positive, Range, replace

from .. import facts
from ..model import Character, CharacterId, ClassName, Domain, Household, PostName, Proficiency, Regiment, Turn, World
from ..tables.characters import Species
from .experience import fit_hirelings_to_court


class HouseholdOrder(kit.Order, frozen=True, kw_only=True):
    """A free order that changes the household before upkeep is paid, so that the season's actions can rely on it."""

    actions, early, phase = 0, True, "upkeep"
    own_slots = ("character",)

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
