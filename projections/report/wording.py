"""Puts filtered events into words, for reports and the chronicle alike."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from turnledger.domain import events as ev
from turnledger.domain.audience import GM, PUBLIC
from turnledger.domain.display import Cell
from turnledger.domain.engine.index import EntityIndex
from turnledger.domain.schema.shapes import Mark, Shape
from turnledger.domain.state import CAMPAIGN, State
from turnledger.domain.words import capitalized, listed
from turnledger.projections.arithmetic import dice_of, is_amount, roll_sum, working
from turnledger.projections.entities import cell
from turnledger.projections.report.model import FieldChange, OutcomeLine, RollLine, RulingLine
from turnledger.projections.sentences import Narrator, figure_text, label


def heading(name: str) -> str:
    """A stored name as the heading of a column or row."""
    return label(capitalized(name))


def tallied(sentences: Iterable[str]) -> list[str]:
    """Each sentence once, with how often it came."""
    return [text if count == 1 else f"{text} (×{count:,})" for text, count in Counter(sentences).items()]


def addressed(audience: str, viewer: str, narrator: Narrator) -> str:
    """Words for who can read a note or a reason, so that a reader knows whether it may be passed on."""
    if audience in (PUBLIC, GM):
        return "for the GM only" if audience == GM else ""
    return "to " + listed(["you" if actor == viewer else narrator.name_of(actor) for actor in audience.split(",")])


def outcome_line(outcome: ev.Outcome, narrator: Narrator, rolls: Iterable[str] = ()) -> OutcomeLine:
    """An outcome in words, with the arithmetic of its amounts."""
    sums = [
        f"{heading(name)}: {arithmetic}"
        for name, figure in outcome.figures.items()
        if is_amount(figure) and (arithmetic := working(figure))
    ]
    weight = int(narrator.fact(outcome.kind).weight)
    return OutcomeLine(narrator.sentence(outcome), outcome.kind, outcome.actor, weight, sums, list(rolls))


def roll_line(roll: ev.Roll, narrator: Narrator) -> RollLine:
    """A roll in words, with the arithmetic of its target."""
    who = "The GM" if roll.actor == GM else narrator.name_of(roll.actor)
    target = working(roll.target_terms) if roll.target_terms else ""
    about = f" rolls {dice_of(roll)} for “{roll.note}”" if roll.note else f", {label(roll.purpose)} ({dice_of(roll)})"
    return RollLine(roll.id, roll.actor, roll.purpose, f"{who}{about}: {roll_sum(roll)}", target)


def net_changes(outcomes: Iterable[ev.Outcome]) -> dict[tuple[str, str, str | None], tuple[Any, Any]]:
    """The first and last value of each entity, field and key that some outcomes change."""
    net: dict[tuple[str, str, str | None], tuple[Any, Any]] = {}
    for outcome in outcomes:
        for change in outcome.changes:
            key = change.entity, change.field, change.key
            net[key] = net[key][0] if key in net else change.before, change.after
    return net


def field_changes(
    outcomes: Sequence[ev.Outcome], index: EntityIndex, state: State, skip: str | None = None
) -> Iterator[FieldChange]:
    """What some outcomes changed, apart from the field `skip`. An entity that comes or goes is one change."""
    net = net_changes(outcomes)
    for (entity, name, key), (before, after) in net.items():
        if entity == CAMPAIGN or before == after or name == skip:
            continue
        called = str(next(filter(None, net.get((entity, "name", None), ())), None) or state.name_of(entity))
        if name == ev.KIND:
            yield FieldChange(called, label(before or after), *(("in play", "gone") if before else (None, "new")))
        elif (entity, ev.KIND, None) not in net and entity in state.record:
            field = index.by_name[state.record[entity][ev.KIND]].fields[name]
            if Mark.SCRATCH not in field.shape.marks:
                shape = field.shape if key is None else field.shape.parts[1]
                part = "" if key is None else f" ({cell(field.shape.parts[0], key, state)})"
                yield FieldChange(
                    called, label(name) + part, value_cell(shape, before, state), value_cell(shape, after, state)
                )


def value_cell(shape: Shape, value: Any, state: State) -> Cell:
    """A field's value for a table, with "none" where it has none."""
    return figure_text(None) if (shown := cell(shape, value, state)) is None else shown


def lapse_text(ruling: RulingLine) -> str:
    """Why a ruling could no longer be carried out."""
    return f"It lapsed. {ruling.lapsed}"


def earlier_answers(turn: int) -> str:
    """Where to find the answers that were given in a turn to the actions of the one before."""
    return f"The GM's answers to the actions of turn {turn - 1} are in that turn's report."
