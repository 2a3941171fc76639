"""One turn as one viewer saw it: each outcome beside the order, ruling or action that it came from."""

from collections.abc import Iterable
from itertools import takewhile

from turnledger.domain import events as ev
from turnledger.domain.audience import sees
from turnledger.domain.engine.view import View
from turnledger.domain.filter import UNEXPLAINED
from turnledger.domain.orders.filing import AUTOPLAYER
from turnledger.domain.schema.diplomacy_facts import BREACHED, BREACHED_UNSEEN, LETTER, MADE
from turnledger.domain.schema.facts import ANSWERED, COMPUTED, ORDER_FAILED, RULED_LOCKED, SET_UP
from turnledger.domain.state import CAMPAIGN
from turnledger.projections.orders import OrderFate
from turnledger.projections.report.accounts import accounts
from turnledger.projections.report.model import (
    AnsweredQuestion,
    AnswerResult,
    Note,
    OrderLine,
    OutcomeLine,
    RulingLine,
    TurnSection,
)
from turnledger.projections.report.notices import turn_notices
from turnledger.projections.report.turn_events import TurnEvents
from turnledger.projections.report.wording import addressed, field_changes, outcome_line, roll_line
from turnledger.projections.sentences import figure_text
from turnledger.projections.story.answers import QUESTION, answers_in
from turnledger.projections.story.deeds import GM_NAME, GM_NEWS, PLAYERS_PROSE, DeedReader, mentions
from turnledger.projections.story.model import Deed
from turnledger.projections.story.paragraphs import paragraphs
from turnledger.projections.story.prose import ProseWriter

_TOLD_ELSEWHERE = {UNEXPLAINED, ORDER_FAILED.kind, RULED_LOCKED.kind}
_UNTOLD = {COMPUTED.kind, SET_UP.kind}


def turn_section(
    source: TurnEvents, seen: dict[int, ev.Event], view: View, reader: DeedReader, no_actors: set[str]
) -> TurnSection:
    """One turn's section of a report.

    `seen` is what the view's viewer sees of `source`. `no_actors` are the ids of entities of other kinds.
    """
    placed, treasury, narrator = source.placed, view.rules.treasury, source.narrator
    told = [event for at, event in seen.items() if at not in placed.told_earlier]
    builder = _SectionBuilder(source, view, reader, told)
    # Money and other changes are booked in the turn that recorded them, wherever they are told.
    booked: list[tuple[ev.Outcome, OutcomeLine]] = []
    for at, event in seen.items():
        if isinstance(event, ev.Outcome):
            if event.kind not in _UNTOLD:
                line = builder.line(event)
                booked += [(event, line)] if at not in placed.borrowed else []
                if at not in placed.told_earlier:
                    builder.add_outcome(event, line)
        elif at not in placed.told_earlier:
            builder.add_other(event)
    section = builder.finish()
    section.notices = turn_notices(source.turn, told, narrator)
    section.has_earlier_answers = len(told) < len(seen)
    section.accounts = accounts(booked, treasury, narrator, no_actors) if treasury else []
    unexplained = [outcome for outcome, _ in booked if outcome.kind == UNEXPLAINED]
    section.changes = list(field_changes(unexplained, view.index, view.state, treasury.field if treasury else None))
    return section


class _SectionBuilder:
    """Sorts the events that are `told` into a section."""

    def __init__(self, source: TurnEvents, view: View, reader: DeedReader, told: list[ev.Event]) -> None:
        self.source, self.viewer, self.reader, self.narrator = source, view.viewer, reader, reader.narrator
        self.section = TurnSection(source.turn, view.rules.date(view.options, source.turn).label)
        self.questions = answers_in(told)
        answers = (event for event in told if isinstance(event, ev.Outcome) and event.kind == ANSWERED.kind)
        self.answered = {answer.figures[QUESTION] for answer in answers}
        self.answers: dict[str, AnsweredQuestion] = {}
        self.orders: dict[str, OrderLine] = {}
        self.rulings: dict[str, RulingLine] = {}
        self.rolls: set[str] = set()
        self.treaties_made: dict[str, OutcomeLine] = {}
        self.deeds: list[Deed] = []

    def line(self, outcome: ev.Outcome) -> OutcomeLine:
        line = outcome_line(outcome, self.narrator, (cause for cause in outcome.causes or () if cause in self.rolls))
        line.about = sorted(mentions(outcome) - {"", CAMPAIGN})
        line.yours = bool(line.weight or outcome.actor) and self.viewer in line.about
        return line

    def add_outcome(self, outcome: ev.Outcome, line: OutcomeLine) -> None:
        if outcome.kind in (*PLAYERS_PROSE, GM_NEWS):
            by = self.narrator.name_of(outcome.actor) if outcome.kind != GM_NEWS else GM_NAME
            readers = addressed(outcome.audience, self.viewer, self.narrator) and "in private"
            self.section.notes.append(Note(outcome.figures["text"], readers, by))
        elif outcome.kind == LETTER.kind and outcome.rule == LETTER.rule:
            if outcome.actor != self.viewer:  # Its writer has it among their orders.
                readers, by = f"to {figure_text(outcome.figures.get('readers'))}", self.narrator.name_of(outcome.actor)
                self.section.notes.append(Note(outcome.figures["text"], readers, by, letter=True))
        elif outcome.kind not in _TOLD_ELSEWHERE:
            self._place(outcome, line)
        for news in self.reader.implied_news(outcome):
            self._add_news(news, self.line(news))

    def _place(self, outcome: ev.Outcome, line: OutcomeLine) -> None:
        causes = outcome.causes or {}
        if outcome.kind == MADE.kind:
            self.treaties_made[outcome.figures["treaty"]["id"]] = line
        for order in self._orders_among(causes):
            if outcome.kind in (BREACHED.kind, BREACHED_UNSEEN.kind):
                self._lead_with_treaty(order, outcome.figures["treaty"]["id"])
            order.results.append(line)
            order.rolls += [roll for roll in line.rolls if roll not in order.rolls]
        by_ruling = () if outcome.phase else causes
        question = next((self.questions[cause] for cause in by_ruling if cause in self.questions), "")
        if outcome.kind == ANSWERED.kind:
            self._add_answer(outcome, line)
        elif question in self.answers:
            self.answers[question].results.append(AnswerResult(line.text, line.working))
        elif ruling := next((self.rulings[cause] for cause in by_ruling if cause in self.rulings), None):
            ruling.results.append(line)
        elif outcome.rule.startswith("rulings."):
            self._unexplained_ruling().results.append(line)
        else:
            if self.answered and outcome.figures.get(QUESTION) in self.answered:
                line.answer = self.answers[outcome.figures[QUESTION]] = AnsweredQuestion()
            self._add_news(outcome, line)

    def _lead_with_treaty(self, order: OrderLine, treaty_id: str) -> None:
        """Tells of a new treaty under the order that breaches it, unless an earlier order of that actor tells of it."""
        made = self.treaties_made.get(treaty_id)
        earlier = takewhile(lambda each: each is not order, self.orders.values())
        if made and not any(each.actor == order.actor and made in each.results for each in earlier):
            order.results.insert(0, made)

    def _add_answer(self, outcome: ev.Outcome, line: OutcomeLine) -> None:
        """Adds the GM's answer to its question or, if the viewer never saw that asked, by itself."""
        if (answer := self.answers.get(outcome.figures[QUESTION])) is None:
            text = outcome.figures.get("text")
            self.section.notes += [Note(text, addressed(outcome.audience, self.viewer, self.narrator))] if text else []
        else:
            answer.text = outcome.figures.get("text", "")
            answer.rolls += line.rolls

    def _add_news(self, outcome: ev.Outcome, line: OutcomeLine) -> None:
        self.section.news.append(line)
        is_own_doing = any(order.actor == self.viewer for order in self._orders_among(outcome.causes or ()))
        if line.weight and not (line.yours or line.answer or is_own_doing):
            self.deeds.append(deed := self.reader.deed(outcome, line.rolls, lift_words=False))
            deed.plain = line.text

    def _orders_among(self, causes: Iterable[str]) -> list[OrderLine]:
        return [self.orders[cause] for cause in causes if cause in self.orders]

    def _unexplained_ruling(self) -> RulingLine:
        """The entry for changes whose ruling the viewer may not read. It keeps its place among the others."""
        rulings = self.section.rulings
        if not rulings or rulings[-1].reason:
            rulings.append(RulingLine())
        return rulings[-1]

    def add_other(self, event: ev.Event) -> None:
        section, narrator = self.section, self.narrator
        if isinstance(event, ev.Roll):
            self.rolls.add(event.id)
            section.rolls.append(roll_line(event, narrator))
            for order in self._orders_among(event.causes or ()):
                order.rolls.append(event.id)
            for question in self.answers.keys() & (event.causes or {}).keys():
                self.answers[question].rolls.append(event.id)
        elif isinstance(event, ev.OrderGiven) and self.source.fates[event.id].status != "replaced":
            order = _order_line(self.source.fates[event.id], narrator.name_of(event.actor), self.viewer)
            order.unanswered = order.status == "done" and order.id in self.source.unanswered
            self.orders[event.id] = order
        elif isinstance(event, ev.Ruled):
            self.rulings[event.id] = RulingLine(event.reason, addressed(event.audience, self.viewer, narrator))
            section.rulings.append(self.rulings[event.id])
        elif isinstance(event, ev.Lapsed) and event.input in self.rulings:
            self.rulings[event.input].lapsed = event.reason
        elif isinstance(event, ev.Noted):
            readers = addressed(event.audience, self.viewer, narrator)
            section.notes.append(Note(event.text, readers, headline=event.headline))
        elif isinstance(event, ev.PhaseResolved):
            section.phases.append(event.phase)

    def finish(self) -> TurnSection:
        section, prose = self.section, ProseWriter(self.narrator)
        # The order in which players sent their orders is no part of the game.
        section.orders = sorted(self.orders.values(), key=lambda order: order.actor)
        section.notes.sort(key=lambda note: (not note.headline, note.by != GM_NAME))
        section.story = [each for paragraph in paragraphs(self.deeds, prose) for each in prose.sentences(paragraph)]
        return section


def _order_line(fate: OrderFate, name: str, viewer: str) -> OrderLine:
    order = fate.order
    if not sees(viewer, order.actor):
        return OrderLine(order.id, order.actor, name, order.text, "given", form=order.form)
    autoplayed = fate.source == AUTOPLAYER
    return OrderLine(
        order.id,
        order.actor,
        name,
        order.text,
        fate.status,
        order.standing,
        autoplayed,
        fate.reason,
        form=order.form,
        secret=order.secret,
        turns=order.turns,
    )
