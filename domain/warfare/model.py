"""The numbers of war, the siege entity, and what a rule set must say about its forces and provinces."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Annotated, Any, Generic, Self, TypeAlias, TypeVar, cast

from msgspec import Struct

from turnledger.domain import kit
from turnledger.domain.kit import ActorId, Amount, Count, Illegal, Mark, Range, Ref, Roll, amount, replace

Land = TypeVar("Land", bound=kit.Entity)
Troops = TypeVar("Troops", bound=kit.Entity)
Percent: TypeAlias = Annotated[int, Range(0, 100)]
Arrivals: TypeAlias = Mapping[str, Collection[str]]
"""By province: the actors whose forces ended a march there in this round."""


class WarTable(Struct, frozen=True):
    """Our defaults for battles and sieges. `STATEMENTS` says what each number does."""

    strength_points: Count = 30
    winner_losses: Percent = 15
    loser_losses: Percent = 25
    losses_per_margin: Count = 2
    siege_difficulty: int = 26
    siege_bonus_per_round: Count = 2
    siege_losses: Percent = 5
    least_besiegers: Count = 25
    occupation_turns: Count = 1


class Siege(kit.Entity, frozen=True, kw_only=True, tag="siege"):
    """An army's hold on another's province: first a siege, and from turn `occupied_since` an occupation."""

    province: Annotated[str, Ref("province"), Mark.PUBLIC]
    besieger: Annotated[ActorId, Mark.PUBLIC]
    defender: Annotated[ActorId | None, Mark.PUBLIC] = None
    failed_assaults: Annotated[Count, Mark.PUBLIC, Mark.INERT] = 0
    occupied_since: Annotated[int | None, Mark.PUBLIC] = None

    recurs = True

    @classmethod
    def derive_name(cls, values: Mapping[str, Any], name_of: Callable[[str], str]) -> tuple[str, str]:
        return f"siege-of-{values['province']}", f"Siege of {name_of(values['province'])}"

    def fill_in(self, world: kit.World, given: Collection[str]) -> Self:
        return replace(self, defender=getattr(world.get(kit.Entity, self.province), "owner", None))

    def check(self, world: kit.World) -> None:
        if self.besieger == self.defender:
            raise Illegal("Nobody besieges a province of their own.")
        if len(world.all(Siege, province=self.province)) > 1:
            raise Illegal("A province has one siege at a time.")


def occupied_from(world: kit.World, owner: str | None) -> list[str]:
    """The ids of an actor's provinces that another's army occupies."""
    return [siege.province for siege in world.all(Siege, defender=owner) if siege.occupied_since is not None]


def at_war(world: kit.World, one: str, other: str | None) -> bool:
    """Whether the forces of one actor fight those of another, and besiege its provinces. A peace gives passage."""
    return other is not None and one != other and not kit.at_peace(world, one, other)


class Army(Struct, Generic[Troops]):
    """One actor's troops, or its ships, in one province."""

    owner: str
    naval: bool
    forces: list[Troops]
    strength: Amount


class Theatre(ABC, Generic[Land, Troops]):
    """A rule set's provinces and forces, as battles and sieges see them. Modifiers are dicts from name to points."""

    province_kind: type[Land]
    """The class of its provinces, each of which has an `owner`."""

    def __init__(self, turn: kit.Turn) -> None:
        self.turn = turn
        self.table: WarTable = turn.tables.war

    def province(self, province_id: str) -> Land:
        return self.turn.get(self.province_kind, province_id)

    def armies_in(self, province: Land, naval: bool) -> list[Army[Troops]]:
        """The armies or the fleets in a province, strongest first."""
        by_owner: dict[str, list[Troops]] = {}
        for force in self.forces_in(province):
            if self.is_ship(force) == naval:
                by_owner.setdefault(self.owner_of(force), []).append(force)
        armies = [
            Army(owner, naval, forces, amount(**{force.id: self.strength_of(force) for force in forces}))
            for owner, forces in by_owner.items()
        ]
        return sorted(armies, key=lambda army: (-army.strength.whole, army.owner))

    def ruler_of(self, province: Any) -> str | None:
        return cast(str | None, province.owner)

    @abstractmethod
    def owner_of(self, force: Troops) -> str:
        """The actor that a force serves."""

    @abstractmethod
    def forces_in(self, province: Land) -> Sequence[Troops]:
        """Every force in a province that is able to fight."""

    @abstractmethod
    def is_ship(self, force: Troops) -> bool:
        """Whether a force is a ship. Ships fight only ships, and lay no siege."""

    @abstractmethod
    def strength_of(self, force: Troops) -> Amount:
        """What a force counts for in battle, as a whole number."""

    @abstractmethod
    def battle_modifiers(self, army: Army[Troops]) -> dict[str, int]:
        """What an army's commander and tactics add to its battle roll."""

    @abstractmethod
    def siege_modifiers(self, army: Army[Troops]) -> dict[str, int]:
        """What an army's commander and engineers add to its assault."""

    @abstractmethod
    def loss_reductions(self, army: Army[Troops]) -> dict[str, int]:
        """The percentage points that come off an army's losses."""

    @abstractmethod
    def terrain_modifiers(self, province: Land) -> dict[str, int]:
        """What the ground adds to its defender's battle roll, and to the difficulty of a siege."""

    @abstractmethod
    def resistance_of(self, province: Land) -> Amount:
        """The strength with which a province's own people withstand a siege. At 0, ownerless land cannot be taken."""

    @abstractmethod
    def reachable_from(self, province: Land, force: Troops) -> Sequence[Land]:
        """The provinces that a force could enter in one step."""

    @abstractmethod
    def relocate(self, force: Troops, province: Land) -> None:
        """Puts a force in a province and ends its march. It is called inside an outcome."""

    @abstractmethod
    def take_losses(self, force: Troops, percent: Amount, because: Sequence[Roll]) -> None:
        """Records that a force loses a share of itself. At 100 it is destroyed."""

    def hand_over(self, province: Any, conqueror: str) -> None:
        """Changes a province's owner. It is called inside an outcome."""
        self.turn.put(replace(province, owner=conqueror))
