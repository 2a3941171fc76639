"""Explains a sentence of a report: the arithmetic of its numbers, what caused it, and what it changed.

A sentence is asked for by a digest of its words. An outcome's id would tell a player how many others were hidden.
"""

from collections.abc import Collection, Iterator
from hashlib import sha256

from msgspec import Struct
from msgspec.structs import replace

from turnledger.domain import events as ev
from turnledger.domain.engine.view import View
from turnledger.domain.errors import Refusal
from turnledger.domain.filter import UNEXPLAINED
from turnledger.domain.schema.entities import Entity
from turnledger.domain.schema.facts import COMPUTED, CONDITION_FAILED, ORDER_FAILED
from turnledger.domain.schema.statements import Statement
from turnledger.projections.arithmetic import workings
from turnledger.projections.described import Describer, EventDescription
from turnledger.projections.document import Block, Bullets, Document, Heading, Paragraph, Table, section
from turnledger.projections.history import History
from turnledger.projections.log import shown_turn
from turnledger.projections.report.builder import ReportBuilder
from turnledger.projections.report.model import FieldChange, Report
from turnledger.projections.report.turn_events import TurnEvents
from turnledger.projections.report.wording import field_changes, heading, lapse_text
from turnledger.projections.search import RawEventSearch
from turnledger.projections.statements import statements_behind, statements_block, with_numbers
from turnledger.projections.why.causes import CauseFinder, cause_line

_MOST_CHANGES = 100
_ORDER_NOT_DONE = (ORDER_FAILED.kind, CONDITION_FAILED.kind)


class SentenceEffect(Struct):
    """One change that an outcome made. `entity` and `field` are empty unless `why` can be asked about them."""

    change: FieldChange
    entity: str
    field: str


class ExplainedOutcome(Struct):
    """One outcome in full. `turn` is the one that recorded it. `actor` is empty unless the viewer can look it up."""

    text: str
    actor: str
    turn: int
    arithmetic: list[str]
    causes: list[EventDescription]
    effects: list[SentenceEffect]
    rules: list[Statement]

    def effects_table(self) -> Table:
        changes = (effect.change for effect in self.effects)
        return Table(("Of", "What", "Was", "Became"), [(c.entity, c.field, c.before, c.after) for c in changes])


def sentence_key(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:10]


def sentences_in(report: Report) -> dict[str, tuple[int, list[str]]]:
    """Maps each sentence that a report makes of outcomes to its turn, and the plain sentences of those outcomes."""
    found = {text: (int(key.partition("/")[0]), [text]) for key, text in report.questions.items()}
    for told in filter(None, (report.since, report.told)):
        lines = [*told.news, *(line for order in told.orders for line in order.results)]
        lines += [line for ruling in told.rulings for line in ruling.results]
        lines += [posting.why for account in told.accounts for posting in account.postings]
        results = (result for line in lines if line.answer for result in line.answer.results)
        texts = [*(line.text for line in lines), *(result.text for result in results)]
        texts += [order.reason for order in told.orders if order.reason]
        found |= {lapse_text(each): (told.turn, [each.lapsed]) for each in told.rulings if each.lapsed}
        found |= {text: (told.turn, [text]) for text in texts}
        found |= {sentence.text: (told.turn, list(sentence.outcomes)) for sentence in told.story}
    return found


def explain_sentence(history: History, turn: int, viewer: str, keys: Collection[str]) -> list[ExplainedOutcome]:
    """The outcomes whose sentences have these keys, in the report of a turn, newest first."""
    wanted = history.turn(turn, open_too=True)
    # The latest report has today's names, where an earlier one has those of its own turn.
    for asked in (turn, None):
        builder = ReportBuilder(history, asked)
        sources = (each for each in (builder.told, builder.since) if each and each.turn == wanted)
        if found := [each for source in sources for each in _explained(builder, source, viewer, keys)]:
            return found[::-1]
    raise Refusal("The report no longer has that sentence.", "Read the report again.")


def _explained(
    builder: ReportBuilder, source: TurnEvents, viewer: str, keys: Collection[str]
) -> Iterator[ExplainedOutcome]:
    history, view, seen = builder.history, View(builder.world, viewer), source.seen(viewer)
    builder.reader.start_turn(source.own_outcomes(seen))
    events = RawEventSearch(history, history.entries(source.turn, source.turn))
    finder = CauseFinder(history, Describer(history.rules, view.state.name_of, viewer), source.turn, events)
    for place, outcome in seen.items():
        if isinstance(outcome, ev.Lapsed) and sentence_key(outcome.reason) in keys:
            causes = list(finder.causes({outcome.input: ""}, set()))
            yield ExplainedOutcome(outcome.reason, "", shown_turn(history, source.turn), [], causes, [], [])
        if not isinstance(outcome, ev.Outcome) or outcome.kind == COMPUTED.kind or place in source.placed.told_earlier:
            continue
        texts = [builder.narrator.sentence(each) for each in (outcome, *builder.reader.implied_news(outcome))]
        # Under an order that failed or was skipped, a report gives the reason alone.
        reasons = [outcome.figures.get("reason", "")] if outcome.kind in _ORDER_NOT_DONE else []
        if any(sentence_key(text) in keys for text in (*texts, *reasons)):
            stated = statements_behind(view.rules, [outcome.rule], "")
            yield ExplainedOutcome(
                text=texts[-1] if outcome.kind == UNEXPLAINED else texts[0],
                actor=outcome.actor if view.find(Entity, outcome.actor) else "",
                turn=shown_turn(history, source.turn + (place in source.placed.borrowed)),
                arithmetic=[f"{heading(n)}: {text}" for n, each in outcome.figures.items() for text in workings(each)],
                causes=list(finder.causes(outcome.causes, set())),
                effects=list(_effects(outcome, view))[:_MOST_CHANGES],
                rules=[with_numbers(each, view.options, view.tables) for each in stated],
            )


def _effects(outcome: ev.Outcome, view: View) -> Iterator[SentenceEffect]:
    comes_or_goes = {change.entity for change in outcome.changes if change.field == ev.KIND}
    by_field: dict[tuple[str, str], list[ev.Change]] = {}
    for change in outcome.changes:
        field = ev.KIND if change.entity in comes_or_goes else change.field
        by_field.setdefault((change.entity, field), []).append(change)
    for (entity, field), changes in by_field.items():
        subject = (entity, field) if view.find(Entity, entity) and field in view.values(entity) else ("", "")
        for shown in field_changes([replace(outcome, changes=changes)], view.index, view.state):
            yield SentenceEffect(shown, *subject)


def sentence_document(outcomes: list[ExplainedOutcome]) -> Document:
    blocks: list[Block] = []
    for each in outcomes:
        blocks.append(Heading(each.text))
        blocks += section("The arithmetic", [Bullets(each.arithmetic)], 3)
        blocks += section("What led to it", [Bullets([cause_line(cause, True) for cause in each.causes])], 3)
        if not (each.arithmetic or each.causes):
            blocks.append(Paragraph("No arithmetic, order or roll lies behind it, as far as this audience can see."))
        blocks += section("What it changed", [each.effects_table()], 3)
    rules = {rule.id: rule for each in outcomes for rule in each.rules}
    blocks += section("The rules behind this", [statements_block(rules.values(), in_words=True)])
    return Document("Where it comes from", blocks)
