"""One turn as one viewer saw it: each outcome beside the order or ruling that caused it."""

from typing import Any

from turnledger.domain import events as ev
from turnledger.domain.audience import sees
from turnledger.domain.engine.view import View
from turnledger.domain.filter import UNEXPLAINED
from turnledger.domain.orders.filing import AUTOPLAYER
from turnledger.domain.schema.facts import COMPUTED, ORDER_FAILED, RULED_LOCKED, SET_UP
from turnledger.domain.state import CAMPAIGN
from turnledger.projections.orders import Fate
from turnledger.projections.report.accounts import accounts
from turnledger.projections.report.model import Line, Note, OrderLine, RulingLine, Stretch
from turnledger.projections.report.notices import turn_notices
from turnledger.projections.report.sorting import Sorted
from turnledger.projections.report.telling import addressed, line_of, mentions, roll_line, shifts

_TOLD_ELSEWHERE = {UNEXPLAINED, ORDER_FAILED.kind, RULED_LOCKED.kind}
_UNTOLD = {COMPUTED.kind, SET_UP.kind}


def stretch(source: Sorted, events: list[ev.Event], view: View[Any, Any], no_actors: set[str]) -> Stretch:
    """`events` are those of `source` that the view's viewer sees. `no_actors` are the ids of other kinds."""
    rules, narrator = view.rules, source.narrator
    told = Stretch(source.turn, rules.date(view.options, source.turn).label)
    told.notices = turn_notices(source.turn, events, narrator)
    orders: dict[str, OrderLine] = {}
    rulings: dict[str, RulingLine] = {}
    rolls: set[str] = set()
    lines: list[tuple[ev.Outcome, Line]] = []
    for event in events:
        if isinstance(event, ev.Outcome) and event.kind not in _UNTOLD:
            causes = event.causes or {}
            line = line_of(event, narrator, (cause for cause in causes if cause in rolls))
            line.about = sorted(mentions(event) - {"", CAMPAIGN})
            line.yours = bool(line.weight or event.actor) and view.viewer in line.about
            lines.append((event, line))
            if event.kind in _TOLD_ELSEWHERE:
                continue
            for order in (orders[cause] for cause in causes if cause in orders):
                order.results.append(line)
                order.rolls += [roll for roll in line.rolls if roll not in order.rolls]
            if ruling := next((rulings[cause] for cause in causes if cause in rulings and not event.phase), None):
                ruling.results.append(line)
            elif event.rule.startswith("rulings."):
                rulings.setdefault("", RulingLine()).results.append(line)
            else:
                told.news.append(line)
        elif isinstance(event, ev.Roll):
            rolls.add(event.id)
            told.rolls.append(roll_line(event, narrator))
            for order in (orders[cause] for cause in event.causes or () if cause in orders):
                order.rolls.append(event.id)
        elif isinstance(event, ev.OrderGiven) and source.fates[event.id].status != "replaced":
            orders[event.id] = _order_line(source.fates[event.id], narrator.name_of(event.actor), view.viewer)
        elif isinstance(event, ev.Ruled):
            rulings[event.id] = RulingLine(event.reason, addressed(event.audience, view.viewer, narrator))
        elif isinstance(event, ev.Lapsed) and event.input in rulings:
            rulings[event.input].lapsed = event.reason
        elif isinstance(event, ev.Noted):
            told.notes.append(Note(event.text, addressed(event.audience, view.viewer, narrator)))
        elif isinstance(event, ev.PhaseResolved):
            told.phases.append(event.phase)
    # The order in which players sent their orders is no part of the game.
    told.orders = sorted(orders.values(), key=lambda order: order.actor)
    told.rulings = list(rulings.values())
    money = rules.treasury.field if rules.treasury else None
    told.accounts = accounts(lines, rules.treasury, narrator, no_actors) if rules.treasury else []
    unexplained = [outcome for outcome, _ in lines if outcome.kind == UNEXPLAINED]
    told.changes = list(shifts(unexplained, view.index, view.state, money))
    return told


def _order_line(fate: Fate, name: str, viewer: str) -> OrderLine:
    order = fate.order
    if not sees(viewer, order.actor):
        return OrderLine(order.id, order.actor, name, order.text, "given")
    autoplayed = fate.source == AUTOPLAYER
    return OrderLine(order.id, order.actor, name, order.text, fate.status, order.standing, autoplayed, fate.reason)
