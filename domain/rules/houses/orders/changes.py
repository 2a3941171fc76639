"""Changes to a house that orders, rulings and phases share."""

from typing import TypeVar

from turnledger.domain.kit import Illegal, Roll, amount, replace, slug

from .. import facts
from ..formulas import current_terms, rank
from ..model import House, Turn
from ..model.intents import known_wording
from ..tables import Stat

K = TypeVar("K", bound=str)


def with_count(counts: dict[K, int], key: K, count: int) -> dict[K, int]:
    """A map with one count changed. A zero is left out."""
    if counts.get(key, 0) == count:
        return counts
    return {each: value for each, value in {**counts, key: count}.items() if value}


def with_intent(counts: dict[str, int], intent: str, count: int) -> dict[str, int]:
    return with_count(counts, known_wording(counts, intent), count)


def with_stat(house: House, stat: Stat, value: int) -> House:
    return replace(house, **{stat: value})  # type: ignore[arg-type]


def ended(house: House, intent: str) -> House:
    """The house once an intent has succeeded or been cancelled: the bank is gone, and the turn will not repeat."""
    key = slug(intent)
    turns = tuple([replace(move, ended=True) if slug(move.intent) == key else move for move in house.last_turns])
    return replace(house, intents=with_intent(house.intents, intent, 0), last_turns=turns)


def use_stat(turn: Turn, house: House, stat: Stat, text: str) -> Roll:
    """An intra-turn roll. Win or lose, it puts the stat in debt."""
    tables, modifiers = turn.tables, current_terms(house, stat)
    roll = turn.roll(facts.USE, house, stat, target=tables.use_needs, modifiers=modifiers, sides=tables.die)
    debt = amount(owed=house.debt.get(stat, 0), this_use=tables.use_debt)
    result, successes = "succeeds" if roll.success else "fails", max(0, roll.total)
    with turn.outcome(
        facts.USED, house, because=roll, stat=stat, text=text, result=result, successes=successes, debt=debt
    ):
        turn.put(replace(house, debt=with_count(house.debt, stat, debt.whole)))
    return roll


def raise_stat(turn: Turn, house: House, stat: Stat, gain: int, because: Roll | None = None) -> None:
    if house.stat(stat) >= turn.tables.highest_stat:
        raise Illegal(f"{house.name} has {house.stat(stat)} {stat} already, and no stat goes higher.")
    value = amount(**{stat: house.stat(stat)}).plus(plan=gain).at_most(highest_stat=turn.tables.highest_stat)
    with turn.outcome(facts.RAISED, house, because=because, stat=stat, value=value):
        turn.put(with_stat(house, stat, value.whole))
    update_rank(turn, house)


def update_rank(turn: Turn, before: House) -> None:
    """Tells what follows from a change in a house's stats."""
    house = turn.get(House, before.id)
    zeros, had = house.zeros(), before.zeros()
    if zeros != had and rank(turn, house) != rank(turn, before):
        turn.tell(facts.RANKED, house, way="sinks" if len(zeros) > len(had) else "rises", rank=rank(turn, house))
    update_immunity(turn, house)


def update_immunity(turn: Turn, house: House) -> None:
    stat = house.immune_stat()
    if stat != house.immune:
        outcome = turn.outcome(facts.IMMUNE, house, stat=stat) if stat else turn.outcome(facts.EXPOSED, house)
        with outcome:
            turn.put(replace(house, immune=stat))
