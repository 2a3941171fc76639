"""Realms, the hexes that they rule, and the ties between them."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Annotated, Any, ClassVar, Literal, Self, TypeAlias, TypeVar

from turnledger.domain import kit
from turnledger.domain.kit import Count, Illegal, Mark, Positive, Ref, replace

from ..tables import SEA, Alignment, EventName, Options, StructureName, Tables, TaxRate, TerrainName
from .grid import neighbours_of

World: TypeAlias = kit.World[Options, Tables]
View: TypeAlias = kit.View[Options, Tables]
Turn: TypeAlias = kit.Turn[Options, Tables]

HexId = Annotated[str, Ref("hex")]
RealmId = Annotated[str, Ref("realm")]
Favoured: TypeAlias = Literal["hardship", "discontent", "war", "diplomacy", "trade"]


class Hex(kit.Entity, frozen=True, kw_only=True, tag="hex"):
    """A piece of the map, all of which is public."""

    terrain: Annotated[TerrainName, Mark.PUBLIC]
    owner: Annotated[RealmId | None, Mark.PUBLIC] = None
    bases: Annotated[Count, Mark.PUBLIC] = 0
    river: Annotated[bool, Mark.PUBLIC, Mark.INERT] = False
    coastal: Annotated[bool, Mark.PUBLIC, Mark.INERT] = False
    road: Annotated[bool, Mark.PUBLIC, Mark.INERT] = False
    guard: Annotated[bool, Mark.PUBLIC, Mark.INERT] = False
    structures: Annotated[tuple[StructureName, ...], Mark.PUBLIC] = ()

    @classmethod
    def tidy_id(cls, typed: str) -> str:
        """Restores the leading zero that a spreadsheet drops."""
        return "0" + typed if len(typed) in (3, 5) and typed.isdigit() else typed

    @classmethod
    def restore_ids(cls, given: list[str]) -> list[str]:
        """On a map with six-digit ids, a spreadsheet drops up to two zeros. Ids that kept one were typed as meant."""
        if max(map(len, given), default=0) < 5 or any(len(each) == 4 and each[0] == "0" for each in given):
            return given
        return [each.zfill(6) if each.isdigit() else each for each in given]

    def people(self, tables: Tables) -> int:
        if self.terrain == SEA:
            return 0
        return tables.terrains[self.terrain].population + self.bases * tables.base_population

    def improvement(self, tables: Tables) -> str | None:
        """Its hex structure, if it has one."""
        return next((name for name in self.structures if tables.structures[name].terrain), None)

    def normal_yield(self, tables: Tables) -> int:
        """Its resources in a normal season."""
        for name in self.structures:
            if tables.structures[name].benefit == "yield":
                return tables.structures[name].size
        return tables.terrains[self.terrain].resources

    def on_coast(self, world: World) -> bool:
        if self.coastal or self.terrain == SEA:
            return self.coastal
        return any((other := world.find(Hex, each)) and other.terrain == SEA for each in neighbours_of(self.id))

    def fill_in(self, world: World, given: Collection[str]) -> Self:
        if not re.fullmatch(r"[0-9]{4}|[0-9]{6}", self.id):
            raise Illegal(f'"{self.id}" is not a hex id. Write two digits of column and two of row, as in 0412.')
        return replace(self, coastal=self.on_coast(world))

    def check(self, world: World) -> None:
        tables, ids = world.tables, world.ids(Hex)
        if len(self.id) != len(other := ids[len(ids) // 2]):
            raise Illegal(f"The hex ids {self.id} and {other} differ in length. One map uses one length.")
        if self.terrain == SEA and (self.owner or self.bases or self.road or self.guard or self.structures):
            raise Illegal(f"{self.name} is sea, which has no owner, base, road, guard or structure.")
        if self.bases > tables.most_bases:
            raise Illegal(f"{self.name} has {self.bases} bases, and a hex holds at most {tables.most_bases}.")
        improvements = [name for name in self.structures if tables.structures[name].terrain]
        if len(improvements) > 1:
            raise Illegal(f"{self.name} has {' and '.join(improvements)}, and a hex holds one hex structure.")
        for name in improvements:
            if (needed := tables.structures[name].terrain) != self.terrain:
                raise Illegal(f"The {name} needs {needed}, and {self.name} is {self.terrain}.")


class Realm(kit.Actor, frozen=True, kw_only=True, tag="realm"):
    """A dominion. One with no hex is out of the game, and has no capital."""

    alignment: Annotated[Alignment, Mark.PUBLIC, Mark.INERT]
    capital: Annotated[HexId | None, Mark.PUBLIC] = None
    treasury: Annotated[int, Mark.INERT] = 0
    wisdom: Annotated[int, Mark.INERT] = 0
    tax: Annotated[TaxRate, Mark.INERT] = "medium"
    military: Annotated[Count, Mark.INERT] = 0
    hardship: Annotated[int, Mark.INERT] = 0
    discontent: Annotated[int, Mark.INERT] = 0
    stored: Annotated[Count, Mark.INERT] = 0
    failures: Annotated[Count, Mark.INERT] = 0
    anarchy: Annotated[bool, Mark.PUBLIC, Mark.INERT] = False
    festival: Annotated[Count, Mark.INERT] = 0
    """What last season's festivals add to the discontent roll."""
    mercenaries: Annotated[tuple[Positive, ...], Mark.INERT] = ()
    """The last turn that each company serves."""

    # The rest last a season.
    event: Annotated[EventName | None, Mark.SCRATCH, Mark.INERT] = None
    omen: Annotated[int, Mark.SCRATCH, Mark.INERT] = 0
    """What the event, as a boon or a penalty, adds to the discontent roll."""
    struck: Annotated[tuple[HexId, ...], Mark.SCRATCH, Mark.INERT] = ()
    """The hexes that the event's dice, or the ruler's answer, chose."""
    windfall: Annotated[int, Mark.SCRATCH, Mark.INERT] = 0
    """The percentage that a Windfall adds to its taxes."""
    favour: Annotated[Favoured | None, Mark.SCRATCH, Mark.INERT] = None
    """The roll that a Strange Ally helps."""
    place: Annotated[Positive | None, Mark.SCRATCH, Mark.INERT] = None
    """Its place in the order of initiative."""
    stock: Annotated[Count, Mark.SCRATCH, Mark.INERT] = 0
    """Resources in hand during its turn."""
    hungry: Annotated[bool, Mark.SCRATCH, Mark.INERT] = False
    """Whether its hardship roll has failed."""
    quelling: Annotated[Count | None, Mark.SCRATCH, Mark.INERT] = None
    feasting: Annotated[Count, Mark.SCRATCH, Mark.INERT] = 0
    """What this season's festivals will add to the next discontent roll."""
    won: Annotated[tuple[HexId, ...], Mark.SCRATCH, Mark.INERT] = ()
    lost: Annotated[tuple[HexId, ...], Mark.SCRATCH, Mark.INERT] = ()

    def check_capital(self, world: World) -> None:
        if (seat := world.find(Hex, self.capital)) and seat.owner != self.id:
            raise Illegal(
                f"{seat.name} cannot be the capital of {self.name}, which does not own it. "
                "Without a capital, a realm takes its hex with most bases."
            )

    def fill_in(self, world: World, given: Collection[str]) -> Self:
        tables, lands = world.tables, world.all(Hex, owner=self.id)
        self.check_capital(world)
        people = sum(each.people(tables) for each in lands)
        defaults: dict[str, Any] = {
            "capital": largest_town(tables, lands).id if lands else None,
            "military": -(-people // tables.people_per_starting_unit),
            "hardship": tables.hardship_start,
            "discontent": tables.discontent_start,
        }
        return replace(self, **{name: value for name, value in defaults.items() if name not in given})


def largest_town(tables: Tables, lands: list[Hex]) -> Hex:
    """The hex with most bases; of equals, the most populous, and then the lowest-numbered."""
    return max(lands, key=lambda each: (each.bases, each.people(tables)))


class RealmPair(kit.Entity, frozen=True, kw_only=True):
    """Something that two realms share, whichever is named first."""

    first: RealmId
    second: RealmId

    recurs = True
    title: ClassVar[str]

    @classmethod
    def derive_name(cls, values: Mapping[str, Any], name_of: Callable[[str], str]) -> tuple[str, str]:
        first, second = sorted((values["first"], values["second"]))
        return kit.slug(f"{cls.title} {first} and {second}"), f"{cls.title} of {name_of(first)} and {name_of(second)}"

    def other(self, realm: Realm) -> str:
        return self.second if self.first == realm.id else self.first

    def check(self, world: World) -> None:
        if self.first == self.second:
            raise Illegal(f"{self.title}: first and second must be two different realms.")
        realm = world.get(Realm, self.first)
        if sum(each.other(realm) == self.second for each in pairs_of(world, type(self), realm)) > 1:
            raise Illegal(f"{self.name} is given twice.")


class Route(RealmPair, frozen=True, kw_only=True, tag="route"):
    """An open trade route."""

    first: Annotated[RealmId, Mark.PUBLIC, Mark.INERT]
    second: Annotated[RealmId, Mark.PUBLIC, Mark.INERT]

    title = "Route"


class Relation(RealmPair, frozen=True, kw_only=True, tag="relation"):
    """The diplomacy rating of two realms, once it is no longer the one that their alignments give."""

    rating: Annotated[int, Mark.INERT]

    title = "Relation"

    def keepers(self) -> str:
        return kit.among(self.first, self.second)


T = TypeVar("T", bound=RealmPair)


def pairs_of(world: World, kind: type[T], realm: Realm) -> list[T]:
    return world.all(kind, first=realm.id) + world.all(kind, second=realm.id)


def paired_with(world: World, kind: type[RealmPair], realm: Realm) -> dict[str, str]:
    """The ids of all of a realm's ties, even those hidden from the viewer, by the realm at the other end."""
    return world.whole.recall(
        (kind, realm.id), lambda now: {each.other(realm): each.id for each in reversed(pairs_of(now, kind, realm))}
    )


def pair_between(world: World, kind: type[T], realm: Realm, other: str) -> T | None:
    return world.find(kind, paired_with(world, kind, realm).get(other))


def create_pair(turn: Turn, kind: type[T], realm: Realm, other: Realm, **fields: Any) -> T:
    """Creates a route or a relation, inside the open outcome."""
    ends: dict[str, Any] = dict(zip(("first", "second"), sorted((realm.id, other.id)), strict=True))
    tie_id, name = kind.derive_name(ends, turn.state.name_of)
    return turn.create(kind(id=turn.unused(tie_id)[0], name=name, **ends, **fields))
