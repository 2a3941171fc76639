"""The GM's desk: every open question, with the figures that bear on it."""

import re
from collections.abc import Iterator

from msgspec import Struct

from turnledger.domain import events as ev
from turnledger.domain import hints, limits
from turnledger.domain.audience import GM
from turnledger.domain.engine.view import View
from turnledger.domain.ids import slug
from turnledger.domain.orders.verdicts import WordCondition, may_judge, word_conditions
from turnledger.domain.rulings.judgements import asker_of
from turnledger.domain.schema.entities import Entity
from turnledger.domain.schema.ruleset import RuleSet
from turnledger.domain.schema.shapes import Mark
from turnledger.domain.state import State
from turnledger.domain.words import counted, excerpt
from turnledger.projections.checks import check_text, checks_among, checks_since
from turnledger.projections.document import Block, Bullets, Document, Heading, Mono, Paragraph
from turnledger.projections.entities import cell
from turnledger.projections.formats.cells import cell_text
from turnledger.projections.history import History
from turnledger.projections.recap import recap
from turnledger.projections.sentences import few
from turnledger.projections.status import questions

_MOST_ENTITIES = 6
_LONGEST_VALUE = 60


class EntityFigures(Struct):
    """An entity's short values, as text, by field."""

    id: str
    name: str
    kind: str
    values: dict[str, str]


class DeskQuestion(Struct):
    """One open question.

    `text` is the question, which quotes the actor's words. `figures` are those of the actor and of all it names.
    """

    id: str
    turn: int
    actor: str
    actor_name: str
    text: str
    figures: list[EntityFigures]
    warning: str = ""
    check: str = ""
    """The result of a check that has been rolled for it already."""
    known_to_actor: bool = True


class Desk(Struct):
    """All that waits for the GM's judgement.

    `turn` is the open turn, to which answers will belong. `held` says that it has been resolved.
    """

    campaign: str
    turn: int
    held: bool
    questions: list[DeskQuestion]
    conditions: list[WordCondition] = []
    """The conditions in words, from when orders are locked."""
    orders: dict[str, list[str]] = {}
    """With conditions to judge them by: everyone's orders, by the actor's name."""


def build_desk(history: History) -> Desk:
    state, view = history.now, history.view(GM)
    figures: dict[str, EntityFigures] = {}
    listed, waiting = [], questions(history, GM)
    checks = checks_since(history, waiting[0].turn) if waiting else {}
    for question in waiting:
        about = [question.actor, *_named_in(view, question.text)]
        about = [each for each in dict.fromkeys(about) if each in state.record][:_MOST_ENTITIES]
        figures |= {each: _figures_of(view, each) for each in about if each not in figures}
        name = state.name_of(question.actor) if question.actor else "the GM"
        listed.append(
            DeskQuestion(
                question.id,
                question.turn,
                question.actor,
                name,
                question.text,
                [figures[each] for each in about],
                question.lapse_warning(state.turn).strip(),
                check_text(checks[question.id]) if question.id in checks else "",
                asker_of(state.campaign["questions"][question.id]) != GM,
            )
        )
    conditions = word_conditions(state) if may_judge(state) else []
    orders = {
        state.name_of(actor): [each.text for each in given if each.id not in state.lapsed]
        for actor, given in sorted(state.orders.items())
        if conditions and given
    }
    return Desk(state.campaign["name"], state.turn, state.held, listed, conditions, orders)


def _named_in(view: View, text: str) -> Iterator[str]:
    """The ids of the entities that a text names, taking the longest name at each place."""
    words = slug(re.sub(r"['’]s\b", "", text)).split("-")
    start = 0
    while start < len(words):
        for length in range(min(limits.NAME_WORDS, len(words) - start), 0, -1):
            if found := view.lookup("-".join(words[start : start + length])):
                yield found
                break
        start += length


def _figures_of(view: View, entity_id: str) -> EntityFigures:
    entity = view.get(Entity, entity_id)
    kind, values = view.index.kinds[type(entity)], {}
    for name, value in view.values(entity_id).items():
        shape = kind.fields[name].shape
        if name in ("name", "email") or value is False or Mark.SCRATCH in shape.marks:
            continue
        if text := cell_text(cell(shape, value, view.state)):
            values[name] = excerpt(text, _LONGEST_VALUE)
    return EntityFigures(entity_id, entity.name, kind.name, values)


class QuestionResult(Struct):
    """What came of one question. `check` is its roll in words, and `lapsed` why its effects could not be applied."""

    question: str
    actor_name: str
    check: str = ""
    results: list[str] = []
    lapsed: str = ""
    warnings: list[str] = []


class DeskResult(Struct):
    """The result of recording the desk's judgements.

    `waiting` has the ids of the questions that are still open. `open_turn` follows `turn` if that was closed.
    """

    turn: int
    open_turn: int
    held: bool
    preview: bool
    judged: list[QuestionResult]
    waiting: list[str]


def question_result(rules: RuleSet, state: State, question: str, actor: str, events: list[ev.Event]) -> QuestionResult:
    """What came of a question, from the events that judging it made."""
    told = recap(rules, state, state.turn, events)
    lapsed = next((event.reason for event in events if isinstance(event, ev.Lapsed)), "")
    name = "The GM" if actor == GM else state.name_of(actor)
    return QuestionResult(
        question,
        name,
        "; ".join(check_text(roll) for roll in checks_among(events)),
        [*told.news, *told.routine],
        lapsed,
        told.warnings,
    )


def desk_result_document(done: DeskResult, branch: str | None = None) -> Document:
    """What the desk has recorded, and what comes next. `branch` is the one that the GM named, if any."""
    blocks: list[Block] = []
    for each in done.judged:
        lapsed = [f"The dice stand, but the effects lapse: {each.lapsed}"] if each.lapsed else []
        lines = [*filter(None, [each.check]), *each.results, *lapsed]
        blocks += [Heading((f"{each.actor_name}, ", Mono(each.question)), 3), Bullets(lines)]
    blocks += map(Paragraph, dict.fromkeys(warning for each in done.judged for warning in each.warnings))
    if done.waiting:
        blocks.append(Paragraph(f"Still open: {few(done.waiting)}."))
    if done.preview:
        blocks.append(Paragraph("These are not the real dice. Nothing was recorded."))
        return Document(f"A preview of {counted(len(done.judged), 'answer')}", blocks)
    if done.open_turn > done.turn:
        next_step = hints.NEXT_AFTER_TURN.format(on=f" --branch {branch}" if branch else "")
        blocks.append(Paragraph((f"Turn {done.turn} is closed, and turn {done.open_turn} is open. ", next_step)))
    elif done.held:
        blocks.append(Paragraph((f"Turn {done.turn} is still held. ", hints.CLOSE_TURN)))
    return Document(f"Recorded {counted(len(done.judged), 'answer')}" if done.judged else "", blocks)
