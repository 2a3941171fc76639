"""A week: every house rolls, every intent is weighed, and only then does anything change."""

from contextlib import nullcontext
from operator import attrgetter

from turnledger.domain.kit import Amount, Illegal, amount, replace, slug

from .. import facts
from ..formulas import guards, modified_stat, total_of, turn_modifiers
from ..model import House, Move, Turn
from ..model.intents import attack_in, count_for, is_plain_guard
from ..orders import TakeTurn, check_move, clash, repeats
from ..orders.changes import with_count, with_intent
from .success import Effort, Party, deal_damage, form_parties, is_enough, succeed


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
    moves = []
    for house in turn.all(House):
        if chosen := _move_of(turn, house, week):
            moves.append((house, *chosen))
    attacks = [attack_in(move.intent) for _, move, _ in moves]
    targeted = {attack.target for attack in attacks if attack}
    efforts = {house.id: _roll(turn, house, move, order, house.id in targeted) for house, move, order in moves}
    fresh_guards = {
        house_id: _bank_left(effort).whole if guards(effort.move) else 0
        for house_id, effort in efforts.items()
        if house_id in targeted and effort.move.type == "defensive"
    }
    winners: list[Party] = [each for each in form_parties(turn, efforts, week) if is_enough(turn, each, fresh_guards)]
    spent = {effort.house.id for party in winners for effort in party if effort.roll}
    for house_id, effort in efforts.items():
        _record(turn, effort, banks=house_id not in spent)
        if house_id not in spent:
            _ask_what_it_needs(turn, effort)
    for party in winners:
        succeed(turn, party)
    deal_damage(turn, winners)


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
    """Rolls a house's turn. The roll has no target, since the house would see what its intent needs."""
    purpose = facts.OFFENSIVE if move.type == "offensive" else facts.DEFENSIVE
    with turn.citing(order) if order else nullcontext():
        roll = turn.roll(purpose, house, modifiers=turn_modifiers(turn, house, move, targeted), sides=turn.tables.die)
    return Effort(house, move, total_of(turn, house, move, max(0, roll.total)), roll, order)


def _bank_left(effort: Effort) -> Amount:
    """What a house keeps of its total if the intent does not succeed."""
    stat = effort.move.stat
    return effort.total.at_most(**{stat: modified_stat(effort.house, stat)})


def _record(turn: Turn, effort: Effort, banks: bool) -> None:
    """Notes a turn, banks its successes unless they are about to be spent, and pays back some debt."""
    house, move, roll = effort.house, effort.move, effort.roll
    assert roll is not None
    figures = facts.intent_figures(turn, move.intent)
    figures.update(type=move.type, stat=move.stat, week=move.week)
    intents, turns = house.intents, house.last_turns
    if banks:
        figures["banked"] = bank = _bank_left(effort)
        intents = with_intent(intents, move.intent, bank.whole)
    if move not in turns:
        turns = tuple(sorted((*_turns_without(house, move.week), move), key=attrgetter("week")))
    fact = facts.TURN_TAKEN if effort.order else facts.TURN_REPEATED
    with turn.outcome(fact, house, because=(effort.order, roll), successes=max(0, roll.total), **figures):
        house = turn.put(replace(house, intents=intents, last_turns=turns))
    points = min(house.debt.get(move.stat, 0), turn.tables.recovery)
    if points:
        debt = amount(owed=house.debt[move.stat]).minus(recovered=points)
        with turn.outcome(facts.RECOVERED, house, because=roll, stat=move.stat, points=points, debt=debt):
            turn.put(replace(house, debt=with_count(house.debt, move.stat, debt.whole)))


def _ask_what_it_needs(turn: Turn, effort: Effort) -> None:
    """Asks the GM about an intent in free text that has no number, unless that question is open already."""
    house, move = effort.house, effort.move
    if attack_in(move.intent) or count_for(house.needs, move.intent):
        return
    if turn.options.defence_effect and guards(move) and is_plain_guard(move.intent):
        return
    asked = turn.open_questions(facts.NEEDS_ASKED, house).values()
    if slug(move.intent) not in [slug(figures["text"]) for figures in asked]:
        turn.ask(facts.NEEDS_ASKED, house, move.type, because=effort.order, text=move.intent)
