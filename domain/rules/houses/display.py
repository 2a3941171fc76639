"""The calendar, the tables of a report, the web of attacks, and what a house should know before the month."""

from collections.abc import Iterator

from turnledger.domain import kit
from turnledger.domain.kit import GM, Cell, Sheet

from .formulas import current, modified_stat, month_of, needed, rank
from .model import House, View
from .model.intents import attack_in, in_words
from .orders import TakeTurn, intent_with_flags, phase_of, repeats
from .tables import STATS, TURN_TYPES, Options


def date(options: Options, turn: int) -> kit.Date:
    year = (turn - 1) // len(options.months or Options().months) + 1
    month = month_of(options, turn)
    return kit.Date(f"Month of the {month.name}, year {year}" if month else f"Month {turn}", f"Year {year}")


def sheets(view: View) -> Iterator[Sheet]:
    houses = view.listed(House)
    own = [house for house in houses if view.keeps(house)]
    yield Sheet(
        "Lesser houses",
        ("House", "Rank", "Immune"),
        [(house.name, rank(view, house), house.immune) for house in houses if house.zeros()],
    )
    yield Sheet(
        "Temporary modifiers",
        ("House", "Stat", "Amount", "Reason", "Stat with all modifiers"),
        [(h.name, m.stat, f"{m.amount:+}", m.reason, modified_stat(h, m.stat)) for h in houses for m in h.modifiers],
    )
    yield Sheet(
        "Debt",
        ("House", "Stat", "Debt", "Current"),
        [(h.name, stat, debt, current(view, h, stat).whole) for h in own for stat, debt in h.debt.items() if debt],
    )
    columns = ("House", "Intent", "Banked", "Needs") if view.viewer == GM else ("House", "Intent", "Banked")
    yield Sheet("Banked successes", columns, [_bank_row(view, house, each) for house in own for each in house.intents])
    yield Sheet(
        "Turns that repeat unless new ones are ordered",
        ("House", "Week", "Type", "Stat", "Intent"),
        [
            (house.name, move.week, move.type, move.stat, intent_with_flags(view, move))
            for house in own
            for move in house.last_turns
            if not move.ended
        ],
    )


def _bank_row(view: View, house: House, intent: str) -> tuple[Cell, ...]:
    row = (house.name, in_words(view, intent), house.intents[intent])
    if view.viewer != GM:
        return row
    number = needed(view, [house], intent, {})
    return (*row, number.whole if number else "not set")


def picture(view: View) -> kit.Graph:
    """An arrow for attacks that succeeded, which all know of, and for those that the viewer has banked."""
    nodes, edges = [], []
    for house in view.all(House):
        detail = " ".join(f"{stat[0].upper()}{modified_stat(house, stat)}" for stat in STATS)
        nodes.append(kit.Node(house.id, house.name, rank(view, house), detail))
        labels = {target: [f"{count} won"] for target, count in house.victories.items() if count}
        for intent, count in house.intents.items():
            if attack := attack_in(intent):
                labels.setdefault(attack.target, []).append(f"{count} banked on {attack.stat}")
        edges += [kit.Edge(house.id, target, ", ".join(parts)) for target, parts in sorted(labels.items())]
    return kit.Graph("ring", nodes, edges, ("major", "vulnerable", "minor"))


def warnings(view: View, house: House) -> Iterator[str]:
    if not view.keeps(house):
        return
    ordered = view.orders(house, TakeTurn)
    if repeats(view, house):
        for move in house.last_turns:
            if move.ended and phase_of(move.week) not in view.state.done:
                yield f"{house.name} has no turn to repeat in week {move.week}: its {move.type} intent is over."
    elif not view.state.done and sum(order.actions for order in view.orders(house)) < len(TURN_TYPES):
        unused = " or ".join(each for each in TURN_TYPES if all(order.type != each for order in ordered))
        yield f"{house.name} has ordered no {unused} turn, and nothing repeats for a house that has sent orders."
