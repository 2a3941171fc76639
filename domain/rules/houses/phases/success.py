"""Weighing an intent's successes against what it needs, and what follows when there are enough."""

from collections.abc import Iterator, Mapping
from operator import attrgetter
from typing import TypeAlias

from msgspec import Struct

from turnledger.domain import kit
from turnledger.domain.kit import Amount, Roll, among, amount, replace, slug

from .. import facts
from ..formulas import bank_of, needed, pooled
from ..model import House, Move, Turn
from ..model.intents import Attack, attack_in
from ..orders import TakeTurn
from ..orders.changes import ended, update_rank, with_count, with_intent, with_stat
from ..tables import STATS, Stat


class Effort(Struct):
    """A house's work on an intent. It has no roll if it comes from an earlier week, and no order if it is a repeat."""

    house: House
    move: Move
    total: Amount
    roll: Roll | None = None
    order: TakeTurn | None = None


Party: TypeAlias = list[Effort]
"""A house alone, or allies."""


def form_parties(turn: Turn, efforts: dict[str, Effort], week: int) -> Iterator[Party]:
    """Groups the houses that try to complete an intent this week. An ally's allies join the same party."""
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
                ally = _contribution(turn, efforts, ally_id, intent, week)
                if ally is None or member.house.id not in ally.move.allies:
                    absent.append(turn.get(House, ally_id))
                elif (ally_id, intent) not in joined:
                    joined.add((ally_id, intent))
                    party.append(ally)
            if absent and member.roll:
                turn.tell(facts.UNAIDED, member.house, because=member.order, absent=absent, week=week)
        yield sorted(party, key=attrgetter("house.id"))


def _contribution(turn: Turn, efforts: dict[str, Effort], house_id: str, intent: str, week: int) -> Effort | None:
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


def is_enough(turn: Turn, party: Party, fresh_guards: Mapping[str, int]) -> bool:
    """Compares a party's successes with what it needs. Only the GM sees them, as they reveal banks and debts."""
    houses, intent = [effort.house for effort in party], party[0].move.intent
    number = needed(turn, houses, intent, fresh_guards)
    if number is None:
        return False
    total = pooled(turn, {effort.house.id: effort.total for effort in party})
    figures = facts.intent_figures(turn, intent)
    turn.tell(facts.WEIGHED, houses[0], because=_causes(party), houses=houses, total=total, needed=number, **figures)
    return total.value >= number.value


def complete_from_bank(turn: Turn, house: House, intent: str) -> None:
    """Completes an intent whose number the GM has just given, if the banks of a house and its allies suffice."""
    if not bank_of(house, intent):
        return
    after_every_week = turn.options.weeks + 1
    effort = _contribution(turn, {}, house.id, slug(intent), after_every_week)
    if effort is None:
        # The house has turned to other things, and its bank waits with no turn to go by.
        effort = Effort(house, Move(1, "offensive", STATS[0], intent), amount(banked=bank_of(house, intent)))
    for party in list(form_parties(turn, {house.id: effort}, after_every_week)):
        if is_enough(turn, party, {}):
            succeed(turn, party)
            deal_damage(turn, [party])


def succeed(turn: Turn, party: Party) -> None:
    """Ends a party's intent in success. The GM is asked for the result, unless it is an attack that does damage."""
    houses, intent = [turn.get(House, effort.house.id) for effort in party], party[0].move.intent
    attack, figures = attack_in(intent), facts.intent_figures(turn, intent) | {"houses": houses}
    because, allies = _causes(party), among(*(house.id for house in houses))
    damages = attack is not None and _does_damage(turn, attack)
    if damages:
        fact = facts.LANDED
    elif attack:
        fact = facts.ATTACKED
    else:
        fact = facts.ACHIEVED
    with turn.outcome(fact, houses[0], because=because, to=kit.PUBLIC if attack else allies, **figures):
        for house in houses:
            won = house.victories
            if attack:
                won = with_count(won, attack.target, won.get(attack.target, 0) + 1)
            turn.put(replace(ended(house, intent), needs=with_intent(house.needs, intent, 0), victories=won))
    if attack:
        for house in houses:
            kit.note_attack(turn, house.id, attack.target, seen=kit.PUBLIC, because=because)
    if not damages:
        subjects = (attack.target, attack.stat) if attack else (party[0].move.type,)
        turn.ask(facts.RESULT, houses[0], *subjects, because=because, to=allies, **figures)


def _does_damage(turn: Turn, attack: Attack) -> bool:
    """Whether an attack lowers a stat. One at zero has nothing to lose, so the GM then says what happens."""
    return bool(turn.options.attack_damage and turn.get(House, attack.target).stat(attack.stat))


def deal_damage(turn: Turn, winners: list[Party]) -> None:
    hits: dict[str, dict[Stat, list[Party]]] = {}
    for party in winners:
        attack = attack_in(party[0].move.intent)
        if attack and _does_damage(turn, attack):
            hits.setdefault(attack.target, {}).setdefault(attack.stat, []).append(party)
    for target, stats in hits.items():
        house = before = turn.get(House, target)
        for stat, parties in stats.items():
            loss = amount(attack_damage=turn.options.attack_damage)
            if len(parties) > 1:
                loss = loss.times(attacks=len(parties))
            loss = loss.at_most(stat=house.stat(stat))
            left, efforts = house.stat(stat) - loss.whole, [effort for party in parties for effort in party]
            attackers = [effort.house for effort in efforts]
            with turn.outcome(
                facts.DAMAGED, house, because=_causes(efforts), stat=stat, loss=loss, left=left, houses=attackers
            ):
                house = turn.put(with_stat(house, stat, left))
        update_rank(turn, before)
