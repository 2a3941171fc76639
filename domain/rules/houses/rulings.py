"""What the GM decides in a game of houses."""

from collections.abc import Iterable
from typing import Literal, Self

from turnledger.domain import kit
from turnledger.domain.kit import GM, PUBLIC, Illegal, Positive, did_you_mean, replace, slug

from . import facts
from .model import House, MonthFit, Move, StatModifier, Turn, World
from .model.intents import HouseId, attack_in, in_words, read_intent
from .orders import FIRST_WEEK, TakeTurn, under_way
from .orders.changes import raise_stat, update_immunity, use_stat, with_intent
from .phases.success import complete_from_bank
from .tables import Stat, TurnType


class Needs(kit.Ruling, frozen=True, tag="needs"):
    """Says how many successes an intent needs. A bank that is large enough then succeeds at once.

    The house is told the number only if the ruling is addressed to it, or public.
    """

    syntax = "needs {house} {number} [successes|success]: {intent}"
    usage = "needs HOUSE N: INTENT"
    house: HouseId
    number: Positive
    intent: str

    def refine(self, world: World) -> Self:
        return replace(self, intent=read_intent(world, self.intent)[0])

    def spell(self, world: World) -> str:
        return f"needs {world.state.name_of(self.house)} {self.number}: {in_words(world, self.intent)}"

    def run(self, turn: Turn) -> None:
        house = turn.get(House, self.house)
        if (attack := attack_in(self.intent)) and attack.target == house.id:
            raise Illegal(f"{house.name} cannot attack itself.")
        known = [*under_way(house), *(order.intent for order in turn.orders(house, TakeTurn))]
        fact = facts.NEEDS_SET if slug(self.intent) in map(slug, known) else facts.NEEDS_FORESEEN
        told = turn.ruling is not None and not {PUBLIC, house.id}.isdisjoint(turn.ruling.audience.split(","))
        figures = facts.intent_figures(turn, self.intent)
        with turn.outcome(fact, house, to=house.id if told else GM, needed=self.number, **figures):
            turn.put(replace(house, needs=with_intent(house.needs, self.intent, self.number)))
        named = turn.ruling.questions if turn.ruling else ()
        for key, asked in turn.open_questions(facts.NEEDS_ASKED, house).items():
            if slug(asked["text"]) == slug(self.intent) and key not in named:
                turn.close_question(key)
        complete_from_bank(turn, turn.get(House, house.id), self.intent)


class RuleMonth(kit.Ruling, frozen=True, tag="month"):
    """Says how the intent of one of a house's turns stands to this month, in place of what the calendar says."""

    syntax = "month {house} {type} {accord}"
    house: HouseId
    type: TurnType
    accord: MonthFit

    def run(self, turn: Turn) -> None:
        house = turn.get(House, self.house)
        first = house.last_in(1)
        if FIRST_WEEK in turn.state.done and first and first.type == self.type:
            raise Illegal(f"{house.name} has rolled its {self.type} turn this month already.")
        words = {"corresponds": "corresponds to", "opposes": "opposes", "neither": "neither suits nor opposes"}
        with turn.outcome(facts.MONTH_RULED, house, type=self.type, accord=words[self.accord]):
            turn.put(replace(house, month=house.month | {self.type: self.accord}))


class UseRuling(kit.Ruling, frozen=True, tag="use"):
    """An intra-turn roll, made at once. Whether or not it succeeds, it puts the stat in debt."""

    syntax = "use {house} {stat}: {text}"
    house: HouseId
    stat: Stat
    text: str

    def run(self, turn: Turn) -> None:
        use_stat(turn, turn.get(House, self.house), self.stat, self.text)


class AddModifier(kit.Ruling, frozen=True, tag="modifier"):
    """A temporary modifier on a stat, until it is removed. Everyone sees it, and its REASON."""

    syntax = "modifier {house} {stat} {amount}: {reason}"
    house: HouseId
    stat: Stat
    amount: int
    reason: str

    def run(self, turn: Turn) -> None:
        house = turn.get(House, self.house)
        if not self.amount:
            raise Illegal("A modifier of 0 does nothing. To end one, write `remove modifier HOUSE STAT: REASON`.")
        with turn.outcome(facts.MODIFIED, house, stat=self.stat, sum=self.amount, text=self.reason):
            turn.put(replace(house, modifiers=(*house.modifiers, StatModifier(self.stat, self.amount, self.reason))))


class RemoveModifier(kit.Ruling, frozen=True, tag="remove_modifier"):
    """Ends a temporary modifier. Give as much as it takes to tell which."""

    syntax = "remove|end modifier {house} [{stat}] [{amount}] [: {reason}]"
    usage = "remove modifier HOUSE [STAT] [AMOUNT][: REASON]"
    house: HouseId
    stat: Stat | None = None
    amount: int | None = None
    reason: str = ""

    def run(self, turn: Turn) -> None:
        house = turn.get(House, self.house)
        meant = [
            each
            for each in house.modifiers
            if self.stat in (None, each.stat) and self.amount in (None, each.amount)
            if not self.reason or slug(self.reason) == slug(each.reason)
        ]
        if not meant:
            near = did_you_mean(self.reason, [each.reason for each in house.modifiers])
            raise Illegal(f"{house.name} has no such modifier.{near}")
        if len({(each.stat, each.amount, slug(each.reason)) for each in meant}) > 1:
            listed = "; ".join(f"{each.stat} {each.amount:+}: {each.reason}" for each in meant)
            raise Illegal(f"Say which modifier of {house.name} ends. {listed}")
        gone, kept = meant[0], list(house.modifiers)
        kept.remove(gone)
        with turn.outcome(facts.UNMODIFIED, house, stat=gone.stat, sum=gone.amount, text=gone.reason):
            turn.put(replace(house, modifiers=tuple(kept)))


class PlanVerdict(kit.Ruling, frozen=True, tag="verdict"):
    """The verdict on a plan to raise a stat. Give it with `--answers`, to settle the plan's question too."""

    syntax = "plan|verdict {house} {stat} {verdict} [by {gain}]"
    house: HouseId
    stat: Stat
    verdict: Literal["succeeds", "fails"]
    gain: Positive | None = None

    def run(self, turn: Turn) -> None:
        house = turn.get(House, self.house)
        if self.verdict == "succeeds":
            raise_stat(turn, house, self.stat, self.gain or turn.tables.plan_gain)
        elif self.gain:
            raise Illegal("A plan that fails changes no stat. Leave out the number.")
        else:
            turn.tell(facts.PLAN_FAILED, house, stat=self.stat)


def tidy(turn: Turn) -> None:
    """Updates immunities after a ruling, and drops whatever names a house that it has removed."""
    for house in turn.all(House):
        update_immunity(turn, house)
        for gone in sorted(set(_houses_named(house))):
            if turn.taken(gone) and not turn.find(House, gone):
                _forget(turn, turn.get(House, house.id), gone)


def _houses_named(house: House) -> Iterable[str]:
    for intent in (*house.intents, *house.needs, *(move.intent for move in house.last_turns)):
        if attack := attack_in(intent):
            yield attack.target
    for move in house.last_turns:
        yield from move.allies


def _forget(turn: Turn, house: House, gone: str) -> None:
    """Drops a house's attacks on a house that has been removed, and its alliances with it."""

    def stands(intent: str) -> bool:
        attack = attack_in(intent)
        return not attack or attack.target != gone

    def updated(move: Move) -> Move:
        if stands(move.intent):
            return replace(move, allies=tuple(ally for ally in move.allies if ally != gone))
        # The turn stays, with no house in it, since one taken this month has still used its type and stat.
        return replace(move, intent=f"Move against {turn.state.name_of(gone)}", allies=(), ended=True)

    turns = tuple(map(updated, house.last_turns))
    intents = {intent: count for intent, count in house.intents.items() if stands(intent)}
    needs = {intent: count for intent, count in house.needs.items() if stands(intent)}
    known = (turns, intents) != (house.last_turns, house.intents)
    with turn.outcome(facts.DROPPED, house, to=house.id if known else GM, gone=turn.state.name_of(gone)):
        turn.put(replace(house, intents=intents, needs=needs, last_turns=turns))
