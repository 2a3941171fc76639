"""The house, and what it remembers from month to month."""

from collections.abc import Collection
from typing import Annotated, Literal, Self, TypeAlias

from msgspec import Struct

from turnledger.domain import kit
from turnledger.domain.kit import Count, Illegal, Mark, Positive, replace, slug

from ..tables import STATS, Options, Stat, Tables, TurnType
from .intents import HouseId, attack_in, is_attack, read_intent

World: TypeAlias = kit.World[Options, Tables]
View: TypeAlias = kit.View[Options, Tables]
Turn: TypeAlias = kit.Turn[Options, Tables]
MonthFit: TypeAlias = Literal["corresponds", "opposes", "neither"]


class StatModifier(Struct, frozen=True):
    stat: Stat
    amount: int
    reason: str


class Move(Struct, frozen=True, omit_defaults=True):
    """An offensive or defensive turn. It has `ended` once its intent succeeds or is cancelled."""

    week: Positive
    type: TurnType
    stat: Stat
    intent: str
    inward: bool = False
    hold: bool = False
    allies: tuple[HouseId, ...] = ()
    ended: bool = False


class House(kit.Actor, frozen=True, tag="house"):
    resources: Annotated[Count, Mark.PUBLIC]
    influence: Annotated[Count, Mark.PUBLIC]
    military: Annotated[Count, Mark.PUBLIC]
    chi: Annotated[Count, Mark.PUBLIC]
    modifiers: Annotated[tuple[StatModifier, ...], Mark.PUBLIC] = ()
    immune: Annotated[Stat | None, Mark.PUBLIC, Mark.INERT] = None
    victories: Annotated[dict[HouseId, Count], Mark.PUBLIC, Mark.INERT] = {}  # noqa: RUF012 - msgspec copies it
    """How many of its attacks have succeeded, by target."""
    debt: dict[Stat, Count] = {}  # noqa: RUF012
    intents: dict[str, Count] = {}  # noqa: RUF012
    """The successes banked for each intent."""
    needs: Annotated[dict[str, Positive], Mark.GM_ONLY, Mark.INERT] = {}  # noqa: RUF012
    """The successes that the GM has said an intent needs."""
    last_turns: Annotated[tuple[Move, ...], Mark.INERT] = ()
    """What it did in each week, the last time that week was played."""
    month: Annotated[dict[TurnType, MonthFit], Mark.SCRATCH, Mark.INERT] = {}  # noqa: RUF012
    """How the GM has ruled that its intents stand to this month."""

    def stat(self, stat: Stat) -> int:
        value: int = getattr(self, stat)
        return value

    def zeros(self) -> list[Stat]:
        return [stat for stat in STATS if not getattr(self, stat)]

    def immune_stat(self) -> Stat | None:
        """The stat at zero that cannot be attacked. Immunity stays with a stat for as long as that is zero."""
        zeros = self.zeros()
        return self.immune if self.immune in zeros else next(iter(zeros), None)

    def last_in(self, week: int) -> Move | None:
        for move in self.last_turns:
            if move.week == week:
                return move
        return None

    def fill_in(self, world: World, given: Collection[str]) -> Self:
        def stored(intent: str) -> str:
            return read_intent(world, intent)[0]

        def marked(move: Move) -> Move:
            intent, marks = read_intent(world, move.intent)
            inward, hold, allies = move.inward or marks.inward, move.hold or marks.hold, {*move.allies, *marks.allies}
            return replace(move, intent=intent, inward=inward, hold=hold, allies=tuple(sorted(allies)))

        if self.immune and self.stat(self.immune):
            raise Illegal(f"Only a stat of zero is immune, and {self.name} has {self.stat(self.immune)} {self.immune}.")
        for listed in (self.intents, self.needs):
            self._check_distinct([stored(intent) for intent in listed])
        return replace(
            self,
            immune=self.immune_stat(),
            intents={stored(intent): count for intent, count in self.intents.items()},
            needs={stored(intent): count for intent, count in self.needs.items()},
            last_turns=tuple(map(marked, self.last_turns)),
        )

    def check(self, world: World) -> None:
        highest = world.tables.highest_stat
        for stat in STATS:
            if self.stat(stat) > highest:
                raise Illegal(f"A stat is 0 to {highest}, and {self.name} would have {self.stat(stat)} {stat}.")
        self._check_distinct(self.intents)
        self._check_distinct(self.needs)
        for intent in (*self.intents, *self.needs, *(move.intent for move in self.last_turns)):
            attack = attack_in(intent)
            if is_attack(intent) and not (attack and world.find(House, attack.target)):
                raise Illegal(f'"{intent[:60]}" does not name the id of a house and one of its stats.')

    def _check_distinct(self, intents: Collection[str]) -> None:
        if len({slug(intent) for intent in intents}) < len(intents):
            raise Illegal(f"{self.name} lists one intent twice, in different spellings.")
