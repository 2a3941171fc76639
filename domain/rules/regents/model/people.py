"""Characters, and the limits on them."""

from collections.abc import Collection
from operator import attrgetter
from typing import Annotated, Literal, Self, TypeAlias

from turnledger.domain import kit
from turnledger.domain.kit import PUBLIC, Amount, Choice, Count, Illegal, Mark, Positive, Ref, amount, replace

from ..tables import Tables, cached_by_tables
from ..tables.characters import MINISTERS, CharacterLevel, Generic, Gold, Prowess, Species
from .domains import Domain, DomainId, Turn, World

CharacterId: TypeAlias = Annotated[str, Ref("character")]
ClassName: TypeAlias = Annotated[str, Choice(lambda tables: tables.classes)]
_SPELLINGS = {"inquiry": "enquiry", "warcraft": "terrestrial warcraft"}
Proficiency: TypeAlias = Annotated[str, Choice(lambda tables: tables.proficiencies, _SPELLINGS)]
_AIDES = {
    way.format(post): f"{post}'s aide" for post in MINISTERS for way in ("{} aide", "aide to {}", "aide to the {}")
}
PostName: TypeAlias = Annotated[str, Choice(lambda tables: tables.posts, _AIDES)]


class Character(kit.Entity, frozen=True, kw_only=True, tag="character"):
    """`exp` is kept beside `ee`, so that the monthly EE recomputes nothing until it makes a whole EXP."""

    domain: Annotated[DomainId, Mark.PUBLIC]
    role: Annotated[Literal["regent", "henchman", "hireling"], Mark.PUBLIC]
    prowess: Prowess
    generic: Generic
    exp: Count = 0
    ee: Annotated[Count, Mark.INERT] = 0
    classes: dict[ClassName, Positive] = {}  # noqa: RUF012 - msgspec makes a new one for each instance
    third_rank: dict[ClassName, Species] = {}  # noqa: RUF012
    proficiencies: Annotated[dict[Proficiency, Count], Mark.INERT] = {}  # noqa: RUF012
    positions: Annotated[tuple[PostName, ...], Mark.INERT] = ()
    bloodline: Count | None = None
    extra_pay: Gold = kit.tidy(0)
    hired: Annotated[Count, Mark.INERT] = 0
    """Its place in the order of joining the domain."""
    idle: bool = False
    """A hireling for whom the court has no room."""
    award: Annotated[Count | None, Mark.SCRATCH, Mark.INERT] = None
    """The EE that it has had this month in place of everyday life's."""

    recurs = True

    def keepers(self) -> str:
        return self.domain

    def witnesses(self) -> str:
        return PUBLIC if self.role == "regent" else self.domain

    @property
    def label(self) -> str:
        """What to call it in arithmetic, where two terms must not share a name."""
        return self.name if kit.slug(self.name) == self.id else f"{self.name} ({self.id})"

    def level(self, tables: Tables) -> int:
        return tables.level_at(self.exp)

    def row(self, tables: Tables) -> CharacterLevel:
        return tables.row_at(self.exp)

    def general_points(self, tables: Tables) -> Amount:
        return _general_points(tables, self.exp, self.prowess)

    def basic_points(self, tables: Tables) -> Amount:
        return amount(level=self.level(tables)).times(points_a_level=tables.basic_points_per_level)

    def mastery(self, tables: Tables, family: str = "civil") -> Amount:
        """The most points that one proficiency may have. For spellcraft, only relevant class ranks count."""
        if family in ("divine", "primordial"):
            return _spell_mastery(tables, family, *self.classes.items())
        return _mastery(tables, self.exp)

    def max_henchmen(self, tables: Tables) -> Amount:
        return amount(exp=self.exp).over(exp_a_henchman=tables.exp_per_henchman).up()

    def unspent_points(self, tables: Tables) -> tuple[int, int]:
        """The points left for most proficiencies, and those left for administration and enquiry."""
        spent = self.proficiencies
        restricted = sum(
            [n for name, n in spent.items() if tables.proficiencies[name] not in ("administration", "enquiry")]
        )
        general = self.general_points(tables).whole
        left = general + self.basic_points(tables).whole - sum(spent.values())
        return min(general - restricted, left), left

    def unspent_ranks(self, tables: Tables) -> int:
        return self.row(tables).ranks[self.prowess] - sum(self.classes.values())

    def halves(self, tables: Tables) -> tuple[str, ...]:
        """The species from which the character earns half regency, each as many times as it is earned."""
        halves: tuple[str, ...] = tables.common_halves
        for name, rank in self.classes.items():
            halves += _class_halves(tables, name, rank, self.third_rank.get(name))
        return halves

    def has_class_action(self, tables: Tables, action: str) -> bool:
        for name, rank in self.classes.items():
            bonuses: tuple[str, ...] = tables.classes[name].bonus_actions
            if action in bonuses and rank >= tables.bonus_action_ranks[bonuses.index(action)]:
                return True
        return False

    def has_duty(self, tables: Tables, *duties: str) -> bool:
        """Whether any of its posts has any of these duties."""
        return any(tables.posts[post].duty in duties for post in self.positions)

    def may_command(self, tables: Tables) -> bool:
        return not self.idle and (self.role == "regent" or self.has_duty(tables, "martial"))

    def fill_in(self, world: Turn, given: Collection[str]) -> Self:
        per_exp = world.tables.ee_per_exp
        ee = self.ee if "ee" in given else self.exp * per_exp
        whole = replace(self, ee=ee, exp=self.exp if "exp" in given else ee // per_exp)
        house = Household(world, world.get(Domain, self.domain))
        if world.ruling:
            # By the time that a ruling is checked, one hireling too many would have been set idle.
            whole._check_hirelings(house)
        return whole if "hired" in given else replace(whole, hired=house.next_place())

    def check(self, world: World) -> None:
        if self.exp != self.ee // world.tables.ee_per_exp:
            raise Illegal(f"{self.name}'s {self.ee:,} EE do not make {self.exp} EXP. Give only one of the two.")
        self.check_sheet(world.tables)
        house = Household(world, world.get(Domain, self.domain))
        if self.role == "regent" and house.count("regent") > 1:
            raise Illegal(f"A domain has one regent, and {self.name} is not the only one of {house.name}.")
        if self.role != "hireling":
            house.check_henchmen()
        self._check_hirelings(house)

    def _check_hirelings(self, house: "Household") -> None:
        if self.role == "hireling" and not self.idle:
            house.check_hirelings(sum(not hireling.idle for hireling in house.hirelings()))

    def check_sheet(self, tables: Tables) -> None:
        """Raises `Illegal` with the rule that the character's classes, points or posts break."""
        self.check_classes(tables)
        self.check_points(tables)
        self.check_posts(tables)

    def _described(self, tables: Tables) -> str:
        return f"{self.name} ({self.prowess}, level {self.level(tables)}, {self.exp} EXP)"

    def check_classes(self, tables: Tables) -> None:
        ranks, allowed = sum(self.classes.values()), self.row(tables).ranks[self.prowess]
        if ranks > allowed:
            raise Illegal(
                f"Level and prowess limit class ranks: {self._described(tables)} may have {allowed}, not {ranks}."
            )
        if self.classes and all(tables.classes[name].prerequisite != self.generic for name in self.classes):
            open_to = [name for name, row in tables.classes.items() if row.prerequisite == self.generic] or ["none"]
            raise Illegal(
                f"A first class has a prerequisite: {self.name}'s generic class is {self.generic}, "
                f"which leads to {kit.either(open_to)}."
            )
        for name in sorted(self.classes.keys() | self.third_rank.keys()):
            row, chosen = tables.classes[name], self.third_rank.get(name)
            reached = row.halves[: self.classes.get(name, 0)]
            if not row.choice:
                if chosen:
                    raise Illegal(f"A {name} has no choice of species to make, and {self.name} has chosen {chosen}.")
            elif chosen not in row.choice and (chosen or ("chosen" in reached and "other" not in reached)):
                first, second = row.choice
                raise Illegal(
                    f"At the third rank of {name}, {self.name} must choose {first} or {second} regency: "
                    f'by third_rank in a setup, or by ending the order with "choosing {first}".'
                )

    def check_points(self, tables: Tables) -> None:
        for name, points in self.proficiencies.items():
            if points > (mastery := self.mastery(tables, tables.proficiencies[name]).whole):
                raise Illegal(f"Mastery limits a proficiency: {self.name} may have {mastery} in {name}, not {points}.")
        if (left := self.unspent_points(tables)[0]) < 0:
            raise Illegal(
                f"That is {-left} more than the proficiency points of {self._described(tables)}: "
                f"{self.general_points(tables).whole} general, and {self.basic_points(tables).whole} basic, "
                "which go only to administration and enquiry."
            )

    def check_posts(self, tables: Tables) -> None:
        if self.positions and self.role == "regent":
            raise Illegal(f"Positions are for assistants, and {self.name} is a regent.")
        if self.role == "hireling" and self.has_duty(tables, "lieutenant"):
            raise Illegal(f"A lieutenant is a henchman, and {self.name} is a hireling.")
        for name in self.positions:
            post = tables.posts[name]
            if post.duty == "martial" and post.superior in self.positions:
                raise Illegal(f"The post of {post.superior} supersedes that of {name}: {self.name} cannot hold both.")


@cached_by_tables
def _general_points(tables: Tables, exp: int, prowess: str) -> Amount:
    return amount(exp=exp).minus(exp_before_the_first_point=tables.first_general_point[prowess] - 1).at_least(none=0)


@cached_by_tables
def _mastery(tables: Tables, exp: int) -> Amount:
    return amount(level=tables.level_at(exp)).times(mastery_a_level=tables.mastery_per_level)


@cached_by_tables
def _spell_mastery(tables: Tables, magic: str, *classes: tuple[str, int]) -> Amount:
    relevant = {
        name: amount(ranks=rank).times(relevance=relevance)
        for name, rank in classes
        if (relevance := getattr(tables.classes[name], magic))
    }
    level = amount(**relevant) if relevant else amount(relevant_ranks=0)
    return level.times(mastery_a_level=tables.mastery_per_level).down()


@cached_by_tables
def _class_halves(tables: Tables, name: str, rank: int, choice: str | None) -> tuple[str, ...]:
    row, picks = tables.classes[name], dict[str, str]()
    if row.choice:
        first, second = row.choice
        chosen, other = (second, first) if choice == second else (first, second)
        picks = {"chosen": chosen, "other": other}
    return tuple(picks.get(half, half) for half in row.halves[:rank])


@cached_by_tables
def hirelings_for(tables: Tables, court: int) -> Amount:
    """How many hirelings a court has room for."""
    return amount(court=court).over(GB_a_hireling=tables.court_per_hireling).down()


def regent_of(world: World, domain: Domain) -> Character | None:
    for person in world.all(Character, domain=domain.id):
        if person.role == "regent":
            return person
    return None


class Household:
    """A domain's court and people: as they are, or as the orders being filed will leave them."""

    def __init__(self, world: World, domain: Domain) -> None:
        self.tables, self.id, self.name, self.court = world.tables, domain.id, domain.name, domain.court
        self.people: dict[str, Character] = {}
        self.regent_id = ""
        self.sought: list[str] = []
        """Those whom the orders being filed would engage."""
        for person in world.all(Character, domain=domain.id):
            self.people[person.id] = person
            if person.role == "regent":
                self.regent_id = person.id

    @property
    def regent(self) -> Character | None:
        return self.people.get(self.regent_id)

    def member(self, world: World, character: str) -> Character:
        if character not in self.people:
            known = world.find(Character, character)
            raise Illegal(f"{known.name if known else character} is not in the service of {self.name}.")
        return self.people[character]

    def count(self, role: str) -> int:
        return sum(person.role == role for person in self.people.values())

    def hirelings(self) -> list[Character]:
        """The hirelings, in the order in which they were hired."""
        return sorted([p for p in self.people.values() if p.role == "hireling"], key=attrgetter("hired"))

    def next_place(self) -> int:
        return 1 + max((person.hired for person in self.people.values()), default=0)

    def max_hirelings(self) -> Amount:
        return hirelings_for(self.tables, self.court)

    def surplus(self) -> list[Character]:
        """The hirelings for whom the court has no room: those hired last."""
        return self.hirelings()[self.court // self.tables.court_per_hireling :]

    def court_actions(self) -> int:
        return max(self.court, self.tables.least_court_actions)

    def check_hirelings(self, hirelings: int) -> None:
        if hirelings > (most := self.max_hirelings().whole):
            raise Illegal(
                f"The court limits hirelings: at {self.court} GB a season {self.name} may have {most}, not {hirelings}."
            )

    def usual_henchman_level(self) -> int:
        """The highest level that the next henchman would have as a rule: only one may equal the regent."""
        level = self.regent.level(self.tables) if self.regent else 0
        henchmen = [person for person in self.people.values() if person.role == "henchman"]
        if any(person.level(self.tables) >= level for person in henchmen):
            return level - 1
        return level

    def check_henchmen(self, more: int = 0) -> None:
        regent, henchmen = self.regent, self.count("henchman") + more
        if regent and henchmen > (most := regent.max_henchmen(self.tables).whole):
            raise Illegal(
                f"A regent's EXP limits henchmen: with {regent.exp}, {regent.name} may have {most}, not {henchmen}."
            )
