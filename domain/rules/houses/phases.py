"""A week: every house rolls, every intent is weighed, and only then does anything change."""

from collections.abc import Iterator
from contextlib import nullcontext
from operator import attrgetter
from typing import TypeAlias

from msgspec import Struct

from turnledger.domain import kit
from turnledger.domain.kit import Amount, Illegal, Roll, among, amount, replace, slug

from . import facts
from .formulas import bank_of, modified, needed, pooled, total_of, turn_modifiers
from .model import House, Move, Turn
from .model.intents import Attack, attack_in
from .orders import TakeTurn, check_move, clash, repeats
from .orders.changes import ended, settle_rank, with_count, with_intent, with_stat
from .tables import Stat


class Effort(Struct):
    """A house's work on an intent. It has no roll if it comes from an earlier week, and no order if it is a repeat."""

    house: House
    move: Move
    total: Amount
    roll: Roll | None = None
    order: TakeTurn | None = None


Party: TypeAlias = list[Effort]
"""A house alone, or allies."""


def first_week(turn: Turn) -> None:
    play_week(turn, 1)


def later_weeks(turn: Turn) -> None:
    for week in range(2, turn.options.weeks + 1):
        play_week(turn, week)
    for house in turn.all(House):
        for move in house.last_turns:
            if move.week > turn.options.weeks:
                _stand_idle(turn, turn.get(House, house.id), move.week)
        if house.month:
            with turn.outcome(facts.MONTH_PASSED, house):
                turn.put(replace(turn.get(House, house.id), month={}))


def play_week(turn: Turn, week: int) -> None:
    moves = [(house, *chosen) for house in turn.all(House) if (chosen := _move_of(turn, house, week))]
    targeted = {attack.target for _, move, _ in moves if (attack := attack_in(move.intent))}
    efforts = {house.id: _roll(turn, house, move, order, house.id in targeted) for house, move, order in moves}
    winners = [party for party in _parties(turn, efforts, week) if _is_enough(turn, party)]
    spent = {effort.house.id for party in winners for effort in party if effort.roll}
    for house_id, effort in efforts.items():
        _record(turn, effort, banks=house_id not in spent)
    for party in winners:
        _succeed(turn, party)
    _deal_damage(turn, winners)


def _move_of(turn: Turn, house: House, week: int) -> tuple[Move, TakeTurn | None] | None:
    """What a house does this week: what it ordered or, if it ordered nothing, what it did last month."""
    for order in turn.orders(house, TakeTurn):
        if order.week == week and turn.carry_out(order, run=False):
            return order.move(turn), order
    last = house.last_in(week)
    if last is None:
        return None
    if last.ended or not repeats(turn, house):
        _stand_idle(turn, house, week)
        return None
    try:
        check_move(turn, house, last)
        if objection := clash(house, last, [move for move in house.last_turns if move.week < week]):
            raise objection
    except Illegal as error:
        with turn.outcome(facts.NOT_REPEATED, house, type=last.type, week=week, reason=str(error)):
            turn.put(replace(house, last_turns=_turns_without(house, week)))
        return None
    return last, None


def _turns_without(house: House, week: int) -> tuple[Move, ...]:
    return tuple([move for move in house.last_turns if move.week != week])


def _stand_idle(turn: Turn, house: House, week: int) -> None:
    with turn.outcome(facts.IDLE, house, week=week):
        turn.put(replace(house, last_turns=_turns_without(house, week)))


def _roll(turn: Turn, house: House, move: Move, order: TakeTurn | None, targeted: bool) -> Effort:
    """The roll has no target, since its house would see it."""
    purpose = facts.OFFENSIVE if move.type == "offensive" else facts.DEFENSIVE
    with turn.citing(order) if order else nullcontext():
        roll = turn.roll(purpose, house, modifiers=turn_modifiers(turn, house, move, targeted), sides=turn.tables.die)
    return Effort(house, move, total_of(turn, house, move, max(0, roll.total)), roll, order)


def _parties(turn: Turn, efforts: dict[str, Effort], week: int) -> Iterator[Party]:
    """Those who try to bring an intent off this week. An ally's allies are of the party too."""
    joined: set[tuple[str, str]] = set()
    for first in efforts.values():
        intent = slug(first.move.intent)
        if first.move.hold or (first.house.id, intent) in joined:
            continue
        party = [first]
        joined.add((first.house.id, intent))
        for member in party:
            absent = []
            for ally_id in member.move.allies:
                ally = _offer(turn, efforts, ally_id, intent, week)
                if ally is None or member.house.id not in ally.move.allies:
                    absent.append(turn.get(House, ally_id))
                elif (ally_id, intent) not in joined:
                    joined.add((ally_id, intent))
                    party.append(ally)
            if absent and member.roll:
                turn.tell(facts.UNAIDED, member.house, because=member.order, absent=absent, week=week)
        yield sorted(party, key=attrgetter("house.id"))


def _offer(turn: Turn, efforts: dict[str, Effort], house_id: str, intent: str, week: int) -> Effort | None:
    """What a house has to bring to an intent: this week's total, or its bank if it acted earlier in the month."""
    effort = efforts.get(house_id)
    if effort and slug(effort.move.intent) == intent:
        return None if effort.move.hold else effort
    house = turn.get(House, house_id)
    for move in house.last_turns:
        if move.week < week and not move.ended and slug(move.intent) == intent:
            return Effort(house, move, amount(banked=bank_of(house, move.intent)))
    return None


def _causes(party: Party) -> list[Roll | kit.Order | None]:
    return [cause for effort in party for cause in (effort.order, effort.roll)]


def _is_enough(turn: Turn, party: Party) -> bool:
    """Only the GM sees the sum, which would tell of an ally's bank, and the number, which would tell of debt."""
    houses, intent = [effort.house for effort in party], party[0].move.intent
    number = needed(turn, houses, intent)
    if number is None:
        return False
    total, figures = pooled(turn, {effort.house.id: effort.total for effort in party}), facts.about(turn, intent)
    turn.tell(facts.WEIGHED, houses[0], because=_causes(party), houses=houses, total=total, needed=number, **figures)
    return total.value >= number.value


def _record(turn: Turn, effort: Effort, banks: bool) -> None:
    """Notes a turn, banks its successes unless they are about to be spent, and pays back some debt."""
    house, move, roll = effort.house, effort.move, effort.roll
    assert roll is not None
    figures = facts.about(turn, move.intent)
    figures.update(type=move.type, stat=move.stat, week=move.week)
    intents, turns = house.intents, house.last_turns
    if banks:
        figures["banked"] = bank = effort.total.at_most(**{move.stat: modified(house, move.stat)})
        intents = with_intent(intents, move.intent, bank.whole)
    if move not in turns:
        turns = tuple(sorted((*_turns_without(house, move.week), move), key=attrgetter("week")))
    fact = facts.TURN_TAKEN if effort.order else facts.TURN_REPEATED
    with turn.outcome(fact, house, because=(effort.order, roll), successes=max(0, roll.total), **figures):
        house = turn.put(replace(house, intents=intents, last_turns=turns))
    if house.debt and (points := min(house.debt.get(move.stat, 0), turn.tables.recovery)):
        debt = amount(owed=house.debt[move.stat]).minus(recovered=points)
        with turn.outcome(facts.RECOVERED, house, because=roll, stat=move.stat, points=points, debt=debt):
            turn.put(replace(house, debt=with_count(house.debt, move.stat, debt.whole)))


def _succeed(turn: Turn, party: Party) -> None:
    houses, intent = [turn.get(House, effort.house.id) for effort in party], party[0].move.intent
    attack, figures = attack_in(intent), facts.about(turn, intent) | {"houses": houses}
    because, allies = _causes(party), among(*(house.id for house in houses))
    damages = attack is not None and _does_damage(turn, attack)
    fact = facts.LANDED if damages else facts.ATTACKED if attack else facts.ACHIEVED
    with turn.outcome(fact, houses[0], because=because, to=kit.PUBLIC if attack else allies, **figures):
        for house in houses:
            won = house.victories
            if attack:
                won = with_count(won, attack.target, won.get(attack.target, 0) + 1)
            turn.put(replace(ended(house, intent), needs=with_intent(house.needs, intent, 0), victories=won))
    if not damages:
        subjects = (attack.target, attack.stat) if attack else (party[0].move.type,)
        turn.ask(facts.RESULT, houses[0], *subjects, because=because, to=allies, **figures)


def _does_damage(turn: Turn, attack: Attack) -> bool:
    """A stat of zero has nothing to lose, so what an attack on it does is always the GM's to say."""
    return bool(turn.options.attack_damage and turn.get(House, attack.target).stat(attack.stat))


def _deal_damage(turn: Turn, winners: list[Party]) -> None:
    hits: dict[str, dict[Stat, list[Party]]] = {}
    for party in winners:
        if (attack := attack_in(party[0].move.intent)) and _does_damage(turn, attack):
            hits.setdefault(attack.target, {}).setdefault(attack.stat, []).append(party)
    for target, stats in hits.items():
        house = before = turn.get(House, target)
        for stat, parties in stats.items():
            loss = amount(attack_damage=turn.options.attack_damage)
            loss = (loss.times(attacks=len(parties)) if parties[1:] else loss).at_most(stat=house.stat(stat))
            left, efforts = house.stat(stat) - loss.whole, [effort for party in parties for effort in party]
            attackers = [effort.house for effort in efforts]
            with turn.outcome(
                facts.DAMAGED, house, because=_causes(efforts), stat=stat, loss=loss, left=left, houses=attackers
            ):
                house = turn.put(with_stat(house, stat, left))
        settle_rank(turn, before)
