"""What a house may order, and which orders go together."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import ClassVar, Self

from turnledger.domain import kit
from turnledger.domain.kit import Illegal, NotNow, Positive, did_you_mean, replace, slug

from .. import facts
from ..formulas import bank_of, current, modified_stat
from ..model import House, Move, Turn, World
from ..model.intents import Attack, HouseId, attack_in, in_words, like_an_attack, read_intent
from ..tables import TURN_TYPES, Stat, TurnType
from .changes import ended, raise_stat, use_stat

FIRST_WEEK, LATER_WEEKS = "week-1", "week-2"


def phase_of(week: int) -> str:
    return FIRST_WEEK if week == 1 else LATER_WEEKS


class TakeTurn(kit.Order, frozen=True, tag="week"):
    """One of the month's two turns, spent on an attack or on whatever else the house wants to achieve.

    INTENT is `attack HOUSE STAT`, or your own words.
    """

    syntax = "week {week} {type} [turn] [with|using] {stat}: {intent}"
    inner: ClassVar = {"intent": Attack}
    usage = "week N offensive|defensive STAT: INTENT [(inward)] [(hold)] [(with HOUSE, HOUSE)]"
    slot_labels: ClassVar = {"type": "kind of turn", "stat": "your stat", "allies": "ally"}
    week: Positive
    type: TurnType
    stat: Stat
    intent: str
    inward: bool = False
    hold: bool = False
    allies: tuple[HouseId, ...] = ()

    @classmethod
    def slot_choices(cls, world: World, actor: House) -> dict[str, Sequence[int]]:
        return {"week": range(1, world.options.weeks + 1)}

    def refine(self, world: World) -> Self:
        intent, marks = read_intent(world, self.intent)
        return replace(self, intent=intent, inward=marks.inward, hold=marks.hold, allies=marks.allies)

    def spell(self, world: World) -> str:
        return f"week {self.week} {self.type} {self.stat}: {intent_with_flags(world, self)}"

    def check(self, world: World, house: House) -> None:
        check_move(world, house, self)

    def move(self, world: World) -> Move:
        allies = tuple(ally for ally in self.allies if world.find(House, ally)) if self.allies else ()
        return Move(self.week, self.type, self.stat, self.intent, self.inward, self.hold, allies)


def intent_with_flags(world: World, move: Move | TakeTurn) -> str:
    words = [in_words(world, move.intent)]
    if move.inward:
        words.append("(inward)")
    if move.hold:
        words.append("(hold)")
    if move.allies:
        words.append(f"(with {', '.join(map(world.state.name_of, move.allies))})")
    return " ".join(words)


def check_move(world: World, house: House, move: Move | TakeTurn) -> None:
    if move.week > world.options.weeks:
        raise Illegal(f"A month has {world.options.weeks} weeks, so there is no week {move.week}.")
    if house.id in move.allies:
        raise Illegal(f"{house.name} cannot be its own ally.")
    if attack := attack_in(move.intent):
        target = world.get(House, attack.target)
        if target.id == house.id:
            raise Illegal(f"{house.name} cannot attack itself.")
        if target.id in move.allies:
            raise Illegal(f"{target.name} cannot be an ally in an attack on itself.")
        if target.immune == attack.stat:
            raise Illegal(f"{target.name} has no {attack.stat}, and is immune to attacks on it.")


def clash(house: House, move: Move | TakeTurn, others: Sequence[Move | TakeTurn]) -> Illegal | None:
    """The objection to a turn that shares its type, week or stat with another of the month, if it does."""
    for other in others:
        if other.type == move.type:
            return Illegal(f"{house.name} has one {move.type} turn a month, and it is in week {other.week}.")
        if other.week == move.week:
            return Illegal(f"{house.name} has its {other.type} turn in week {move.week}. Choose another week.")
        if other.stat == move.stat:
            return Illegal(f"{house.name} gives {move.stat} to its {other.type} turn. The other needs another stat.")
    return None


class Cancel(kit.Order, frozen=True, tag="cancel"):
    """Gives up the successes banked for an intent, before the next week is played, and stops it from repeating."""

    syntax = "cancel {intent}"
    inner: ClassVar = {"intent": Attack}
    actions = 0
    early = True
    intent: str

    def refine(self, world: World) -> Self:
        return replace(self, intent=read_intent(world, self.intent)[0])

    def spell(self, world: World) -> str:
        return f"cancel {in_words(world, self.intent)}"

    def check(self, world: World, house: House) -> None:
        known = under_way(house)
        if slug(self.intent) not in map(slug, known):
            words = in_words(world, self.intent)
            near = did_you_mean(words, [in_words(world, intent) for intent in known])
            raise Illegal(f'{house.name} has nothing banked or under way for "{words[:60]}".{near}')

    def run(self, turn: Turn, house: House) -> None:
        with turn.outcome(
            facts.CANCELLED, house, lost=bank_of(house, self.intent), **facts.intent_figures(turn, self.intent)
        ):
            turn.put(ended(house, self.intent))


def under_way(house: House) -> list[str]:
    return [*house.intents, *(move.intent for move in house.last_turns if not move.ended)]


class Plan(kit.Order, frozen=True, tag="plan"):
    """Outlines how the house means to raise a stat. It uses no turn and no stat, and the GM gives the verdict."""

    syntax = "plan [[to] raise|increase] {stat}: {text}"
    usage = "plan STAT: TEXT"
    actions = 0
    once = True
    stat: Stat
    text: str

    def check(self, world: World, house: House) -> None:
        if house.stat(self.stat) >= world.tables.highest_stat:
            raise NotNow(f"{house.name} has {house.stat(self.stat)} {self.stat} already, and no stat goes higher.")

    def estimate(self, world: World, house: House) -> kit.Estimate:
        faces, die = world.options.plan_chance, world.tables.die
        return kit.Estimate(chance=Fraction(min(faces, die), die) if faces else None)

    def run(self, turn: Turn, house: House) -> None:
        if not turn.options.plan_chance:
            turn.ask(facts.PLANNED, house, self.stat, stat=self.stat, text=self.text)
            return
        roll = turn.roll(facts.PLAN, house, self.stat, target=turn.options.plan_chance, sides=turn.tables.die)
        if roll.success:
            raise_stat(turn, house, self.stat, turn.tables.plan_gain, roll)
        else:
            turn.tell(facts.PLAN_FAILED, house, because=roll, stat=self.stat)


class UseStat(kit.Order, frozen=True, tag="use"):
    """An intra-turn roll, before the next week is played. It uses no turn, but puts the stat in debt."""

    syntax = "use {stat}: {text}"
    wordings = ("[intra] [turn] roll|check [with] {stat}: {text}",)
    actions = 0
    early = True
    stat: Stat
    text: str

    def estimate(self, world: World, house: House) -> kit.Estimate:
        die, highest_face = world.tables.die, current(world, house, self.stat).whole - world.tables.use_needs
        return kit.Estimate(chance=Fraction(min(max(highest_face, 0), die), die))

    def run(self, turn: Turn, house: House) -> None:
        roll = use_stat(turn, house, self.stat, self.text)
        if roll.success:
            turn.ask(facts.USE_SUCCEEDED, house, self.stat, because=roll, stat=self.stat, text=self.text)


ORDERS = (TakeTurn, Cancel, Plan, UseStat)


def schedule(view: World, house: House, orders: Sequence[kit.Order]) -> list[str]:
    """The phase of each order. A turn runs in its week, a plan at the month's end, and the rest at once."""
    soonest = LATER_WEEKS if FIRST_WEEK in view.state.done else FIRST_WEEK
    phases = []
    for order in orders:
        if isinstance(order, TakeTurn):
            phases.append(phase_of(order.week))
        elif isinstance(order, Plan):
            phases.append(LATER_WEEKS)
        else:
            phases.append(soonest)
    return phases


def repeats(world: World, house: House) -> bool:
    """Whether last month's turns go on. Only a turn or an action stops them."""
    return not any(order.actions for order in world.orders(house))


def _repeated_already(view: World, house: House) -> list[Move]:
    """The turn that a house repeated in the first week, for one that sends orders in the middle of the month."""
    move = house.last_in(1) if FIRST_WEEK in view.state.done else None
    return [move] if move and not any(order.week == 1 for order in view.orders(house, TakeTurn)) else []


def actions(view: World, house: House) -> int:
    return len(TURN_TYPES) - len(_repeated_already(view, house))


def vet(view: World, house: House, orders: Sequence[kit.Order]) -> Iterator[kit.Objection]:
    taken: list[Move | TakeTurn] = [*_repeated_already(view, house)]
    for order in orders:
        if isinstance(order, TakeTurn):
            if objection := clash(house, order, taken):
                yield order, objection
            taken.append(order)


def cautions(view: World, house: House, orders: Sequence[kit.Order]) -> Iterator[kit.Objection]:
    for order in orders:
        if isinstance(order, TakeTurn) and (warning := _caution(view, house, order, orders)):
            yield order, warning


def _caution(view: World, house: House, order: TakeTurn, orders: Sequence[kit.Order]) -> NotNow | None:
    if not attack_in(order.intent) and (meant := like_an_attack(view, order.intent)):
        return NotNow(f'That is free text, for the GM to judge. An attack reads "{in_words(view, meant.intent)}".')
    bank, room = bank_of(house, order.intent), modified_stat(house, order.stat)
    if bank > room and not any(isinstance(o, Cancel) and slug(o.intent) == slug(order.intent) for o in orders):
        return NotNow(f"{house.name} has {bank} banked for that, and its {order.stat} can keep only {room} of them.")
    return None
