"""Changes to a house that orders, rulings and phases share."""

from collections.abc import Iterable
from typing import TypeVar

from turnledger.domain.kit import GM, Illegal, Roll, amount, replace, slug

from .. import facts
from ..formulas import rank
from ..model import House, Turn
from ..model.intents import attack_in, filed_under
from ..tables import Stat

K = TypeVar("K", bound=str)


def with_count(counts: dict[K, int], key: K, count: int) -> dict[K, int]:
    """A map with one count changed. A zero is left out."""
    if counts.get(key, 0) == count:
        return counts
    return {each: value for each, value in {**counts, key: count}.items() if value}


def with_intent(counts: dict[str, int], intent: str, count: int) -> dict[str, int]:
    return with_count(counts, filed_under(counts, intent), count)


def with_stat(house: House, stat: Stat, value: int) -> House:
    return replace(house, **{stat: value})  # type: ignore[arg-type]


def ended(house: House, intent: str) -> House:
    """The house once an intent has succeeded or been cancelled: the bank is gone, and the turn will not repeat."""
    key = slug(intent)
    turns = tuple([replace(move, ended=True) if slug(move.intent) == key else move for move in house.last_turns])
    return replace(house, intents=with_intent(house.intents, intent, 0), last_turns=turns)


def raise_stat(turn: Turn, house: House, stat: Stat, gain: int, because: Roll | None = None) -> None:
    if house.stat(stat) >= turn.tables.highest_stat:
        raise Illegal(f"{house.name} has {house.stat(stat)} {stat} already, and no stat goes higher.")
    value = amount(**{stat: house.stat(stat)}).plus(plan=gain).at_most(highest_stat=turn.tables.highest_stat)
    with turn.outcome(facts.RAISED, house, because=because, stat=stat, value=value):
        turn.put(with_stat(house, stat, value.whole))
    settle_rank(turn, house)


def settle_rank(turn: Turn, before: House) -> None:
    """Tells what follows from a change in a house's stats."""
    house = turn.get(House, before.id)
    zeros, had = house.zeros(), before.zeros()
    if zeros != had and rank(turn, house) != rank(turn, before):
        turn.tell(facts.RANKED, house, way="sinks" if len(zeros) > len(had) else "rises", rank=rank(turn, house))
    _settle_immunity(turn, house)


def _settle_immunity(turn: Turn, house: House) -> None:
    stat = house.due_immunity()
    if stat != house.immune:
        with turn.outcome(facts.IMMUNE, house, stat=stat) if stat else turn.outcome(facts.EXPOSED, house):
            turn.put(replace(house, immune=stat))


def tidy(turn: Turn) -> None:
    """A ruling may have moved a stat to or from zero, or taken a house out of the game."""
    for house in turn.all(House):
        _settle_immunity(turn, house)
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
    def stands(intent: str) -> bool:
        attack = attack_in(intent)
        return not attack or attack.target != gone

    turns = tuple(
        replace(move, allies=tuple(ally for ally in move.allies if ally != gone))
        if stands(move.intent)
        # The turn stays, with no house in it, since one taken this month has still used its type and stat.
        else replace(move, intent=f"Move against {turn.state.name_of(gone)}", allies=(), ended=True)
        for move in house.last_turns
    )
    intents = {intent: count for intent, count in house.intents.items() if stands(intent)}
    needs = {intent: count for intent, count in house.needs.items() if stands(intent)}
    known = (turns, intents) != (house.last_turns, house.intents)
    with turn.outcome(facts.DROPPED, house, to=house.id if known else GM, gone=turn.state.name_of(gone)):
        turn.put(replace(house, intents=intents, needs=needs, last_turns=turns))
