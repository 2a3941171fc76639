"""Makes the reports of one turn. It reads that turn once, however many reports there are."""

from collections.abc import Mapping
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any

from turnledger.domain import events as ev
from turnledger.domain.audience import GM, PUBLIC, RESERVED, sees
from turnledger.domain.display import Sheet
from turnledger.domain.engine.view import MANY_ACTORS, View
from turnledger.domain.lazy import LazyModule
from turnledger.domain.schema.entities import Actor, kind_name
from turnledger.domain.worlds import load_world
from turnledger.projections.deadlines import Deadline, deadline_of, deadline_text
from turnledger.projections.dice.keys import audiences, commitments_of
from turnledger.projections.history import History
from turnledger.projections.report import tables
from turnledger.projections.report.model import Account, Report, Standing, Standings, TurnSection
from turnledger.projections.report.notices import campaign_notices, promotion_notices
from turnledger.projections.report.sections import turn_section
from turnledger.projections.report.turn_events import TurnEvents
from turnledger.projections.report.wording import net_changes
from turnledger.projections.sentences import dated
from turnledger.projections.series import as_number
from turnledger.projections.status import questions
from turnledger.projections.story.answers import place_answers
from turnledger.projections.story.deeds import DeedReader
from turnledger.projections.templates import TemplateNarrator
from turnledger.projections.treaties import offers_to_answer, treaties_in, treaty_sheets

if TYPE_CHECKING:
    from turnledger.projections.report import form
else:
    form = LazyModule("turnledger.projections.report.form")


class ReportBuilder:
    """Builds the reports of one turn. By default that is the turn being held, or the last one resolved and all since.

    In a large campaign, each actor's report leaves most of what is public to the public report.
    """

    def __init__(self, history: History, turn: int | None = None, templates: Mapping[str, str] | None = None) -> None:
        self.history = history
        self.turn = history.open_turn if turn is None and history.now.held else history.turn(turn, open_too=True)
        self.current = turn is None or self.turn == history.open_turn
        self.world = history.world if self.current else load_world(history.rules, history.state(self.turn))
        self.narrator = TemplateNarrator(history.rules, self.world.state.name_of, templates)
        self.actors: list[str] = [actor.id for actor in self.world.actors()]
        self.large = len(self.actors) > MANY_ACTORS
        self.reader = DeedReader(self.world, self.narrator)
        following = list(history.events(self.turn + 1, self.turn + 1)) if self.turn < history.open_turn else []
        self.told = self._turn_events(self.turn, list(history.events(self.turn, self.turn)), following)
        self.next = self._turn_events(self.turn + 1, following, []) if following else None
        self.since = self.next if self.current else None

    def _turn_events(self, turn: int, events: list[ev.Event], following: list[ev.Event]) -> TurnEvents:
        placed = place_answers(self.history, turn, events, following)
        return TurnEvents(turn, events, placed, self.narrator, self.large)

    def readers(self) -> list[str]:
        """The public and every actor, with those who left during the turn."""
        kind = kind_name(self.history.rules.actor)
        left = (change.entity for change in self._comings_and_goings if change.before == kind)
        return list(dict.fromkeys([PUBLIC, *self.actors, *left]))

    def report(self, viewer: str) -> Report:
        history, state, view = self.history, self.world.state, View(self.world, viewer)
        sources = [self.told, *filter(None, [self.since])]
        seen = [source.seen(viewer) for source in sources]
        outcomes = [outcome for source, own in zip(sources, seen, strict=True) for outcome in source.own_outcomes(own)]
        self.reader.start_turn(outcomes)
        told, *later = (
            turn_section(source, own, view, self.reader, self._no_actors)
            for source, own in zip(sources, seen, strict=True)
        )
        since = later[0] if later else None
        net = net_changes(outcomes)
        actor = None if viewer in RESERVED else view.find(Actor, viewer)
        abridged = self.large and viewer not in RESERVED
        opening = self.turn == history.setup_turn
        if actor and not opening:
            self._open_account(told, since, actor)
        latest = self.turn >= history.resolved
        warnings = self._warnings(viewer) if latest else []
        return Report(
            campaign=state.campaign["name"],
            rules=history.rules.name,
            viewer=viewer,
            viewer_name=viewer if viewer in RESERVED else state.name_of(viewer),
            actor_kind=kind_name(history.rules.actor),
            turn=self.turn,
            date=view.rules.date(view.options, self.turn + opening).label,
            stage="opening" if opening else "open" if self.turn == history.open_turn else "resolved",
            notices=[*campaign_notices(history, viewer), *self._promotions],
            told=told,
            since=since,
            abridged=abridged,
            warnings=[text for _, text in warnings],
            warned=[actor for actor, _ in warnings],
            figures=list(tables.own_figures(view, actor, net)) if actor else [],
            standings=self._own_standings(viewer) if abridged else tables.standings(view, net),
            sheets=self._sheets(view, abridged),
            questions=self._questions(viewer) if self.current else {},
            head=self._head,
            commitments={
                source.turn: commitments_of(source.dice, audiences(history, source.turn, viewer))
                for source in (self.told, self.next)
                if source and source.dice
            },
            upcoming=self._upcoming(viewer) if latest else "",
            template=self._template(viewer) if latest else "",
            deadline=self._deadline(viewer) if latest else None,
            due=self._due(viewer) if latest else [],
        )

    @cached_property
    def _promotions(self) -> list[str]:
        return promotion_notices(self.history, range(self.turn, (self.since or self.told).turn + 1))

    @cached_property
    def _comings_and_goings(self) -> list[ev.Change]:
        events = chain(self.told.events, self.since.events if self.since else ())
        return [c for event in events if isinstance(event, ev.Outcome) for c in event.changes if c.field == ev.KIND]

    @cached_property
    def _no_actors(self) -> set[str]:
        passing = {change.entity for change in self._comings_and_goings}
        return (self.world.state.record.keys() | passing) - set(self.readers()[1:])

    def _open_account(self, told: TurnSection, since: TurnSection | None, actor: Actor) -> None:
        """Gives the actor an account even in a turn when no money moved."""
        treasury = self.world.rules.treasury
        if treasury and all(account.actor != actor.id for account in told.accounts):
            later = (account.opening for account in (since.accounts if since else ()) if account.actor == actor.id)
            balance = next(later, as_number(getattr(actor, treasury.field)))
            told.accounts.append(Account(actor.id, actor.name, treasury.unit, balance, [], balance))

    @cached_property
    def _public_standings(self) -> tuple[Standings, dict[str, Standing]]:
        outcomes = (source.own_outcomes(source.seen(PUBLIC)) for source in (self.told, self.since) if source)
        table = tables.standings(View(self.world, PUBLIC), net_changes(chain(*outcomes)))
        return table, {row.actor: row for row in table.rows[tables.LEADERS :]}

    def _own_standings(self, viewer: str) -> Standings:
        table, others = self._public_standings
        rows = [*table.rows[: tables.LEADERS], *filter(None, [others.get(viewer)])]
        return Standings(table.fields, rows, len(table.rows) - len(rows))

    def _rule_sheets(self, view: View) -> list[Sheet]:
        return list(view.rules.sheets(view)) if view.rules.sheets else []

    @cached_property
    def _public_rows(self) -> dict[str, set[Any]]:
        return {sheet.title: set(sheet.rows) for sheet in self._rule_sheets(View(self.world, PUBLIC))}

    @cached_property
    def _kept(self) -> dict[str, list[str]]:
        kept: dict[str, list[str]] = {}
        for entity in self.world.index.entities.values():
            for keeper in entity.keepers().split(","):
                kept.setdefault(keeper, []).append(entity.id)
        return kept

    def _sheets(self, view: View, abridged: bool) -> list[Sheet]:
        sheets = self._rule_sheets(view)
        if abridged:
            for place, sheet in enumerate(sheets):
                if len(sheet.rows) > MANY_ACTORS:
                    public = self._public_rows.get(sheet.title, ())
                    sheets[place] = Sheet(sheet.title, sheet.columns, [row for row in sheet.rows if row not in public])
        sheets = treaty_sheets(treaties_in(view, own_only=abridged)) + sheets
        sheets += tables.custom_sheets(view, self._kept.get(view.viewer, []) if abridged else None)
        return [sheet for sheet in sheets if sheet.rows]

    def _warnings(self, viewer: str) -> list[tuple[str, str]]:
        """Each warning, after the id of the actor that it is for."""
        world, warn = self.history.world, self.history.rules.warnings
        ids = self.actors if viewer == GM else [viewer]
        views = (View(world, each) for each in ids if sees(viewer, each) and world.find(Actor, each))
        return [(v.viewer, text) for v in views for text in warn(v, v.get(Actor, v.viewer))] if warn else []

    def _due(self, viewer: str) -> list[str]:
        return offers_to_answer(treaties_in(self.history.view(viewer), own_only=True)) if viewer not in RESERVED else []

    @cached_property
    def _askers(self) -> set[str]:
        return {GM, *(asked["actor"] for asked in self.history.now.campaign["questions"].values())}

    def _questions(self, viewer: str) -> dict[str, str]:
        return {each.id: each.text for each in questions(self.history, viewer)} if viewer in self._askers else {}

    @cached_property
    def _head(self) -> str:
        """For an earlier turn, the head as its resolve left it: the hash that was published with its report."""
        if self.current:
            return self.history.log.head.hash
        log = self.history.log
        end = log.end_of(self.turn)
        opener = next(log.entries(end))
        return log.at(end).hash if opener.seal else opener.hash

    def _upcoming(self, viewer: str) -> str:
        now = self.history.now
        turn = dated(now.turn, self.history.date(now.turn).label)
        if now.held:
            return f"The GM is judging {turn}."
        if now.lock:
            return f"Orders are locked for {turn}."
        return f"The GM is taking orders for {turn}. {deadline_text(self._deadline(viewer))}".rstrip()

    def _deadline(self, viewer: str) -> Deadline | None:
        now = self.history.now
        return deadline_of(now.schedule, now, viewer)

    @cached_property
    def _reminders(self) -> list[str]:
        return form.reminders(self.history.view(PUBLIC))

    def _template(self, viewer: str) -> str:
        view = self.history.view(viewer)
        actor = view.find(Actor, viewer)
        if actor is None or view.state.lock or view.state.held:
            return ""
        return form.order_form(view, actor, (self.next or self.told).fates, self._reminders)
