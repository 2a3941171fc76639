"""Runs one phase of a turn, and clears away what expires when the turn ends."""

from collections import deque

from turnledger.domain import events as ev
from turnledger.domain.audience import GM
from turnledger.domain.engine.agenda import Agenda
from turnledger.domain.engine.timed import end_timed
from turnledger.domain.engine.turn import Turn
from turnledger.domain.errors import Illegal, NotNow, Refusal
from turnledger.domain.game.agenda import PhaseAgenda
from turnledger.domain.orders.diplomacy.breaches import record_breaches
from turnledger.domain.orders.diplomacy.upkeep import Settlement, carry_out_treaty_orders, end_treaties
from turnledger.domain.schema import facts
from turnledger.domain.schema.entities import Actor
from turnledger.domain.schema.forms import Order
from turnledger.domain.schema.ruleset import Phase


def run_phase(turn: Turn, phase: Phase, given: list[ev.OrderGiven]) -> None:
    """Runs a phase with its orders. Those that the rule set does not take up run at its end, so none is dropped."""
    turn.agenda = agenda = PhaseAgenda(turn, [turn.index.order(each) for each in given])
    mark = len(turn.recorder.events)
    agenda.decide_collected_orders()
    carry_out_treaty_orders(turn, agenda.due(agenda.by_actor))
    # Treaties take their money before gifts can empty a treasury, and a gift can still save one from default.
    settlement = Settlement(turn, instalments=phase.name == turn.rules.action_phase)
    settlement.advance()
    _carry_out_early(turn, [order for order in agenda.due(agenda.by_actor) if order.early])
    settlement.finish()
    try:
        phase.run(turn)
    except Illegal as error:
        hint = "Nothing was recorded. A ruling may have left something that the rules need missing."
        raise Refusal(f"The {phase.name} phase of turn {turn.number} cannot be resolved. {error}", hint) from None
    agenda.finish()
    settlement.finish()  # An `else` may have accepted an offer since.
    if attacks := agenda.attacks():
        record_breaches(turn, attacks, turn.recorder.events[mark:])
    turn.agenda = Agenda()


def _carry_out_early(turn: Turn, orders: list[Order]) -> None:
    """Carries out the orders that come before the rest of a phase, such as gifts.

    Each actor's run as listed. One that cannot be met yet waits for everyone else's, and fails only when none can
    go on, so whether a gift can pay for a gift does not depend on whose name comes first.
    """
    waiting = [deque(own) for own in Agenda(orders).by_actor.values()]
    while waiting:
        stuck = True
        for queue in waiting:
            while queue and not _must_wait(turn, queue[0]):
                turn.carry_out(queue.popleft())
                stuck = False
        if stuck:
            for queue in waiting:
                turn.carry_out(queue.popleft())
        waiting = [queue for queue in waiting if queue]


def _must_wait(turn: Turn, order: Order) -> bool:
    try:
        order.check(turn, turn.get(Actor, order.giver))
    except Illegal as error:
        return isinstance(error, NotNow)
    return False


def expire(turn: Turn) -> None:
    """Ends the treaties, timed changes, modifiers and unanswered questions that have run their time."""
    end_treaties(turn)
    end_timed(turn)
    campaign = turn.state.campaign
    for key in sorted(key for key, modifier in campaign["modifiers"].items() if modifier["until"] <= turn.number):
        with turn.outcome(facts.MODIFIER_ENDED, rolls=campaign["modifiers"][key]["rolls"]):
            turn.recorder.set_campaign_key("modifiers", key, None, GM)
    turns = turn.options.question_turns
    for key in sorted(key for key, asked in campaign["questions"].items() if asked["turn"] + turns <= turn.number):
        asked = campaign["questions"][key]
        with turn.outcome(facts.UNANSWERED, asked["actor"], to=asked["audience"], question=key, turns=turns):
            turn.recorder.set_campaign_key("questions", key, None, GM)
